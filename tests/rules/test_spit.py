"""A round of standard Spit: one test or more for each rule and ruling."""

import pytest

from datasets.tables.spit import Spit, TakeBack, apply, check, deal, finisher, is_over
from referee import Breach, Rules
from referee.present.causes import reason_for, remedy_for
from referee.rules.cards import DECK
from referee.rules.causes import Why
from referee.rules.house import check_race
from referee.rules.spit.actions import Move, Play, TurnUp
from referee.rules.spit.round import TWO_HANDS, check_lone_spit, check_slap, check_spits, laid_with_another, open_move
from referee.rules.spit.stalemate import is_stalemate
from tests.rules.tables import LEFT, RIGHT, A, B, card, cards, table

RULES = Rules()
BOTH = [Spit(A, LEFT), Spit(B, RIGHT)]


def after(now, *actions):
    for action in actions:
        now = apply(RULES, now, action)
    return now


def test_each_deals_five_stockpiles_with_their_tops_up_and_keeps_eleven():
    dealt = deal(RULES, {A: DECK[:26], B: DECK[26:]})
    for player in (A, B):
        assert [(len(pile.face_down), len(pile.face_up)) for pile in dealt.rows[player]] == [(n, 1) for n in range(5)]
        assert len(dealt.reserves[player]) == 11


def test_the_round_starts_with_both_turning_a_reserve_card_into_the_centre():
    dealt = deal(RULES, {A: DECK[:26], B: DECK[26:]})
    assert after(dealt, *BOTH).centre == {LEFT: (DECK[25],), RIGHT: (DECK[51],)}
    assert check(RULES, dealt, Play(A, 0, LEFT)).is_foul


@pytest.mark.parametrize(
    ("played", "on"), [("9S", "8H"), ("9S", "10S"), ("JD", "QC"), ("AS", "KH"), ("AS", "2H"), ("KS", "AH")]
)
def test_one_rank_up_or_down_is_legal_and_the_ace_joins_both_ends(played, on):
    assert RULES.check_play(card(played), card(on)).is_legal


@pytest.mark.parametrize(
    ("played", "on", "reason"),
    [("9S", "QH", "9 is not next to Q"), ("KS", "2S", "K is not next to 2"), ("7S", "7H", "7 cannot go on another 7")],
)
def test_any_other_rank_is_a_foul_with_a_reason_and_a_remedy(played, on, reason):
    verdict = RULES.check_play(card(played), card(on))
    assert (verdict.is_foul, verdict.breach, verdict.reason) == (True, Breach.WRONG_RANK, reason)
    assert f"Take {played} back" in verdict.remedy


def test_every_card_has_eight_neighbours():
    assert {sum(RULES.check_play(one, other).is_legal for other in DECK) for one in DECK} == {8}


def test_either_player_plays_on_either_pile_with_no_turns():
    now = table("QS AD", "KD KS", b="QH")
    assert all(check(RULES, now, Play(player, 0, pile)).is_legal for player in (A, B) for pile in (LEFT, RIGHT))
    assert check(RULES, after(now, Play(A, 0, LEFT)), Play(A, 1, RIGHT)).is_legal


def test_one_card_at_a_time():
    verdict = laid_with_another(card("6H"))
    assert (verdict.is_foul, remedy_for(verdict.cause)) == (True, "Take 6H back.")


def test_playing_with_two_hands_is_a_notice_and_not_a_foul():
    assert (TWO_HANDS.is_legal, TWO_HANDS.is_foul) == (False, False)


def test_a_face_down_card_left_on_top_is_turned_up():
    now = after(table("#QS", "KD KS"), Play(A, 0, LEFT))
    assert open_move(RULES, now).why == Why.COULD_TURN_UP
    assert after(now, TurnUp(A, 0)).rows[A][0].top == card("AS")


def test_a_card_moves_only_to_an_empty_slot():
    now = table("#9S 9H #", "KD KS")
    assert check(RULES, now, Move(A, 0, 3)).is_legal
    assert [check(RULES, now, Move(A, 0, slot)).breach for slot in (1, 2)] == [Breach.STACKING] * 2


def test_a_row_never_has_a_sixth_stockpile_but_a_lone_card_may_lie_anywhere():
    now = table("#9S 9H 4D 5D 6D", "KD KS")
    assert check(RULES, now, Move(A, 0, 5)).breach == Breach.TOO_MANY_STOCKPILES
    assert check(RULES, now, Move(A, 1, 5)).is_legal
    assert is_stalemate(RULES, after(now, Move(A, 1, 5)))


