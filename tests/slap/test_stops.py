from dataclasses import replace

import pytest

from referee import Pile, Player
from referee.slap.stops import Motion, stops_of

STEP = 1 / 30
REST = [0] * 12


def stops(speeds, matched=True, pile=Pile.LEFT, sideways=()):
    """One speed for each frame, which is negative on the way back."""
    motions = [
        Motion(n * STEP, (n + 1) * STEP, 4 * bool(speed), abs(speed), -1 if speed < 0 else 1, matched, pile, 0)
        for n, speed in enumerate(speeds)
    ]
    return stops_of(Player.A, [replace(m, inwards=0) if n in sideways else m for n, m in enumerate(motions)])


@pytest.mark.parametrize("part", [0.25, 0.5, 0.9])
def test_the_last_step_places_the_stop_within_its_frame(part):
    (stop,) = stops([0, 10, 20, 30, 30 * part, *REST])
    assert stop.t == pytest.approx((4 + part) * STEP)
    assert (stop.abrupt, stop.exact, stop.struck_again) == (True, True, False)
    assert stop.held_s > 0.3


def test_a_stop_found_by_rough_flow_is_not_exact():
    (stop,) = stops([0, 10, 20, 30, 15, *REST], matched=False)
    assert (stop.abrupt, stop.exact) == (True, False)


def test_a_hand_that_slows_and_strikes_again_was_hovering():
    hover, slap = stops([0, 12, 20, 12, 6, 3, 0, 0, 0, 8, 16, 8, *REST])
    assert (hover.abrupt, hover.struck_again) == (False, True)
    assert (slap.abrupt, slap.struck_again) == (True, False)


def test_a_faint_move_is_noted_and_does_not_end_the_stop():
    (stop,) = stops([0, 12, 20, 12, 6, 0, 0, 0, 0, 0, 0, 0.3, *REST])
    assert stop.stirred == pytest.approx([12 * STEP])
    assert stop.held_s > 0.5


def test_a_hand_that_turns_straight_back_has_bounced():
    (stop,) = stops([0, 10, 20, 30, 24, -12, -16, -16, -12, -6, *REST])
    assert (stop.abrupt, stop.struck_again) == (True, False)
    assert stop.held_s < STEP


def test_the_pile_is_the_one_pointed_at_last_though_the_hand_was_faster_before():
    step = Motion(0, STEP, 4, 0, 1, True, Pile.LEFT, 0)
    speeds = [0, 38, 36, 17, 17, *REST]
    motions = [replace(step, start=n * STEP, end=(n + 1) * STEP, speed=speed) for n, speed in enumerate(speeds)]
    motions[1:3] = [replace(motion, pile=Pile.RIGHT) for motion in motions[1:3]]
    motions[5:] = [replace(motion, area=0, pile=None) for motion in motions[5:]]
    assert [stop.pile for stop in stops_of(Player.A, motions)] == [Pile.LEFT]


def test_a_hand_that_leaves_or_reaches_no_pile_makes_no_stop():
    assert stops([0, -10, -20, -10, *REST]) == stops([0, 10, 20, 30, 15, *REST], pile=None) == []


def test_a_strike_ends_where_the_phone_begins_to_shake():
    first = stops([0, 12, 16, 20, 4, 4, *REST], sideways=(4, 5))[0]
    assert (first.t, first.abrupt) == (pytest.approx(4 * STEP), True)
