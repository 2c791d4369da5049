"""Searches a sprawling pile for its top card, when the finder's outlines have all caught the edges of lower ones."""

from collections.abc import Sequence

import numpy as np

from referee.capture.arrays import Image, Quad
from referee.vision.coding import Kind
from referee.vision.geometry import area, centre_of, half_axes, spun
from referee.vision.networks import Reading, glance
from referee.vision.steps import Steps, together

_TURNS = (0, 45, 90, -45)  # degrees; the reader itself corrects for half of each step
_AROUND = ((0.9, 0), (-0.9, 0), (0, 0.6), (0, -0.6))  # in half widths and half lengths of a card
_FOLLOWED, _CLIMBS = 2, 4
_SETTLED = 3.0  # crop pixels between the outline given and the card found
# All cards of a pile are of one size, and an outline round part of one can pass for a whole lower rank. But the
# finder's may take in several cards, so a reading that is beyond doubt may be smaller.
_SAME_SIZE, _LEAST_SIZE, _BEYOND_DOUBT = 0.85, 0.55, 0.96
UNCOVERED = 0.92  # with less in view, it may be the card under the top one


def top_of(picture: Image, outlines: Sequence[Quad], like: Quad) -> Steps[Reading | None]:
    """`outlines` lie on one pile, the likeliest first. Gives a card that shows whole, if one is found.

    `like` gives the size and slant. The exact outline of a card nearby is better for that than the finder's.
    """
    shape, middle, found = like - centre_of(like), centre_of(outlines[0]), []
    for place in (*map(centre_of, outlines[:2]), *(middle + half_axes(outlines[0]) @ way for way in _AROUND)):
        tries = yield from together(glance(picture, spun(shape + place, turn)) for turn in _TURNS)
        likely = sorted(tries, key=_promise, reverse=True)[:_FOLLOWED]
        for top in (yield from together(_climb(picture, reading) for reading in likely)):
            least = _LEAST_SIZE if min(top.confidence, top.clear) > _BEYOND_DOUBT else _SAME_SIZE
            if top.is_plain and area(top.quad) > least * area(shape):
                found.append(top)
        if any(top.clear > UNCOVERED for top in found):
            break
    return max(found, key=_promise, default=None)


def _climb(picture: Image, reading: Reading) -> Steps[Reading]:
    """Follows the reader's own corrections of the outline, until they die away."""
    for _ in range(_CLIMBS):
        if reading.kind == Kind.SIDEWAYS:
            reading = yield from glance(picture, np.roll(reading.quad, 1, axis=0))
        if reading.kind != Kind.FACE or reading.astray < _SETTLED:
            break
        reading = yield from glance(picture, reading.quad)
    return reading


def _promise(reading: Reading) -> float:
    return reading.kinds[Kind.FACE] * reading.clear * reading.rank_chance
