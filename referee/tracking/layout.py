"""Finds where each game's piles lie, from the cards alone."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, combinations_with_replacement, pairwise
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from referee.capture.arrays import Array, Quad
from referee.rules.cards import Player
from referee.tracking.plane import centred_on, facing_a, flatten, in_lines, lengthwise
from referee.vision.geometry import centre_of, project

_MOST_IN_ROW = 6
_MOST_IN_VIEW = 14  # faces in Speed: two hands, and what shows of two piles
_HANDS_BEGIN = 2.2  # card widths
_MOST_UNTIDY = 1.0
APART = 1.8  # card widths between two centre piles, for when one is not there to measure


@dataclass(frozen=True, eq=False)
class Layout:
    to_table: Array  # from picture pixels to card widths, with the origin in the middle of the centre
    piles: Array  # where the centre piles lie, from A's left
    cards: int  # how many it was found from
    fresh_deal: bool = False  # nothing has been played or spat yet
    bare: tuple[int, ...] = ()  # the piles that were only assumed, since no card lay there
    rows: dict[Player, float] = field(default_factory=dict)  # the y of each row of stockpiles
    grows: bool = False  # more piles may be dealt beside these, and all of them are the centre
    serial: int = 0  # rises whenever the table is found anew, and positions on it change their meaning

    @cached_property
    def depth(self) -> float:
        """How far the piles lie from the middle, towards either player."""
        return float(np.abs(self.piles[:, 1]).max()) if self.grows else 0

    @property
    def side_piles(self) -> list[complex]:
        """In Speed."""
        return [] if self.rows or self.grows else [complex(x, y) for x, y in self.piles[::3].tolist()]

    def is_in_a_hand(self, at: complex) -> bool:
        """In games without rows, a face so far from the piles can only be held."""
        return not self.rows and abs(at.imag) > self.depth + _HANDS_BEGIN

    def agrees_with(self, other: "Layout") -> bool:
        """Do rows run along the same lines, or piles lie in the same places? Where a row ends depends on the hands."""
        change = other.to_table @ np.linalg.inv(self.to_table)
        if self.rows:
            ends = np.array([(x, y) for y in self.rows.values() for x in (-2, 2)])
            return bool(np.abs(project(change, ends)[:, 1] - np.repeat(list(other.rows.values()), 2)).max() < 0.6)
        return self.piles.shape == other.piles.shape and bool(
            np.abs(project(change, self.piles) - other.piles).max() < 0.7
        )

    def on_table(self, pixels: Iterable[complex]) -> list[complex]:
        points = [(at.real, at.imag) for at in pixels]
        return [complex(x, y) for x, y in project(self.to_table, np.array(points)).tolist()] if points else []

    def is_in_centre(self, at: complex) -> bool:
        """Nearer to the line of the centre piles than to a row or a side pile."""
        if self.grows:
            return abs(at.real) < 6.5 and abs(at.imag) < 3.8
        if self.rows:
            return self.rows[Player.B] / 2 < at.imag < self.rows[Player.A] / 2 and abs(at.real) < 3.2
        return abs(at.imag) < 1.1 and self.piles[:2, 0].mean() < at.real < self.piles[2:, 0].mean()

    def has_a_place_for(self, at: complex) -> bool:
        """For a face-up card."""
        if self.grows:
            return self.is_in_centre(at)
        in_row = any(abs(at.imag - y) < 0.9 and abs(at.real) < 5 for y in self.rows.values())
        centre = self.piles if self.rows else self.piles[1:3]  # Speed's side piles lie face down
        return in_row or any(abs(at - complex(x, y)) < 1.1 for x, y in centre.tolist())


Finding = Callable[[list[Quad], list[Quad], Array | None], Layout | None]


def spit_layout(faces: list[Quad], backs: list[Quad], seats: Array | None = None) -> Layout | None:
    """Two rows facing each other, with the centre piles or room for them. Every way to part the cards is scored."""
    if len(faces) < 3 or len(faces) + len(backs) < 4 or (flat := flatten(faces + backs)) is None:
        return None
    cards = [
        _Card(complex(*at), lengthwise([quad], flat)) for at, quad in zip(_centres(faces, flat), faces, strict=True)
    ]
    hidden = [_Card(complex(*centre_of(project(flat, quad))), lengthwise([quad], flat)) for quad in backs]
    fits = []
    for angle in np.angle(lengthwise(faces + backs, flat)) / 2 + np.radians(np.arange(-48, 49, 6)):
        turn = complex(np.exp(1j * (np.pi / 2 - angle)))
        face_down = [card.turned(turn) for card in hidden]
        for lines in _partings([card.turned(turn) for card in cards], face_down):
            if (cost := _untidiness(*lines, face_down)) is not None:
                fits.append((cost, float(angle), lines, turn))
    if not fits or (best := min(fits, key=lambda fit: fit[0]))[0] > _MOST_UNTIDY:
        return None
    turned = facing_a(flat, best[1], seats)
    to_seats = turned @ np.linalg.inv(flat)
    far, centre, near = (
        project(to_seats, np.array([_xy(card.at / best[3]) for card in line])) if line else np.zeros((0, 2))
        for line in best[2]
    )
    return _laid_out(turned, centre, *sorted((far, near), key=lambda row: row[:, 1].mean()))


class _Card(NamedTuple):
    at: complex
    lie: complex  # twice the angle at which it lies

    def turned(self, turn: complex) -> "_Card":
        return _Card(self.at * turn, self.lie * turn * turn)


def _partings(faces: list[_Card], backs: list[_Card]) -> Iterator[tuple[list[_Card], list[_Card], list[_Card]]]:
    """Each way to part the cards into a row, the centre and a row."""
    faces = sorted(faces, key=lambda card: card.at.imag)
    middle = median(card.at.real for card in faces)
    faces = [card for card in faces if abs(card.at.real - middle) < 6]
    # A row may show only backs for a moment. Backs further along, or between the rows, are reserves.
    backs = [card for card in backs if abs(card.at.real - middle) < 3.2]
    before = [card for card in backs if card.at.imag < faces[0].at.imag - 1.5]
    beyond = [card for card in backs if card.at.imag > faces[-1].at.imag + 1.5]
    cuts = [0, *(n for n in range(1, len(faces)) if faces[n].at.imag - faces[n - 1].at.imag > 0.6), len(faces)]
    for first, second in combinations_with_replacement(cuts, 2):
        far, near = faces[:first] or before, faces[second:] or beyond
        if 0 < len(far) <= _MOST_IN_ROW and 0 < len(near) <= _MOST_IN_ROW and second - first <= 4:
            yield far, faces[first:second], near


def _untidiness(far: list[_Card], centre: list[_Card], near: list[_Card], backs: list[_Card]) -> float | None:
    """None if no table of Spit looks like that."""
    low, high = (fmean(card.at.imag for card in row) for row in (far, near))
    short, full = sorted(
        len({*row, *(back for back in backs if abs(back.at.imag - level) < 0.6)})
        for row, level in ((far, low), (near, high))
    )
    piles = _in_piles([card.at for card in centre])
    if not 2.6 < high - low < 9 or len(piles) > 2 or (not piles and (high - low < 2.9 or (short < 3 and full < 4))):
        return None
    if any(min(at.imag - low, high - at.imag) < 1.15 for at in piles) or any(
        right.real - left.real < max(0.85, abs((right - left).imag)) for left, right in pairwise(piles)
    ):
        return None
    costs = []
    for row, level in ((far, low), (near, high)):
        along = sorted(card.at.real for card in row)
        if any(right - left < 0.6 for left, right in pairwise(along)):
            return None
        # Players lay cards lengthwise towards themselves, which settles it when few are left.
        costs += [((card.at.imag - level) / 0.5) ** 2 + 1 + card.lie.real for card in row]
    apart = abs(fmean(card.at.real for card in far) - fmean(card.at.real for card in near))
    costs += [((at.imag - (low + high) / 2) / 0.8) ** 2 for at in piles]
    middle = fmean(card.at.real for card in (*far, *near))
    astray = max([apart - 4.5, *(abs(at.real - middle) - 3.5 for at in piles), 0])
    # While a row is dealt, its first faces could pass for centre piles, but for the backs that lie beside them.
    beside = sum(any(abs(back.at - at) < 1.7 and abs((back.at - at).imag) < 0.7 for at in piles) for back in backs)
    askew = sum(((right - left).imag / (right - left).real) ** 2 for left, right in pairwise(piles))
    lone_backs = sum(len(row) == 1 and row[0] in backs for row in (far, near))  # more likely reserves
    return fmean(costs) + astray + askew + 0.2 * (len(piles) == 1) + 0.35 * (beside + lone_backs)


def _in_piles(centre: list[complex]) -> list[complex]:
    """Several cards of a sprawling pile may show at once."""
    piles: list[complex] = []
    for at in sorted(centre, key=lambda at: at.real):
        same = next((n for n, pile in enumerate(piles) if abs(at - pile) < 0.95), None)
        if same is None:
            piles.append(at)
        else:
            piles[same] = (piles[same] + at) / 2
    return piles


def _laid_out(turned: Array, centre: Array, far: Array, near: Array) -> Layout:
    middle = max(far, near, key=len)[:, 0].mean()
    levels = {Player.A: float(near[:, 1].mean()), Player.B: float(far[:, 1].mean())}
    piles = np.array([_xy(at) for at in _in_piles([complex(x, y) for x, y in centre.tolist()])])
    bare: tuple[int, ...] = ()
    if len(piles) == 0:
        bare, piles = (0, 1), np.array([(middle + side * APART / 2, fmean(levels.values())) for side in (-1, 1)])
    elif len(piles) == 1:
        bare = (int(piles[0, 0] < middle),)
        piles = piles + np.array([(bare[0] - 1, 0), (bare[0], 0)]) * APART
    origin = piles.mean(axis=0)
    rows = {player: level - float(origin[1]) for player, level in levels.items()}
    return Layout(
        centred_on(origin) @ turned, piles - origin, len(far) + len(centre) + len(near), len(bare) == 2, bare, rows
    )


def _xy(at: complex) -> tuple[float, float]:
    return at.real, at.imag


def speed_layout(faces: list[Quad], backs: list[Quad], seats: Array | None = None) -> Layout | None:
    """A side pile, two centre piles and a side pile, in a line. Once play has begun the side piles may be gone.

    Any other face is taken to be in a hand, but only beside a line that has both its side piles.
    """
    if len(faces) + len(backs) < 2 or len(faces) > _MOST_IN_VIEW or (flat := flatten(faces + backs)) is None:
        return None
    up, down = (_in_piles([complex(*at) for at in _centres(cards, flat)]) if cards else [] for cards in (faces, backs))
    fits = []
    for one, other in (*combinations(up, 2), *combinations(down, 2)):
        is_dealt, middle, half = one in down, (one + other) / 2, (other - one) / 2
        if not 0.45 < abs(half) < 1.8:
            continue
        sides = [_side_pile(down, middle, way) for way in (-half, half)]
        lone = [at for at in sides if at is not None]
        if len(lone) == 2:  # they lie as they were dealt, while the centre piles walk
            uneven = abs(sum(lone) - 2 * middle)
            fits.append((uneven + is_dealt, _speed_line(flat, (one, other), lone, lone[1] - lone[0], is_dealt, seats)))
        elif not is_dealt and len(up) == 2 and len(down) - len(lone) <= 2:  # the draw piles
            fits.append((4 - len(lone), _speed_line(flat, (one, other), lone, half, is_dealt, seats)))
    # A phone that lies in line can pass for a fifth pile, so the most even four are taken.
    return min(fits, key=lambda fit: fit[0])[1] if fits else None


def _side_pile(backs: list[complex], middle: complex, half: complex) -> complex | None:
    """The nearest in line beyond the centre pile that lies that way."""
    ways = [((at - middle) / half * abs(half), at) for at in backs]
    in_line = [(way.real, at) for way, at in ways if abs(way.imag) < 0.4 + 0.22 * way.real]
    beyond = [(far, at) for far, at in in_line if 0.8 < far - abs(half) < 4]
    return min(beyond, key=lambda pile: pile[0])[1] if beyond else None


def _speed_line(
    flat: Array, centre: Iterable[complex], sides: list[complex], along: complex, is_dealt: bool, seats: Array | None
) -> Layout:
    turned = facing_a(flat, float(np.angle(along * 1j)), seats)
    places = project(turned @ np.linalg.inv(flat), np.array([_xy(at) for at in (*centre, *sides)]))
    origin = places[:2].mean(axis=0)
    middle, ends = sorted((places[:2] - origin).tolist()), (places[2:] - origin).tolist()
    left, right = (next((at for at in ends if at[0] * x > 0), (x + np.sign(x) * APART, 0)) for x, _ in middle)
    return Layout(
        centred_on(origin) @ turned, np.array([left, *middle, right]), len(places), is_dealt, (1, 2) if is_dealt else ()
    )


def california_layout(faces: list[Quad], backs: list[Quad], seats: Array | None = None) -> Layout | None:
    """Face-up piles close together, in one line or two."""
    if len(faces) < 4 or (flat := flatten(faces)) is None:
        return None
    found = _in_piles([complex(*at) for at in _centres(faces, flat)])
    if not 4 <= len(found) <= 8:
        return None
    # Cards that were tossed lie at any angle, but the piles still stand in lines, which are longer than they are apart.
    spread = complex(np.mean((np.array(found) - np.mean(found)) ** 2))
    lengthways = lengthwise(faces, flat) - spread * (len(found) > 5)
    turned = facing_a(flat, float(np.angle(lengthways)) / 2, seats)
    centres = project(turned @ np.linalg.inv(flat), np.array([_xy(at) for at in found]))
    if len(in_lines(centres)) > 2 or np.ptp(centres, axis=0).max() > 8:
        return None
    origin = (centres.min(axis=0) + centres.max(axis=0)) / 2
    piles = np.concatenate([line[np.argsort(line[:, 0])] for line in in_lines(centres - origin)])
    return Layout(centred_on(origin) @ turned, piles, len(faces), grows=True)


def _centres(quads: list[Quad], homography: Array) -> Array:
    return np.asarray(project(homography, np.concatenate(quads)).reshape(-1, 4, 2).mean(axis=1))
