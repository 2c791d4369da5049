"""Each correction, and what is worked out again after it."""

import re

import pytest

from referee import (
    AddCall,
    Card,
    ChangeCard,
    EventType,
    FixCount,
    NameWinner,
    Notice,
    Overturn,
    RefereeError,
    Rules,
    Undo,
)
from referee.judging.events import Event, withdrawal
from referee.judging.evidence import Evidence
from referee.judging.spit.score import Score
from referee.match.checks import checked_names
from referee.match.correction_checks import checked
from referee.match.fold import Fold
from referee.match.log import Setup
from referee.match.statistics import figures
from referee.present.calls import reason
from referee.present.json_lines import call_line
from referee.present.share.counts import labelled_counts
from referee.present.words import in_full
from referee.rules.causes import Cause, Why
from referee.rules.spit.match import Finish
from tests.rules.tables import LEFT, RIGHT, A, B

card = Card.parse


def call(t, what, player=None, name=None, pile=LEFT, **more):
    laid = {"card": card(name), "pile": None if "place" in more else pile} if name else {}
    return Event(t=t, called_at=t, type=EventType(what), player=player, **laid, **more)


def fold(events, *corrections, rules=None, cards=None):
    setup, entries = Setup(rules or Rules(), {}, cards, "2026-01-01T10:00:00+00:00"), list(events)
    for correction in corrections:
        entries.append(checked(correction, Fold(setup, entries).state, setup.rules.game))
    return Fold(setup, entries).state


def types(state):
    return [call.event.type if call.stands else None for call in state.calls]


FOUL = {"on": card("8H"), "kind": "wrong_rank", "cause": Cause(Why.NOT_NEXT_TO, card("6S"), "8")}
PILE = [call(1, "spit", A, "8H"), call(3, "illegal", B, "6S", **FOUL), call(5, "play", A, "5D")]


def rounds(*each, a_has=26):
    """Each is the cards that A and B gave, the left pile, and who slapped first."""
    score, events = Score(Rules(), a_has), []
    for n, (from_a, from_b, left, first) in enumerate(each):
        dealt, t = score.cards, n * 100
        piles = {LEFT: left, RIGHT: from_a + from_b - left}
        finish = Finish(dealt, {A: dealt[A] - from_a, B: dealt[B] - from_b}, piles, A)
        slap = Event(t=t + 51, called_at=t + 52, type=EventType.SLAP, player=first, pile=LEFT, margin_ms=9)
        events += [score.start(t, t), slap, score.settle(finish, 0, first, LEFT, t + 51)]
    return events


def test_a_misread_card_beneath_turns_a_foul_into_a_play_and_the_original_stays_visible():
    state = fold(PILE, ChangeCard(1, card("7H")))
    assert types(state) == ["spit", "play", "play"]
    assert state.call(2).original == PILE[1]
    assert in_full(state.call(2)).startswith("B plays 6S on the left pile. (Was: Foul by B")


def test_a_changed_card_is_judged_again_and_so_is_the_one_played_on_it():
    state = fold(PILE, ChangeCard(2, card("9S")))
    assert types(state) == ["spit", "play", "illegal"]
    assert reason(state.call(3).event) == "5 is not next to 9"


def test_a_changed_card_can_make_the_next_one_too_late_and_no_foul():
    raced = [call(1, "spit", A, "8H"), call(3, "play", B, "7S"), call(3.2, "too_late", A, "9D")]
    assert types(fold(raced, ChangeCard(2, card("9S")))) == ["spit", "play", "too_late"]


def test_a_card_that_could_not_be_followed_can_be_named():
    unsure = Event(t=3, called_at=4, type=EventType.NOTICE, kind=Notice.UNSURE, pile=LEFT, evidence=Evidence(owner=B))
    state = fold([PILE[0], unsure, PILE[2]], ChangeCard(2, card("7S")))
    assert (types(state), state.call(2).event.player) == (["spit", "play", "illegal"], B)


def test_an_overturned_card_stands_and_any_other_overturned_call_is_struck_out():
    state = fold([*PILE, call(6, "stalemate")], Overturn(2), Overturn(4))
    assert types(state) == ["spit", "play", "play", None]
    assert call_line(state.call(4))["stands"] is False


def test_a_foul_that_a_correction_made_can_be_overturned_too():
    assert types(fold(PILE, ChangeCard(2, card("9S")), Overturn(3))) == ["spit", "play", "play"]


def test_a_card_that_never_went_down_leaves_the_next_on_the_one_before():
    seen = [call(1, "spit", A, "8H"), call(2, "play", A, "9S"), call(3, "illegal", B, "7S", **FOUL)]
    assert types(fold(seen, Overturn(2))) == ["spit", None, "play"]


def test_an_added_play_takes_its_place_in_time_and_clears_the_card_after_it():
    state = fold(PILE, AddCall(2, "play", A, card("7C"), LEFT))
    assert [(c.number, c.event.type) for c in state.calls] == [(1, "spit"), (None, "play"), (2, "play"), (3, "play")]


def test_naming_a_slaps_winner_recounts_that_round_and_all_after_it():
    events = rounds((17, 12, 9, A), (16, 10, 10, A))
    assert [count.cards[A] for count in labelled_counts(fold(events))] == [26, 18, 12]
    state = fold(events, NameWinner(2, B))
    assert [count.cards[A] for count in labelled_counts(state)] == [26, 29, 23]
    assert reason(state.call(4).event) == "Round 2. A has 29 cards and B has 23."
    assert state.call(6).event.deals[A].reserve == 8


