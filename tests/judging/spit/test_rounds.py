"""Simulated rounds through tracking and judging, against their true events."""

from dataclasses import replace
from itertools import pairwise

import pytest

from benchmarks.scoring import compare
from datasets.play.habits import Habits
from datasets.play.players import play_match, play_round
from datasets.play.script import SIDE, Hand, Key
from referee import Player, Rules
from tests.judging.paper_camera import first_with, referee

FAIR = Habits(fouls=0, races=0)


def truths(script, after=0):
    return [event for event in script.events if event["t"] > after]


def notices(calls):
    return [call["kind"] for call in calls if call["type"] == "notice" and call["kind"] != "put_right"]


@pytest.mark.parametrize("seed", range(4))
def test_every_event_of_a_round_is_called_and_nothing_else(seed):
    script = play_round(seed, Habits(fouls=0.15, races=0.6, reserves_in_view=seed % 2 == 0, messy=seed > 1))
    assert compare(truths(script), referee(script)) == ([], [])


@pytest.mark.parametrize("seed", range(3))
def test_a_card_misread_after_it_is_played_never_draws_a_foul(seed):
    script = play_round(seed, replace(FAIR, pace=1.3))
    calls = referee(script, misreads=0.15)
    assert [call for call in calls if call["type"] in ("illegal", "foul")] == []
    assert sum(call["type"] == "play" for call in calls) > 12


def test_a_round_can_be_joined_late():
    script = play_round(5, Habits())
    calls = referee(script, start=20)
    missed, false = compare(truths(script, after=22), [call for call in calls if call["t"] > 21.8])
    assert {event["type"] for event in missed} <= {"stalemate", "count"}  # how deep the piles are is unknown
    assert [call for call in false if call["type"] != "count"] == []
    count, question = calls[-2:]
    assert (count["type"], count["estimate"], sum(count["cards"].values())) == ("count", True, 52)
    assert "only an estimate" in count["reason"]
    assert question["about"] == "how_many"


def test_a_covered_lens_is_reported_and_the_round_is_picked_up_again():
    script = play_round(6, FAIR)
    calls = referee(script, blind=(10, 15))
    assert notices(calls)[:3] == ["found_table", "lost_track", "found_table"]
    missed, false = compare(truths(script), calls)
    assert [event for event in missed if event["t"] > 19 and event["type"] not in ("stalemate", "count")] == []
    assert [call for call in false if call["type"] != "count"] == []
    assert (calls[-2]["type"], calls[-2]["estimate"], calls[-1]["about"]) == ("count", True, "how_many")


def test_a_nudged_camera_changes_no_call():
    script = play_round(7, Habits())
    assert compare(truths(script), referee(script, nudge_at=12)) == ([], [])


def test_the_final_stalemate_ends_the_round_for_nobody():
    script = first_with('"round_end", "player": null', FAIR, Rules(alternating_colours=True))
    calls = referee(script, Rules(alternating_colours=True))
    assert [call["type"] for call in calls[-4:]] == ["stalemate", "round_end", "slap", "count"]
    assert compare(script.events, calls) == ([], [])


def test_calls_come_in_order_and_never_before_their_event():
    calls = referee(play_round(8, Habits()))
    assert all(call["t"] <= call["called_at"] for call in calls)
    assert all(one["called_at"] <= other["called_at"] for one, other in pairwise(calls))


def test_the_hands_that_lay_the_last_spit_of_a_round_are_not_slapping():
    rules = Rules(stockpiles=4, ace_low=True, alternating_colours=True)
    script = play_match(23, Habits(natural=True, pauses=0, fouls=0), rules, rounds=1)
    spit, end, slap = [event for event in script.events if event["type"] in ("spit", "round_end", "slap")][-3:]
    assert (spit["type"], end["player"]) == ("spit", None)
    hand, t = Hand(Player(spit["player"])), spit["t"] + 0.3
    x, y = script.hand(hand, spit["t"]).x, script.hand(hand, spit["t"]).y
    presses = [Key(t - 0.15, x, y + 12 * SIDE[hand.player], 5), Key(t, x, y, 0, strike=True), Key(t + 1, x, y, 0)]
    script.hands[hand] = sorted(
        [*(k for k in script.hands[hand] if not t - 0.2 < k.t < t + 1.1), *presses], key=lambda k: k.t
    )
    (called,) = [call for call in referee(script, rules) if call["type"] == "slap"]
    assert (called["player"], called["t"]) == (slap["player"], pytest.approx(slap["t"], abs=0.1))
