"""Speed and California Speed through the paper camera."""

from dataclasses import replace

import pytest

from benchmarks.scoring import compare
from datasets.play.habits import Habits
from datasets.play.players import play_match
from referee import Player, Rules
from tests.judging.paper_camera import PaperUmpire, first_with, referee, sights

UNRULY = Habits(pace=1.2, fouls=0.15)
SPEED, CALIFORNIA = Rules(game="speed"), Rules(game="california")


@pytest.mark.parametrize("rules", [SPEED, Rules(game="speed", same_rank=False, ace_low=True)])
def test_speed_is_judged_and_counted_to_the_win_and_no_stalemate_is_claimed(rules):
    script = play_match(1, UNRULY, rules)
    assert {"illegal", "retract", "count", "win"} <= {event["type"] for event in script.events}
    assert compare(script.events, referee(script, rules)) == ([], [])


def test_speed_goes_on_after_the_centre_is_shuffled():
    rules = Rules(game="speed", same_rank=False, alternating_colours=True)
    scripts = (play_match(seed, Habits(pace=1.3, fouls=0), rules) for seed in range(99))
    script = next(s for s in scripts if 6 < sum(event["type"] == "count" for event in s.events) < 10)
    assert compare(script.events, referee(script, rules)) == ([], [])


def test_speed_joined_late_shows_its_counts_as_estimates():
    calls = referee(play_match(1, UNRULY, SPEED), SPEED, start=6)
    assert {call["estimate"] for call in calls if call["type"] == "count"} == {True}


@pytest.mark.parametrize(("piles", "shows"), [(8, '"win"'), (4, '"illegal"')])
def test_california_takes_the_number_of_piles_from_the_deal_and_is_counted_through_each_gathering(piles, shows):
    script = first_with(shows, UNRULY, CALIFORNIA, rounds=3, piles=piles)
    calls = referee(script, CALIFORNIA)
    assert compare(script.events, calls) == ([], [])
    assert {call["reason"][:7] for call in calls if call["type"] == "round_start"} == {f"{piles} piles"}


def test_a_card_that_a_player_lays_after_a_pause_is_not_called_a_turned_one_while_it_has_no_partner():
    script = play_match(6002, Habits(natural=True, pauses=0), SPEED)
    script.duration = 29
    assert [line for line in compare(script.events, referee(script, SPEED))[1] if line["type"] == "spit"] == []


def test_a_foul_that_either_player_may_have_tossed_is_not_blamed_on_the_wrong_one_when_it_is_taken_back():
    script = play_match(7004, Habits(natural=True, pauses=0), SPEED)
    script.duration = 11
    assert [line for line in compare(script.events, referee(script, SPEED))[1] if line["type"] == "illegal"] == []


def test_half_a_california_deal_gives_way_to_the_whole_when_the_rest_comes_into_view():
    script = first_with('"play"', Habits(fouls=0), CALIFORNIA, piles=8)
    script.duration, umpire, calls = 12, PaperUmpire(CALIFORNIA), []
    for sight in sights(script):
        if sight.look and sight.t < 8:
            inner = tuple(reading for reading in sight.look.readings if abs(reading.quad[:, 0].mean() - 192) < 40)
            sight = replace(sight, look=replace(sight.look, readings=inner))
        calls += umpire.judge(sight)
    assert [len(call.evidence.tops) for call in calls if call.type == "round_start"] == [4, 8]


@pytest.mark.parametrize("is_unread", [False, True])
def test_a_california_deal_is_an_estimate_if_play_began_before_every_pile_was_read(is_unread):
    script = first_with('"play"', Habits(fouls=0), CALIFORNIA, piles=8)
    play = next(event for event in script.events if event["type"] == "play")
    script.duration, umpire, calls = play["t"] + 4, PaperUmpire(CALIFORNIA), []
    for sight in sights(script):
        if is_unread and sight.look and sight.t < play["t"] + 1:
            sight = replace(sight, look=replace(sight.look, readings=sight.look.readings[1:]))
        calls += umpire.judge(sight)
    assert [call.estimate for call in calls if call.type == "round_start"] == [is_unread]


def test_california_play_that_cannot_be_judged_while_a_pile_is_unread_is_not_passed_over_in_silence():
    script = first_with('"play"', Habits(fouls=0), CALIFORNIA, piles=8)
    play = next(event for event in script.events if event["type"] == "play")
    script.duration, umpire, calls = play["t"] + 3, PaperUmpire(CALIFORNIA), []
    for sight in sights(script):
        look = sight.look and replace(sight.look, readings=sight.look.readings[1:])
        calls += umpire.judge(replace(sight, look=look))
    assert [call.kind for call in calls] == ["found_table", "unsure"]


def test_in_speed_a_count_that_leaves_a_player_no_card_while_play_is_stuck_is_put_right_and_wins_nothing():
    script, umpire = play_match(1, UNRULY, SPEED), PaperUmpire(SPEED)
    last = [event for event in script.events if event["type"] == "count"][-1]
    script.duration = last["t"] + 1
    umpire.umpire._dealt = {Player.A: 20 - last["cards"]["A"], Player.B: 20 + last["cards"]["A"]}
    umpire.umpire._estimate = True
    count = [call for sight in sights(script) for call in umpire.judge(sight) if call.type in ("count", "win")][-1]
    assert count.cards == {Player.A: 1, Player.B: sum(last["cards"].values()) - 1}


def test_in_speed_nobody_wins_on_an_estimate_while_the_other_player_plays_on():
    scripts = (play_match(seed, Habits(fouls=0), SPEED) for seed in range(200))
    script, (loser, last) = next((script, found) for script in scripts if (found := left_behind(script)))
    script.duration, umpire, calls = last + 7, PaperUmpire(SPEED), []
    is_miscounted = False
    for sight in sights(script):
        if sight.t > last + 0.6 and not is_miscounted:
            miscount(umpire.umpire, loser)
            is_miscounted = True
        calls += umpire.judge(sight)
    assert is_miscounted
    assert loser not in [call.player for call in calls if call.type == "win"]


def left_behind(script):
    """A player and the time of their last play, if the other went on for a little while after it."""
    plays = [event for event in script.events if event["type"] == "play"]
    lasts = sorted((t, player) for player, t in {play["player"]: play["t"] for play in plays}.items())
    return (Player(lasts[0][1]), lasts[0][0]) if len(lasts) == 2 and 1.1 < lasts[1][0] - lasts[0][0] < 2.5 else None


def miscount(umpire, player):
    """Gives that player's cards to the other, as if the other's plays had been taken for theirs."""
    left = umpire._left(umpire._play.decoder.best)[player]
    umpire._dealt[player] -= left
    umpire._dealt[player.opponent] += left
    umpire._estimate = True
