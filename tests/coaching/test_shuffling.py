import numpy as np
import pytest

from datasets.play.paper import BLANK, WINDOW
from referee.coaching.shuffling import Shuffling
from referee.coaching.surface import Surface
from referee.vision.detections import Detections, Look


def over_at(stroke_s, until, *, has_cards=True, leans=(0, 0)):
    shuffling, paper = Shuffling(), np.zeros((72, 96), np.uint8)
    paper[40:50, 36:43] = 255 * has_cards
    for t in np.arange(0, 12, 1 / 15):
        arms = np.full((72, 96), 255 * (leans[0] < t < leans[1]), np.uint8)
        x = 42 if t < until and t % stroke_s < stroke_s / 2 else 54
        arms[40:, x : x + 9] = 255
        shuffling.watch(Surface(Detections(t, WINDOW, BLANK.view, (), Look((), arms, paper)), (), np.eye(3)))
        if shuffling.is_over:
            return t
    return None


@pytest.mark.parametrize("stroke_s", [0.35, 0.7])
def test_a_shuffle_is_seen_once_it_has_stopped(stroke_s):
    assert 5 < over_at(stroke_s, 5) < 7


def test_a_shuffle_may_go_on_under_a_head():
    assert 8 < over_at(0.5, 8, leans=(3, 7.5)) < 10


def test_two_strokes_or_a_slow_hand_or_an_empty_one_is_no_shuffle():
    assert [over_at(0.5, 1.4), over_at(1.2, 8), over_at(0.5, 5, has_cards=False)] == [None] * 3
