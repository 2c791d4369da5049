"""Searches a sprawling pile for its top card, when the finder's outlines have all caught the edges of lower ones."""

from collections.abc import Sequence

import numpy as np

from referee._arrays import Image, Quad
from referee.vision.coding import Kind
from referee.vision.geometry import area, centre_of, spun
from referee.vision.networks import Reading, read_card
from referee.vision.steps import Steps, together

_TURNS = (0, 30, -30, 60, -60, 90)  # degrees; the reader itself corrects for half of each step
_CLIMBS = 3
_SAME_SIZE = 0.8  # all cards of a pile are, and an outline round part of one can pass for a whole lower rank


def top_of(picture: Image, outlines: Sequence[Quad]) -> Steps[Reading | None]:
    """`outlines` lie on one pile, the likeliest first. Gives a card that shows whole, if one is found."""
    middles = [np.mean([centre_of(quad) for quad in outlines], axis=0), *map(centre_of, outlines[:3])]
    for middle in middles[len(outlines) == 1 :]:
        moved = outlines[0] - centre_of(outlines[0]) + middle
        tries = yield from together(read_card(picture, spun(moved, turn)) for turn in _TURNS)
        best = max(tries, key=_promise)
        for _ in range(_CLIMBS):
            if best.kind != Kind.FACE or best.is_plain:
                break
            best = yield from read_card(picture, best.quad)
        if best.is_plain and area(best.quad) > _SAME_SIZE * area(outlines[0]):
            return best
    return None


def _promise(reading: Reading) -> float:
    return reading.kinds[Kind.FACE] * reading.clear * float(reading.ranks.max())
