"""Round after round through the paper camera."""

from dataclasses import replace

import pytest

from benchmarks.scoring import compare
from datasets.play.habits import Habits
from datasets.play.players import play_match
from referee import Player, Rules
from referee.judging.standing import Standing
from referee.present.json_lines import event_line
from referee.rules.causes import Why
from referee.rules.spit.match import split
from tests.judging.paper_camera import PaperUmpire, first_with, referee, sights, turned_round

QUICK = Habits(pace=1.3, edge=0.9, fouls=0, races=0, pauses=0, slap_margin_s=0.15)


def of_type(calls, *types):
    return [call for call in calls if call["type"] in types]


@pytest.fixture(scope="module")
def match():
    """A starts with 12 cards, is next dealt no reserve, and wins."""
    return first_with('"win"', QUICK, rounds=2, cards=12)


def test_a_match_is_counted_round_by_round_to_the_win(match):
    calls = referee(match, cards=12)
    assert compare(match.events, calls) == ([], [])
    assert [(call["round"], call["estimate"]) for call in of_type(calls, "count", "win")] == [(1, False), (2, False)]
    count, second = of_type(calls, "count")[0], of_type(calls, "round_start")[1]
    assert second["cards"] == count["cards"]
    assert count["deals"]["B"] == {"stockpiles": [1, 2, 3, 4, 5], "reserve": count["cards"]["B"] - 15}
    assert count["piles"][count["pile"]] == min(count["piles"].values())
    between = [call for call in calls if count["called_at"] < call["called_at"] < second["called_at"]]
    assert [call["kind"] for call in between] == ["found_table"]


def test_a_short_first_deal_is_an_estimate_and_no_foul_when_the_referee_was_not_told(match):
    calls = referee(match)
    assert of_type(calls, "foul", "illegal") == []
    first = of_type(calls, "round_start")[0]
    assert first["estimate"]
    assert 10 <= first["cards"]["A"] <= 14
    assert [call["player"] for call in of_type(calls, "win")] == ["A"]


def test_a_layout_that_does_not_fit_the_count_is_a_foul_that_says_what_to_deal():
    script = play_match(0, replace(QUICK, misdeals=1), rounds=2, cards=12)
    calls = referee(script, cards=12)
    (foul,) = of_type(calls, "foul")
    assert (foul["player"], foul["kind"]) == ("B", "wrong_deal")
    assert foul["remedy"].startswith("Deal again: 1-2-3-4-5 with a reserve of")
    assert compare(of_type(script.events, "count", "win"), of_type(calls, "count", "win")) == ([], [])


def test_no_reserve_is_demanded_on_an_estimate_that_the_layout_has_contradicted():
    script = play_match(0, QUICK, rounds=1, cards=12)
    umpire = PaperUmpire(Rules())
    umpire.take_up(Standing(2, split(26), True, {}))
    opened = of_type(script.events, "play")[0]["t"] + 3
    calls = [event_line(call) for sight in sights(script) if sight.t < opened for call in umpire.judge(sight)]
    assert (len(of_type(calls, "round_start")), of_type(calls, "foul")) == (1, [])
    assert umpire._score.has_more_than(Player.A, 5) <= 0.5


def second_deal(script):
    """A time between the two rounds, when the cards are being shuffled."""
    return of_type(script.events, "count")[0]["t"] + 7


def test_piles_that_are_taken_the_wrong_way_round_are_recounted_at_the_next_deal():
    script = play_match(1, replace(QUICK, wrong_piles=1), rounds=2)
    calls = referee(script)
    (recount,) = [call for call in calls if call.get("kind") == "recount"]
    assert recount["called_at"] < of_type(calls, "play", "spit")[-1]["t"] and recount["t"] > second_deal(script)
    assert compare(of_type(script.events, "count"), of_type(calls, "count")) == ([], [])


def test_a_camera_that_is_turned_round_between_rounds_keeps_the_players_and_says_so():
    script, umpire = play_match(1, QUICK, rounds=2), PaperUmpire(Rules())
    seen = (turned_round(sight) if sight.t > second_deal(script) else sight for sight in sights(script))
    calls = [call for sight in seen for call in umpire.judge(sight)]
    assert [call.why for call in calls].count(Why.SEATS_TURNED) == 1
    lines = list(map(event_line, calls))
    assert compare(of_type(script.events, "slap"), of_type(lines, "slap")) == ([], [])
    assert [call.cause.a_has for call in calls if call.kind == "recount"][-1] == of_type(lines, "count")[0]["cards"][
        "A"
    ]


def test_the_empty_place_cannot_be_played_on_and_can_be_slapped():
    script = first_with("empty_pile", replace(QUICK, edge=-1, fouls=0.3), cards=15)
    calls = referee(script, cards=15)
    assert compare(script.events, calls) == ([], [])
    assert "takes the empty place" in calls[-1]["reason"]


@pytest.mark.parametrize("rules", [Rules(slap="touched"), Rules(slap="finisher-chooses"), Rules(stockpiles=4)])
def test_house_rules_decide_who_takes_which_pile(rules):
    script = play_match(3, QUICK, rules, rounds=1, cards=12)
    calls = referee(script, rules, 12)
    assert compare(script.events, calls) == ([], [])
    assert bool(of_type(calls, "slap")) == (rules.slap != "finisher-chooses")
