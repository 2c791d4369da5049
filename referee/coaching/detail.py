"""The fine detail of a pile, by which two looks at it are told to be of the same cards in the same place."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from referee.capture.arrays import Array, Image

SIZE = (32, 45)  # about that of a pile and its rim in the finder's window
SAME = 0.25  # share of the cells that may differ
_CELLS = (4, 5)
_FEWEST_CELLS = 6
_NEARLY_ALL = 0.85
_NEAR, _IS_NEAR = 9, 25
_NOISE, _CONTRAST = 2.5, 0.25  # a pixel may stray by these grey levels, and this share of its detail
_CELL_DIFFERS = 0.06  # share of its pixels
_SHAKEN = 0.8  # pixels


class Detail(NamedTuple):
    marks: Array  # as a share of the light there, which a shadow leaves as it is
    slack: Array
    near: Image  # how near an arm is, whose shadow has sharp edges close by

    @classmethod
    def of(cls, grey: Image, arms: Image) -> Detail | None:
        """None if too little of it is in view."""
        near = cv2.blur(arms, (_NEAR, _NEAR))
        if np.count_nonzero(near < _IS_NEAR) * math.prod(_CELLS) < _FEWEST_CELLS * near.size:
            return None
        levels = grey.astype(np.float32) + 8
        light = cv2.blur(levels, (7, 7))
        marks = cv2.blur(levels, (3, 3)) / light - 1
        return cls(marks, _NOISE / light + _CONTRAST * np.abs(marks), near)

    @property
    def is_whole(self) -> bool:
        return bool(np.mean(self.near < _IS_NEAR) > _NEARLY_ALL)

    def unlike(self, other: Detail) -> float | None:
        """The share of the cells that differ. None if too few show in both."""
        both = np.maximum(self.near, other.near) < _IS_NEAR
        shown = _by_cell(both)
        if (cells := np.count_nonzero(is_shown := shown > 128)) < _FEWEST_CELLS:
            return None
        differs = _by_cell(both & (np.abs(self.marks - other.marks) > np.maximum(self.slack, other.slack)))
        return float(np.count_nonzero(is_shown & (differs > _CELL_DIFFERS * shown)) / cells)

    def is_like(self, other: Detail) -> bool:
        return (change := self.unlike(other)) is not None and change <= SAME

    def is_shaken(self, other: Detail) -> bool:
        """It is the other, only a little shifted or blurred, as by the camera. A new card is turned as well."""
        both = np.maximum(self.near, other.near) < _IS_NEAR
        mean = (self.marks + other.marks) / 2
        down, across = np.gradient(mean)
        ways = np.stack([across, down, mean, mean - cv2.blur(mean, (3, 3))], axis=-1)
        by = np.linalg.lstsq(ways[both], (self.marks - other.marks)[both], rcond=None)[0]
        return math.hypot(*by[:2]) < _SHAKEN and self._replace(marks=self.marks - ways @ by).is_like(other)

    def joined(self, other: Detail) -> Detail:
        """Each part from whichever shows it better."""
        is_better = self.near <= other.near
        return Detail(*(np.where(is_better, ours, theirs) for ours, theirs in zip(self, other, strict=True)))


def _by_cell(marks: Array) -> Image:
    return np.asarray(cv2.resize(marks.view(np.uint8) * np.uint8(255), _CELLS, interpolation=cv2.INTER_AREA))
