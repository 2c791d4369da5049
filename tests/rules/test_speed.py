from dataclasses import replace

import pytest

from datasets.tables.speed import SpeedTable
from referee import Breach, Rules
from referee.rules.cards import DECK
from tests.rules.tables import LEFT, RIGHT, A, B, card, cards

RULES, DEALT = Rules(game="speed"), SpeedTable.dealt(DECK)


def test_each_has_a_hand_of_five_and_fifteen_to_draw_with_two_singles_and_two_side_piles_between():
    parts = (DEALT.hands, DEALT.draw_piles, DEALT.centre, DEALT.side_piles)
    assert [[len(pile) for pile in part.values()] for part in parts] == [[5, 5], [15, 15], [1, 1], [5, 5]]


def test_a_card_goes_one_up_or_down_or_on_the_same_rank_and_the_ace_joins_both_ends():
    assert {c.rank for c in DECK if RULES.check_play(c, card("AS")).is_legal} == {"K", "A", "2"}


def test_a_house_rule_turns_the_same_rank_off():
    assert replace(RULES, same_rank=False).check_play(card("7S"), card("7H")).breach == Breach.WRONG_RANK


def test_the_hand_is_refilled_to_five():
    after = DEALT.played(A, DEALT.hands[A][0], LEFT)
    assert (len(after.hands[A]), len(after.draw_piles[A]), after.centre[LEFT][-1]) == (5, 14, DEALT.hands[A][0])


def test_when_both_are_stuck_a_card_is_turned_from_each_side_pile():
    stuck = replace(DEALT, hands={A: cards("5S"), B: cards("9H")}, centre={LEFT: cards("KS"), RIGHT: cards("2S")})
    assert [*stuck.plays(RULES, A), *stuck.plays(RULES, B)] == []
    assert [*replace(stuck, hands={A: cards("5S"), B: cards("3H")}).plays(RULES, B)] == [(card("3H"), RIGHT)]
    assert [pile[-1] for pile in stuck.turned().centre.values()] == [pile[-1] for pile in stuck.side_piles.values()]


def test_when_the_side_piles_are_gone_the_centre_is_shuffled_to_make_new_ones():
    table = DEALT.turned().turned().turned().turned().turned()
    with pytest.raises(ValueError, match="side piles are gone"):
        table.turned()
    fresh = table.reshuffled([*table.centre[RIGHT], *table.centre[LEFT]]).turned()
    assert [len(pile) for pile in (*fresh.side_piles.values(), *fresh.centre.values())] == [5, 5, 1, 1]


def test_the_first_with_no_hand_and_no_draw_pile_wins():
    table = DEALT
    for _ in range(20):
        assert table.winner is None
        table = table.played(B, table.hands[B][0], LEFT)
    assert table.winner == B


def test_a_game_in_which_no_card_to_come_fits_either_hand_is_a_dead_end():
    sides, centre = {LEFT: cards("AC"), RIGHT: cards("5D")}, {LEFT: cards("7S"), RIGHT: cards("9H")}
    table = SpeedTable({A: cards("KH"), B: cards("KS")}, {A: (), B: ()}, sides, centre)
    assert table.is_dead_end(Rules(game="speed", ace_low=True))
    assert not table.is_dead_end(Rules(game="speed"))
