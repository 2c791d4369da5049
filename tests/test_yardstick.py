"""The scorer that the benchmarks use cannot flatter."""

import pytest

from benchmarks.intervals import interval, rarity
from benchmarks.material import fingerprint
from benchmarks.scoring import compare

FOUL = {"t": 5, "type": "illegal", "player": "A", "card": "9", "pile": "left", "on": "Q", "kind": "wrong_rank"}


def call(truth, after_s=0.2, **changes):
    return truth | {"called_at": truth["t"] + after_s} | changes


def withdrawal(made):
    return {key: made[key] for key in ("t", "player", "card", "pile") if key in made} | {
        "type": "notice",
        "kind": "withdrawn",
        "called_at": made["called_at"] + 1,
    }


@pytest.mark.parametrize("wrong", [{"on": "J"}, {"kind": "wrong_colour"}, {"player": "B"}])
def test_a_foul_that_is_wrong_in_any_way_is_false_even_once_it_is_withdrawn(wrong):
    made = call(FOUL, **wrong)
    assert compare([FOUL], [made]) == compare([FOUL], [made, withdrawal(made)]) == ([FOUL], [made])


def test_a_right_call_that_is_withdrawn_finds_nothing():
    assert compare([FOUL], [call(FOUL)]) == ([], [])
    assert compare([FOUL], [call(FOUL), withdrawal(call(FOUL))]) == ([FOUL], [])


def test_the_count_falls_with_the_end_that_it_followed():
    end, count = {"t": 5, "type": "round_end", "player": "A"}, {"t": 6, "type": "count", "cards": {"A": 20, "B": 32}}
    assert compare([end, count], [call(end), call(count), withdrawal(call(end))]) == ([end, count], [])


@pytest.mark.parametrize(("kind", "deadline_s"), [("slap", 1.5), ("round_end", 1.5), ("count", 3), ("win", 3)])
def test_a_call_must_come_while_it_is_of_use(kind, deadline_s):
    truth = {"t": 5, "type": kind, "player": "A"}
    assert [compare([truth], [call(truth, deadline_s + late)])[0] for late in (-0.1, 0.1)] == [[], [truth]]


def test_the_intervals_are_clopper_and_pearsons():
    assert interval(5, 10) == pytest.approx((0.1871, 0.8129), abs=1e-3)
    assert interval(0, 20) == pytest.approx((0, 0.1684), abs=1e-3)
    assert rarity(0, 6000) == "0 in 6,000 (under 1 in 1,627)"


@pytest.mark.parametrize(
    ("changed", "matters"),
    [("referee/tracking/cards.py", True), ("models/weights/reader.onnx", True), ("referee/judging/policy.py", False)],
)
def test_observations_are_made_again_when_the_code_or_the_weights_that_made_them_change(tmp_path, changed, matters):
    for version in ("old", "new"):
        (path := tmp_path / version / changed).parent.mkdir(parents=True)
        path.write_text(version)
    assert (fingerprint(tmp_path / "old") != fingerprint(tmp_path / "new")) == matters
