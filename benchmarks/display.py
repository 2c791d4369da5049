"""A virtual screen, for the app's tests and its benchmark."""

import atexit
import os
import shutil
import subprocess
from functools import cache


@cache
def start_xvfb(size: str = "1400x1400") -> None:
    """It lasts as long as this process, and has no sound device."""
    if not shutil.which("Xvfb"):
        raise SystemExit("Xvfb is missing. Run tests/run, which installs it.")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    atexit.register(server.terminate)
    assert server.stdout
    os.environ.update(DISPLAY=f":{int(server.stdout.readline())}", SDL_VIDEODRIVER="x11", SDL_AUDIODRIVER="none")
    os.environ.pop("WAYLAND_DISPLAY", None)
