"""How far an arm slid between two pictures, found by trying every shift.

Optical flow loses a smooth forearm that moves further than its own width, as a strike does at 30 frames a second.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.capture.arrays import Array, Image

FEWEST_PX = 30  # a smaller patch of change is noise
_FURTHEST_PX = 45  # along the arm, and half as far across it
_COARSE_PX = 3  # between the shifts that are tried first
_COMPARED_PX = 500  # at most, and a quarter as many at first
_UNLIKE_LEVELS = 60  # summed over the colours; a pixel that differs more is simply something else
_TRIED_SHIFTS = 3  # the stripes of a sleeve fit in several places
_PAD = _FURTHEST_PX + _COARSE_PX
_NEIGHBOURS = np.pad(np.ones((1, 1), np.uint8), 1, "edge")


@dataclass(frozen=True)
class Slide:
    x: float = 0  # pixels
    y: float = 0
    fit: float = 0  # the share of the change that this accounts for


class Pair:
    """Two pictures, one just after the other."""

    def __init__(self, before: Image, after: Image) -> None:
        self._stride = before.shape[1] + 2 * _PAD
        self._pictures = [cv2.blur(picture, (_COARSE_PX, _COARSE_PX)) for picture in (before, after)]
        self._before, self._after = map(_packed, self._pictures)

    def slide(self, changed: Array) -> Slide:
        """Of whatever made the changes in that mask."""
        ys, xs = np.nonzero(changed)
        if len(ys) < FEWEST_PX:
            return Slide()
        places = (ys + _PAD) * self._stride + xs + _PAD
        few, many = (places[:: len(places) // most + 1] for most in (_COMPARED_PX // 2**2, _COMPARED_PX))
        along = np.arange(-_FURTHEST_PX, _FURTHEST_PX + 1, _COARSE_PX)
        across = along[np.abs(along) < _FURTHEST_PX / 2]
        rough = self._misfits(few, across, along)
        dips = np.argwhere(rough <= cv2.erode(rough, _NEIGHBOURS))
        likely = sorted(dips.tolist(), key=lambda dip: rough[tuple(dip)])[:_TRIED_SHIFTS]
        misfit, x, y = min(self._near(many, across[column], along[row]) for row, column in likely)
        unmoved = float(self._misfits(many, np.zeros(1, int), np.zeros(1, int))[0, 0])
        return Slide(x, y, 1 - misfit / unmoved) if misfit < unmoved else Slide()

    def moved_with(self, one: Slide, other: Slide) -> tuple[Array, Array]:
        """For each slide, a mask of the later picture's pixels that it accounts for and the other does not."""
        before, after = self._pictures
        misfits = []
        for slide in (one, other):
            slid = cv2.warpAffine(before, np.array([(1.0, 0, slide.x), (0, 1, slide.y)]), before.shape[1::-1])
            apart = _apart(slid, after).astype(np.float32)
            misfits.append(cv2.blur(apart, (2 * _COARSE_PX - 1,) * 2))
        ours, theirs = misfits
        return 2 * ours < np.minimum(theirs - 2, _UNLIKE_LEVELS), 2 * theirs < np.minimum(ours - 2, _UNLIKE_LEVELS)

    def _near(self, places: Array, x: int, y: int) -> tuple[float, float, float]:
        """The least misfit near a shift, and where it is, to a fraction of a pixel."""
        across, along = x + np.arange(1 - _COARSE_PX, _COARSE_PX), y + np.arange(-_COARSE_PX, _COARSE_PX + 1)
        misfits = self._misfits(places, across, along)
        row, column = np.unravel_index(misfits.argmin(), misfits.shape)
        least, part = float(misfits[row, column]), 0.0
        if 0 < row < len(along) - 1:
            above, below = misfits[row - 1, column], misfits[row + 1, column]
            part = float((above - below) / (2 * (max(above, below) - least)))  # `above` is never as good as the least
        return least, float(across[column]), float(along[row] + part)

    def _misfits(self, places: Array, across: Array, along: Array) -> Array:
        """Looks both ways, since a changed pixel shows the arm either before or after."""
        shifts = (along[:, None] * self._stride + across).reshape(-1, 1)
        back = _unlikeness(self._before.take(places - shifts), self._after.take(places))
        forth = _unlikeness(self._after.take(places + shifts), self._before.take(places))
        return np.asarray((back + forth).reshape(len(along), len(across)))


def _packed(picture: Image) -> Array:
    """One number for each pixel, which is several times quicker to look up than three."""
    padded = cv2.copyMakeBorder(picture, _PAD, _PAD, _PAD, _PAD, cv2.BORDER_REPLICATE)
    return np.asarray(cv2.cvtColor(padded, cv2.COLOR_BGR2BGRA).view(np.uint32).ravel())


def _unlikeness(rows: Array, wanted: Array) -> Array:
    ours, theirs = (one.view(np.uint8).reshape(*rows.shape, -1) for one in (rows, np.tile(wanted, (len(rows), 1))))
    return np.asarray(_apart(ours, theirs).mean(axis=1, dtype=np.float32))


def _apart(one: Image, other: Image) -> Array:
    return np.asarray(np.minimum(cv2.transform(cv2.absdiff(one, other), np.ones((1, one.shape[2]))), _UNLIKE_LEVELS))
