"""The camera's motion, from the table itself."""

import cv2
import numpy as np
import pytest

from datasets.chance import Chance
from datasets.play.paper import WINDOW
from referee.tracking.background import Background
from referee.vision.detections import Detections
from referee.vision.geometry import project
from tests.tracking.test_tracker import NO_ARMS

TABLE = cv2.cvtColor(
    np.clip(128 + Chance(1).clouds(384, 288, 50, 40) * 50, 0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR
)
CORNERS = np.array([(80.0, 60), (300, 230)])


def followed(pictures):
    background, to_first = Background(), np.eye(3)
    for n, picture in enumerate(pictures):
        move = background.move(Detections(n / 15, WINDOW, picture.view, (), None), NO_ARMS)
        to_first = to_first if move is None else to_first @ move
    return to_first


def test_a_camera_in_a_hand_is_followed_with_no_card_to_go_by():
    drifts = [
        cv2.getRotationMatrix2D((192, 144), n * 0.08, 1) + n * np.array([(0, 0, 0.5), (0, 0, -0.3)]) for n in range(30)
    ]
    to_first = followed(cv2.warpAffine(TABLE, one, (384, 288), borderMode=cv2.BORDER_REFLECT) for one in drifts)
    assert project(to_first @ np.vstack([drifts[-1], (0, 0, 1)]), CORNERS) == pytest.approx(CORNERS, abs=2.5)


def test_a_patterned_sleeve_that_the_mask_misses_does_not_move_a_camera_that_stands_still():
    def with_sleeve(x):
        picture = TABLE.copy()
        picture[:, x : x + 150] = TABLE[::-1, :150]
        return picture

    assert np.array_equal(followed(with_sleeve(40 + 2 * n) for n in range(30)), np.eye(3))
