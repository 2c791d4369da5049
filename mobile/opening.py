"""Opens a saved file in the program that the system has for its kind."""

import os
import subprocess
import sys
import threading
from pathlib import Path

_FAILS_WITHIN_S = 3


def open_file(path: Path) -> bool:
    """False if there is no such program. It may take a few seconds, so call it in the background."""
    try:
        if sys.platform == "win32":
            os.startfile(path)
            return True
        command = ["open" if sys.platform == "darwin" else "xdg-open", str(path.resolve())]
        quiet = subprocess.DEVNULL
        opener = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError:
        return False
    # On some desktops it lasts as long as the program that it starts, and the app must not wait for that to close.
    (waiting := threading.Thread(target=opener.wait, daemon=True)).start()
    waiting.join(_FAILS_WITHIN_S)
    return not opener.returncode
