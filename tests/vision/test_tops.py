import numpy as np
import pytest

from datasets.chance import Chance
from datasets.decks.deck import Deck
from datasets.render import camera, tables
from datasets.render.stage import Pose, Stage
from referee import Card
from referee.capture.frames import Frame
from referee.rules.cards import DECK, RANKS
from referee.vision import watcher
from referee.vision.geometry import project
from referee.vision.networks import Outline, find_cards
from referee.vision.runtimes import Networks
from referee.vision.tops import top_of


def pile():
    """The picture, and the outlines of a 3 and of the 8 that lies across it."""
    stage = Stage(np.zeros((480, 640, 3), np.uint8), camera.view((640, 480), 14, 0, 0), (0.5, 0.5, 0.3))
    stage.cover(tables.draw(Chance(1)), 10, Pose(0, 0))
    deck, poses = Deck(3, held_out=True, made_up=True), {"3H": Pose(0.8, 0, 0), "8C": Pose(0, 0.5, 65)}
    quads = [stage.card(deck, DECK.index(Card.parse(name)), pose) for name, pose in poses.items()]
    return stage.picture, *quads


@pytest.mark.parametrize(("size", "found"), [(1, "8"), (1.25, "8"), (1.45, None)])
def test_the_top_card_is_found_from_a_lower_ones_outline_unless_it_is_too_small_to_be_of_that_pile(size, found):
    picture, lower, _ = pile()
    outline = (lower - lower.mean(axis=0)) * size + lower.mean(axis=0)
    top = Networks().run(top_of(picture, [outline], outline))
    assert (top and RANKS[top.rank]) == found


def test_a_camera_reads_the_top_card_at_its_second_look_if_the_finder_outlines_only_a_lower_one(monkeypatch):
    (picture, lower, _), watching, networks = pile(), watcher.Watcher(), Networks()

    def find_the_lower(small):
        found = yield from find_cards(small)
        outline = Outline(project(watching.window.from_picture, lower).astype(np.float32), 0.9, True)
        return found._replace(outlines=[outline])

    monkeypatch.setattr(watcher, "find_cards", find_the_lower)
    looks = [networks.run(watching.see(Frame(n / 15, picture))).look for n in range(3)]
    assert [[RANKS[r.rank] for r in look.readings if r.is_plain] for look in looks] == [[], ["8"], ["8"]]
