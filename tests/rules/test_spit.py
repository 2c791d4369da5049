import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from referee.rules.actions import Move, Play, Spit, TakeBack, TurnUp, apply
from referee.rules.table import Stockpile, Table

from referee import Breach, Card, Pile, Player, Rules
from referee.rules.cards import DECK

A, B, LEFT, RIGHT = *Player, *Pile
RULES = Rules()
card = Card.parse


def table(a, centre, b="2C", reserve=1):
    """Rows are written as stockpiles, with a # for each face-down card: "##9S # 4D"."""

    def row(text):
        piles = [
            Stockpile((card("AS"),) * word.count("#"), tuple(map(card, filter(None, [word.strip("#")]))))
            for word in text.split()
        ]
        return (*piles, *[Stockpile()] * (5 - len(piles)))

    tops = {pile: tuple(map(card, cards.split(","))) for pile, cards in zip(Pile, centre.split(), strict=True)}
    return Table({A: row(a), B: row(b)}, tops, dict.fromkeys(Player, (card("5H"),) * reserve))


@pytest.mark.parametrize(
    ("played", "on"), [("9S", "8H"), ("9S", "10S"), ("JD", "QC"), ("AS", "KH"), ("AS", "2H"), ("KS", "AH")]
)
def test_one_rank_up_or_down_is_legal_and_the_ace_joins_both_ends(played, on):
    assert RULES.check_play(card(played), card(on)).is_legal


@pytest.mark.parametrize(
    ("played", "on", "reason"),
    [("9S", "QH", "9 is not next to Q"), ("KS", "2S", "K is not next to 2"), ("7S", "7H", "7 cannot go on another 7")],
)
def test_any_other_rank_is_a_foul_with_a_reason(played, on, reason):
    verdict = RULES.check_play(card(played), card(on))
    assert (verdict.is_foul, verdict.breach, verdict.reason) == (True, Breach.WRONG_RANK, reason)


def test_every_card_has_eight_neighbours():
    assert {sum(RULES.check_play(one, other).is_legal for other in DECK) for one in DECK} == {8}


@pytest.mark.parametrize(
    ("played", "behind", "breach", "foul"),
    [
        ("QD", 0.3, Breach.TOO_LATE, False),
        ("QD", 0.6, Breach.WRONG_RANK, True),
        ("4D", 0.3, Breach.WRONG_RANK, True),
        ("9D", 0.3, None, False),
    ],
)
def test_the_upper_card_of_a_race_is_too_late_only_if_it_fitted_the_card_before(played, behind, breach, foul):
    verdict = RULES.check_race(card(played), card("10H"), card("JS"), behind)
    assert (verdict.breach, verdict.is_foul) == (breach, foul)


def test_a_card_moves_only_to_an_empty_slot():
    now = table("#9S 9H", "KD KS")
    assert RULES.check(now, Move(A, 0, 2)).is_legal
    assert RULES.check(now, Move(A, 0, 1)).breach == Breach.STACKING


def test_only_a_card_that_is_there_can_be_picked_up():
    now = table("# 9H", "KD KS", reserve=0)
    for action in (Play(A, 0, LEFT), Move(A, 4, 3), TurnUp(A, 1), Spit(A, LEFT)):
        assert RULES.check(now, action).breach == Breach.NO_CARD


@pytest.mark.parametrize(
    ("row", "stalemate"),
    [("9S 4D", True), ("QS 4D", False), ("# 4D", False), ("#9S 4D", False), ("#9S #4D #5D #6D #7D", True)],
    ids=["lone cards sliding", "a play", "a card to turn up", "a move that uncovers", "no empty slot"],
)
def test_stalemate(row, stalemate):
    now = table(row, "KD KS")
    assert RULES.is_stalemate(now) == stalemate
    assert RULES.check(now, Spit(A, LEFT)).is_legal == stalemate


def test_an_illegal_card_goes_back_on_top_of_whatever_lies_there():
    now = table("4D", "KD,9S KS")
    assert RULES.check(now, TakeBack(A, 0, LEFT)).is_legal
    assert apply(now, TakeBack(A, 0, LEFT)).rows[A][0].face_up == (card("4D"), card("9S"))
    assert not RULES.check(table("4D", "KD,QS KS"), TakeBack(A, 0, LEFT)).is_legal


def test_a_round_ends_with_a_cleared_row_or_the_final_stalemate():
    assert RULES.is_over(table("", "KD KS"))
    assert RULES.is_over(table("9S", "KD KS", reserve=0))
    assert not RULES.is_over(table("9S", "KD KS"))


@pytest.mark.parametrize(
    ("cards", "piles", "reserve"), [(26, [1, 2, 3, 4, 5], 11), (12, [1, 2, 3, 4, 0], 2), (6, [1, 2, 3, 0, 0], 0)]
)
def test_a_deal_makes_whole_stockpiles_with_their_tops_up(cards, piles, reserve):
    dealt = RULES.deal({A: DECK[:cards], B: DECK[cards:]})
    assert [len(pile) for pile in dealt.rows[A]] == piles
    assert all(len(pile.face_up) == 1 for pile in dealt.rows[A] if pile)
    assert len(dealt.reserves[A]) == reserve


@pytest.mark.parametrize("text", ["", "1S", "11H", "QX", "10"])
def test_a_bad_card_name_says_how_to_write_one(text):
    with pytest.raises(ValueError, match="as in 10H"):
        card(text)


@given(st.integers(0, 10**6))
def test_legal_play_keeps_52_cards_and_ends_the_round(seed):
    chance = random.Random(seed)
    cards = chance.sample(DECK, 52)
    now = RULES.deal({A: cards[:26], B: cards[26:]})
    now = apply(apply(now, Spit(A, LEFT)), Spit(B, RIGHT))
    for _ in range(300):
        if RULES.is_over(now):
            break
        actions = [action for player in Player for action in RULES.useful_actions(now, player)]
        assert all(RULES.check(now, action).is_legal for action in actions)
        now = apply(now, chance.choice(actions)) if actions else apply(apply(now, Spit(A, LEFT)), Spit(B, RIGHT))
    piles = [
        *now.centre.values(),
        *now.reserves.values(),
        *(p.face_down + p.face_up for r in now.rows.values() for p in r),
    ]
    assert RULES.is_over(now)
    assert sorted(card for pile in piles for card in pile) == sorted(DECK)
