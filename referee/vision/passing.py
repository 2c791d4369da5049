"""Cards on the move. One is in the air for only three or four frames, so those between two looks are searched too."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from referee.capture.arrays import Image, Quad
from referee.capture.frames import Frame
from referee.vision.detections import Skipped
from referee.vision.geometry import Shape
from referee.vision.networks import Outline, find_cards, glance
from referee.vision.steps import Steps, together
from referee.vision.window import Window

_SURE = 0.35  # the finder's score
_STAYED = 0.65  # the overlap of two outlines of a card that has not moved
_APART_S = 0.02  # a fast camera's frames are nearly alike
_NEW_PAPER = 14  # cells of the mask, which is a fifth of a card


class Passing:
    def __init__(self) -> None:
        self._kept: tuple[Frame, Window, Callable[[], Image]] | None = None
        self._before: list[Shape] = []
        self._shown: Image | None = None  # where the last look had paper, or an arm that could hide some
        self._looked, self._was_moving = float("-inf"), False

    def keep(self, frame: Frame, window: Window, cut: Callable[[], Image]) -> None:
        if self._kept is None and frame.t > self._looked + _APART_S:
            self._kept = frame, window, cut

    def look(
        self, t: float, outlines: Sequence[Outline], lying: list[Shape], arms: Image, paper: Image
    ) -> Steps[tuple[tuple[Quad, ...], Skipped | None]]:
        """The outlines that have moved. If any has, or had at the last look, also the frame kept between the two."""
        now = _plain(outlines)
        still = [*lying, *(shape for shape in now if shape.overlaps_any(self._before, _STAYED))]
        moving, skipped = _apart(now, still), None
        is_new = self._shown is not None and np.count_nonzero((paper > 127) & (self._shown < 64)) > _NEW_PAPER
        if self._kept and (moving or is_new or self._was_moving):
            skipped = yield from _searched(*self._kept, still)
        self._was_moving = bool(moving)
        self._kept, self._before, self._shown, self._looked = None, now, np.maximum(paper, arms), t
        return moving, skipped


def _searched(frame: Frame, window: Window, cut: Callable[[], Image], still: list[Shape]) -> Steps[Skipped]:
    """Only what moves is read. The cards that lie still can wait for the next look."""
    found = yield from find_cards(cut())
    moving = _apart(_plain(window.placed(found.outlines)), still)
    readings = yield from together(glance(frame.picture, quad) for quad in moving)
    return Skipped(frame.t, moving, tuple(readings), found.paper)


def _plain(outlines: Iterable[Outline]) -> list[Shape]:
    return [outline.shape for outline in outlines if outline.on_top and outline.score > _SURE]


def _apart(shapes: list[Shape], still: list[Shape]) -> tuple[Quad, ...]:
    return tuple(shape.quad for shape in shapes if not shape.overlaps_any(still, _STAYED))
