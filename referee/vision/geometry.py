"""Card outlines: four corners, clockwise, starting along a short edge."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from referee.capture.arrays import Array, Image, Quad

CARD_LENGTH = 1.46  # in card widths: between a poker card's 1.40 and a bridge card's 1.56
_QUARTERS = np.full(4, 0.25)
_SIGNS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], np.float32)


def project(homography: Array, points: Array) -> Array:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(1, -1, 2), homography)[0])


def project_each(homography: Array, quads: Sequence[Quad]) -> Array:
    """All in one call, which costs hardly more than one of them."""
    return project(homography, np.array(quads)).reshape(-1, 4, 2) if len(quads) else np.zeros((0, 4, 2))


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
        (ax, ay), (bx, by), (cx, cy), (dx, dy) = quad.tolist()
        self.quad, self.area = np.asarray(quad, np.float32), abs((cx - ax) * (dy - by) - (cy - ay) * (dx - bx)) / 2
        self.left, self.right = min(ax, bx, cx, dx), max(ax, bx, cx, dx)
        self.top, self.bottom = min(ay, by, cy, dy), max(ay, by, cy, dy)

    def overlaps(self, other: "Shape", share: float) -> bool:
        """Is their `overlap` more than that?"""
        return self.overlaps_any((other,), share)

    def overlaps_any(self, others: Iterable["Shape"], share: float) -> bool:
        left, right, top, bottom = self.left, self.right, self.top, self.bottom
        for other in others:
            if other.left < right and left < other.right and other.top < bottom and top < other.bottom:
                needed = (self.area + other.area) * share / (1 + share)
                across = min(right, other.right) - max(left, other.left)
                could = across * (min(bottom, other.bottom) - max(top, other.top)) > needed
                if could and cv2.intersectConvexConvex(self.quad, other.quad)[0] > needed:
                    return True
        return False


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


def grid_over(across: int, down: int, margin: int = 0) -> Array:
    """For `sampled`: the middles of so many cells of a quad, and of a margin round it, as shares of its corners."""
    x, y = np.meshgrid(*((np.arange(-margin, cells + margin) + 0.5) / cells for cells in (across, down)))
    return np.stack([(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y], axis=2).reshape(-1, 4)


_INSIDE = grid_over(6, 8)


def sampled(mask: Image, quads: Array, grid: Array) -> Image:
    """A row of the mask's levels for each quad. Beyond the mask's edge they are 0."""
    if not len(quads):
        return np.zeros((0, len(grid)), np.uint8)
    return cv2.remap(mask, (grid @ quads).astype(np.float32), None, cv2.INTER_LINEAR)


def shares_covered(mask: Image, quads: Array) -> list[float]:
    """The mean of a 0 to 255 mask over each quad, from 0 to 1."""
    return [sum(levels) / len(levels) / 255 for levels in sampled(mask, quads, _INSIDE).tolist()]


def share_covered(mask: Image, quad: Quad) -> float:
    return shares_covered(mask, quad[None])[0]


def spun(quad: Quad, degrees: float) -> Quad:
    """The outline of the same card turned on the table."""
    square = np.diag([1, CARD_LENGTH])
    spin = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    return from_axes(quad.mean(axis=0), half_axes(quad) @ np.linalg.inv(square) @ spin @ square)
