"""Matches that end before the last card."""

from dataclasses import replace

import pytest

from referee import AddCall, End, EndMatch, FixCount, Format, NameWinner, Notice, Overturn, RefereeError, Rules, Undo
from referee.judging.evidence import Evidence
from referee.match.checks import checked_format, checked_handicap
from referee.match.log import Sitting
from referee.match.rounds import rounds
from referee.present.outcome import headline, how_it_ended
from referee.present.scoreboard import title
from referee.present.words import in_full
from referee.rules.house import Game
from tests.match.kept import FIVE, A, B, call, saved, spit_rounds

NAMES = {A: "Maya", B: "Sam"}
ROUND = 32  # calls


def result(state):
    return state.end, state.winner, state.round, state.cards[A], state.cards[B], state.estimate


def test_after_the_last_round_whoever_holds_fewer_cards_wins(store):
    events = spit_rounds(A, B, A)
    assert title(saved(store, "", "", events[:ROUND], format=Format(rounds=2)).state()) == "Round 2 of 2"
    state = saved(store, "", "", events, format=Format(rounds=2)).state()
    assert result(state) == (End.ROUNDS, A, 2, 22, 30, False)
    assert (headline(state, NAMES), how_it_ended(state)) == ("Maya won", "After 2 rounds, with 22 cards to 30")
    assert [in_full(one) for one in state.calls[2 * ROUND :]] == [
        "That was the last round. A wins, with 22 cards to 30!"
    ]


def test_equal_cards_are_a_draw_and_a_correction_changes_the_result(store):
    match = saved(store, "", "", spit_rounds(B), format=Format(rounds=1))
    assert result(match.state()) == (End.ROUNDS, None, 1, 26, 26, False)
    assert (match.state().is_over, headline(match.state(), NAMES)) == (True, "A draw")
    assert match.correct(NameWinner(ROUND - 1, A)).winner == A
    assert result(match.correct(FixCount(B, 20))) == (End.ROUNDS, B, 1, 32, 20, False)


def test_the_round_in_which_time_runs_out_is_played_to_its_end(store):
    events, minute = spit_rounds(B, B, A, B), Format(minutes=1)
    second = saved(store, "", "", events[: 2 * ROUND], format=minute).state()
    assert (second.played_s, title(second, now=190)) == (52, "Round 3, 0:08 left")  # dealing takes no time
    third = saved(store, "", "", events[: 2 * ROUND + 5], format=minute).state()
    assert [title(third, now) for now in (202, 205, 209)] == [
        "Round 3, 0:06 left",
        "Round 3, 0:03 left",
        "Round 3, the last",
    ]
    assert not saved(store, "", "", events[: 3 * ROUND - 1], format=minute).state().is_over
    assert result(saved(store, "", "", events, format=minute).state()) == (End.TIME, A, 3, 22, 30, False)


def test_the_clock_stops_in_a_break_and_between_sittings_and_no_correction_moves_it(store):
    plays = [call(t, "play", A, card=FIVE) for t in (0, 2, 500, 505, 506)]
    match = saved(store, "", "", [*plays[:3], Sitting(None, 0, 0), *plays[3:]])
    assert match.state().played_s == 2 + 10 + 1
    assert match.correct(Overturn(2)).played_s == 13


def test_ending_between_rounds_goes_by_the_last_count_and_can_be_undone(store):
    match = saved(store, "", "", spit_rounds(A))
    before = match.state()
    assert result(match.correct(EndMatch())) == (End.AGREED, A, 1, 22, 30, False)
    with pytest.raises(RefereeError, match="over already"):
        match.correct(EndMatch())
    with pytest.raises(RefereeError, match="not being played then"):
        match.correct(AddCall(40, "foul", A))
    assert replace(match.correct(Undo(1)), corrections=()) == before


def test_in_mid_round_the_cards_in_the_centre_are_held_by_nobody(store):
    match = saved(store, "", "", spit_rounds(B, A)[: ROUND + 6])
    assert result(match.correct(EndMatch())) == (End.AGREED, B, 2, 24, 23, False)
    assert result(match.correct(Overturn(ROUND + 6))) == (End.AGREED, None, 2, 24, 24, False)
    assert result(match.correct(FixCount(A, 20))) == (End.AGREED, A, 2, 20, 24, False)
    assert result(match.correct(Undo(1))) == (None, None, 2, 26, 26, False)


