import cv2
import numpy as np
import pytest
from referee.tracking.search import LayoutSearch

from datasets.render.stage import Pose
from referee.tracking.layout import speed_layout, spit_layout
from referee.vision import coding
from referee.vision.detections import Detections, Look
from referee.vision.networks import Reading
from referee.vision.window import Window

MIDDLE, PX_PER_CM = np.array([192, 144]), 4.5


def dealt():
    return lying([Pose(8 * slot, 13 * side) for side in (1, -1) for slot in range(-2, 3)], coding.Kind.FACE, 9)


def lying(poses, kind, clear):
    logits = np.zeros(coding.READER_OUTPUTS, np.float32)
    logits[[coding.KIND.start + kind, coding.CLEAR]] = 9, clear
    quads = [pose.corners(-3, -4.4, 3, 4.4) * PX_PER_CM + MIDDLE for pose in poses]
    return tuple(Reading(quad.astype(np.float32), logits) for quad in quads)


@pytest.mark.parametrize(
    ("skin_until_row", "found_after"),
    [(None, 0.2), (42, 0.8), (72, None)],
    ids=["a bare centre", "a shadow that looks like skin", "an arm from a player"],
)
def test_a_deal_waits_for_arms_to_leave_the_centre_but_not_for_a_shadow(skin_until_row, found_after):
    arms, search = np.zeros((72, 96), np.uint8), LayoutSearch(spit_layout)
    if skin_until_row:
        cv2.rectangle(arms, (37, 30), (46, skin_until_row), 255, -1)
    look, window = Look(dealt(), arms), Window((192, 144), 1)
    found = (n / 10 for n in range(30) if search.look(Detections(n / 10, window, None, (), look), look))
    assert next(found, None) == found_after


@pytest.mark.parametrize("under_a_hand", [False, True])
def test_backs_that_only_seem_half_hidden_make_a_deal_of_speed(under_a_hand):
    arms, search = np.zeros((72, 96), np.uint8), LayoutSearch(speed_layout)
    if under_a_hand:
        cv2.rectangle(arms, (39, 36), (45, 72), 255, -1)
    look = Look(lying([Pose(x, 0) for x in (-16, -5, 5, 16)], coding.Kind.BACK, 0), arms)
    found = [search.look(Detections(n / 10, Window((192, 144), 1), None, (), look), look) for n in range(5)][-1]
    assert bool(found and found.fresh_deal) != under_a_hand
