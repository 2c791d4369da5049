"""Finds where each game's piles lie, from the cards alone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import combinations
from statistics import median

import numpy as np

from referee._arrays import Array, Quad
from referee.rules.cards import Player
from referee.tracking.plane import centred_on, facing_a, flatten, in_lines, lengthwise
from referee.vision.geometry import project

_MOST_IN_ROW = 6
APART = 1.8  # card widths between two centre piles, for when one is not there to measure


@dataclass(frozen=True)
class Layout:
    to_table: Array  # from picture pixels to card widths, with the origin in the middle of the centre
    piles: Array  # where the centre piles lie, from A's left
    cards: int  # how many it was found from
    fresh_deal: bool = False  # nothing has been played or spat yet
    bare: tuple[int, ...] = ()  # the piles that were only assumed, since no card lay there
    rows: dict[Player, float] = field(default_factory=dict)  # the y of each row of stockpiles

    def has_rows_of(self, other: "Layout") -> bool:
        """Do the rows run along the same lines? Where they seem to end depends on what the hands hide."""
        ends = np.array([(x, y) for y in self.rows.values() for x in (-2, 2)])
        found = project(other.to_table @ np.linalg.inv(self.to_table), ends)[:, 1]
        return bool(np.abs(found - np.repeat(list(other.rows.values()), 2)).max() < 0.6)

    def agrees_with(self, other: "Layout", within: float) -> bool:
        if self.piles.shape != other.piles.shape:
            return False
        ours, theirs = (np.array([*one.piles, *((0, y) for y in one.rows.values())]) for one in (self, other))
        return bool(np.abs(project(other.to_table @ np.linalg.inv(self.to_table), ours) - theirs).max() < within)


Finding = Callable[[list[Quad], list[Quad], Array | None], Layout | None]


def spit_layout(faces: list[Quad], backs: list[Quad], seats: Array | None = None) -> Layout | None:
    """Two rows facing each other, with the centre piles or room for them."""
    if len(faces) < 3 or len(faces) + len(backs) < 4 or (flat := flatten(faces + backs)) is None:
        return None
    lie, best = lengthwise(faces + backs, flat), None
    for angle in np.angle(lie) / 2 + np.radians(np.arange(-32, 33, 4)):
        turned = facing_a(flat, angle, seats)
        centres = _centres(faces + backs, turned)
        if fit := _three_lines(centres[: len(faces)], centres[len(faces) :], turned):
            # Players lay cards lengthwise towards themselves, which settles it when few are left.
            cost = fit[0] - (lie * np.exp(-2j * angle)).real
            if best is None or cost < best[0]:
                best = cost, fit[1]
    return best[1] if best and best[0] < 0.3 else None


def _three_lines(faces: Array, backs: Array, turned: Array) -> tuple[float, Layout] | None:
    """How untidily the cards lie in lines along x, and the layout that those lines make."""
    middle = faces[:, 0].mean()
    # A row may show only backs for a moment; backs further out, or between the rows, are reserves.
    beyond = (backs[:, 1] < faces[:, 1].min() - 1.5) | (backs[:, 1] > faces[:, 1].max() + 1.5)
    for cards in (faces, np.concatenate([faces, backs[beyond & (np.abs(backs[:, 0] - middle) < 3.2)]])):
        lines = in_lines(cards)
        levels = [median(line[:, 1].tolist()) for line in lines]
        far, near = lines[0], lines[-1]
        short, full = sorted((far, near), key=len)
        bare: tuple[int, ...] = ()
        if len(lines) == 3 and len(lines[1]) == 2 and min(np.diff(levels)) > 1.25:
            piles = lines[1][np.argsort(lines[1][:, 0])]
        elif len(lines) == 3 and len(lines[1]) == 1 and min(np.diff(levels)) > 1.25:
            bare = (int(lines[1][0, 0] < full[:, 0].mean()),)
            piles = lines[1] + np.array([(bare[0] - 1, 0), (bare[0], 0)]) * APART
        elif len(lines) == 2 and (len(short) >= 3 or len(full) >= 4) and 2.9 < levels[1] - levels[0] < 9:
            bare = (0, 1)
            piles = np.array([(full[:, 0].mean() + side * APART / 2, np.mean(levels)) for side in (-1, 1)])
        else:
            continue
        origin = piles.mean(axis=0)
        crowded = any(len(row) > _MOST_IN_ROW or np.any(np.diff(np.sort(row[:, 0])) < 0.6) for row in (far, near))
        astray = any(np.abs(row[:, 0] - origin[0]).max() > 5 for row in (far, near))
        if crowded or astray or not 0.85 < piles[1, 0] - piles[0, 0] < 4.5:
            continue
        untidiness = float(np.mean(np.concatenate([np.abs(line[:, 1] - line[:, 1].mean()) for line in lines])))
        rows = {Player.A: levels[-1] - origin[1], Player.B: levels[0] - origin[1]}
        layout = Layout(centred_on(origin) @ turned, piles - origin, len(cards), len(bare) == 2, bare, rows)
        return 3 * untidiness + 0.2 * (len(bare) == 1), layout
    return None


def speed_layout(faces: list[Quad], backs: list[Quad], seats: Array | None = None) -> Layout | None:
    """A side pile, two centre piles and a side pile, in a line. Once play has begun the side piles may be gone."""
    if len(faces) not in (0, 2) or len(faces) + len(backs) < 2 or (flat := flatten(faces + backs)) is None:
        return None
    flattened = _centres(faces + backs, flat)
    for pair in combinations(range(2 if faces else len(backs)), 2):
        step = complex(*(flattened[pair[1]] - flattened[pair[0]]))
        turned = facing_a(flat, float(np.angle(step * 1j)), seats)
        centres = _centres(faces + backs, turned)
        origin = centres[list(pair)].mean(axis=0)
        centres, half = centres - origin, abs(step) / 2
        in_line = [at for at in centres if abs(at[1]) < 0.4 + 0.15 * abs(at[0]) and half + 0.8 < abs(at[0]) < half + 4]
        sides = [next((at for at in in_line if at[0] * side > 0), None) for side in (-1, 1)]
        if 0.45 < half < 1.8 and (faces or all(at is not None for at in sides)):
            left, right = (
                (side * (half + APART), 0) if at is None else at for side, at in zip((-1, 1), sides, strict=True)
            )
            piles = np.array([left, (-half, 0), (half, 0), right], np.float64)
            return Layout(centred_on(origin) @ turned, piles, len(centres), not faces)
    return None


def california_layout(faces: list[Quad], backs: list[Quad], seats: Array | None = None) -> Layout | None:
    """Face-up piles close together, in one line or two."""
    if not 4 <= len(faces) <= 8 or (flat := flatten(faces + backs)) is None:
        return None
    turned = facing_a(flat, float(np.angle(lengthwise(faces, flat))) / 2, seats)
    centres = _centres(faces, turned)
    if len(in_lines(centres)) > 2 or np.ptp(centres, axis=0).max() > 8:
        return None
    origin = (centres.min(axis=0) + centres.max(axis=0)) / 2
    piles = np.concatenate([line[np.argsort(line[:, 0])] for line in in_lines(centres - origin)])
    return Layout(centred_on(origin) @ turned, piles, len(faces))


def _centres(quads: list[Quad], homography: Array) -> Array:
    return np.asarray(project(homography, np.concatenate(quads)).reshape(-1, 4, 2).mean(axis=1))
