"""Arms drawn on the mask, and whose they are taken to be."""

import cv2
import numpy as np
import pytest

from referee import Player
from referee.tracking import bringing
from referee.tracking.hands import Arms

A, B = Player
PX = 27  # to a card width
TO_TABLE = np.array([(1 / PX, 0, -192 / PX), (0, 1 / PX, -144 / PX), (0, 0, 1)])


def arms(*lines):
    """Each runs from a shoulder to a hand, on the table."""
    mask = np.zeros((72, 96), np.uint8)
    for ends in lines:
        cv2.line(mask, *((round(48 + end.real * PX / 4), round(36 + end.imag * PX / 4)) for end in ends), 255, 7)
    return Arms(mask, TO_TABLE)


def test_an_arm_that_reaches_over_the_middle_to_touch_the_other_is_still_its_owners():
    seen = arms((5j, -0.9j), (1 - 5j, 0.9 - 1.3j))
    assert seen.over(-0.4j, A) > 0.7
    assert seen.over(-0.4j, B) < 0.1


def test_a_head_hides_the_way_to_a_pile_and_an_arm_does_not():
    assert arms((5j, 0)).across(0, A) < 0.5 < 0.8 < arms(*((x + 5j, x) for x in (-1, 0, 1))).across(0, A)


def watched(a, b, shows, *, clear=None, glimpses=None, missed=False):
    """`a` and `b` say how far from the middle each player's hand is at each look. The card lands at -1."""
    card, wait = np.eye(13)[4], 20
    looks = []
    for n in range(-wait, shows + 3):
        ya, yb = (ys[min(max(n, 0), len(ys) - 1)] for ys in (a, b))
        seen = arms(*[(1 + 6j, ya * 1j - 1)] * (not missed), (-6j, -yb * 1j - 1))
        faces = [bringing.Glimpse(at, card) for look, at in {shows: -1, **(glimpses or {})}.items() if look == n]
        looks.append(bringing.Seen(n / 15, seen, faces))
    return bringing.weigh(looks, bringing.Landing(-1, card, shows / 15, (5 if clear is None else clear) / 15, -9))


def reach(nearest, after=0):
    return (4.5,) * (4 + after) + (3.6, 2.5, 1.4, nearest, nearest, 1.6, 2.6, 3.5, 4.5)


@pytest.mark.parametrize(("nearest", "shows"), [(0.7, 7), (0, 9)], ids=["at its fingertips", "once it has left"])
def test_a_card_was_brought_by_the_hand_that_came_and_not_by_one_that_hovered_there(nearest, shows):
    a, b = watched(reach(nearest), (1.5,), shows).hands
    assert a > 4 * b


def test_both_players_are_judged_alike():
    rows = np.random.default_rng(0).random((len(bringing.MOMENTS), bringing.CLUES), np.float32)
    assert np.array_equal(bringing.turned(bringing.turned(rows)), rows)
    assert watched((4.5,), reach(0.7), 7).hands[1] > 0.9 < watched(reach(0.7), (4.5,), 7).hands[0]


def test_an_arm_that_the_mask_misses_is_known_by_the_side_that_the_card_came_from():
    a, b = watched((4.5,), (2,), 7, glimpses={5: -1 + 2j, 6: -1 + 1j}, missed=True).hands
    assert a > 4 * b


def test_a_card_may_lie_unseen_where_the_other_hand_came_just_before():
    alone, raced = (watched(reach(0.4, after=3), b, 11, clear=5).under[1] for b in ((4.5,), reach(0.4)))
    assert raced > 10 * alone


def test_a_card_that_was_glimpsed_in_one_hand_outweighs_a_doubtful_landing():
    landing = bringing.Brought((0.7, 0.2)).after(bringing.Brought((0, 0.99)))
    assert landing.hands[1] > 0.8
    assert sum(landing.hands) == pytest.approx(0.9)
