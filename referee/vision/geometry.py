"""Card outlines: four corners, clockwise, starting along a short edge."""

import cv2
import numpy as np

from referee._arrays import Array, Quad


def project(homography: Array, points: Array) -> Array:
    return cv2.perspectiveTransform(np.asarray(points, np.float64).reshape(1, -1, 2), homography)[0]


def area(quad: Quad) -> float:
    return cv2.contourArea(quad.astype(np.float32))


def overlap(one: Quad, other: Quad) -> float:
    """Intersection over union."""
    if (one.min(axis=0) > other.max(axis=0)).any() or (other.min(axis=0) > one.max(axis=0)).any():
        return 0.0
    shared = cv2.intersectConvexConvex(one.astype(np.float32), other.astype(np.float32))[0]
    return shared / max(area(one) + area(other) - shared, 1e-9)


def half_axes(quad: Quad) -> Array:
    """The 2 x 2 matrix whose columns run from the centre to the middle of a long and of a short edge."""
    return np.stack([quad[1] + quad[2] - quad[0] - quad[3], quad[2] + quad[3] - quad[0] - quad[1]], axis=1) / 4


def from_axes(centre: Array, axes: Array) -> Quad:
    return np.asarray(centre + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ axes.T, np.float32)
