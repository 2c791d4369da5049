"""Held or lying."""

import numpy as np
import pytest

from datasets.render.stage import Pose
from referee.tracking.grip import Grip, contacts, is_aloft


def card(x=0.0, angle=0.0, size=1.0, squeezed=1.0):
    half = 3.4 * size * squeezed, 4.96 * size
    return Pose(48 + x, 36, angle).corners(-half[0], -half[1], *half).astype(np.float32)


def watched(cards, thumbs):
    """`thumbs` says where one lies at each look, from the card's middle."""
    grip = None
    for n, (quad, thumb) in enumerate(zip(cards, thumbs, strict=True)):
        arms = np.zeros((72, 96), np.uint8)
        if thumb is not None:
            x = round(quad[:, 0].mean() + thumb)
            arms[34:39, x : x + 12] = 255
        if grip:
            grip.watch(quad, contacts(arms, quad[None])[0][1], n / 15, aloft=False)
        grip = grip or Grip(quad, contacts(arms, quad[None])[0][1], 0)
    return grip.is_touched, grip.is_held


def test_a_card_that_drifts_with_a_thumb_on_its_edge_is_held_even_if_the_mask_misses_the_thumb_once():
    assert watched([card(n * 0.15) for n in range(20)], [3] * 9 + [None] + [3] * 10) == (True, True)


def test_a_card_is_let_go_when_the_fingers_leave_it():
    assert watched([card()] * 5, [2, 2, 5, 9, 14]) == (False, False)


def test_a_card_that_lies_dead_still_under_fingers_is_on_the_table_but_not_let_go():
    assert watched([card()] * 12, [2] * 12) == (True, False)


def test_an_outline_that_starts_at_the_other_end_is_the_same_grip():
    assert watched([np.roll(card(n * 0.15), 2 * (n % 2), axis=0) for n in range(12)], [2] * 12) == (True, True)


@pytest.mark.parametrize(
    ("upper", "expected"),
    [(card(angle=50), False), (card(size=1.03), False), (card(size=1.15), True), (card(squeezed=0.7), True)],
)
@pytest.mark.parametrize("slant", [1, 0.5])
def test_a_card_that_is_larger_than_the_one_beneath_or_tilted_is_aloft_from_any_angle(upper, expected, slant):
    assert is_aloft(upper * (1, slant), card() * (1, slant)) == expected
