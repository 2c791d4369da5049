"""Counts that the umpire mends, and results that it takes back."""

from dataclasses import replace

import pytest

from referee import AddCall, ConfirmResult, FixCount, Format, Game, NameWinner, Overturn, Rules, Undo
from referee.cli.summary import summary
from referee.judging.events import Notice, notice, withdrawal
from referee.judging.interrupted import Left
from referee.match.fold import Fold
from referee.match.log import Setup, Told, codec
from referee.match.questions import STALE_CARDS, open_question
from referee.match.rounds import rounds
from referee.match.scoreboard import round_so_far
from referee.present.json_lines import event_line
from referee.present.words import in_words, spoken
from referee.rules.cards import Pile
from referee.rules.causes import Cause, Why
from referee.rules.spit.match import split
from referee.store.logs import decode
from tests.cli.commands import said
from tests.match import doubts
from tests.match.doubts import SEVEN, asks, has_won, how_many, in_place_of, next_round, recount, who_slapped
from tests.match.kept import FIVE, A, B, call, saved, spit_rounds

NAMES = {A: "Maya", B: "Sam"}
COUNT = len(spit_rounds(A))  # the number of the first round's


def folded(*entries, game=Game.SPIT, **format):
    return Fold(Setup(Rules(game=game), NAMES, None, "", Format(**format)), entries).state


def test_a_chance_is_stored_and_printed_but_is_no_part_of_the_call():
    plain = replace(spit_rounds(A)[-1], chance=None)
    sure = replace(plain, chance=0.987654)
    assert (sure, sure.id, decode("call", codec.dumps(sure)).chance) == (plain, plain.id, 0.987654)
    assert event_line(folded(*spit_rounds(A)[:-1], sure).calls[-1].event)["chance"] == 0.9877
    assert "chance" not in event_line(plain)


@pytest.mark.parametrize(("estimate", "doubt", "certain"), [(True, 0, True), (False, 2, True), (False, 0, False)])
def test_a_count_that_nobody_corrected_is_as_sure_as_it_was_called(estimate, doubt, certain):
    *calls, count = spit_rounds(A)
    count = replace(count, estimate=estimate, evidence=replace(count.evidence, doubt=doubt, dealt_for_certain=certain))
    state = folded(*calls, count)
    assert (state.estimate, state.calls[-1].is_changed) == (estimate, False)


def test_the_umpires_guess_at_an_undecided_slap_stands_until_the_players_name_its_winner():
    calls = [*who_slapped()[:-2], replace(spit_rounds(B)[-1], estimate=True)]
    assert (folded(*calls).cards[A], folded(*calls).calls[-1].is_changed) == (26, False)
    named = folded(*calls, NameWinner(COUNT - 1, A))
    assert (named.cards[A], named.estimate) == (22, False)


def test_each_recount_mends_the_deal_and_the_count_before_it():
    calls = [*how_many(), *next_round(22, 2, estimate=True), recount(105, 21, exact=False)]
    for more, held, estimate in (([], 21, True), ([recount(106, 20)], 20, False)):
        state = folded(*calls, *more)
        before, now = rounds(state)
        assert (state.cards, before.cards, now.start.cards) == (split(held),) * 3
        assert (state.estimate, before.count.estimate, before.count.deals[A].reserve) == (estimate, estimate, held - 15)
    assert "After round 1, A has 20 cards" in summary([*calls, *more], Game.SPIT)


def test_a_swap_gives_the_player_the_other_pile_in_the_saved_rounds(store):
    match = saved(store, "Maya", "Sam", [*spit_rounds(A), recount(100, 26, Why.SWAPPED), *next_round(26)])
    assert match.state().call(COUNT).event.pile == Pile.RIGHT
    assert "Round 1: 26 cards to 26." in said("matches", "rounds", 1)


@pytest.mark.parametrize("given", [22, 23])
def test_a_recount_gives_way_to_the_players_own_count(given):
    calls = [*how_many(), recount(100, 20), *next_round(20)]
    state = folded(*calls, FixCount(A, given, COUNT))
    assert (state.cards[A], state.call(COUNT).event.cards[A], state.call(COUNT + 2).stands) == (given, given, False)
    assert folded(*calls, FixCount(A, given, COUNT), Undo(1)).cards[A] == 20
    assert folded(*calls, Overturn(COUNT + 2)).cards[A] == 22


def test_the_players_count_holds_for_its_own_round_only():
    second = spit_rounds(A, A)[COUNT:]
    state = folded(*how_many(), FixCount(A, 22, COUNT), Told({A: 0, B: 0}), *second, recount(200, 17))
    assert [one.cards[A] for one in rounds(state)] == [22, 17]


