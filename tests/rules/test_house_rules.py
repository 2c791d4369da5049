import pytest

from datasets.tables.spit import check, deal
from referee import Breach, Game, Rules
from referee.rules.cards import DECK
from referee.rules.deal import Deal
from referee.rules.spit.actions import Move
from referee.rules.spit.deals import deal_for
from referee.rules.spit.match import has_race, share
from referee.rules.spit.round import check_spits, open_move
from referee.rules.spit.stalemate import is_stalemate
from tests.rules.tables import LEFT, RIGHT, A, B, card, table
from tests.rules.test_match import finish


def test_four_stockpiles_leave_a_reserve_of_sixteen_and_four_slots():
    rules = Rules(stockpiles=4)
    assert deal_for(rules, 26) == Deal((1, 2, 3, 4), 16)
    assert len(deal(rules, {A: DECK[:26], B: DECK[26:]}).rows[A]) == 4
    assert check(rules, table("#9S 4D 5D 6D", "KD KS", slots=4), Move(A, 0, 4)).breach == Breach.TOO_MANY_STOCKPILES


def test_with_four_stockpiles_short_deals_start_under_ten_cards():
    assert [deal_for(Rules(stockpiles=4), n) for n in (10, 9)] == [Deal((1, 2, 3, 4), 0), Deal((1, 2, 3), 3)]


def test_alternating_colours_a_play_must_also_change_colour():
    rules = Rules(alternating_colours=True)
    breaches = [rules.check_play(card(name), card("8H")).breach for name in ("9S", "9D", "10S")]
    assert breaches == [None, Breach.WRONG_COLOUR, Breach.WRONG_RANK]


def test_alternating_colours_a_card_of_the_wrong_colour_holds_off_no_spit():
    assert check_spits(open_move(Rules(alternating_colours=True), table("QD", "KD KH"))).is_legal


def test_equal_rank_stacking_allows_only_the_same_rank():
    rules, now = Rules(equal_rank_stacking=True), table("#9S 9H 8H #", "KD KS")
    assert [check(rules, now, Move(A, 0, slot)).breach for slot in (1, 2, 3)] == [None, *[Breach.STACKING] * 2]


@pytest.mark.parametrize(
    ("row", "stalemate"),
    [
        ("#9S 9H #4D #5D #6D", False),
        ("9S 9H #4D #5D #6D", False),
        ("#9S,9C 9H #4D #5D #6D", False),
        ("QS,9S 9H #4D #5D #6D", False),
        ("9S,9C 9H 4D", True),
        ("7S,9S 9H 4D", True),
        ("9S,9C #3H #4D #5D #6D", True),
    ],
    ids=["at once", "by freeing a slot", "in two moves", "a playable card", "shuffling", "a useless card", "stuck"],
)
def test_equal_rank_stacking_holds_off_a_stalemate_only_if_it_leads_to_uncovering_something(row, stalemate):
    assert is_stalemate(Rules(equal_rank_stacking=True), table(row, "KD KS")) == stalemate


def test_ace_low_king_and_ace_do_not_join():
    rules = Rules(ace_low=True)
    assert not any(rules.check_play(card(one), card(other)).is_legal for one, other in (("AS", "KH"), ("KH", "AS")))
    assert rules.check_play(card("AS"), card("2H")).is_legal


def test_slap_touched_the_first_slapper_gets_that_pile_even_the_larger():
    assert share(Rules(slap="touched"), finish((8, 12), (20, 12)), B, LEFT).cards == {A: 20, B: 32}


def test_slap_finisher_chooses_with_a_race_only_after_a_final_stalemate():
    rules, cleared, stalled = Rules(slap="finisher-chooses"), finish((8, 12), (20, 12)), finish((1, 3), (20, 28), None)
    assert (has_race(rules, cleared), has_race(rules, stalled)) == (False, True)
    assert share(rules, cleared, A, LEFT).cards == {A: 28, B: 24}
    assert share(rules, cleared, B, RIGHT).player == A
    assert share(rules, stalled, B, RIGHT).cards == {A: 29, B: 23}


def test_short_deal_everything_fills_the_pattern_from_the_left_and_leaves_no_reserve():
    rules = Rules(short_deal="everything")
    assert [deal_for(rules, n) for n in (12, 16)] == [Deal((1, 2, 3, 4, 2), 0), Deal((1, 2, 3, 4, 5), 1)]
    assert not any(deal_for(rules, n).reserve for n in range(1, 16))


def test_rules_are_one_value_that_refuses_nonsense():
    assert Rules(game="speed") == Rules(game=Game.SPEED)
    assert Rules(game="speed").game is Game.SPEED
    with pytest.raises(ValueError, match="stockpiles cannot be 6: choose from 4, 5"):
        Rules(stockpiles=6)
