import pytest

from datasets.tables.california import CaliforniaTable
from referee import Breach
from referee.present.causes import reason_for
from referee.rules.cards import DECK
from tests.rules.tables import A, B, cards


def dealt(a, b):
    """Packs are written top first."""
    return CaliforniaTable.dealt({A: cards(a)[::-1], B: cards(b)[::-1]}, 4)


@pytest.mark.parametrize("piles", [4, 8])
def test_each_holds_26_and_deals_four_in_all_or_four_each(piles):
    table = CaliforniaTable.dealt({A: DECK[:26], B: DECK[26:]}, piles)
    assert (len(table.piles), table.sides.count(A), len(table.packs[B])) == (piles, piles // 2, 26 - piles // 2)


def test_piles_whose_tops_share_a_rank_may_be_covered_from_either_pack_and_sequences_count_for_nothing():
    table = dealt("7S,8S,2C", "7H,KD,3C")
    for player in (A, B):
        assert [table.check(player, pile).breach for pile in range(4)] == [None, Breach.NO_MATCH] * 2
    assert reason_for(table.check(A, 1).cause) == "no other pile showed an 8"


def test_a_matched_card_stays_coverable_after_its_partner_has_been_covered():
    table = dealt("7S,8S,2C,4C", "7H,KD,3C").covered(A, 0)
    assert table.coverable == set(cards("7H"))


def test_a_covering_card_may_make_a_new_match():
    assert dealt("7S,8S,KC,4C", "7H,KD,3C").covered(A, 0).coverable == set(cards("KC,7H,KD"))


def test_with_nothing_to_cover_each_puts_the_piles_on_their_side_under_their_pack():
    table = dealt("7S,8S,2C,4C", "7H,KD,3C,5C").covered(B, 0).covered(A, 2)
    assert not table.coverable
    assert table.gathered() == {A: cards("7S,3C,8S,4C"), B: cards("7H,2C,KD,5C")}


def test_a_player_with_too_few_cards_deals_what_remains():
    assert dealt("7S", "7H,KD,3C").sides == (A, B, B)


def test_the_first_to_empty_their_pack_wins():
    table = dealt("7S,8S,2C", "7H,KD,3C")
    assert (table.winner, table.covered(B, 0).winner) == (None, B)
