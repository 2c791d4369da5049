"""Bars that stand for the length of a video."""

from collections.abc import Callable, Sequence
from typing import Any

from kivy.metrics import dp

from mobile.app import theme
from mobile.app.widgets import drawing
from mobile.app.widgets.boxes import sized
from mobile.app.widgets.drawing import Drawing
from referee.judging.events import EventType
from referee.match.state import Call

_RADIUS = 14
_FOUL = "foul", theme.RED, theme.INK
_MARKS = {
    EventType.ILLEGAL: _FOUL,
    EventType.FOUL: _FOUL,
    EventType.STALEMATE: ("stalemate", theme.GOLD, theme.DARK_INK),
    EventType.SLAP: ("slap", theme.DEEP_GREEN, theme.INK),
}


class Meter(Drawing):
    def __init__(self) -> None:
        self.part = 0.0
        super().__init__()
        sized(self, 14)

    def show(self, part: float) -> None:
        if part != self.part:
            self.part = part
            self.redraw()

    def draw(self) -> None:
        done = max(self.width * self.part, self.height)
        drawing.rounded(self.center, self.size, theme.LINE, self.height / 2)
        drawing.rounded((self.x + done / 2, self.center_y), (done, self.height), theme.GOLD, self.height / 2)


class Timeline(Drawing):
    """Where in the video the calls that stand were made. A tap near one opens it."""

    def __init__(self, calls: Sequence[Call], start: float, length: float, opened: Callable[[Call], object]) -> None:
        self._opened = opened
        self._marks = [
            (min(max((call.event.t - start) / max(length, 1), 0), 1), call)
            for call in calls
            if call.stands and call.event.type in _MARKS
        ]
        super().__init__()
        sized(self, theme.TOUCH)

    def across(self, part: float) -> float:
        return float(self.x + dp(_RADIUS) + part * (self.width - 2 * dp(_RADIUS)))

    def on_touch_down(self, touch: Any) -> bool:
        if not self._marks or not self.collide_point(*touch.pos):
            return False
        part, call = min(self._marks, key=lambda mark: abs(self.across(mark[0]) - touch.x))
        if abs(self.across(part) - touch.x) <= dp(theme.TOUCH / 2):
            self._opened(call)
        return True

    def draw(self) -> None:
        drawing.rounded(self.center, (self.width, dp(6)), theme.LINE, dp(3))
        for part, call in self._marks:
            at, (icon, ground, ink) = (self.across(part), self.center_y), _MARKS[call.event.type]
            drawing.disc(at, dp(_RADIUS), ground)
            drawing.icon(icon, at, dp(18), ink)
