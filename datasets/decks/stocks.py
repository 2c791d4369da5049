"""The paper that a deck is printed on, where it is not white."""

from collections.abc import Callable

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.decks.printed import HEIGHT, WIDTH
from referee.capture.arrays import Array, Image

Stock = Callable[[Image], Image]  # from a face on white paper to the same face on this
_GOLD, _SILVER, _WHITE = (70, 170, 215), (165, 165, 165), (240, 240, 240)


def tinted(chance: Chance) -> Stock:
    """Cream, grey or coloured, and often stained to look old."""
    browned = np.array([0.55, 0.8, 0.92]) ** chance.uniform(0.3, 2) * chance.uniform(0.75, 1)
    colour = browned if chance.often(0.6) else np.array(chance.colour(130, 250)) / 255
    wear = _wear(chance) * chance.choice([0.2, 1, 1])
    paper = np.clip(colour ** (1 + wear[..., None].clip(-0.8)) * (1 - wear[..., None] * 0.3), 0, 1).astype(np.float32)
    faded = chance.choice([0, chance.uniform(0, 0.3)])
    return lambda face: ((face + (250 - face.astype(np.float32)) * faded) * paper).astype(np.uint8)


def dark(chance: Chance) -> Stock:
    """Black or deeply coloured. What was black is printed in a light ink, and what was red may be too."""
    is_black = chance.often(0.75)
    ground = np.array(chance.colour(3, 40) if is_black else chance.colour(10, 170), np.float32)
    paper = ground * (1 + _wear(chance)[..., None] * chance.uniform(0, 0.6))
    light = np.array(chance.choice([_WHITE, _WHITE, _SILVER, _GOLD, chance.colour(50, 255)]) if is_black else _WHITE)
    usual_red = (chance.uniform(0, 60), chance.uniform(0, 50), chance.uniform(130, 255))
    red = np.array(usual_red if is_black and chance.often(0.8) else light)

    def printed_on(face: Image) -> Image:
        inked = np.clip((245 - face.min(axis=2, keepdims=True).astype(np.float32)) / 200, 0, 1)
        redness = np.clip((face[..., 2:].astype(np.float32) - face[..., 1:2]) / (inked * 130 + 1), 0, 1)
        return np.asarray(np.clip(paper + (light + (red - light) * redness - paper) * inked, 0, 255), np.uint8)

    return printed_on


def _wear(chance: Chance) -> Array:
    """Stains, grain and darker edges."""
    edges = 1 - cv2.blur(np.ones((HEIGHT, WIDTH), np.float32), (chance.randint(15, 70),) * 2, borderType=0)
    stains = sum(chance.clouds(WIDTH, HEIGHT, blobs) * chance.uniform(0, 0.2) for blobs in (4, 14, 50))
    return np.asarray(stains + edges * chance.uniform(0, 1.5))
