import cv2
import numpy as np
import pytest

from referee import Pile, Player
from referee.slap.overlap import meetings
from referee.slap.slide import Pair, Slide

A, B = Player
GRID = np.meshgrid(np.arange(-80, 80) / 20, np.arange(-100, 100) / 20)
PILES = {Pile.LEFT: np.array([-1.0, 0]), Pile.RIGHT: np.array([1.0, 0])}


def mottled(seed, colour):
    noise = cv2.resize(np.random.default_rng(seed).normal(0, 22, (50, 40, 3)), (160, 200))
    return np.clip(noise + colour, 0, 255).astype(np.uint8)


def table_with(*arms):
    """Each arm is a player, and the column and row of their fingertips. The last lies on top."""
    picture = mottled(0, (40, 110, 40))
    for player, x, y in arms:
        mask = np.zeros((200, 160), np.uint8)
        cv2.rectangle(mask, (x - 12, y), (x + 12, 200 if player == A else 0), 1, -1)
        skin = np.roll(mottled(1 + (player == A), (130, 160, 210) if player == A else (60, 80, 140)), (y, x), (0, 1))
        picture[mask > 0] = skin[mask > 0]
    return picture


def slides(before, after):
    pair, changed = Pair(before, after), cv2.absdiff(before, after).max(axis=2) > 12
    return pair, {A: pair.slide(changed & (GRID[1] > 1.5)), B: pair.slide(changed & (GRID[1] < -1.5))}


@pytest.mark.parametrize("step", [(0, -2), (5, -17), (-9, -38), (0, 26)])
def test_an_arm_is_followed_even_further_than_its_own_width(step):
    _, found = slides(table_with((A, 60, 120)), table_with((A, 60 + step[0], 120 + step[1])))
    assert (found[A].x, found[A].y) == pytest.approx(step, abs=0.5)
    assert found[A].fit > 0.5
    assert found[B] == Slide()


def test_a_change_of_light_is_no_slide():
    before = table_with((A, 60, 120))
    _, found = slides(before, cv2.add(before, (40, 40, 40, 0)))
    assert found[A].fit < 0.3


@pytest.mark.parametrize("upper", Player)
def test_the_hand_whose_fingers_show_past_the_middle_is_on_top(upper):
    def closing(apart):
        return table_with(*sorted([(A, 60, 80 + apart), (B, 60, 120 - apart)], key=lambda arm: arm[0] == upper))

    met = meetings(0, 1 / 30, *slides(closing(12), closing(0)), GRID, PILES)
    assert [(one.pile, one.upper) for one in met] == [(Pile.LEFT, upper)]


def test_one_arm_alone_meets_nothing():
    before, after = (table_with((B, 60, 120), (A, 60, y)) for y in (92, 80))
    assert meetings(0, 1 / 30, *slides(before, after), GRID, PILES) == []
