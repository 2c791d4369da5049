import numpy as np

from datasets.chance import Chance
from datasets.decks import printed
from datasets.decks.lettering import Lettering
from datasets.play.habits import Habits
from datasets.play.players import play_round
from datasets.render import labels, samplers, scenes
from datasets.render.stage import Pose
from referee import Card, Rules
from referee.vision.networks import read_card
from referee.vision.runtimes import Networks


def test_a_seed_gives_the_same_scene_whatever_was_rendered_before():
    first, other, again = (scenes.render(seed) for seed in (13, 40, 13))
    assert np.array_equal(first.picture, again.picture)
    assert not np.array_equal(first.picture, other.picture)


def test_some_scenes_hold_nothing_but_backs():
    seed = next(seed for seed in range(12, 24) if seed % 5 != 4 and Chance(f"face down {seed}").often(0.25))
    indices = [label.index for label in scenes.render(seed).labels]
    assert len(indices) > 3
    assert set(indices[:-1]) == {printed.BACK}  # the last may be in a hand


def test_the_tests_draw_with_no_installed_font_or_artwork():
    assert {Lettering.pick(Chance(seed)).font for seed in range(30)} == {None}
    assert not printed.available()


def test_saved_labels_lie_on_cards(tmp_path):
    labels.save(scenes.render, tmp_path, 7)
    scene = labels.load(tmp_path / "000007.json")
    centres = [label.quad.mean(axis=0) for label in scene.labels if label.visible > 0.95]
    assert centres
    assert {scene.owner[int(y / 3), int(x / 3)] for x, y in centres} == {labels.CARD}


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


def test_a_card_shows_only_its_index_under_a_hand_or_in_a_fan_but_not_squarely_under_another():
    def label(x, visible, shows_index=True):
        return labels.Label(
            0, Pose(x, 0).corners(-30, -44, 30, 44).astype(np.float32), 1, visible, (shows_index, False)
        )

    under_a_hand, hidden, fanned, squarely = label(0, 0.2), label(100, 0.2, False), label(200, 0.4), label(300, 0.2)
    found = labels.index_only([under_a_hand, hidden, fanned, label(224, 1), squarely, label(312, 1)])
    assert list(map(id, found)) == [id(under_a_hand), id(fanned)]


def test_a_sampler_is_labelled_with_the_cards_that_it_shows():
    sampler = samplers.render(4)
    picture, cards = sampler.picture, [(one.index, one.quad) for one in sampler.labels if one.index < printed.JOKER]
    readings = [Networks().run(read_card(picture, quad)) for _, quad in cards]
    read = [int(one.suit) * 13 + int(one.rank) for one in readings]
    assert len({index for index, _ in cards}) == len(cards) > 6
    assert sum(found == index for found, (index, _) in zip(read, cards, strict=True)) > 0.7 * len(cards)
