"""Fits the window to the screen. Kivy does not say how large that is, so SDL, which it runs on, is asked."""

import ctypes
import sys
from typing import Any

_BORDER, _TITLE_BAR = 8, 32  # what the system draws round a window


def fit(window: Any) -> None:
    """SDL counts both in the same units, whatever the display's scaling."""
    from kivy.core.window import _window_sdl2

    sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else _window_sdl2.__file__)  # loaded already
    usable = (ctypes.c_int * 4)()  # left, top, width and height, without the task bar or dock
    if sdl.SDL_GetDisplayUsableBounds(0, usable) != 0:
        return
    left, top, room_across, room_down = usable
    width = min(window.system_size[0], room_across - 2 * _BORDER)
    height = min(window.system_size[1], room_down - 2 * _BORDER - _TITLE_BAR)
    if (width, height) != tuple(window.system_size):
        window.size = width, height
        # In one move: setting `left` and then `top` may undo the first.
        window._set_window_pos(left + (room_across - width) // 2, top + (room_down - height + _TITLE_BAR) // 2)  # noqa: SLF001
