"""Keeps the finder's window on the cards."""

import math
from collections.abc import Sequence

from referee.capture.arrays import Image
from referee.capture.frames import Frame
from referee.vision.coding import Kind
from referee.vision.geometry import centre_of, width
from referee.vision.networks import Reading
from referee.vision.patches import differs
from referee.vision.steps import Steps
from referee.vision.survey import QUICK, survey
from referee.vision.window import Window

_EVERY_S, _SEARCHES_EVERY_S = 1.0, 2.0
_NEXT_IN_ROW, _OUT_OF_SIZE = 2.2, 0.3  # card widths


class Aim:
    def __init__(self) -> None:
        self.window: Window | None = None
        self._aimed = self._searched = -math.inf
        self._surveyed: Image | None = None  # the whole picture, as it was when it was last searched

    def is_due(self, t: float) -> bool:
        return t - self._aimed > _EVERY_S

    def renew(self, frame: Frame, recent: Sequence[Reading], *, is_laid_out: bool) -> Steps[Window]:
        """`recent` is what has lately been read at rest. With too few cards in that, the whole picture is searched.

        Until the game `is_laid_out`, it is also searched now and then: a row can grow out of the window, and the
        pattern of a cloth can hold the window in the wrong place.
        """
        self._aimed, whole = frame.t, Window.tiles(frame.picture, 1)[0]
        cards = [reading for reading in recent if reading.is_card]
        if len(cards) < 3:
            self._searched = frame.t
            recent = (yield from survey(frame.picture, QUICK)) if self._is_new(whole.cut(frame.picture)) else []
        elif is_laid_out:
            self._surveyed = None
        elif self.window and frame.t > self._searched + _SEARCHES_EVERY_S and self._is_new(whole.cut(frame.picture)):
            self._searched = frame.t
            recent = _with_strays(self.window, cards, (yield from survey(frame.picture, QUICK))) or recent
        quads = [reading.quad for reading in recent]
        if quads and not (self.window and self.window.suits(quads, frame.picture)):
            self.window = Window.around(quads, frame.picture)
        self.window = self.window or whole
        return self.window

    def _is_new(self, whole: Image) -> bool:
        if is_new := self._surveyed is None or differs(whole, self._surveyed):
            self._surveyed = whole
        return is_new


def _with_strays(window: Window, known: list[Reading], found: list[Reading]) -> list[Reading]:
    """The cards to aim at, if the window misses any. Much passes for a back, so one counts only beside a card."""
    strays = [one for one in found if not window.holds(one.quad)]
    if faces := [one for one in strays if one.is_whole_face and one.confidence > 0.9]:
        known = known if any(one.kind == Kind.FACE for one in known) else [o for o in known if _is_beside(o, faces)]
    strays = [one for one in strays if _is_beside(one, [*known, *faces])]
    return [*known, *strays] if strays else []


def _is_beside(card: Reading, others: list[Reading]) -> bool:
    size = width(card.quad)
    alike = (one.quad for one in others if abs(width(one.quad) / size - 1) < _OUT_OF_SIZE)
    return any(math.dist(centre_of(quad), centre_of(card.quad)) < _NEXT_IN_ROW * size for quad in alike)
