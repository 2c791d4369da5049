import numpy as np
import pytest

from datasets.chance import Chance
from datasets.decks.deck import Deck
from datasets.render import camera, tables
from datasets.render.stage import Pose, Stage
from referee import Card
from referee.rules.cards import DECK, RANKS
from referee.vision.runtimes import Networks
from referee.vision.tops import top_of


@pytest.mark.parametrize(("size", "found"), [(1, "8"), (1.25, None)])
def test_the_top_card_is_found_from_a_lower_ones_outline_unless_it_is_too_small_to_be_of_that_pile(size, found):
    stage = Stage(np.zeros((480, 640, 3), np.uint8), camera.view((640, 480), 14, 0, 0), (0.5, 0.5, 0.3))
    stage.cover(tables.draw(Chance(1)), 10, Pose(0, 0))
    deck, poses = Deck(3, held_out=True, made_up=True), {"3H": Pose(0.8, 0, 0), "8C": Pose(0, 0.5, 65)}
    lower, _ = (stage.card(deck, DECK.index(Card.parse(name)), pose) for name, pose in poses.items())
    top = Networks().run(top_of(stage.picture, [(lower - lower.mean(axis=0)) * size + lower.mean(axis=0)]))
    assert (top and RANKS[top.ranks.argmax()]) == found
