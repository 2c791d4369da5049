"""Keeps the second tap of a double tap from whatever has taken the first one's place."""

from collections.abc import Callable
from typing import Any

from mobile.app.widgets.controls import ButtonPart


class TapGuard:
    def __init__(self) -> None:
        self._front: object = None
        self._tapped: object = None

    def pass_on(self, touch: Any, front: object, to: Callable[[Any], object]) -> bool:
        """`front` is the page or the sheet on which that finger has come down."""
        is_second = touch.is_double_tap and self._tapped is not None
        if is_second and front != self._front:
            return True
        is_taken = bool(to(touch))
        part, _ = touch.ud.get("pressed", (None, None))
        # A plus is the same control while its number rises, so it is known by its words.
        tapped = part and (part.label if isinstance(part, ButtonPart) else part.offer[0])
        if not is_second:
            self._front, self._tapped = front, tapped
        elif part and tapped != self._tapped:
            touch.ungrab(part)
            part.state = "normal"
        return is_taken
