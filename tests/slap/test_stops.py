from dataclasses import replace

import pytest

from referee import Pile, Player
from referee.slap.stops import stops_of
from tests.slap.arms import REST, STEP, motions


def stops(speeds, **how):
    return stops_of(Player.A, motions(speeds, **how))


@pytest.mark.parametrize("part", [0.2, 0.5, 0.9])
def test_the_last_step_places_the_stop_within_its_frame(part):
    (stop,) = stops([0, 10, 20, 30, 30 * part, *REST])
    assert stop.t == pytest.approx((4 + part) * STEP, abs=STEP / 5)
    assert stop.error_s < STEP / 5
    assert stop.chance > 0.9
    assert stop.stays


def test_a_stop_found_by_rough_flow_is_timed_less_surely():
    (rough,), (measured,) = (stops([0, 10, 20, 30, 15, *REST], matched=matched) for matched in (False, True))
    assert rough.error_s > measured.error_s
    assert rough.chance > 0.8


def test_a_hand_that_slows_and_strikes_again_was_hovering():
    hover, slap = stops([0, 12, 20, 12, 6, 3, 0, 0, 0, 8, 16, 16, 8, *REST])
    assert hover.chance < 0.1
    assert slap.chance > 0.8


def test_a_reach_that_runs_into_a_drop_lands_at_the_end_of_the_drop():
    (stop,) = stops([0, 12, 24, 28, 20, 10, 16, 8, *REST])
    assert stop.t == pytest.approx(7.5 * STEP, abs=STEP / 2)
    assert stop.chance > 0.8


def test_a_faint_move_does_not_undo_the_stop():
    (plain,), (stop, faint) = (stops([0, 12, 20, 24, 12, 0, 0, 0, 0, 0, 0, stir, *REST]) for stir in (0, 0.3))
    assert stop.chance == pytest.approx(plain.chance, abs=0.02)
    assert stop.chance > faint.chance


def test_a_hand_that_turns_straight_back_has_bounced():
    (stop,) = stops([0, 10, 20, 30, 24, -12, -16, -16, -12, -6, *REST])
    assert stop.chance > 0.9
    assert not stop.stays


def test_the_pile_is_the_one_pointed_at_last_though_the_hand_was_faster_before():
    arm = motions([0, 38, 36, 17, 17, *REST])
    arm[1:3] = [replace(motion, pile=Pile.RIGHT) for motion in arm[1:3]]
    assert [stop.pile for stop in stops_of(Player.A, arm)] == [Pile.LEFT]


def test_a_hand_that_leaves_makes_no_stop():
    assert stops([0, -10, -20, -10, *REST]) == []


def test_a_hand_that_reaches_no_pile_is_less_likely_to_have_touched_one():
    (short,), (over,) = (stops([0, 10, 20, 30, 15, *REST], pile=pile) for pile in (None, Pile.LEFT))
    assert short.pile is None
    assert 1 - short.chance > 2 * (1 - over.chance)


def test_a_strike_ends_where_the_phone_begins_to_shake():
    arm = motions([0, 12, 16, 20, 4, 4, *REST])
    arm[4:6] = [replace(motion, inwards=0) for motion in arm[4:6]]
    first = stops_of(Player.A, arm)[0]
    assert first.t == pytest.approx(4 * STEP, abs=STEP / 4)
    assert first.chance > 0.8
