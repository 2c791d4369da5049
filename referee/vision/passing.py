"""Cards on the move. One is in the air for only three or four frames, so those between two looks are searched too."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from referee.capture.arrays import Image, Quad
from referee.vision.detections import Skipped
from referee.vision.geometry import Shape
from referee.vision.networks import Outline, find_cards
from referee.vision.steps import Steps
from referee.vision.window import Window

_SURE = 0.35  # the finder's score
_STAYED = 0.65  # the overlap of two outlines of a card that has not moved
_APART_S = 0.02  # a fast camera's frames are nearly alike
_NEW_PAPER = 14  # cells of the mask, which is a fifth of a card


class Passing:
    def __init__(self) -> None:
        self._kept: tuple[float, Window, Callable[[], Image]] | None = None
        self._before: list[Shape] = []
        self._shown: Image | None = None  # where the last look had paper, or an arm that could hide some
        self._looked = float("-inf")

    def keep(self, t: float, window: Window, cut: Callable[[], Image]) -> None:
        if self._kept is None and t > self._looked + _APART_S:
            self._kept = t, window, cut

    def look(
        self, t: float, outlines: Sequence[Outline], lying: list[Shape], arms: Image, paper: Image
    ) -> Steps[tuple[tuple[Quad, ...], Skipped | None]]:
        """The outlines that have moved. If anything has, also what moved in the frame kept since the last look."""
        now = _plain(outlines)
        still = [*lying, *(shape for shape in now if shape.overlaps_any(self._before, _STAYED))]
        moving, skipped = _apart(now, still), None
        is_new = self._shown is not None and np.count_nonzero((paper > 127) & (self._shown < 64)) > _NEW_PAPER
        if self._kept and (moving or is_new):
            then, window, cut = self._kept
            found = yield from find_cards(cut())
            skipped = Skipped(then, _apart(_plain(map(window.placed, found.outlines)), still), found.paper)
        self._kept, self._before, self._shown, self._looked = None, now, np.maximum(paper, arms), t
        return moving, skipped


def _plain(outlines: Iterable[Outline]) -> list[Shape]:
    return [outline.shape for outline in outlines if outline.on_top and outline.score > _SURE]


def _apart(shapes: list[Shape], still: list[Shape]) -> tuple[Quad, ...]:
    return tuple(shape.quad for shape in shapes if not shape.overlaps_any(still, _STAYED))
