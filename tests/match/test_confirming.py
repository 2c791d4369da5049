"""A result that rests on an estimated count, and the players' word on it."""

from dataclasses import replace

import pytest

from referee import AddCall, ConfirmResult, EndMatch, FixCount, Format, Game, NameWinner, RefereeError, Undo
from referee.judging.events import Event, Notice, notice
from referee.judging.spit.score import Score
from referee.present.words import in_full
from referee.rules.cards import Pile
from referee.rules.house import Rules
from referee.rules.spit.match import Finish
from tests.cli.commands import said
from tests.match.kept import FIVE, A, B, call, saved, spit_rounds
from tests.session.paper_match import first


def on_an_estimate(store):
    """Nobody saw the slap of its one round, so A seems to have won by 22 cards to 30."""
    *calls, slap, count = spit_rounds(A)
    calls += [replace(slap, player=None), replace(count, estimate=True)]
    return saved(store, "Maya", "Sam", calls, format=Format(rounds=1))


def test_a_confirmed_result_is_no_estimate_until_that_is_undone(store):
    match = on_an_estimate(store)
    assert (match.state().winner, match.state().estimate) == (A, True)
    match.correct(ConfirmResult())
    state = match.state()
    assert (state.winner, state.estimate, state.corrections[0].to_dict()["kind"]) == (A, False, "confirm_result")
    assert "estimate" not in in_full(state.calls[-1])
    with pytest.raises(RefereeError, match="needs no confirming"):
        match.correct(ConfirmResult())
    assert match.correct(Undo(1)).estimate


def test_a_correction_that_changes_the_result_voids_the_confirmation_and_no_other_does(store):
    match = on_an_estimate(store)
    match.correct(ConfirmResult())
    assert not match.correct(AddCall(3, "foul", B)).estimate
    state = match.correct(FixCount(A, 34, first(match.state(), "round_start").number))
    assert (state.winner, state.estimate) == (B, True)


def test_a_confirmation_does_not_pass_to_a_later_end(store):
    unsure = notice(5, Notice.UNSURE)
    match = saved(store, "Maya", "Sam", [*spit_rounds(A)[:9], unsure, call(20, "challenge", None)])
    for correction in (EndMatch(), ConfirmResult(), Undo(1)):
        match.correct(correction)
    with pytest.raises(RefereeError, match="not over"):
        match.correct(ConfirmResult())
    match.correct(AddCall(8, "play", A, FIVE, Pile.LEFT))
    assert match.correct(EndMatch()).estimate


def test_a_win_that_the_players_added_or_the_table_showed_is_no_estimate(store):
    unfinished = saved(store, "", "", [*spit_rounds(A)[:-2], replace(spit_rounds(A)[-1], estimate=True)])
    assert unfinished.state().estimate
    assert not unfinished.correct(AddCall(30, "win", B)).estimate
    about = Event(t=1, called_at=1, type="count", cards={A: 2, B: 9}, estimate=True)
    assert not saved(store, "", "", [about, call(5, "win", A, estimate=True)], game=Game.SPEED).state().estimate


@pytest.mark.parametrize(("spitters", "rests_on_it"), [([B], False), ([A, B], True)])
def test_a_last_card_in_spit_rests_on_an_estimate_only_if_a_reserve_may_be_left(store, spitters, rests_on_it):
    score = Score(Rules())
    score.take_up(1, 6, estimate=True)
    calls = [score.start(0, 0), *(call(1, "spit", player, card=FIVE, pile=Pile.RIGHT) for player in spitters)]
    calls.append(score.settle(Finish(score.cards, {A: 0, B: 45}, {Pile.LEFT: 0, Pile.RIGHT: 7}, A), 1, None, None, 9))
    state = saved(store, "", "", calls).state()
    assert (state.winner, state.estimate) == (A, rests_on_it)


def test_the_command_confirms_a_result_and_says_when_a_correction_takes_it_away(store):
    match = on_an_estimate(store)
    assert "The players confirm that Maya" in said("correct", 1, "confirm")
    assert not match.state().estimate
    assert "That takes away Maya's win. It is a draw." in said(
        "correct", 1, "slap", first(match.state(), "slap").number, "B"
    )
    assert isinstance(match.state().corrections[-1].correction, NameWinner)


def test_a_correction_compares_each_call_only_a_few_times(store, monkeypatch):
    saved(store, "", "", calls := spit_rounds(*[B] * 20))
    compared, is_equal = [], Event.__eq__
    monkeypatch.setattr(
        "referee.match.state.Call.__eq__", lambda a, b: compared.append(1) or is_equal(a.event, b.event)
    )
    said("correct", 1, "card", 5, "6H")
    assert 0 < len(compared) <= 2 * len(calls)
