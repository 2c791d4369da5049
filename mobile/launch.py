"""Opens the app. Kivy reads its settings as it is imported, so they are made here first."""

import os
import sys
from pathlib import Path

from mobile import screen
from mobile.host import Computer
from referee.errors import RefereeError

ICON = Path(__file__).parent / "app" / "assets" / "icon.png"


def has_display() -> bool:
    return sys.platform != "linux" or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))


def configure() -> None:
    for name in ("KIVY_NO_ARGS", "KIVY_NO_CONFIG", "KIVY_NO_FILELOG", "KIVY_NO_CONSOLELOG"):
        os.environ.setdefault(name, "1")
    os.environ.setdefault("KIVY_LOG_MODE", "MIXED")  # or it takes over standard error
    from kivy.config import Config
    from kivy.utils import platform

    Config.set("graphics", "multisamples", 0)
    Config.setall("kivy", {"exit_on_escape": 0, "window_icon": str(ICON)})
    Config.setall("postproc", {"double_tap_time": 450, "double_tap_distance": 60})  # ms; thousandths of the window
    if platform != "android":  # there Kivy sets up the window and touch itself
        Config.setall("graphics", {"width": 1280, "height": 800, "minimum_width": 360, "minimum_height": 360})
        for provider in Config.options("input"):  # SDL reports touches already, and these would repeat each one
            Config.remove_option("input", provider)
        Config.set("input", "mouse", "mouse,disable_multitouch")


def run(source: Path | int | None = None, host: Computer | None = None) -> None:
    configure()
    from kivy.core.window import Window
    from kivy.utils import platform

    if Window is None:
        raise RefereeError("The app cannot open a window. It needs OpenGL 2: on Debian or Ubuntu, install libgl1.")
    if platform != "android":
        screen.fit(Window)
    from mobile.app.app import RefereeApp

    RefereeApp(host or Computer(), source).run()
