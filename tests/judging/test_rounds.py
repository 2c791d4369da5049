"""Simulated rounds through tracking and judging, against their true events."""

from dataclasses import replace
from itertools import pairwise

import pytest
from referee.judging.umpire import Umpire

from benchmarks.scoring import compare
from datasets.play.habits import Habits
from datasets.play.players import play_round
from referee import Rules
from tests.judging.paper_camera import sights

FAIR = Habits(fouls=0, races=0)


def referee(script, **camera):
    umpire = Umpire(Rules())
    return [call.to_dict() for sight in sights(script, **camera) for call in umpire.judge(sight)]


def truths(script, after=0):
    return [event for event in script.events if event["type"] != "slap" and event["t"] > after]


def notices(calls):
    return [call["kind"] for call in calls if call["type"] == "notice"]


@pytest.mark.parametrize("seed", range(4))
def test_every_event_of_a_round_is_called_and_nothing_else(seed):
    script = play_round(seed, Habits(fouls=0.15, races=0.6, reserves_in_view=seed % 2 == 0))
    assert compare(truths(script), referee(script)) == ([], [])


@pytest.mark.parametrize("seed", range(3))
def test_a_misread_centre_card_never_draws_a_foul(seed):
    script = play_round(seed, replace(FAIR, pace=1.3))
    calls = referee(script, misreads=0.15)
    assert [call for call in calls if call["type"] == "illegal"] == []
    assert sum(call["type"] == "play" for call in calls) > 12


def test_a_round_can_be_joined_late():
    script = play_round(5, Habits())
    missed, false = compare(truths(script, after=22), [c for c in referee(script, start=20) if c["t"] > 21.8])
    assert {event["type"] for event in missed} <= {"stalemate"}  # how deep the stockpiles are is unknown
    assert false == []


def test_a_covered_lens_is_reported_and_the_round_is_picked_up_again():
    script = play_round(6, FAIR)
    calls = referee(script, blind=(10, 15))
    assert notices(calls)[:3] == ["found_table", "lost_track", "found_table"]
    missed, false = compare(truths(script), calls)
    assert [event for event in missed if event["t"] > 19 and event["type"] != "stalemate"] == []
    assert false == []


def test_a_nudged_camera_changes_no_call():
    script = play_round(7, Habits())
    assert compare(truths(script), referee(script, nudge_at=12)) == ([], [])


def test_the_final_stalemate_ends_the_round_for_nobody():
    script = next(s for seed in range(2000) if (s := play_round(seed, FAIR)).events[-2].get("player", "") is None)
    *_, stalemate, end = referee(script)
    assert (stalemate["type"], end["type"], end["player"]) == ("stalemate", "round_end", None)


def test_calls_come_in_order_and_never_before_their_event():
    calls = referee(play_round(8, Habits()))
    assert all(call["t"] <= call["called_at"] for call in calls)
    assert all(one["called_at"] <= other["called_at"] for one, other in pairwise(calls))