@pytest.mark.parametrize("unseen", [Notice.UNSURE, Notice.LOST_TRACK])
def test_a_card_that_was_not_seen_makes_the_result_an_estimate(store, unseen):
    state = saved(store, "", "", [*spit_rounds(A)[:6], call(5, "notice", None, kind=unseen)]).correct(EndMatch())
    assert (headline(state, NAMES), how_it_ended(state)) == (
        "Result to confirm",
        "Ended early, with about 24 cards to 23",
    )


def test_cards_played_after_the_end_count_only_if_it_is_undone(store):
    events = spit_rounds(A)
    match = saved(store, "", "", [*events[:6], EndMatch(3), *events[6:]])
    assert (len(match.state().calls), match.state().winner) == (7, B)
    assert match.correct(Undo(1)).calls == saved(store, "", "", events).state().calls


def test_a_match_that_was_won_or_never_begun_cannot_be_ended(store):
    with pytest.raises(RefereeError, match="over already"):
        saved(store, "", "", [call(1, "win", A)]).correct(EndMatch())
    with pytest.raises(RefereeError, match="No card has been played"):
        saved(store, "", "", spit_rounds(A)[:1]).correct(EndMatch())


def test_speed_is_ended_by_the_cards_left_and_is_one_round(store):
    count = call(2, "count", None, cards={A: 20, B: 19}, estimate=False)
    events = [call(1, "play", B, card=FIVE), count, call(3, "play", B, card=FIVE)]
    state = saved(store, "", "", events, game=Game.SPEED).correct(EndMatch())
    assert (result(state), len(rounds(state))) == ((End.AGREED, B, 1, 20, 18, False), 1)


def test_in_california_speed_each_deal_is_a_round(store):
    def deal(t, a_has):
        start = call(t, "round_start", None, cards={A: 22, B: 22}, estimate=False, evidence=Evidence(tops=(FIVE,) * 8))
        return [start, call(t + 5, "count", None, cards={A: a_has, B: 52 - a_has}, estimate=False)]

    events = deal(0, 24) + deal(20, 29) + deal(40, 20)
    state = saved(store, "", "", events, game=Game.CALIFORNIA, format=Format(rounds=2)).state()
    assert result(state) == (End.ROUNDS, B, 2, 29, 23, False)
    assert [(one.number, one.cards[A]) for one in rounds(state)] == [(1, 24), (2, 29)]


@pytest.mark.parametrize(
    "limit",
    [{"rounds": 0}, {"rounds": 51}, {"minutes": -1}, {"minutes": 1.5}, {"rounds": True}, {"rounds": 2, "minutes": 2}],
)
def test_a_limit_that_makes_no_sense_is_refused(limit):
    with pytest.raises(RefereeError, match="Give"):
        checked_format(Format(**limit), Game.SPIT)


def test_terms_that_do_not_suit_the_game_are_refused():
    with pytest.raises(RefereeError, match="one deal"):
        checked_format(Format(rounds=3), Rules(game="speed").game)
    with pytest.raises(RefereeError, match="Only Spit"):
        checked_handicap(2, Game.CALIFORNIA)
    with pytest.raises(RefereeError, match="-10 to 10"):
        checked_handicap(11, Game.SPIT)


def test_rounds_hold_every_call_once_and_keep_their_numbers_when_a_start_or_an_end_was_not_seen(store):
    events = spit_rounds(A, B, A)
    state = saved(store, "", "", events[3 : 2 * ROUND - 3] + events[2 * ROUND :]).state()
    found = rounds(state)
    assert [one for each in found for one in each.calls] == list(state.calls)
    assert [(one.number, bool(one.start), one.cards and one.cards[A]) for one in found] == [
        (1, False, 22),
        (2, True, None),
        (3, True, 18),
    ]
    assert (found[0].finisher, found[0].slap.event.player, found[0].figures[B].plays) == (A, A, 11)
