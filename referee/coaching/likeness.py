"""Whether a place on the table looks as it did, going by a coarse picture of it."""

import cv2
import numpy as np

from referee.capture.arrays import Array, Image, Quad
from referee.coaching.surface import grown, to_patch

RIM = 1.2  # times a card's size, so that its edges show
_SIZE = (12, 16)
_ALIKE = 0.6  # a correlation
_TINTED = 0.2


def likeness(picture: Image, from_window: Array, quad: Quad) -> Array:
    """A list of pixels. It is coarse, since two windows may differ in scale."""
    size = 2 * _SIZE[0], 2 * _SIZE[1]
    patch = cv2.warpPerspective(picture, to_patch(grown(quad, RIM), size) @ from_window, size)
    return np.asarray(cv2.resize(patch, _SIZE, interpolation=cv2.INTER_AREA).reshape(-1, 3) + 8.0)


def are_alike(then: Array, now: Array) -> bool:
    if np.ptp(now.mean(axis=0) / then.mean(axis=0)) > _TINTED:  # a shadow dims every colour alike
        return False
    then, now = (patch.sum(axis=1) - patch.sum(axis=1).mean() for patch in (then, now))
    return bool(then @ now > _ALIKE * np.sqrt((then @ then) * (now @ now)))
