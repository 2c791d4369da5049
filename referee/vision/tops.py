"""Searches a sprawling pile for its top card, when the finder's outlines have all caught the edges of lower ones."""

from collections.abc import Sequence

import numpy as np

from referee._arrays import Image, Quad
from referee.vision.coding import Kind
from referee.vision.geometry import area, centre_of, half_axes, spun
from referee.vision.networks import Reading, glance
from referee.vision.steps import Steps, together

_TURNS = (0, 45, 90, -45)  # degrees; the reader itself corrects for half of each step
_AROUND = ((0.9, 0), (-0.9, 0), (0, 0.6), (0, -0.6))  # in half widths and half lengths of a card
_FOLLOWED, _CLIMBS = 2, 4
_SETTLED = 3.0  # crop pixels between the outline given and the card found
_SAME_SIZE = 0.75  # all cards of a pile are, and an outline round part of one can pass for a whole lower rank


def top_of(picture: Image, outlines: Sequence[Quad]) -> Steps[Reading | None]:
    """`outlines` lie on one pile, the likeliest first. Gives a card that shows whole, if one is found."""
    first, middle = outlines[0], centre_of(outlines[0])
    for place in (*map(centre_of, outlines[:2]), *(middle + half_axes(first) @ way for way in _AROUND)):
        tries = yield from together(glance(picture, spun(first - middle + place, turn)) for turn in _TURNS)
        likely = sorted(tries, key=_promise, reverse=True)[:_FOLLOWED]
        for top in (yield from together(_climb(picture, reading) for reading in likely)):
            if top.is_plain and area(top.quad) > _SAME_SIZE * area(first):
                return top
    return None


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
    return reading.kinds[Kind.FACE] * reading.clear * float(reading.ranks.max())
