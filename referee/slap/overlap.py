"""Which hand lies underneath. Past the middle of a pile, only the upper hand's fingers are seen to slide in."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from referee.capture.arrays import Array
from referee.rules.cards import SIDE, Pile, Player
from referee.slap.slide import Pair, Slide

HALF_A_HAND = 0.6  # card widths, across
_LEAST_FINGERS = 0.1  # share of the far half of the pile
_DOMINATES = 3  # times as much of one hand's fingers as of the other's


@dataclass(frozen=True)
class Meeting:
    """Between two frames both arms moved in, and a hand reached over this pile."""

    start: float
    end: float
    pile: Pile
    upper: Player | None  # None if the fingers of both show


def meetings(
    start: float,
    end: float,
    pair: Pair,
    slides: Mapping[Player, Slide],
    grid: tuple[Array, Array],
    piles: Mapping[Pile, Array],
) -> list[Meeting]:
    """`grid` gives each pixel's x and y on the table."""
    if any(slide.y * SIDE[player] > -0.5 for player, slide in slides.items()):
        return []
    moved = dict(zip(slides, pair.moved_with(*slides.values()), strict=True))
    found = []
    for pile, (x, y) in piles.items():
        fingers = {}
        for player, side in SIDE.items():
            far_half = (np.abs(grid[0] - x) < HALF_A_HAND) & (np.abs((grid[1] - y) * side + 0.5) < 0.5)
            fingers[player] = float(moved[player][far_half].mean()) if far_half.any() else 0.0
        upper = max(fingers, key=fingers.__getitem__)
        if fingers[upper] > _LEAST_FINGERS:
            is_plain = fingers[upper] > _DOMINATES * fingers[upper.opponent]
            found.append(Meeting(start, end, pile, upper if is_plain else None))
    return found
