from dataclasses import replace

from referee import Notice, Overturn, Rules
from referee.match.scoreboard import RoundSoFar, round_so_far
from referee.match.statistics import figures
from referee.present.scoreboard import listed, scoreboard
from referee.present.views.blocks import Seat
from tests.match.test_corrections import FOUL, call, fold
from tests.rules.tables import LEFT, RIGHT, A, B

START = call(0, "round_start", round=1, cards={A: 26, B: 26}, estimate=False)
SPAT = [START, call(1, "spit", A, "8H"), call(1, "spit", B, "2C", RIGHT)]


def test_plays_leave_the_row_and_spits_do_not():
    events = [*SPAT, call(2, "play", A, "3D", RIGHT), call(3, "illegal", B, "6S", **FOUL)]
    assert round_so_far(fold(events), Rules()) == RoundSoFar({A: 14, B: 14}, {LEFT: 2, RIGHT: 2}, False)
    back = fold([*events, call(4, "retract", B, "6S")])
    assert round_so_far(back, Rules()) == RoundSoFar({A: 14, B: 15}, {LEFT: 1, RIGHT: 2}, False)
    board = scoreboard(back, {B: "Sam"}, Rules())
    assert board.seats[1] == Seat("Sam", "B", "15", "left in the row", ("Dealt 26", "1 foul"))
    assert (board.title, board.piles) == ("Round 1", (("Left pile", "1"), ("Right pile", "2")))
    assert round_so_far(fold(events, Overturn(4)), Rules()).in_rows[A] == 15


def test_rows_follow_the_house_rules():
    four = Rules(stockpiles=4)
    assert round_so_far(fold(SPAT, rules=four), four).in_rows == {A: 10, B: 10}


def test_a_missed_card_makes_it_an_estimate_and_an_unseen_start_gives_no_rows():
    missed = fold([*SPAT, call(2, "notice", kind=Notice.UNSURE)])
    assert scoreboard(missed, {}, Rules()).seats[0].number == "~15"
    assert round_so_far(fold([call(2, "play", A, "3D")]), Rules()) is None


def test_the_demo_s_rows_and_piles_agree_with_its_count(demo_calls):
    [count] = [event for event in demo_calls if event.type == "count"]
    before = round_so_far(fold(demo_calls[: demo_calls.index(count)]), Rules())
    assert before == RoundSoFar({A: 4, B: 0}, count.piles, False)  # tests/demo.jsonl has 11 plays by A
    assert round_so_far(fold(demo_calls), Rules()) is None


def test_legal_cards_never_push_a_foul_off_the_list():
    moves = [replace(call(4 + n, "move", A, "5D"), pile=None) for n in range(40)]
    calls = listed(fold([*SPAT, call(3, "illegal", B, "6S", **FOUL), *moves]))
    assert [one.event.type for one in calls] == ["move"] * 4 + ["illegal"]


def test_one_quick_card_is_no_pace():
    assert figures(fold([*SPAT, call(1.02, "play", A, "9C")]))[A].plays_a_minute is None
