"""A match at a camera is interrupted, and a new referee takes it up from the log."""

from dataclasses import replace
from functools import cache

import pytest

from referee import Card, Format, NameWinner, Overturn, RefereeError, Rules
from referee.match.log import Sitting
from referee.match.rounds import rounds
from referee.match.scoreboard import round_so_far
from referee.rules.cards import Pile, Player
from referee.rules.causes import Why
from referee.session.live import LiveMatch
from referee.vision.detections import Look
from referee.vision.networks import Reading
from tests.judging.paper_camera import PaperUmpire
from tests.match.kept import saved
from tests.session.paper_match import between, first, other_game, show, two_rounds

A, B = Player
DEALT, AFTER = {A: 12, B: 40}, {A: 6, B: 46}
# In the first round of the paper match of Spit:
A_FOUL_LIES, IN_A_RUN, IN_A_STALEMATE, LAST_CARD, SLAPPED, NEXT_DEAL = 29.6, 33.0, 39.0, 45.3, 46.3, 63.0


def seen_of(game):
    return (two_rounds() if game == "spit" else other_game(game))[1]


@cache
def calls_of(game):
    umpire = PaperUmpire(Rules(game=game), DEALT[A] if game == "spit" else None)
    return [call for sight in between(seen_of(game), 0, 55) for call in umpire.judge(sight)]


@pytest.fixture
def left_at(store):
    def log(t, game="spit", **terms):
        calls = [Sitting(None, 0, 0), *(call for call in calls_of(game) if call.called_at < t)]
        return saved(store, "", "", calls, game=game, handicap=-14 * (game == "spit"), **terms)

    return log


@pytest.fixture
def resume(monkeypatch):
    def watch(match, start, end, seen=None, **way):
        show(monkeypatch.setattr, between(seen or seen_of(match.rules.game), start, end))
        return [call.event for call in LiveMatch.resume(match, 0, **way)]

    return watch


def told(events, *types):
    return [(event.type, event.player, event.card) for event in events if event.type in types]


CARDS_AND_STALEMATES = "spit", "play", "illegal", "foul", "retract", "stalemate"


@pytest.mark.parametrize("cut", [A_FOUL_LIES, IN_A_STALEMATE])
def test_with_the_cards_left_lying_the_round_is_called_and_counted_as_if_it_had_never_stopped(left_at, resume, cut):
    match = left_at(cut)
    later = resume(match, cut, SLAPPED + 2)
    state, whole = match.state(), [call for call in calls_of("spit") if call.t < SLAPPED + 2]
    assert later[0].why == (Why.AS_LEFT_STUCK if cut == IN_A_STALEMATE else Why.AS_LEFT)
    assert told(state.events, *CARDS_AND_STALEMATES) == told(whole, *CARDS_AND_STALEMATES)
    assert (state.round, state.cards, state.estimate) == (2, AFTER, False)
    assert first(state, "count").event.piles == whole[-1].piles


def test_the_scoreboard_goes_on_through_one_interruption_after_another(left_at, resume):
    match = left_at(IN_A_RUN)
    resume(match, IN_A_RUN, IN_A_STALEMATE)
    resume(match, IN_A_STALEMATE, 42.5)
    whole = left_at(42.5).state()
    assert round_so_far(match.state(), Rules()) == round_so_far(whole, Rules())
    assert round_so_far(whole, Rules()).in_rows[A] == 1
    assert told(match.state().events, "stalemate") == told(whole.events, "stalemate")


def test_cards_played_meanwhile_are_counted_from_the_ranks_and_the_count_is_an_estimate(left_at, resume):
    match = left_at(35.3)  # then B plays one more, unseen
    assert resume(match, IN_A_STALEMATE, SLAPPED + 2)[0].why == Why.PLAYED_UNSEEN
    assert (match.state().cards, match.state().estimate) == (AFTER, True)


def test_a_foul_that_was_taken_back_meanwhile_is_taken_off_the_count(left_at, resume):
    match = left_at(A_FOUL_LIES)
    back, found = resume(match, 31.1, 31.6)
    assert (back.type, back.player, back.card, found.why) == ("retract", A, Card.parse("3D"), Why.AS_LEFT)


def test_a_foul_that_came_meanwhile_and_is_then_taken_back_blames_nobody(left_at, resume):
    later = resume(left_at(18, "speed"), 19.9, 22.8)
    assert told(later, *CARDS_AND_STALEMATES) == [("play", B, Card.parse("2H"))]


def test_a_correction_made_before_resuming_counts_once(left_at, resume):
    resumed, whole = left_at(IN_A_STALEMATE), left_at(SLAPPED + 2)
    play = next(call for call in whole.state().calls if str(call.event.card) == "5H")
    resumed.correct(Overturn(play.number))
    resume(resumed, IN_A_STALEMATE, SLAPPED + 2)
    assert resumed.state().cards == whole.correct(Overturn(play.number)).cards != AFTER


