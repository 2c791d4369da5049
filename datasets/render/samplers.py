"""A few cards of a new deck, in plain view. Only the index is common to all makes, so the readers need to see many."""

from pathlib import Path

import numpy as np

from datasets.chance import Chance
from datasets.decks.deck import Deck, any_designs
from datasets.decks.printed import BACK, JOKER
from datasets.render import camera
from datasets.render.labels import CARD, SIZE, Label, Scene
from datasets.render.stage import Pose, Stage

_COURTS_AND_ACES = [suit * 13 + rank for suit in range(4) for rank in (0, 10, 11, 12)]
_APART = 10.5  # cm


def render(seed: int, photographed: Path | None = None) -> Scene:
    chance = Chance(f"sampler {seed}")
    designs = any_designs(chance, unusual=0.55)
    deck = Deck(seed, designs=designs, photographed=photographed if not designs and chance.often(0.08) else None)
    across = chance.choice([3, 3, 4, 4, 4])
    px_per_cm = SIZE / _APART / across * chance.uniform(0.8, 1.08)
    view = camera.view((SIZE, SIZE), px_per_cm, chance.uniform(0, chance.choice([15, 55])), chance.gauss(0, 4), 85)
    table = np.full((SIZE, SIZE, 3), (235, 235, 235) if chance.often(0.25) else chance.colour(), np.uint8)
    stage = Stage(table, view, (chance.uniform(-1, 1), chance.uniform(-1, 1), chance.uniform(0, 0.4)))
    steps = (np.arange(across) - (across - 1) / 2) * _APART
    places = [(x, y) for x in steps.tolist() for y in steps.tolist()]
    faces = chance.sample([*_COURTS_AND_ACES, *chance.sample(range(52), 14), JOKER, BACK], len(places))
    for x, y in chance.sample(places, len(places) // 2):  # a lower card's index must not be taken for the top one's
        stage.card(deck, chance.choice(faces), Pose(chance.gauss(x, 0.6), chance.gauss(y, 0.6), chance.uniform(0, 180)))
    laid = [(n, stage.card(deck, n, Pose(*at, chance.uniform(0, 360)))) for n, at in zip(faces, places, strict=True)]
    labels = [Label(n, quad, 1, 1, (n != BACK,) * 2) for n, quad in laid if quad.min() > 0 and quad.max() < SIZE]
    picture = camera.Lens(chance, (SIZE, SIZE), chance.uniform(0.1, 1)).develop(stage.picture)
    return Scene(picture, (stage.owner[1::3, 1::3] > 0).astype(np.uint8) * CARD, labels, [])
