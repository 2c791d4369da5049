"""Which frames are looked at, and how closely."""

import math

from referee.capture.arrays import Image
from referee.capture.frames import Frame
from referee.vision.patches import differs
from referee.vision.window import Window

PATIENCE = 3  # frames that may wait at no cost: a flurry of cards is soon over, and the pause after it makes that up
_EVERY_S = 0.06  # every second frame at 30 fps
_LATER_S = 0.045  # for each further frame that waits: cards can be read later, and a slap cannot
_AT_LEAST_EVERY_S = 0.25
_SETTLES_S = 0.5  # by then every card at rest has had its second opinion
_CHECKED_S = 0.5  # a thumbnail can miss a slow drift


class Schedule:
    def __init__(self) -> None:
        self._looked = -math.inf

    def is_due(self, frame: Frame) -> bool:
        """Takes every frame."""
        every = min(_EVERY_S + _LATER_S * max(frame.waiting - PATIENCE, 0), _AT_LEAST_EVERY_S)
        is_due = frame.t - self._looked >= every
        self._looked = frame.t if is_due else self._looked
        return is_due


class Rest:
    """Once the table has come to rest, a thumbnail of each frame shows that the last look still holds."""

    def __init__(self) -> None:
        self._moved = self._looked = -math.inf
        self._before: tuple[Window, Image] | None = None  # the thumbnail at the last look

    def note_look(self, frame: Frame, window: Window, *, has_moved: bool) -> None:
        self._looked, self._moved = frame.t, frame.t if has_moved else self._moved
        is_at_rest = frame.t >= self._moved + _SETTLES_S
        self._before = (window, window.thumbnail(frame.picture)) if is_at_rest else None

    def holds(self, frame: Frame, window: Window) -> bool:
        if self._before is None or frame.t > self._looked + _CHECKED_S:
            return False
        aimed, thumbnail = self._before
        return aimed is window and not differs(window.thumbnail(frame.picture), thumbnail)
