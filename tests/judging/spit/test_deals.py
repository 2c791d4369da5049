"""A deal is held to the rules before anybody is counted in."""

from dataclasses import replace

import pytest

from datasets.play.players import play_match
from referee import Player, Rules
from referee.present.announcements import announce, ends_countdown
from tests.judging.paper_camera import PaperUmpire, sights
from tests.judging.spit.test_matches import QUICK

NAMES = {Player.A: "Maya", Player.B: "Ben"}


def before_the_spit(chosen, dealt, cards=26, told=None, waits_s=0, filmed=False):
    """The calls up to the first spit, for which the players wait a little longer."""
    script = play_match(0, replace(QUICK, from_the_deal=filmed), Rules(stockpiles=dealt), rounds=1, cards=cards)
    spat = next(event["t"] for event in script.events if event["type"] == "spit")
    umpire, calls = PaperUmpire(Rules(stockpiles=chosen), told), []
    for sight in sights(script):
        if sight.t > spat - 0.8 and sight.look:
            break
        calls += umpire.judge(sight)
    for step in range(waits_s * 15):
        calls += umpire.judge(replace(sight, t=sight.t + step / 15))
    return calls


@pytest.mark.parametrize("filmed", [False, True])
@pytest.mark.parametrize(("chosen", "dealt", "waits_s"), [(4, 5, 1), (4, 5, 6), (5, 4, 6)])
def test_a_deal_for_other_rules_is_pointed_out_once_and_is_not_counted_in(chosen, dealt, waits_s, filmed):
    (call,) = before_the_spit(chosen, dealt, waits_s=waits_s, filmed=filmed)
    said = announce(call, NAMES, Rules(stockpiles=chosen))
    assert (call.type, said.headline, said.countdown, ends_countdown(call)) == ("notice", "Check the deal", (), True)
    assert f"both rows have {dealt} stockpiles, and the rules chosen have {chosen}" in said.detail


def test_one_row_that_is_too_long_is_pointed_out_by_name():
    (call,) = before_the_spit(4, 5, cards=12, told=12, waits_s=6)
    assert announce(call, NAMES, Rules(stockpiles=4)).detail == (
        "No foul, Ben, but 40 cards make 4 stockpiles, not 5. Deal again: 1-2-3-4 with a reserve of 30."
    )


@pytest.mark.parametrize("told", [8, None])
@pytest.mark.parametrize("stockpiles", [4, 5])
def test_an_uneven_first_deal_is_no_wrong_deal(stockpiles, told):
    calls = before_the_spit(stockpiles, stockpiles, cards=8, told=told, waits_s=6)
    assert [announce(call, NAMES, Rules()).headline for call in calls] == ["Ready?"]
