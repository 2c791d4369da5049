"""Card outlines: four corners, clockwise, starting along a short edge."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from referee.capture.arrays import Array, Quad

CARD_LENGTH = 1.46  # in card widths: between a poker card's 1.40 and a bridge card's 1.56
_QUARTERS = np.full(4, 0.25)
_SIGNS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)
_PATCH = np.array([(0, 0), (6, 0), (6, 8), (0, 8)], np.float32) - 0.5


def project(homography: Array, points: Array) -> Array:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(1, -1, 2), homography)[0])


def centre_of(quad: Quad) -> Array:
    return np.asarray(_QUARTERS @ quad)  # several times quicker than `mean` on so few numbers


def area(quad: Quad) -> float:
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = quad.tolist()
    return float(abs((cx - ax) * (dy - by) - (cy - ay) * (dx - bx)) / 2)


def overlap(one: Quad, other: Quad) -> float:
    """Intersection over union."""
    shared = cv2.intersectConvexConvex(np.asarray(one, np.float32), np.asarray(other, np.float32))[0]
    return shared / max(area(one) + area(other) - shared, 1e-9)


class Shape:
    """A quad that is compared with many others, nearly all of which lie apart from it."""

    __slots__ = ("area", "bottom", "left", "quad", "right", "top")

    def __init__(self, quad: Quad) -> None:
        xs, ys = quad.T.tolist()
        self.quad, self.area = quad, area(quad)
        self.left, self.right, self.top, self.bottom = min(xs), max(xs), min(ys), max(ys)

    def overlaps(self, other: "Shape", share: float) -> bool:
        """Is their `overlap` more than that?"""
        if self.right <= other.left or other.right <= self.left:
            return False
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return across * down > share * max(self.area, other.area) and overlap(self.quad, other.quad) > share

    def overlaps_any(self, others: Iterable["Shape"], share: float) -> bool:
        return any(self.overlaps(o, share) for o in others if o.left < self.right and self.left < o.right)


def half_axes(quad: Quad) -> Array:
    """The 2 x 2 matrix whose columns run from the centre to the middle of a long and of a short edge."""
    return np.asarray(quad.T @ _SIGNS / 4)


def from_axes(centre: Array, axes: Array) -> Quad:
    return np.asarray(centre + _SIGNS @ axes.T, np.float32)


def width(quad: Quad) -> float:
    """The width of an unslanted card that covers as much."""
    return math.sqrt(area(quad) / CARD_LENGTH)


def shift(one: Quad, other: Quad) -> float:
    """How far the corners moved, in card widths, whichever end either outline starts at."""
    ours, theirs = one.tolist(), other.tolist()
    apart = min(sum(map(math.dist, ours, turned)) for turned in (theirs, theirs[2:] + theirs[:2])) / 4
    return apart / max(width(one), 1e-6)


def share_covered(mask: Array, quad: Quad) -> float:
    """The mean of a 0 to 255 mask over a quad, from 0 to 1. Beyond the mask's edge counts as 0."""
    warp = cv2.getPerspectiveTransform(quad.astype(np.float32), _PATCH)
    return float(cv2.mean(cv2.warpPerspective(mask, warp, (6, 8)))[0] / 255)


def spun(quad: Quad, degrees: float) -> Quad:
    """The outline of the same card turned on the table."""
    square = np.diag([1, CARD_LENGTH])
    spin = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    return from_axes(quad.mean(axis=0), half_axes(quad) @ np.linalg.inv(square) @ spin @ square)
