"""Finds cards that are too blurred, or too hidden by a hand, to be outlined: paper where none was lying."""

import cv2
import numpy as np

from referee.capture.arrays import Array, Image

_IS_PAPER, _IS_ARM = 100, 110
_LEAST, _MOST = 8, 130  # cells of the mask; a card covers about 66
_AROUND = np.ones((3, 3), np.uint8)


class Streaks:
    def __init__(self) -> None:
        self._was_paper: Array | None = None  # when each cell was last in the open
        self._lying: Array | None = None

    def find(self, paper: Image) -> Array:
        """Their middles, in pixels of the window."""
        if self._lying is None or np.count_nonzero(loose := (paper > _IS_PAPER) & ~self._lying) < _LEAST:
            return np.zeros((0, 2))
        ys, xs = np.nonzero(loose)
        blobs = cv2.connectedComponents(loose.astype(np.uint8))[1][ys, xs]
        sizes = np.bincount(blobs)
        (kept,) = np.nonzero((sizes >= _LEAST) & (sizes <= _MOST))
        return np.column_stack([np.bincount(blobs, along)[kept] / sizes[kept] for along in (xs, ys)]) * 4 + 1.5

    def watch(self, paper: Image, arms: Image) -> None:
        """Paper that shows in one place at two looks running is taken to lie there."""
        is_paper = paper > _IS_PAPER
        if self._was_paper is None:
            self._was_paper = is_paper
        is_hidden = cv2.dilate(arms, _AROUND) > _IS_ARM
        lying = self._was_paper & (is_paper | is_hidden)
        self._was_paper, self._lying = is_paper | lying, cv2.dilate(lying.astype(np.uint8), _AROUND) > 0
