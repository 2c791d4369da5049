from dataclasses import replace

import numpy as np
import pytest

from referee import EventType, Rules
from referee.judging.spit.score import Score
from referee.judging.tally import Laid, Shown, Tally
from referee.present.words import in_words
from referee.rules.cards import DECK
from referee.rules.causes import Why
from referee.rules.spit.match import Finish
from tests.rules.tables import LEFT, RIGHT, A, B


def tally(a_plays, **doubts):
    """A plays on the left and B six times on the right, after two spits each."""
    spits = (Laid(A, LEFT, True), Laid(B, RIGHT, True)) * 2
    return Tally((*spits, *[Laid(A, LEFT)] * a_plays, *[Laid(B, RIGHT)] * 6), **doubts)


def settled(counted, first=A):
    score = Score(Rules())
    return score, score.settle(*score.finish(counted, A, {A: 0, B: 9}), first, RIGHT, 0)


def test_the_count_says_which_pile_is_smaller_who_takes_it_and_what_each_deals():
    _, count = settled(tally(15))
    assert (count.type, count.estimate) == (EventType.COUNT, False)
    assert in_words(count) == (
        "The right pile is smaller, 8 against 17. A takes the right pile. "
        "A has 17 cards and deals 1-2-3-4-5 with a reserve of 2. "
        "B has 35 cards and deals 1-2-3-4-5 with a reserve of 20."
    )


def test_an_unseen_play_is_counted_where_the_sequence_broke():
    _, count = settled(tally(14, gaps=(LEFT,)))
    assert (count.cards, count.estimate) == ({A: 17, B: 35}, False)


def test_an_unseen_play_that_could_be_on_either_pile_makes_an_estimate():
    assert settled(tally(14))[1].estimate


def test_a_slap_too_close_to_call_goes_to_the_finisher_as_an_estimate():
    _, count = settled(tally(15), first=None)
    assert (count.player, count.cards[A], count.estimate) == (A, 17, True)


def test_an_estimate_becomes_exact_when_a_reserve_is_seen_to_run_out():
    score, _ = settled(tally(14))
    score.see(Tally((Laid(A, LEFT, True), Laid(B, RIGHT, True)) * 2, shown=dealt(A, RIGHT, 5)), no_reserve=[A])
    assert (score.cards[A], score.is_estimate) == (17, False)


def card(number, player, pile=None):
    return Shown(np.eye(len(DECK))[number] * 0.998 + 0.002 / len(DECK), 0.9999 if player == A else 0.0001, pile)


# Every card of the first round shows. A deals the first 26, and lays 17 on the left; B lays 8 on the right.
WENT = {(A, LEFT): range(17), (A, None): range(17, 26), (B, RIGHT): range(26, 34), (B, None): range(34, 52)}


def dealt(player, came_from, cards):
    """So many of the cards that went to that pile, or that a player kept, are now in that player's row."""
    numbers = next(numbers for (who, pile), numbers in WENT.items() if came_from in (pile, (who, pile)))
    return tuple(card(number, player) for number in numbers[:cards])


def named(first=A, sure=0.99):
    """A takes the right pile, and so has 17."""
    score, shown = Score(Rules()), tuple(card(n, *where) for where, numbers in WENT.items() for n in numbers)
    counted = replace(tally(15), shown=shown)
    score.see(counted)
    return score, score.settle(*score.finish(counted, A, {A: 0, B: 9}), first, RIGHT, 0, sure)


def recount(score, *shown):
    score.see(Tally(shown=shown))
    return [(call.why, call.cause.a_has, call.cause.card) for call in score.recount(0)]


def test_cards_that_turn_up_where_they_went_confirm_the_count_in_silence():
    score, count = named(sure=0.6)
    assert recount(score, *dealt(A, RIGHT, 8), *dealt(A, (A, None), 7), *dealt(B, LEFT, 17)) == []
    assert count.chance < 0.65 < 0.8 < score.count.chance


@pytest.mark.parametrize("first", [A, None])
def test_the_cards_of_the_next_deal_prove_who_took_which_pile(first):
    score, _ = named(first)
    assert recount(score, *dealt(A, LEFT, 3), *dealt(B, RIGHT, 2)) == [(Why.SWAPPED, 26, None)]
    assert score.recount(1) == []


def test_a_card_on_the_other_side_mends_a_doubtful_count_and_is_named():
    score, _ = named(sure=0.5)
    as_expected = (*dealt(A, RIGHT, 8), *dealt(A, (A, None), 8), *dealt(B, LEFT, 16), *dealt(B, (B, None), 18))
    assert recount(score, *as_expected, card(16, A)) == [(Why.RECOUNTED, 18, DECK[16])]


def test_one_card_that_may_be_misread_does_not_upset_a_sure_count():
    score, _ = named()
    assert recount(score, *dealt(A, RIGHT, 4), *dealt(B, LEFT, 5), card(16, A)) == []


def test_what_a_story_takes_back_is_taken_back_from_the_count():
    score, _ = named()
    recount(score, *dealt(A, LEFT, 3), *dealt(B, RIGHT, 2))
    assert recount(score, *dealt(A, RIGHT, 3), *dealt(B, LEFT, 2)) == [(Why.RECOUNTED, 17, None)]


def test_cards_that_were_counted_out_afresh_keep_the_count():
    score, _ = named()
    assert (
        recount(score, *dealt(A, RIGHT, 4), *dealt(B, LEFT, 4), *(card(n, A) for n in (9, 10, 40, 41)), card(20, B))
        == []
    )
    assert score.cards[A] == 17


def test_a_short_deal_shows_the_count_outright():
    score = Score(Rules())
    score.take_up(5, 9, estimate=True)
    score.rows = {A: range(4, 5), B: range(5, 6)}
    score.see(Tally((Laid(B, RIGHT, True),) * 3), no_reserve=[A])
    assert [(call.why, call.cause.a_has) for call in score.recount(0)] == [(Why.RECOUNTED, 10)]


@pytest.mark.parametrize(("a_shows", "is_turned"), [((B, None), True), ((A, None), False)])
def test_the_cards_that_each_player_kept_tell_a_turned_camera_from_swapped_piles(a_shows, is_turned):
    score, _ = named()
    score.see(Tally(shown=(*dealt(A, LEFT, 2), *dealt(A, a_shows, 3), *dealt(B, RIGHT, 2))))
    assert score.is_turned_round() == is_turned


def test_the_question_is_for_whoever_has_fewer_to_count_and_offers_the_likeliest_counts():
    score, count = named(sure=0.5)
    asked = score.question(count)
    assert (asked.player, asked.cause.likely[0]) == (A, 17)
    assert {16, 18} < set(asked.cause.likely)


@pytest.mark.parametrize(("stockpiles", "is_withdrawn"), [(1, True), (5, False)])
def test_a_win_is_withdrawn_when_the_winner_deals_again_as_one_who_has_a_card_or_two(stockpiles, is_withdrawn):
    score = Score(Rules(), 12)
    win = score.settle(Finish(score.cards, {A: 0, B: 30}, {LEFT: 0, RIGHT: 22}, A), 0, A, LEFT, 0)
    score.rows = {A: range(stockpiles, stockpiles + 1), B: range(5, 6)}
    disproved = score.disproves_the_win(Tally(), 30)
    assert (win.type, win.player) == ("win", A)
    assert (disproved and (disproved[0], disproved[1].type, disproved[1].cards[A]), score.round) == (
        ((win, "count", 1), 2) if is_withdrawn else (None, 1)
    )
