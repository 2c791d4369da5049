"""Reads the index in a card's corners. It is all that every make shares, and often all that shows on a fast pile."""

import math

import numpy as np

from referee.capture.arrays import Array, Image, Quad
from referee.vision import coding
from referee.vision.steps import Question, Steps

_LEGIBLE = 0.5


def read_index(picture: Image, quad: Quad) -> Steps[Array | None]:
    """The log chances of each rank and suit, in the reader's order. None if no index shows at either end."""
    ends = (coding.corner(picture, np.roll(quad, end, axis=0)) for end in (0, 2))
    answers = yield [Question("index", corner) for corner in ends]
    legible = [(0.5 + 0.5 * math.tanh(float(one[coding.LEGIBLE]) / 2), one) for one in answers]
    legible = [(chance, one) for chance, one in legible if chance > _LEGIBLE]
    if not legible:
        return None
    # Both ends are printed alike, so they are misread alike, and the second is worth less than the first.
    pooled = sum(chance * one for chance, one in legible) / math.sqrt(len(legible))
    return np.concatenate([log_chances(np.asarray(pooled)[part]) for part in (coding.RANK, coding.SUIT)])


def log_chances(logits: Array) -> Array:
    lowered = logits - logits.max()
    return np.asarray(lowered - np.log(np.exp(lowered).sum()))