def test_a_recount_says_what_proved_it():
    by_a_card, by_the_deal = recount(1, 35, card=SEVEN, player=A), recount(1, 38, exact=False)
    assert in_words(by_a_card, spoken(NAMES)) == "Correction: Maya has 35. The seven of hearts was Maya's."
    assert in_words(by_the_deal, spoken(NAMES)) == "Correction: Sam has about 14. The deal shows it."
    assert event_line(by_a_card)["dealt"] == {"A": 35, "B": 17}


def test_turned_seats_leave_the_round_as_it_was():
    calls = spit_rounds(A)[:9]
    plain, turned = folded(*calls), folded(*calls, notice(6, Notice.FOUND_TABLE, Cause(Why.SEATS_TURNED)))
    assert round_so_far(turned, Rules()) == round_so_far(plain, Rules()) is not None
    assert (turned.estimate, Left(turned.events).tally) == (False, Left(plain.events).tally)


@pytest.mark.parametrize(
    ("later", "is_open"),
    [
        (next_round(22, STALE_CARDS - 1, estimate=True), True),
        ([recount(100, 21, exact=False)], True),
        (next_round(22, STALE_CARDS, estimate=True), False),
        (next_round(22), False),
        ([recount(100, 21)], False),
        ([withdrawal(how_many()[-4], 30)], False),
        ([FixCount(A, 22, COUNT)], False),
        ([FixCount(A, 22, COUNT), *next_round(22), Undo(1)], True),
    ],
)
def test_a_question_stays_until_it_is_answered_or_stale(later, is_open):
    assert bool(open_question(folded(*how_many(), *later))) == is_open


def test_only_the_latest_question_is_open_and_an_estimate_alone_asks_nothing():
    assert open_question(folded(*who_slapped())).why == Why.WHO_SLAPPED
    assert open_question(folded(*who_slapped(), asks(27, Why.HOW_MANY, B, 30, 26))).likely == (30, 26)
    assert open_question(folded(*how_many()[:-1])) is None


@pytest.mark.parametrize(("calls", "game"), [(has_won(), Game.SPIT), (doubts.has_won_at_speed(), Game.SPEED)])
def test_a_win_that_is_asked_about_joins_the_records_only_when_confirmed(store, calls, game):
    match = saved(store, "Maya", "Sam", calls, game=game)
    assert (match.state().estimate, "Result to confirm" in said("matches")) == (True, True)
    assert "1 to confirm" in said("matches", "players")
    match.correct(ConfirmResult())
    assert (match.state().estimate, "Won 1" in said("matches", "players")) == (False, True)
    assert "Maya has no cards left, and wins!" in said("matches", "show", 1)


def test_a_withdrawn_end_takes_down_its_win_and_the_round_goes_on():
    *calls, end, win, question = has_won()
    state = folded(*calls, end, win, question, withdrawal(end, 12))
    assert (state.is_over, state.round, state.cards[A], open_question(state)) == (False, 1, 6, None)
    assert [one.event for one in state.calls if not one.stands] == [end, win]


def test_a_withdrawn_end_reopens_a_match_that_ran_out_of_rounds():
    calls = spit_rounds(A)
    state = folded(*calls, withdrawal(calls[-3], 30), rounds=1)
    assert (folded(*calls, rounds=1).is_over, state.is_over, state.cards[A]) == (True, False, 26)
    assert folded(*calls, withdrawal(calls[-3], 30), *spit_rounds(B)[-3:], rounds=1).cards[A] == 26


def test_a_withdrawn_win_is_replaced_by_its_count_which_keeps_the_players_number():
    win = has_won()[-2]
    undoing = withdrawal(win, 40), in_place_of(win, 40)
    state = folded(*has_won(), *undoing, *next_round(2, 1))
    assert (state.is_over, state.round, [one.cards for one in rounds(state)]) == (False, 2, [split(2), None])
    assert in_words(undoing[0], spoken(NAMES)) == "I was wrong: Maya still has cards, so the match goes on."
    assert folded(*has_won(), FixCount(A, 3, len(has_won()) - 1), *undoing).cards[A] == 3


def test_a_withdrawn_win_at_speed_lets_the_other_player_win():
    calls = doubts.has_won_at_speed()
    calls += [withdrawal(calls[2], 5), call(5, "play", B, card=FIVE, pile=Pile.LEFT)]
    assert not folded(*calls, game=Game.SPEED).is_over
    state = folded(*calls, call(9, "win", B, estimate=False), game=Game.SPEED)
    assert (state.winner, state.estimate) == (B, False)


@pytest.mark.parametrize("withdrawn", [-3, -2])
@pytest.mark.parametrize("word", [ConfirmResult(8, A, (0, 52)), FixCount(A, 0, 10), AddCall(7.5, "win", A)])
def test_the_umpire_cannot_reopen_a_result_that_the_players_vouch_for(word, withdrawn):
    calls = has_won()
    state = folded(*calls, word, withdrawal(calls[withdrawn], 12))
    assert (state.winner, state.estimate) == (A, False)
    assert not folded(*calls, word, withdrawal(calls[withdrawn], 12), Undo(1)).is_over
