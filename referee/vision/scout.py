"""Runs the finder on a file's frames as they are decoded, so that two cores share the work. It changes no answer."""

from collections import deque
from typing import NamedTuple

from referee.capture.arrays import Array, Image
from referee.capture.frames import Frame
from referee.vision.patches import differs
from referee.vision.schedule import Schedule
from referee.vision.steps import Question, Steps
from referee.vision.window import Window

_LEAD = 2  # frames. With less in hand, the watcher would only wait for the decoder
_MOST_KEPT = 16


class Scouted(NamedTuple):
    picture: Image
    window: Window
    small: Image  # the window's picture
    maps: Array | None  # the finder's answer, unless nothing had changed


class Scout:
    """One thread calls `search` for every frame, and another `take`."""

    def __init__(self) -> None:
        self._window: Window | None = None
        self._schedule, self._ready = Schedule(), deque[Scouted](maxlen=_MOST_KEPT)
        self._searched: Image | None = None
        self._given = self._taken = 0

    def search(self, frame: Frame) -> Steps[None]:
        self._given += 1
        window = self._window
        if not self._schedule.is_due(frame) or window is None or self._given <= self._taken + _LEAD:
            return
        small, maps = window.cut(frame.picture), None
        if self._searched is None or differs(small, self._searched):
            self._searched, (maps,) = small, (yield [Question("finder", small)])
        self._ready.append(Scouted(frame.picture, window, small, maps))

    def take(self, picture: Image, window: Window | None) -> Scouted | None:
        """Later frames are searched in that window, or not at all if there is none."""
        self._taken, self._window = self._taken + 1, window
        for n, one in enumerate(self._ready.copy()):
            if one.picture is picture:
                for _ in range(n + 1):
                    self._ready.popleft()
                return one
        return None
