"""From the end of one round to the next deal, or the win."""

import pytest

from datasets.tables.spit import deal
from referee import Breach, Rules
from referee.present.causes import dealt_as, remedy_for
from referee.rules.cards import DECK
from referee.rules.deal import Deal
from referee.rules.spit.deals import check_deal, deal_for
from referee.rules.spit.match import Finish, has_race, share, wins_outright
from tests.rules.tables import LEFT, RIGHT, A, B

RULES = Rules()


def finish(left, piles, finisher=A, dealt=26):
    return Finish({A: dealt, B: 52 - dealt}, {A: left[0], B: left[1]}, {LEFT: piles[0], RIGHT: piles[1]}, finisher)


@pytest.mark.parametrize("touched", [LEFT, RIGHT])
def test_the_first_hand_earns_the_smaller_pile_and_each_adds_what_is_left(touched):
    shared = share(RULES, finish((8, 12), (20, 12)), B, touched)
    assert (shared.player, shared.pile, shared.cards) == (B, RIGHT, {A: 28, B: 24})


@pytest.mark.parametrize("touched", [LEFT, RIGHT])
def test_with_equal_piles_the_first_slapper_takes_the_one_touched(touched):
    assert share(RULES, finish((8, 12), (16, 16)), B, touched).pile == touched


def test_a_race_too_close_to_call_goes_to_whoever_cleared_their_stockpiles():
    assert share(RULES, finish((12, 8), (20, 12), A)).player == A


def test_after_a_final_stalemate_it_goes_to_whoever_has_fewer_left():
    assert share(RULES, finish((3, 1), (20, 28), None)).player == B


def test_a_short_deal_makes_whole_stockpiles_and_the_rest_is_the_reserve():
    assert deal_for(RULES, 12) == Deal((1, 2, 3, 4), 2)
    assert dealt_as(deal_for(RULES, 12)) == "1-2-3-4 with a reserve of 2"


def test_only_five_counts_leave_no_reserve():
    assert [n for n in range(1, 52) if not deal_for(RULES, n).reserve] == [1, 3, 6, 10, 15]


def test_all_five_slots_stay_usable_after_a_short_deal():
    assert [len(pile) for pile in deal(RULES, {A: DECK[:4], B: DECK[4:]}).rows[A]] == [1, 2, 0, 0, 0]


def test_a_layout_must_fit_the_count():
    assert [check_deal(RULES, 12, n).breach for n in (3, 4, 5, 6)] == [
        Breach.WRONG_DEAL,
        None,
        Breach.WRONG_DEAL,
        Breach.TOO_MANY_STOCKPILES,
    ]
    assert remedy_for(check_deal(RULES, 12, 5).cause) == "Deal again: 1-2-3-4 with a reserve of 2."


def test_a_player_dealt_no_reserve_who_clears_wins_at_once_with_no_slap():
    ending = finish((0, 30), (0, 22), dealt=6)
    assert wins_outright(RULES, ending)
    assert not has_race(RULES, ending)
    assert share(RULES, ending, B, LEFT).winner == A


def test_a_player_dealt_a_reserve_must_slap_even_when_it_has_all_been_spat():
    ending = finish((0, 30), (9, 13), dealt=7)
    assert has_race(RULES, ending)
    assert share(RULES, ending, A, LEFT).cards[A] == 9


def test_when_a_one_pile_round_ends_another_way_the_empty_place_is_the_smaller_pile():
    ending = finish((2, 25), (0, 25), B, dealt=6)
    assert has_race(RULES, ending)
    assert share(RULES, ending, A, RIGHT).cards == {A: 2, B: 50}
    assert share(RULES, ending, B, LEFT).cards == {A: 27, B: 25}


def test_the_first_player_left_with_no_cards_after_the_piles_are_taken_wins():
    assert share(RULES, finish((2, 0), (0, 50), B, dealt=15), B, LEFT).winner == B
