"""Keeps the finder's window on the cards."""

import math
from collections.abc import Sequence

from referee.capture.arrays import Image
from referee.capture.frames import Frame
from referee.vision.networks import Reading
from referee.vision.patches import differs
from referee.vision.steps import Steps
from referee.vision.survey import QUICK, survey
from referee.vision.window import Window

_EVERY_S = 1.0


class Aim:
    def __init__(self) -> None:
        self.window: Window | None = None
        self._aimed = -math.inf
        self._surveyed: Image | None = None  # the whole picture, as it was when it was last searched

    def is_due(self, t: float) -> bool:
        return t - self._aimed > _EVERY_S

    def renew(self, frame: Frame, recent: Sequence[Reading]) -> Steps[Window]:
        """`recent` is what has lately been read at rest. With too few cards in that, the whole picture is searched."""
        self._aimed, whole = frame.t, Window.tiles(frame.picture, 1)[0]
        if sum(reading.is_card for reading in recent) >= 3:
            self._surveyed = None
        elif self._is_new(whole.cut(frame.picture)):
            recent = yield from survey(frame.picture, QUICK)
        else:
            recent = []
        quads = [reading.quad for reading in recent]
        if quads and not (self.window and self.window.suits(quads, frame.picture)):
            self.window = Window.around(quads, frame.picture)
        self.window = self.window or whole
        return self.window

    def _is_new(self, whole: Image) -> bool:
        if is_new := self._surveyed is None or differs(whole, self._surveyed):
            self._surveyed = whole
        return is_new
