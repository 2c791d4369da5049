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


def test_each_of_a_players_arms_has_its_own_hand():
    hands = sorted(arms((-3 + 5j, -2 + 2j), (3 + 5j, 1 + 0.5j)).hands(A), key=lambda at: at.real)
    assert hands == pytest.approx([-2 + 2j, 1 + 0.5j], abs=0.6)


@pytest.mark.parametrize(("nearest", "shows"), [(0.7, 7), (0, 9)], ids=["at its fingertips", "once it has left"])
def test_a_card_was_brought_by_the_hand_that_came_and_not_by_one_that_hovered_there(nearest, shows):
    reach, card = (4.5, 4.5, 4.5, 4.5, 3.6, 2.5, 1.4, nearest, nearest, 1.6, 2.6, 3.5), np.eye(13)[4]
    looks = [
        bringing.Seen(n / 15, arms((1 + 6j, y * 1j - 1), (-6j, -1 - 1.5j)), [bringing.Glimpse(-1, card)] * (n == shows))
        for n, y in enumerate(reach[: shows + 3])
    ]
    a, b = bringing.weigh(bringing.clues(looks, bringing.Landing(-1, card, shows / 15, 5 / 15)))
    assert a > 4 * b
