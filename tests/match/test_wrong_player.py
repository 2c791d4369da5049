"""A card that was put down to the wrong player."""

from dataclasses import replace

import pytest

from referee import Breach, ChangePlayer, Overturn, RefereeError, Rules, Undo
from referee.judging.spit.score import Score
from referee.match.scoreboard import round_so_far
from referee.match.statistics import figures
from referee.present.words import in_words
from referee.rules.causes import Cause, Why
from referee.rules.spit.match import Finish
from tests.match.kept import spit_rounds
from tests.match.test_corrections import FOUL, call, fold
from tests.rules.tables import LEFT, RIGHT, A, B


def test_the_rows_and_the_count_follow():
    events = spit_rounds(A)
    assert round_so_far(fold(events[:6], ChangePlayer(4, A)), Rules()).in_rows == {A: 13, B: 14}
    assert fold(events).cards == {A: 22, B: 30}
    assert fold(events, ChangePlayer(3, A)).cards == {A: 21, B: 31}
    assert fold(events, ChangePlayer(3, A), Undo(1)).calls == fold(events).calls


def test_a_card_too_many_that_the_umpire_had_made_up_for_is_not_taken_off_twice():
    events = spit_rounds(A)
    events[3] = replace(events[3], player=A)  # A cannot have played 16, so the umpire counts 15, and B's 10
    finish = Finish({A: 26, B: 26}, {A: 10, B: 15}, {LEFT: 12, RIGHT: 15}, A)
    events[-1] = Score(Rules(), 26).settle(finish, 1, A, LEFT, 27)
    state = fold(events, ChangePlayer(4, B))
    assert (state.cards, state.calls[-1].event.piles) == ({A: 22, B: 30}, {LEFT: 12, RIGHT: 16})


def test_a_foul_moves_with_the_taking_back_of_its_card():
    events = [*spit_rounds(A)[:3], call(3, "illegal", B, "6S", **FOUL), call(4, "retract", B, "6S")]
    state = fold(events, ChangePlayer(4, A))
    assert [one.event.player for one in state.calls[3:]] == [A, A]
    assert [one.fouls for one in figures(state).values()] == [1, 0]
    assert round_so_far(state, Rules()).in_rows == {A: 15, B: 15}


def test_a_too_late_card_does_not_become_a_foul():
    events = [call(1, "spit", A, "8H"), call(2, "play", A, "7S"), call(2.1, "too_late", B, "9D")]
    event = fold(events, ChangePlayer(3, A)).call(3).event
    assert (event.type, event.player) == ("too_late", A)


def test_a_foul_that_names_the_other_player_names_the_right_one():
    foul = call(1, "foul", A, kind=Breach.SPIT_ALONE, cause=Cause(Why.SPAT_ALONE))
    said = in_words(fold([foul], ChangePlayer(1, B)).call(1).event)
    assert said == "Foul by B: A still has a reserve, so both spit together. A spits now."


def test_in_speed_the_cards_left_follow():
    state = fold([call(1, "play", A, "7S")], ChangePlayer(1, B), rules=Rules(game="speed"))
    assert state.cards == {A: 20, B: 19}


@pytest.mark.parametrize(
    ("corrections", "why"),
    [
        ([ChangePlayer(1, B)], "not a play"),
        ([ChangePlayer(2, A)], "already"),
        ([ChangePlayer(2, "C")], "no player C"),
        ([ChangePlayer(99, A)], "no call 99"),
        ([Overturn(2), ChangePlayer(2, B)], "overturned"),
    ],
)
def test_one_that_does_not_fit_is_refused(corrections, why):
    with pytest.raises(RefereeError) as refusal:
        fold(spit_rounds(A), *corrections)
    assert why in refusal.value.in_terminal
