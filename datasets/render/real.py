"""Frames of real people at a table, with their hands and forearms marked. `models.forearms` makes the folder."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.render import arms
from referee.capture.arrays import Image

FOLDER = Path(__file__).parents[3] / "shared" / "training" / "egohands"
HAND, REST_OF_THE_ARM, DOUBTFUL = 255, 200, 100  # in the marks, where 0 is surely no person
PALM_CM = 3.6  # the radius of the largest circle that fits in a hand, which is seldom seen flat


class RealFrame(NamedTuple):
    picture: Image
    marks: Image
    px_per_cm: float  # at the hands
    shows_cards: bool  # which nobody has outlined


@cache
def frames(folder: Path) -> list[RealFrame]:
    found = []
    for path in sorted(folder.glob("*.jpg")):
        marks = np.asarray(cv2.imread(str(path.with_suffix(".png")), cv2.IMREAD_GRAYSCALE))
        count, hands = cv2.connectedComponents((marks == HAND).astype(np.uint8))
        if palms := [palm for n in range(1, count) if (palm := palm_radius(hands == n)) > 10]:
            picture = np.asarray(cv2.imread(str(path)))
            found.append(RealFrame(picture, marks, float(np.median(palms)) / PALM_CM, "cards" in path.stem))
    return found


def palm_radius(hand: Image) -> float:
    """In pixels."""
    return float(cv2.distanceTransform(np.pad(hand, 1).astype(np.uint8), cv2.DIST_L2, 3).max())


def cut_out(frame: RealFrame, chance: Chance) -> Image:
    """Everyone in it, with alpha, and often in another skin tone."""
    colour = frame.picture.astype(np.float32)
    if chance.often(0.55):
        usual = np.array(cv2.mean(frame.picture, (frame.marks == HAND).astype(np.uint8))[:3])
        colour = colour * (arms.skin(chance.uniform(0.3, 4)) / usual)
    people = cv2.erode((frame.marks >= REST_OF_THE_ARM).astype(np.uint8) * 255, np.ones((3, 3), np.uint8))
    return cv2.merge([*cv2.split(np.clip(colour, 0, 255).astype(np.uint8)), cv2.blur(people, (3, 3))])
