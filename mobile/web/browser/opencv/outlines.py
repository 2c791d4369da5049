"""Points and polygons. There are so few numbers in each that plain Python is quicker than numpy."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from referee._arrays import Array

_Points = list[list[float]]


def perspectiveTransform(points: Array, matrix: Array) -> Array:
    (a, b, c), (d, e, f), (g, h, i) = matrix.tolist()
    moved: list[float] = []
    for x, y in points.reshape(-1, 2).tolist():
        w = g * x + h * y + i
        w = 1 / w if abs(w) > 1e-7 else 0
        moved += (a * x + b * y + c) * w, (d * x + e * y + f) * w
    return np.array(moved, points.dtype).reshape(points.shape)


def getPerspectiveTransform(source: Array, target: Array) -> Array:
    (a, b, c), (d, e, f), (g, h, i) = _from_square(source)
    to_square = [
        (e * i - f * h, c * h - b * i, b * f - c * e),
        (f * g - d * i, a * i - c * g, c * d - a * f),
        (d * h - e * g, b * g - a * h, a * e - b * d),
    ]
    matrix = np.array(_from_square(target)) @ np.array(to_square)
    return np.asarray(matrix / matrix[2, 2]) if matrix[2, 2] else np.diag([0.0, 0, 1])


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
    corners, at, is_inside, nearest = (
        [complex(*corner) for corner in _listed(polygon)],
        complex(*point),
        False,
        math.inf,
    )
    for start, end in zip(corners[-1:] + corners, corners, strict=False):
        edge = end - start
        if (start.imag > at.imag) != (end.imag > at.imag):
            is_inside ^= at.real < start.real + (at.imag - start.imag) / edge.imag * edge.real
        along = min(max(((at - start) / edge).real, 0), 1) if edge else 0
        nearest = min(nearest, abs(start + along * edge - at))
    return (nearest if measureDist else float(nearest > 0)) * (1 if is_inside else -1)


def intersectConvexConvex(one: Array, other: Array) -> tuple[float, Array]:
    """Cuts one polygon with each edge of the other."""
    shared, cutter = _listed(one), _listed(other)
    if _area(cutter) < 0:
        cutter.reverse()
    ax, ay = cutter[-1]
    for bx, by in cutter:
        dx, dy, kept = bx - ax, by - ay, []
        px, py = shared[-1]
        before = dx * (py - ay) - dy * (px - ax)
        for corner in shared:
            x, y = corner
            side = dx * (y - ay) - dy * (x - ax)
            if (side >= 0) != (before >= 0):
                part = before / (before - side)
                kept.append([px + (x - px) * part, py + (y - py) * part])
            if side >= 0:
                kept.append(corner)
            px, py, before = x, y, side
        if not kept:
            return 0.0, np.zeros((0, 1, 2), np.float32)
        shared, ax, ay = kept, bx, by
    return abs(_area(shared)), np.array(shared, np.float32).reshape(-1, 1, 2)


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


def _area(corners: _Points) -> float:
    (px, py), twice = corners[-1], 0.0
    for x, y in corners:
        px, py, twice = x, y, twice + px * y - py * x
    return twice / 2


def _from_square(quad: Array) -> list[tuple[float, float, float]]:
    """The homography from the unit square to those corners, times a factor that saves dividing."""
    (x0, y0), (x1, y1), (x2, y2), (x3, y3) = _listed(quad)
    skew_x, skew_y = x0 - x1 + x2 - x3, y0 - y1 + y2 - y3
    w = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2)
    g, h = skew_x * (y3 - y2) - skew_y * (x3 - x2), skew_y * (x1 - x2) - skew_x * (y1 - y2)
    return [
        ((x1 - x0) * w + g * x1, (x3 - x0) * w + h * x3, x0 * w),
        ((y1 - y0) * w + g * y1, (y3 - y0) * w + h * y3, y0 * w),
        (g, h, w),
    ]
