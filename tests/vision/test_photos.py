import cv2
import numpy as np
import pytest

from datasets.chance import Chance
from datasets.decks.deck import Deck
from datasets.decks.printed import BACK, JOKER
from datasets.render import camera, tables
from datasets.render.stage import Pose, Stage
from referee import Card, read
from referee.rules.cards import DECK
from referee.vision.geometry import overlap
from referee.vision.networks import by_its_index, glance
from referee.vision.photos import named
from referee.vision.runtimes import Networks


@pytest.mark.parametrize(("size", "px_per_cm", "tilt", "turn"), [((1280, 720), 14, 35, 0), ((1200, 1600), 36, 0, 80)])
def test_cards_are_named_where_they_lie_and_covered_ones_are_left_out(tmp_path, size, px_per_cm, tilt, turn):
    stage = Stage(np.zeros((*size[::-1], 3), np.uint8), camera.view(size, px_per_cm, tilt, turn), (0.5, 0.5, 0.3))
    stage.cover(tables.draw(Chance(1)), 10, Pose(0, 0))
    deck = Deck(3, held_out=True, made_up=True)
    stage.card(deck, DECK.index(Card.parse("2C")), Pose(-10, -6, 12))
    places = {
        "10H": Pose(-10, -6),
        "QS": Pose(0, -6, 30),
        "AD": Pose(10, -6),
        "7C": Pose(-5, 6, 95),
        "back": Pose(6, 6),
    }
    quads = {
        n: stage.card(deck, BACK if n == "back" else DECK.index(Card.parse(n)), pose) for n, pose in places.items()
    }
    cv2.imwrite(str(tmp_path / "table.jpg"), stage.picture)
    seen = read(tmp_path / "table.jpg")
    assert sorted(card.card for card in seen) == sorted(places)
    assert all(overlap(np.array(card.corners), quads[card.card]) > 0.8 for card in seen)


def close_up(name, size, share, turn=0):
    """One card whose length is that share of the picture's longer side."""
    deck = Deck(3, held_out=True, made_up=True)
    view = camera.view(size, share * max(size) / deck.size[1], 0, turn)
    stage = Stage(np.zeros((*size[::-1], 3), np.uint8), view, (0.5, 0.5, 0.3))
    stage.cover(tables.draw(Chance(1)), 10, Pose(0, 0))
    stage.card(deck, DECK.index(Card.parse(name)), Pose(0, 0))
    return stage, deck


@pytest.mark.parametrize(
    ("name", "size", "share", "turn"),
    [
        ("10C", (600, 860), 0.98, 0),
        ("7D", (860, 600), 0.95, 90),
        ("4S", (900, 1200), 0.75, 8),
        ("9H", (1280, 720), 0.5, 0),
    ],
)
def test_a_card_that_fills_the_picture_is_read(tmp_path, name, size, share, turn):
    cv2.imwrite(str(tmp_path / "card.jpg"), close_up(name, size, share, turn)[0].picture)
    assert [card.card for card in read(tmp_path / "card.jpg")] == [name]


@pytest.mark.parametrize("name", ["10D", "9S", "8H", "7C", "6D", "5S"])
def test_a_half_covered_card_is_never_given_another_name(tmp_path, name):
    stage, deck = close_up(name, (800, 600), 0.3)
    stage.card(deck, DECK.index(Card.parse("AC")), Pose(-3.4, -2.6, -25))
    cv2.imwrite(str(tmp_path / "cards.jpg"), stage.picture)
    seen = [card.card for card in read(tmp_path / "cards.jpg")]
    assert "AC" in seen
    assert set(seen) <= {"AC", name, "?"}


@pytest.mark.parametrize("design", ["dark", "tinted", "pictures", "one-pip"])
def test_cards_of_an_unusual_make_are_mostly_named_and_never_wrongly(tmp_path, design):
    stage = Stage(np.zeros((720, 1280, 3), np.uint8), camera.view((1280, 720), 22, 10, 0), (0.5, 0.5, 0.3))
    stage.cover(np.full((64, 64, 3), (60, 120, 50), np.uint8), 1, Pose(0, 0))
    deck, names = Deck(5, held_out=True, made_up=True, designs=(design,)), ["3C", "8D", "KS", "10H"]
    for n, name in enumerate(names):
        stage.card(deck, DECK.index(Card.parse(name)), Pose(n * 11 - 16, 0, n * 9))
    cv2.imwrite(str(tmp_path / "table.jpg"), stage.picture)
    seen = [card.card for card in read(tmp_path / "table.jpg")]
    assert len(seen) == len(names)
    assert len(set(seen) & set(names)) >= 3
    assert set(seen) <= {*names, "?"}


def test_a_joker_is_read_as_a_joker(tmp_path):
    stage, deck = close_up("5C", (900, 600), 0.25)
    stage.card(deck, JOKER, Pose(9, 0, 10))
    cv2.imwrite(str(tmp_path / "cards.jpg"), stage.picture)
    assert sorted(card.card for card in read(tmp_path / "cards.jpg")) == ["5C", "joker"]


def test_a_card_that_shows_only_its_index_from_under_a_hand_is_named():
    stage, deck = close_up("5C", (600, 600), 0.3)
    quad = stage.card(deck, DECK.index(Card.parse("9H")), Pose(0, 0))
    x, y = (quad[0] + (quad[2] - quad[0]) * (0.38, 0.42)).astype(int)
    stage.picture[y:], stage.picture[:, x:] = (130, 155, 208), (130, 155, 208)
    reading = Networks().run(by_its_index(stage.picture, Networks().run(glance(stage.picture, quad))))
    assert reading.is_named_by_index
    assert named(reading).card == "9H"
