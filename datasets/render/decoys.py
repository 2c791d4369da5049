"""Bare tables, outlined where their pattern looks most like a card."""

import numpy as np

from datasets.chance import Chance
from datasets.render import camera, tables
from referee.capture.arrays import Image, Quad
from referee.vision.geometry import CARD_LENGTH, from_axes, spun

_SIZE = 320
_EACH = 5


def render(chance: Chance) -> tuple[Image, list[Quad]]:
    if chance.often(0.7):
        pitch = chance.randint(24, 80)
        table = np.clip(tables.cloth(chance, _SIZE, pitch), 0, 255).astype(np.uint8)
        quads = [_on_the_pattern(chance, pitch) for _ in range(_EACH)]
    else:
        table = tables.draw(chance, _SIZE)
        quads = [_anywhere(chance) for _ in range(_EACH)]
    picture = camera.Lens(chance, (_SIZE, _SIZE)).develop(table)
    return camera.compressed(picture, chance.randint(45, 95)), quads


def _on_the_pattern(chance: Chance, pitch: int) -> Quad:
    """One square of a check, or a block of repeats. A slanting camera makes either as long as a card."""
    if chance.often(0.25):
        return _anywhere(chance)
    blocks = [(1, 1)] * 4 + [(1, 2)] + [(2, 2), (2, 3)] * (pitch < 50)
    size = np.array(chance.choice(blocks)) * pitch
    band = chance.uniform(0.1, 0.5) * pitch
    # Lines begin each repeat. A white one passes for a back's border, and a dark one for a gap between cards.
    low, high = chance.choice([(band, size), (0, size + band), (band / 2, size + band / 2)])
    corner = (_SIZE - size) // 2 // pitch * pitch
    return np.roll(from_axes(corner + (low + high) / 2, np.diag(high - low) / 2), chance.randrange(4), axis=0)


def _anywhere(chance: Chance) -> Quad:
    centre = np.array([chance.uniform(0.3, 0.7) * _SIZE for _ in "xy"])
    quad = from_axes(centre, np.diag([1, CARD_LENGTH]) * chance.uniform(40, 90) / 2)
    return spun(quad, chance.choice([0, 90, 45, chance.uniform(0, 180)]))
