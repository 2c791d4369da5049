import numpy as np

from datasets.chance import Chance
from datasets.decks import printed
from datasets.decks.lettering import Lettering
from datasets.play.habits import Habits
from datasets.play.players import play_round
from datasets.render import scenes
from referee import Card, Rules


def test_a_seed_gives_the_same_scene_whatever_was_rendered_before():
    first, other, again = (scenes.render(seed) for seed in (13, 40, 13))
    assert np.array_equal(first.picture, again.picture)
    assert not np.array_equal(first.picture, other.picture)


def test_the_tests_draw_with_no_installed_font_or_artwork():
    assert {Lettering.pick(Chance(seed)).font for seed in range(30)} == {None}
    assert not printed.available()


def test_saved_labels_lie_on_cards(tmp_path):
    scenes.save(7, tmp_path)
    scene = scenes.load(tmp_path / "000007.json")
    centres = [label.quad.mean(axis=0) for label in scene.labels if label.visible > 0.95]
    assert centres
    assert {scene.owner[int(y / 3), int(x / 3)] for x, y in centres} == {scenes.CARD}


def test_true_events_agree_with_the_rules():
    kinds = set()
    for seed in range(30):
        piles = {"left": [], "right": []}
        for event in play_round(seed, Habits(fouls=0.15)).events:
            kinds.add(kind := event["type"])
            if kind == "retract":
                assert piles[event["pile"]].pop() == Card.parse(event["card"])
            elif "card" in event and "pile" in event:
                pile, card = piles[event["pile"]], Card.parse(event["card"])
                assert kind == "spit" or Rules().check_play(card, pile[-1]).is_legal == (kind == "play")
                pile.append(card)
    assert kinds == {
        "spit",
        "play",
        "illegal",
        "too_late",
        "retract",
        "move",
        "stalemate",
        "round_end",
        "slap",
        "count",
    }
