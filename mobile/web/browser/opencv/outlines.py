"""Points and polygons."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pixels

from referee.capture.arrays import Array

_Points = list[list[float]]


def perspectiveTransform(points: Array, matrix: Array) -> Array:
    if matrix.shape != (3, 3) or points.shape[-1] != 2:
        raise NotImplementedError("In a browser, only points in a plane are transformed")
    moved = np.empty(points.shape)
    pixels.project(np.ascontiguousarray(points, float), np.ascontiguousarray(matrix, float), moved)
    return moved if points.dtype == moved.dtype else moved.astype(points.dtype)


def getPerspectiveTransform(source: Array, target: Array) -> Array:
    if not source.size == target.size == 8:
        raise ValueError("A perspective transform needs four points on each side")
    made = np.empty((3, 3))
    pixels.homography(np.ascontiguousarray(source, float), np.ascontiguousarray(target, float), made)
    return made


def getRotationMatrix2D(centre: Sequence[float], degrees: float, scale: float) -> Array:
    (x, y), cos, sin = centre, math.cos(math.radians(degrees)) * scale, math.sin(math.radians(degrees)) * scale
    return np.array([(cos, sin, (1 - cos) * x - sin * y), (-sin, cos, sin * x + (1 - cos) * y)])


def boundingRect(points: Array) -> tuple[int, int, int, int]:
    xs, ys = zip(*_listed(points), strict=True)
    left, top = math.floor(min(xs)), math.floor(min(ys))
    return left, top, math.floor(max(xs)) - left + 1, math.floor(max(ys)) - top + 1


def isContourConvex(points: Array) -> bool:
    corners = _listed(points)
    turns = [_turn(corners[n - 2], corners[n - 1], corner) for n, corner in enumerate(corners)]
    return min(turns) > 0 or max(turns) < 0


def pointPolygonTest(polygon: Array, point: Sequence[float], measureDist: bool) -> float:
    corners, at = [complex(*corner) for corner in _listed(polygon)], complex(*point)
    is_inside, nearest = False, math.inf
    for start, end in zip(corners[-1:] + corners, corners, strict=False):
        edge = end - start
        if (start.imag > at.imag) != (end.imag > at.imag):
            is_inside ^= at.real < start.real + (at.imag - start.imag) / edge.imag * edge.real
        along = min(max(((at - start) / edge).real, 0), 1) if edge else 0
        nearest = min(nearest, abs(start + along * edge - at))
    return (nearest if measureDist else float(nearest > 0)) * (1 if is_inside else -1)


def intersectConvexConvex(one: Array, other: Array) -> tuple[float]:
    """Only the area, and not the polygon."""
    return (pixels.shared_area(np.ascontiguousarray(one, float), np.ascontiguousarray(other, float)),)


def estimateAffinePartial2D(
    source: Array, target: Array, ransacReprojThreshold: float = 3
) -> tuple[Array | None, Array]:
    """Tries every pair of points, where OpenCV draws pairs at random, and fits those that agree with the best."""
    ours, theirs = (np.reshape(points, (-1, 2)) @ np.array([1, 1j]) for points in (source, target))
    pairs = np.array(list(combinations(range(len(ours)), 2)), int).reshape(-1, 2)
    pairs = pairs[:: len(pairs) // 2000 + 1]
    first, second = pairs[ours[pairs[:, 0]] != ours[pairs[:, 1]]].T[..., None]
    if not len(first):
        return None, np.zeros((len(ours), 1), np.uint8)
    turns = (theirs[second] - theirs[first]) / (ours[second] - ours[first])
    agreeing = np.abs((ours - ours[first]) * turns + theirs[first] - theirs) <= ransacReprojThreshold
    agreed = agreeing[agreeing.sum(axis=1).argmax()]
    ours, theirs = ours[agreed], theirs[agreed]
    spread = ours - ours.mean()
    turn = (spread.conj() * (theirs - theirs.mean())).sum() / (np.abs(spread) ** 2).sum()
    shift = theirs.mean() - turn * ours.mean()
    matrix = np.array([(turn.real, -turn.imag, shift.real), (turn.imag, turn.real, shift.imag)])
    return matrix, agreed.astype(np.uint8)[:, None]


def _listed(points: Array) -> _Points:
    listed: _Points = (points if points.ndim == 2 else points.reshape(-1, 2)).tolist()
    return listed


def _turn(a: list[float], b: list[float], c: list[float]) -> float:
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
