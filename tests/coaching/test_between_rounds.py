"""The slap and the taking of a pile, from the finder's masks alone."""

import cv2
import numpy as np
import pytest

from datasets.play.paper import BLANK, WINDOW
from referee.coaching.gathering import Gathering
from referee.coaching.places import Places
from referee.coaching.slapping import Slapping
from referee.coaching.surface import Surface
from referee.rules.cards import Pile, Player
from referee.vision.detections import Detections, Look
from referee.vision.geometry import project

NOTHING = np.zeros((72, 96), np.uint8)


def surface(t, arms=NOTHING, paper=NOTHING):
    return Surface(Detections(t, WINDOW, BLANK.view, (), Look((), arms, paper)), (), np.eye(3))


def box(left, top, right, bottom):
    return cv2.rectangle(NOTHING.copy(), (left, top), (right, bottom), 255, -1)


PILE = project(surface(0).from_mask, np.array([(40, 30), (47, 30), (47, 40), (40, 40)])).astype(np.float32)
ROW = complex(*project(surface(0).from_mask, np.array([(44, 50)]))[0])


@pytest.mark.parametrize(
    ("paper", "taken"),
    [(box(39, 29, 48, 41), 0), (NOTHING, 1), (NOTHING + 255, 1)],
    ids=["an unread pile", "bare table", "a busy cloth"],
)
def test_a_pile_is_not_taken_only_because_its_top_card_cannot_be_read(paper, taken):
    gathering = Gathering(0, places := Places(), [PILE], [], 0, is_cleared=True)
    for t in np.arange(0, 2, 0.1):
        gathering.watch(surface(t, paper=paper), places)
    assert gathering.piles_taken == taken


@pytest.mark.parametrize(
    ("cover", "slaps"),
    [(box(38, 28, 49, 71), 1), (cv2.circle(NOTHING.copy(), (44, 52), 23, 255, -1), 0)],
    ids=["a hand", "a head"],
)
def test_only_a_hand_makes_a_silent_slap(cover, slaps):
    slapping = Slapping(Player.A, {Pile.LEFT: PILE}, ROW)
    assert sum(bool(slapping.watch(surface(n / 10, cover if n > 3 else NOTHING))) for n in range(15)) == slaps
