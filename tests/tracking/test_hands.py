"""Arms drawn on the mask, and whose they are taken to be."""

import cv2
import numpy as np
import pytest

from referee import Player
from referee.tracking.hands import Arms, cards_held

A, B = Player
PX = 27  # to a card width
ALL_IN_VIEW = np.ones((72, 96), np.uint8)
TO_TABLE = np.array([(1 / PX, 0, -192 / PX), (0, 1 / PX, -144 / PX), (0, 0, 1)])


def arms(*lines, in_view=ALL_IN_VIEW):
    """Each runs from a shoulder to a hand, on the table."""
    mask = np.zeros((72, 96), np.uint8)
    for ends in lines:
        cv2.line(mask, *((round(48 + end.real * PX / 4), round(36 + end.imag * PX / 4)) for end in ends), 255, 7)
    return Arms(mask * in_view, in_view, TO_TABLE)


def test_an_arm_that_reaches_over_the_middle_to_touch_the_other_is_still_its_owners():
    seen = arms((5j, -0.9j), (1 - 5j, 0.9 - 1.3j))
    assert seen.over(-0.4j, A) > 0.7
    assert seen.over(-0.4j, B) < 0.1


def test_a_head_hides_the_way_to_a_pile_and_an_arm_does_not():
    assert arms((5j, 0)).across(0, A) < 0.5 < 0.8 < arms(*((x + 5j, x) for x in (-1, 0, 1))).across(0, A)


def test_a_forearm_that_passes_over_a_pile_is_not_a_hand_there():
    seen = arms((3 + 5j, -2 - 1j))
    assert seen.over(-0.2 + 1.2j, A) > 0.5
    assert seen.gap(-2 - 1j, A) < 0.3 < 0.8 < seen.gap(0.2 + 1.6j, A)


def test_an_arm_from_the_side_of_a_narrow_picture_belongs_to_the_player_on_whose_half_it_enters():
    in_view = np.zeros_like(ALL_IN_VIEW)
    in_view[:, 26:70] = 1
    seen = arms((3.2 + 0.7j, -1j), in_view=in_view)
    assert seen.gap(-1j, A) < 0.3
    assert seen.gap(-1j, B) > 3


def test_hands_that_overlap_are_parted_half_way_and_not_at_a_wrist():
    seen = arms((4j, 1.2j), (0.9j, -0.2j), (0.5 + 0.7j, 0.5 - 0.5j), (0.3 - 0.5j, 0.3 - 5j))
    assert seen.are_touching
    assert seen.over(0.2 + 0.8j, A) > 0.6


def test_a_fan_and_a_draw_pile_count_as_cards_held_and_a_sprawling_pile_does_not():
    paper = np.zeros((72, 96), np.uint8)
    paper[24:42, 38:46] = paper[52:62, 56:63] = paper[66:70, 40:47] = 255
    held = cards_held(paper, TO_TABLE, 0)
    assert held[B] == 0
    assert held[A] == pytest.approx(1.5, abs=0.2)