@pytest.mark.parametrize(("cut", "way"), [(12, "play_on"), (LAST_CARD, "deal_again")])
def test_a_round_that_is_dealt_again_keeps_its_number_and_its_count(left_at, resume, cut, way):
    match = left_at(cut, format=Format(rounds=2))
    resume(match, 0, 4, way=way)
    state = match.state()
    assert (state.round, state.cards, state.estimate) == (1, DEALT, False)
    assert [one.number for one in rounds(state)] == [1]
    assert round_so_far(state, Rules()).piles == {Pile.LEFT: 2, Pile.RIGHT: 1}


def test_a_fresh_deal_near_the_end_of_a_round_is_an_estimate_unless_the_players_say_what_it_is(left_at, resume):
    match = left_at(IN_A_STALEMATE)
    resume(match, 0, 3)
    assert (match.state().round, match.state().cards, match.state().estimate) == (1, DEALT, True)


@pytest.mark.parametrize("cut", [LAST_CARD, SLAPPED], ids=["before the last card is called", "after"])
def test_a_round_that_ended_meanwhile_is_counted_and_the_players_name_who_slapped(left_at, resume, cut):
    match = left_at(cut)
    resume(match, NEXT_DEAL, 67)
    state = match.state()
    assert (state.round, first(state, "slap").event.player) == (2, None)
    assert abs(state.cards[A] - AFTER[A]) <= (cut == LAST_CARD)  # nobody saw which pile that card went on
    assert first(state, "count").event.estimate
    assert [one.number for one in rounds(state)] == [1, 2]
    if cut == SLAPPED:
        assert not first(match.correct(NameWinner(first(state, "slap").number, A)), "count").event.estimate


def test_a_last_round_that_the_players_say_they_finished_ends_the_match_on_an_estimate(left_at, resume):
    match = left_at(IN_A_RUN, format=Format(rounds=1))
    resume(match, 50, 50.2, way="finished")
    assert (match.state().end, match.state().estimate) == ("rounds", True)
    with pytest.raises(RefereeError, match="play_on, deal_again, finished"):
        LiveMatch.resume(left_at(5), 0, way="again")


def test_a_table_that_is_seen_from_the_other_side_is_not_followed(left_at, resume):
    def mirrored(look):
        readings = (Reading(((384, 288) - one.quad).astype("float32"), one.logits) for one in look.readings)
        return Look(tuple(readings), look.arms[::-1, ::-1].copy())

    seen = [replace(sight, look=sight.look and mirrored(sight.look)) for sight in between(seen_of("spit"), 15.5, 19)]
    assert [event.why for event in resume(left_at(15.5), 0, 19, seen)] == [Why.TURNED_ROUND]


def test_speed_goes_on_to_a_win_with_an_exact_count(left_at, resume):
    match = left_at(43, "speed")
    resume(match, 43, 55)
    assert told(match.state().events, *CARDS_AND_STALEMATES) == told(calls_of("speed"), *CARDS_AND_STALEMATES)
    assert (match.state().winner, first(match.state(), "win").event.estimate) == (A, calls_of("speed")[-1].estimate)


def test_speed_that_is_dealt_again_starts_from_twenty_each(left_at, resume):
    match = left_at(12.5, "speed")
    resume(match, 0, 3.1)
    assert (match.state().cards, match.state().estimate) == ({A: 20, B: 20}, False)


@pytest.mark.parametrize("cut", [5.5, 10.2], ids=["with a foul lying", "in the stalemate"])
def test_california_speed_goes_on_with_the_same_deal(left_at, resume, cut):
    match, whole = left_at(cut, "california"), left_at(14, "california").state()
    resume(match, cut, 14)
    state, calls = match.state(), (*CARDS_AND_STALEMATES, "round_start", "count")
    assert told(state.events, *calls) == told(whole.events, *calls)
    assert (state.round, state.cards) == (whole.round, {A: 25, B: 27})


def test_a_deal_of_california_speed_that_is_begun_again_is_the_same_round(left_at, resume):
    match = left_at(7.4, "california")
    resume(match, 0, 4.3, way="deal_again")
    assert (match.state().round, match.state().estimate) == (1, False)
    assert len(told(match.state().events, "round_start")) == 2


@pytest.mark.parametrize(("game", "cut"), [("spit", IN_A_STALEMATE), ("speed", 12), ("california", 7.3)])
def test_players_who_chose_to_deal_again_are_not_told_to_play_on_with_the_old_cards(left_at, resume, game, cut):
    assert resume(left_at(cut, game), cut, cut + 0.7, way="deal_again") == []
