"""The index reader's batches: corners of cards, with an index in view or without."""

from collections.abc import Iterator

import cv2
import numpy as np
import torch

from datasets.chance import Chance
from datasets.decks.deck import Deck, any_designs
from datasets.decks.printed import BACK, JOKER
from datasets.render import labels
from datasets.render.labels import Scene
from models.batches.material import Batch, Material, endlessly, stacked
from models.batches.variations import MIRROR, jittered, recoloured, shaded
from referee.capture.arrays import Image, Quad
from referee.vision import coding
from referee.vision.geometry import from_axes, overlap

_SHUFFLED_CROPS = 6000
_CLOSE_UPS = 0.65  # of the pictures, which give fewer corners than a scene
_TRAINING_DECKS = 700_000  # those of the benchmarks have higher seeds
_MARGIN = 16


def for_index(material: Material, chance: Chance, size: int = 128) -> Iterator[Batch]:
    waiting: list[tuple[Image, int]] = []
    scenes, samplers = (endlessly(one or material.scenes, chance) for one in (material.scenes, material.samplers))
    while True:
        is_close = chance.often(_CLOSE_UPS)
        scene = None if is_close else labels.load(next(samplers if chance.often(0.6) else scenes))
        for picture, quad, card in _corners(scene, chance) if scene else _close_ups(chance):
            crop = coding.corner(picture, jittered(quad, chance, chance.choice([0.15, 0.3, 0.6])))
            crop = recoloured(shaded(crop, chance), chance)
            waiting.append((cv2.blur(crop, (3, 3)) if chance.often(0.1) else crop, card))
        while len(waiting) >= _SHUFFLED_CROPS:
            crops, cards = zip(*(waiting.pop(chance.randrange(len(waiting))) for _ in range(size)), strict=True)
            faces = [divmod(card, 13) if card < JOKER else (-1, -1) for card in cards]
            yield {
                "pictures": stacked(crops),
                "suit": torch.tensor([suit for suit, _ in faces]),
                "rank": torch.tensor([rank for _, rank in faces]),
                "legible": torch.tensor([card < JOKER for card in cards]).float(),
            }


def _corners(scene: Scene, chance: Chance) -> Iterator[tuple[Image, Quad, int]]:
    """Outlines that start at the corner to read, each with its card, or with `BACK` if no index shows there."""
    for number, label in enumerate(scene.labels):
        # The corner of a card that lies squarely under another shows the upper one's index.
        is_under = any(overlap(label.quad, above.quad) > 0.5 for above in scene.labels[number + 1 :])
        for end, shows in zip((0, 2), label.indices, strict=True):
            quad = np.roll(label.quad, end, axis=0)
            if shows and not is_under:
                yield from [(scene.picture, quad, label.index)] * 2
                if chance.often(0.1):
                    yield scene.picture, chance.choice([np.roll(quad, 1, axis=0), quad[MIRROR][::-1]]), BACK
            elif not shows and not is_under and chance.often(0.7):
                yield scene.picture, quad, BACK


def _close_ups(chance: Chance) -> Iterator[tuple[Image, Quad, int]]:
    """Sharp cards of a new deck, stretched and with thinner or fatter ink. Often nothing but the index names them."""
    designs = any_designs(chance, unusual=0.7) + ("pictures",) * chance.often(0.4)
    deck, table = Deck(chance.randrange(_TRAINING_DECKS), designs=designs), chance.colour()
    for card in chance.sample(range(JOKER), 4):
        face = deck.picture(card)[..., :3].copy()
        inked = chance.choice([cv2.erode, cv2.dilate])(face, np.ones((2, 2), np.uint8))
        face = cv2.addWeighted(face, 1 - (spread := chance.uniform(0, 0.8)), inked, spread, 0)
        picture = cv2.copyMakeBorder(face, _MARGIN, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_CONSTANT, value=table)
        half = np.array(face.shape[1::-1]) / 2
        for end in (0, 2, 0, 2):
            quad = np.roll(from_axes(half + _MARGIN, np.diag(half)), end, axis=0)
            yield picture, quad[0] + (quad - quad[0]) * (chance.scale(0.8, 1.3), chance.scale(0.8, 1.3)), card
