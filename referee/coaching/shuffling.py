"""Sees a pack being shuffled: a hand goes to and fro beside it, in a steady beat, and then stops."""

import cv2
import numpy as np

from referee.capture.arrays import Array, Image
from referee.coaching.surface import Surface
from referee.tracking.observations import NEVER

_SIZE = (48, 36)  # a card is 3 or 4 cells wide
_HALVED = np.diag([0.5, 0.5, 1])
_BESIDE = np.ones((11, 11), np.uint8)
_FEWEST_CELLS = 5
_COMES, _GOES, _IS_PAPER, _HIDDEN = 170, 60, 128, 170  # levels of the masks
_STROKES, _STROKE_S = 4, (0.25, 0.85)  # a dealer's hand is slower
_STEADY = 0.4  # share by which a stroke may differ from the one before
_STOPPED_S = 1.8


class Shuffling:
    def __init__(self) -> None:
        self.is_over = False
        self._to_cells: Array | None = None  # they stay where they are on the table, though the window may move
        self._is_covered = np.ones(_SIZE[::-1], bool)
        self._came = np.full(_SIZE[::-1], NEVER)  # when the hand last did, at each cell
        self._beat, self._strokes = np.zeros(_SIZE[::-1]), np.zeros(_SIZE[::-1], int)
        self._around = np.zeros(_SIZE[::-1], bool)  # the shuffle, once one has been seen
        self._last = NEVER  # when it last may have been going on

    def watch(self, surface: Surface) -> None:
        look, now = surface.detections.look, surface.t
        if look is None or look.paper is None:
            return
        if self._to_cells is None:
            self._to_cells = _HALVED @ surface.to_mask
        warp = self._to_cells @ surface.from_mask
        arms, paper = (cv2.warpPerspective(mask, warp, _SIZE) for mask in (look.arms, look.paper))
        if np.count_nonzero(going := self._in_a_beat(arms, now)) >= _FEWEST_CELLS:
            around = cv2.dilate(going.view(np.uint8), _BESIDE) > 0
            if paper[around].max() > _IS_PAPER:
                self._around, self._last = self._around | around, float(self._came[going].max())
        if self._around.any():
            if np.maximum(arms, paper)[self._around].mean() > _HIDDEN:  # by a head, or a shirt that passes for cards
                self._last = now
            self.is_over |= now > self._last + _STOPPED_S

    def _in_a_beat(self, arms: Image, now: float) -> Array:
        """The cells to which a hand has just come, as it has been doing."""
        comes = (arms > _COMES) & ~self._is_covered
        self._is_covered = comes | (self._is_covered & (arms > _GOES))
        beat = np.minimum(now - self._came[comes], _STOPPED_S)
        is_stroke = (_STROKE_S[0] < beat) & (beat < _STROKE_S[1])
        is_steady = is_stroke & (np.abs(beat - self._beat[comes]) < _STEADY * self._beat[comes])
        self._strokes[comes] = np.where(is_steady, self._strokes[comes], is_stroke) + 1
        self._came[comes], self._beat[comes] = now, beat
        return np.asarray((self._strokes >= _STROKES) & (self._came > now - _STROKE_S[0]))
