"""The table's plane, found from the cards on it: they are all equal rectangles."""

import numpy as np

from referee.capture.arrays import Array, Quad
from referee.vision.geometry import CARD_LENGTH, area, half_axes, project


def flatten(quads: list[Quad]) -> Array | None:
    """The homography that makes all the cards equal rectangles, one unit wide."""
    centres = np.array([quad.mean(axis=0) for quad in quads])
    middle = centres.mean(axis=0)
    # In perspective, the cube root of a card's area grows in step with its distance from the horizon.
    sizes = np.cbrt([area(quad) for quad in quads])
    offsets = centres - middle
    caution = np.eye(2) * np.mean(sizes) ** 3 * 0.3
    slope = np.linalg.solve(offsets.T @ offsets + caution, offsets.T @ (sizes / sizes.mean() - 1))
    level = np.array([(1, 0, 0), (0, 1, 0), (*slope, 1)]) @ centred_on(middle)
    axes = [half_axes(project(level, quad)) * (2, 2 / CARD_LENGTH) for quad in quads]
    stretch, directions = np.linalg.eigh(np.median([a @ a.T for a in axes], axis=0))
    if stretch.min() <= 0 or (offsets @ slope).min() < -0.8:
        return None
    square = np.eye(3)
    square[:2, :2] = directions @ np.diag(stretch**-0.5) @ directions.T
    return np.asarray(square @ level)


def lengthwise(quads: list[Quad], flat: Array) -> complex:
    """Twice the angle at which the cards lie. Its size is 1 if they all agree."""
    return complex(np.mean([complex(*half_axes(project(flat, q))[:, 1]) ** 2 for q in quads]) / (CARD_LENGTH / 2) ** 2)


def facing_a(flat: Array, angle: float, seats: Array | None = None) -> Array:
    """`flat`, turned so that y runs along that angle towards player A.

    `seats` is an earlier such homography. A keeps that seat, even in a picture turned half way between two.
    """
    along, to_picture = np.array([np.cos(angle), np.sin(angle)]), np.linalg.inv(flat)
    ends = project(to_picture, np.array([(0, 0), along]))
    dx, dy = np.diff(ends, axis=0)[0]
    across, towards = (1, 0) if seats is None else np.diff(project(seats, ends), axis=0)[0]
    if not (towards > 0 if abs(towards) > abs(across) / 2 else dy > 0 if abs(dy) >= abs(dx) else dx < 0):
        along = -along
    return np.asarray(np.array([(along[1], -along[0], 0), (*along, 0), (0, 0, 1)]) @ flat)


def centred_on(point: Array) -> Array:
    return np.array([(1, 0, -point[0]), (0, 1, -point[1]), (0, 0, 1)], np.float64)


def in_lines(points: Array) -> list[Array]:
    """The points in lines along x, the line farthest from A first."""
    ordered = points[np.argsort(points[:, 1])]
    return np.split(ordered, np.flatnonzero(np.diff(ordered[:, 1]) > 0.85) + 1)


def lines_of_cards(quads: list[Quad], flat: Array) -> list[Array]:
    """The cards' centres, in lines across the way that they lie."""
    turned = facing_a(flat, float(np.angle(lengthwise(quads, flat))) / 2)
    return in_lines(np.array([project(turned, quad).mean(axis=0) for quad in quads]))