def test_settling_a_slap_that_was_too_close_makes_the_counts_exact():
    events = rounds((17, 12, 9, None), (16, 10, 10, A))
    assert fold(events).estimate
    assert [call.event.estimate for call in fold(events, NameWinner(2, A)).calls[2:]] == [False, False, None, False]


def test_a_fixed_count_carries_through_later_rounds_and_can_win_the_match():
    events = rounds((17, 12, 9, A), (16, 10, 10, A))
    assert fold(events, FixCount(B, 32, 3)).cards == {A: 14, B: 38}
    state = fold(events, FixCount(A, 0))
    assert (state.winner, types(state)[-1]) == (A, "win")
    earlier = fold(events, FixCount(A, 0, 3))
    assert (earlier.winner, earlier.round, [count.cards[A] for count in labelled_counts(earlier)]) == (A, 1, [26, 0])


def test_a_win_is_taken_away_if_the_slap_was_lost():
    events = rounds((16, 10, 0, A), a_has=16)
    assert fold(events, cards=16).winner == A
    state = fold(events, NameWinner(2, B), cards=16)
    assert (state.winner, state.cards[A], state.round) == (None, 26, 2)


def test_a_struck_play_can_change_which_pile_is_smaller():
    start, slap, count = rounds((16, 10, 13, A))
    state = fold([start, call(5, "play", B, "5D", RIGHT), slap, count], Overturn(2))
    assert (state.call(4).event.pile, state.cards) == (RIGHT, {A: 22, B: 30})


def test_an_added_play_that_the_count_had_made_up_for_is_not_counted_twice():
    events = rounds((16, 10, 12, A))
    assert fold(events, AddCall(5, "play", A, card("7C"), LEFT)).cards == fold(events).cards


@pytest.mark.parametrize(
    "correction",
    [ChangeCard(2, card("7H")), Overturn(3), AddCall(2, "foul", A), NameWinner(5, B), FixCount(A, 30)],
)
def test_any_correction_can_be_undone_and_done_again(correction):
    start, *ending = rounds((17, 12, 9, A))
    events = [start, *PILE, *ending]
    assert fold(events, correction).calls != fold(events).calls
    assert fold(events, correction, Undo(1)).calls == fold(events).calls
    assert fold(events, correction, Undo(1), Undo(2)).calls == fold(events, correction).calls


def test_in_speed_a_struck_play_is_counted_back_and_delays_the_win():
    count = call(9, "count", cards={A: 1, B: 4}, estimate=False)
    events = [*PILE, count, call(10, "play", A, "4D"), call(10, "win", A)]
    assert fold(events, rules=Rules(game="speed")).winner == A
    state = fold(events, Overturn(3), rules=Rules(game="speed"))
    assert (reason(state.call(4).event), state.winner) == ("A has 2 cards and B has 4.", None)


def test_in_california_speed_a_changed_card_can_match_another_pile():
    tops = Evidence(tops=tuple(map(card, ("5S", "5D", "9C", "KH"))))
    deal = call(0, "round_start", cards={A: 24, B: 24}, estimate=False, evidence=tops)
    events = [
        deal,
        call(1, "play", A, "8H", place=1, on=card("5S")),
        call(3, "illegal", B, "2C", place=3, on=card("9C")),
    ]
    assert types(fold(events, ChangeCard(2, card("9H")), rules=Rules(game="california")))[-1] == "play"


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        (Overturn(99), "no call 99: this match has 3 calls"),
        (Overturn(3), "follows from the count"),
        (ChangeCard(2, card("2H")), "names no card"),
        (NameWinner(1, A), "is not a slap"),
        (FixCount(A, 53), "Give 0 to 52"),
        (FixCount(A, 0, 1), "Give 1 to 51"),
        (FixCount(A, 20, 2), "is not a count"),
        (AddCall(1, "nap"), "Choose from play"),
        (AddCall(float("nan"), "stalemate"), "Give a time"),
        (AddCall(1e308, "stalemate"), "Give a time"),
        (AddCall(10**5000, "stalemate"), "Give a time"),
        (AddCall(23 * 60, "stalemate"), "Give a time"),
        (AddCall(1, "play", A), "needs a card and a pile"),
        (AddCall(1, "foul", A, reason="\x1b[2J"), "control character"),
        (Undo(1), "no correction 1"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(correction, cause):
    with pytest.raises(RefereeError) as refusal:
        fold(rounds((17, 12, 9, A)), correction)
    assert re.search(cause, refusal.value.in_terminal)


@pytest.mark.parametrize("name", ["\x1b[31m", "two\nlines", "x" * 41, "\udcff"])
def test_a_name_that_is_not_plain_text_is_refused(name):
    with pytest.raises(RefereeError, match="name"):
        checked_names({A: name})


def test_figures_follow_the_corrections_and_leave_out_breaks():
    events = [*PILE, call(100, "spit", A, "2H"), call(102, "play", A, "3H")]
    events += [call(108, "play", A, "4H"), call(114, "play", A, "5H")]
    assert (figures(fold(events))[B].fouls, figures(fold(events, Overturn(2)))[B].fouls) == (1, 0)
    assert figures(fold(events))[A].plays_a_minute == pytest.approx(4 / 18 * 60)


def test_a_call_that_the_umpire_withdraws_no_longer_stands_and_its_card_leaves_the_pile():
    calls = [call(1, "spit", A, "8H"), call(3, "play", B, "7S")]
    calls += [withdrawal(calls[1], 4), call(5, "play", A, "9D")]
    assert types(fold(calls)) == ["spit", None, "notice", "play"]
    assert types(fold(calls, ChangeCard(4, card("6D"))))[-1] == "illegal"  # judged on the 8, not on the 7
    assert [fold(calls[:end], rules=Rules(game="speed")).cards[B] for end in (2, 3)] == [19, 20]
