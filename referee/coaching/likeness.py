"""Whether a place on the table looks as it did, going by a coarse picture of it."""

from typing import NamedTuple

import cv2
import numpy as np

from referee.capture.arrays import Array, Image, Quad
from referee.coaching.surface import Surface, grown, to_patch

RIM = 1.2  # times a card's size, so that its edges show
_SIZE = (12, 16)
_ALIKE = 0.6  # a correlation
_TINTED = 0.2


class Likeness(NamedTuple):
    t: float
    quad: Quad
    pixels: Array

    @classmethod
    def of(cls, surface: Surface, quad: Quad) -> "Likeness":
        return cls(surface.t, quad, coarse(surface.detections.picture(), surface.from_window, quad))

    def shows_on(self, surface: Surface) -> bool:
        return are_alike(self.pixels, Likeness.of(surface, self.quad).pixels)


def coarse(picture: Image, from_window: Array, quad: Quad) -> Array:
    """A list of pixels. It is coarse, since two windows may differ in scale."""
    size = 2 * _SIZE[0], 2 * _SIZE[1]
    patch = cv2.warpPerspective(picture, to_patch(grown(quad, RIM), size) @ from_window, size)
    return np.asarray(cv2.resize(patch, _SIZE, interpolation=cv2.INTER_AREA).reshape(-1, 3) + 8.0)


def is_same_colour(one: Array, other: Array) -> bool:
    """A shadow dims every colour alike."""
    return bool(np.ptp(other / one) <= _TINTED)


def are_alike(then: Array, now: Array) -> bool:
    if not is_same_colour(then.mean(axis=0), now.mean(axis=0)):
        return False
    then, now = (patch.sum(axis=1) - patch.sum(axis=1).mean() for patch in (then, now))
    return bool(then @ now > _ALIKE * np.sqrt((then @ then) * (now @ now)))