def test_only_a_card_that_is_there_can_be_picked_up():
    now = table("# 9H", "KD KS", reserves=(0, 1))
    for action in (Play(A, 0, LEFT), Move(A, 4, 3), TurnUp(A, 1), Spit(A, LEFT)):
        with pytest.raises(ValueError, match="no known card"):
            apply(RULES, now, action)


@pytest.mark.parametrize(
    ("row", "stalemate"),
    [("9S 4D", True), ("QS 4D", False), ("# 4D", False), ("#9S 4D", False), ("#9S #4D #5D #6D #7D", True)],
    ids=["lone cards sliding", "a play", "a card to turn up", "a move that uncovers", "no empty slot"],
)
def test_stalemate(row, stalemate):
    now = table(row, "KD KS")
    assert is_stalemate(RULES, now) == stalemate
    assert check_spits(open_move(RULES, now)).is_legal == stalemate


def test_both_spitting_early_is_a_notice_that_names_the_missed_play():
    verdict = check_spits(open_move(RULES, table("#9S 4D", "KD 7S", b="8H")))
    assert (verdict.breach, verdict.is_foul) == (Breach.MISSED_PLAY, False)
    assert "B could have played 8H on 7S" in reason_for(verdict.cause)


def test_spitting_alone_is_a_foul_when_there_is_no_stalemate():
    verdict = check_lone_spit(open_move(RULES, table("QS", "KD KS")), other_has_reserve=False)
    assert (verdict.breach, verdict.cause.why) == (Breach.SPIT_ALONE, Why.SPAT_EARLY)


def test_spitting_alone_is_a_foul_when_the_other_has_a_reserve_and_does_not_follow():
    verdict = check_lone_spit(open_move(RULES, table("9S", "KD KS")), other_has_reserve=True)
    assert (verdict.is_foul, remedy_for(verdict.cause, player=A)) == (True, "B spits now.")


def test_when_one_reserve_is_gone_the_other_spits_alone():
    assert check_lone_spit(open_move(RULES, table("9S", "KD KS")), other_has_reserve=False).is_legal


def test_the_empty_place_of_a_round_with_one_pile_cannot_be_played_or_spat_on():
    now = table("9S", "- KS", reserves=(0, 1))
    assert check(RULES, now, Play(A, 0, LEFT)).breach == Breach.EMPTY_PILE
    assert check_lone_spit(open_move(RULES, now), other_has_reserve=False, on_empty_place=True).breach == "empty_pile"


def test_a_round_ends_with_a_cleared_row_or_the_final_stalemate():
    assert is_over(RULES, table("", "KD KS"))
    assert is_over(RULES, table("9S", "KD KS", reserves=(0, 0)))
    assert not is_over(RULES, table("9S", "KD KS", reserves=(0, 1)))
    assert not is_over(RULES, table("QS", "KD KS", reserves=(0, 0)))


def test_a_slap_before_the_round_has_ended_is_a_foul():
    assert check_slap(is_row_cleared=False, can_move_or_spit=True).breach == Breach.EARLY_SLAP
    assert check_slap(is_row_cleared=True, can_move_or_spit=True).is_legal
    assert check_slap(is_row_cleared=False, can_move_or_spit=False).is_legal


def test_an_illegal_card_and_any_played_on_it_go_back_where_they_came_from():
    now = after(table("#9S 4D", "KD KS", b="8H 2C"), Play(A, 0, LEFT), TurnUp(A, 0), Play(B, 0, LEFT))
    assert [debt.player for debt in now.debts] == [A, B]
    now = after(now, TakeBack(B, 0, LEFT), TakeBack(A, 0, LEFT))
    assert now.rows[A][0].face_up == cards("AS,9S")  # on top of whatever lies there now
    assert (now.centre[LEFT], now.debts) == (cards("KD"), ())


def test_a_good_card_need_not_go_back():
    assert after(table("QS 4D", "KD KS"), Play(A, 0, LEFT)).debts == ()


def test_an_illegal_last_card_ends_nothing_until_it_is_played_on():
    now = after(table("9S", "KD KS", b="8H 2C"), Play(A, 0, LEFT))
    assert not is_over(RULES, now)
    assert finisher(after(now, Play(B, 0, LEFT))) == A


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
    verdict = check_race(RULES, card(played), card("10H"), card("JS"), behind)
    assert (verdict.breach, verdict.is_foul) == (breach, foul)


@pytest.mark.parametrize("text", ["", "1S", "11H", "QX", "10"])
def test_a_bad_card_name_says_how_to_write_one(text):
    with pytest.raises(ValueError, match="as in 10H"):
        card(text)
