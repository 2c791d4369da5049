"""Finds the table's plane, the two rows and the centre from the cards alone."""

from dataclasses import dataclass

import numpy as np

from referee._arrays import Array, Quad
from referee.rules.cards import Pile, Player
from referee.vision.geometry import CARD_LENGTH, area, half_axes, project

_LINE_GAP = 0.85  # card widths between cards that are not in one line
_MOST_IN_ROW = 6


@dataclass(frozen=True)
class Layout:
    to_table: Array  # from picture pixels to card widths, with the origin between the centre piles
    rows: dict[Player, float]  # the y of each row
    piles: dict[Pile, Array]
    fresh_deal: bool  # nothing has been spat yet
    cards: int  # how many it was found from


def find_layout(faces: list[Quad], backs: list[Quad]) -> Layout | None:
    """None unless the cards lie as in Spit: two rows facing each other, with the centre piles or room for them."""
    if len(faces) < 3 or len(faces) + len(backs) < 4:
        return None
    flat = _flatten(faces + backs)
    if flat is None:
        return None
    quads = [project(flat, quad) for quad in faces + backs]
    centres = np.array([quad.mean(axis=0) for quad in quads])
    lengthwise = np.mean([complex(*half_axes(quad)[:, 1]) ** 2 for quad in quads]) / (CARD_LENGTH / 2) ** 2
    best: tuple[float, Layout] | None = None
    for angle in np.angle(lengthwise) / 2 + np.radians(np.arange(-32, 33, 4)):
        towards_a = np.array([np.cos(angle), np.sin(angle)])
        if not _points_at_a(towards_a, centres.mean(axis=0), np.linalg.inv(flat)):
            towards_a = -towards_a
        spin = np.array([(towards_a[1], -towards_a[0], 0), (*towards_a, 0), (0, 0, 1)])
        turned = project(spin, centres)
        if fit := _three_lines(turned[: len(faces)], turned[len(faces) :], spin @ flat):
            # Players lay cards lengthwise towards themselves, which settles it when few are left.
            cost = fit[0] - (lengthwise * np.exp(-2j * angle)).real
            if best is None or cost < best[0]:
                best = cost, fit[1]
    return best[1] if best and best[0] < 0.3 else None


def _flatten(quads: list[Quad]) -> Array | None:
    """The homography that makes all the cards equal rectangles, one unit wide."""
    centres = np.array([quad.mean(axis=0) for quad in quads])
    middle = centres.mean(axis=0)
    # In perspective, the cube root of a card's area grows in step with its distance from the horizon.
    sizes = np.cbrt([area(quad) for quad in quads])
    offsets = centres - middle
    caution = np.eye(2) * np.mean(sizes) ** 3 * 0.3
    slope = np.linalg.solve(offsets.T @ offsets + caution, offsets.T @ (sizes / sizes.mean() - 1))
    level = np.array([(1, 0, 0), (0, 1, 0), (*slope, 1)]) @ np.array(
        [(1, 0, -middle[0]), (0, 1, -middle[1]), (0, 0, 1)]
    )
    axes = [half_axes(project(level, quad)) * (2, 2 / CARD_LENGTH) for quad in quads]
    stretch, directions = np.linalg.eigh(np.median([a @ a.T for a in axes], axis=0))
    if stretch.min() <= 0 or (offsets @ slope).min() < -0.8:
        return None
    square = np.eye(3)
    square[:2, :2] = directions @ np.diag(stretch**-0.5) @ directions.T
    return np.asarray(square @ level)


def _points_at_a(direction: Array, origin: Array, to_picture: Array) -> bool:
    dx, dy = np.diff(project(to_picture, np.array([origin, origin + direction])), axis=0)[0]
    return bool(dy > 0 if abs(dy) >= abs(dx) else dx < 0)


def _three_lines(faces: Array, backs: Array, to_turned: Array) -> tuple[float, Layout] | None:
    """How untidily the cards lie in lines along x, and the layout that those lines make."""
    middle = faces[:, 0].mean()
    # A row may show only backs for a moment; backs further out, or between the rows, are reserves.
    beyond = (backs[:, 1] < faces[:, 1].min() - 1.5) | (backs[:, 1] > faces[:, 1].max() + 1.5)
    for cards in (faces, np.concatenate([faces, backs[beyond & (np.abs(backs[:, 0] - middle) < 3.2)]])):
        ordered = cards[np.argsort(cards[:, 1])]
        lines = np.split(ordered, np.flatnonzero(np.diff(ordered[:, 1]) > _LINE_GAP) + 1)
        far, near = lines[0], lines[-1]
        levels = [float(np.median(line[:, 1])) for line in lines]
        if len(lines) == 3 and len(lines[1]) == 2 and min(np.diff(levels)) > 1.25:
            piles = lines[1][np.argsort(lines[1][:, 0])]
        elif len(lines) == 2 and min(len(far), len(near)) >= 3 and 2.9 < levels[1] - levels[0] < 9:
            piles = (far.mean(axis=0) + near.mean(axis=0)) / 2 + np.array([(-0.9, 0), (0.9, 0)])
        else:
            continue
        origin = piles.mean(axis=0)
        crowded = any(len(row) > _MOST_IN_ROW or np.any(np.diff(np.sort(row[:, 0])) < 0.6) for row in (far, near))
        astray = any(np.abs(row[:, 0] - origin[0]).max() > 5 for row in (far, near))
        if crowded or astray or not 0.85 < piles[1, 0] - piles[0, 0] < 4.5:
            continue
        untidiness = float(np.mean(np.concatenate([np.abs(line[:, 1] - line[:, 1].mean()) for line in lines])))
        to_table = np.array([(1, 0, -origin[0]), (0, 1, -origin[1]), (0, 0, 1)]) @ to_turned
        rows = {Player.A: levels[-1] - origin[1], Player.B: levels[0] - origin[1]}
        return 3 * untidiness, Layout(
            to_table, rows, dict(zip(Pile, piles - origin, strict=True)), len(lines) == 2, len(cards)
        )
    return None
