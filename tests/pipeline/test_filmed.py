"""Short cases of `benchmarks.filmed`: each game through the real networks, on rendered video."""

import json

import pytest

from benchmarks.scoring import compare
from datasets.play.film import Shot, film
from datasets.play.habits import Habits
from datasets.play.players import play_match
from referee import Rules, watch

SHOT = Shot((960, 600), harshness=0.3, made_up_deck=True)  # printed decks may not be installed


def filmed(tmp_path, wanted, longest, habits, rules, **match):
    """The first game whose opening seconds hold that text, cut off there."""
    for seed in range(3000):
        script = play_match(seed, habits, rules, **match)
        early = [event for event in script.events if event["t"] < longest]
        if wanted in json.dumps(early):
            break
    else:
        raise AssertionError(f"no game shows {wanted}")
    last = next(event["t"] for event in early if wanted in json.dumps(event))
    script.duration = min(script.duration, last + 2)
    script.knocks[:] = [knock for knock in script.knocks if knock[0] < script.duration]
    film(script, SHOT, 5, tmp_path / "game.mp4")
    calls = [call.to_dict() for call in watch(tmp_path / "game.mp4", rules, cards=match.get("cards"))]
    return ([line for line in lines if line["t"] < last + 0.3] for lines in (script.events, calls))


@pytest.mark.parametrize(
    ("rules", "wanted"),
    [
        (Rules(stockpiles=4, alternating_colours=True, equal_rank_stacking=True), "wrong_colour"),
        (Rules(ace_low=True), "ace is low"),
        (Rules(game="speed"), '"illegal"'),
        (Rules(game="california"), '"illegal"'),
    ],
)
def test_a_foul_is_called_and_nothing_false(tmp_path, rules, wanted):
    truths, calls = filmed(tmp_path, wanted, 7, Habits(pace=1.15, fouls=0.3, races=0), rules, rounds=1)
    assert compare(truths, calls) == ([], [])


def test_the_last_round_of_a_match_is_won(tmp_path):
    habits = Habits(pace=1.15, edge=0.9, fouls=0, races=0, pauses=0)
    truths, calls = filmed(tmp_path, '"win"', 9, habits, Rules(short_deal="everything"), rounds=1, cards=4)
    assert compare(truths, calls) == ([], [])
    assert (calls[-1]["type"], calls[-1]["estimate"]) == ("win", False)
