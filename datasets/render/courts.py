"""The court cards and aces of a new deck. Only a small index tells them apart, so the reader needs to see many."""

import numpy as np

from datasets.chance import Chance
from datasets.decks.deck import Deck
from datasets.render import camera
from datasets.render.stage import Pose, Stage
from referee._arrays import Image, Quad

_FACES = [suit * 13 + rank for suit in range(4) for rank in (0, 10, 11, 12)]
_APART = 10.5  # cm
_TRAINING_DECKS = 700_000  # those of the benchmarks have higher seeds


def render(chance: Chance) -> tuple[Image, list[tuple[int, Quad]]]:
    """A picture, and each card that lies whole in it, with its index into `DECK`."""
    designs = ("corner-pips",) if chance.often(0.12) else ()
    deck = Deck(chance.randrange(_TRAINING_DECKS), designs=designs)
    px_per_cm = chance.scale(9.5, 16)
    size = (round(px_per_cm * _APART * 4.3),) * 2
    view = camera.view(size, px_per_cm, chance.uniform(0, 50), chance.gauss(0, 4), 85)
    table = np.full((*size, 3), (235, 235, 235) if chance.often(0.4) else chance.colour(), np.uint8)
    stage = Stage(table, view, (chance.uniform(-1, 1), chance.uniform(-1, 1), chance.uniform(0.1, 0.4)))
    places = [((row - 1.5) * _APART, (column - 1.5) * _APART) for row in range(4) for column in range(4)]
    for x, y in chance.sample(places, 10):  # a lower card's index must not be taken for the top one's
        lower = Pose(chance.gauss(x, 0.6), chance.gauss(y, 0.6), chance.uniform(0, 180))
        stage.card(deck, chance.choice(_FACES), lower)
    laid = [
        (index, stage.card(deck, index, Pose(*place, chance.uniform(0, 360))))
        for index, place in zip(chance.sample(_FACES, len(_FACES)), places, strict=True)
    ]
    picture = camera.Lens(chance, size, chance.uniform(0.4, 1)).develop(stage.picture)
    whole = [(index, quad.astype(np.float32)) for index, quad in laid if quad.min() > 0 and quad.max() < size[0]]
    return camera.compressed(picture, chance.randint(55, 95)), whole
