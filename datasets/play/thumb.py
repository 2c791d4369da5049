"""The thumb that lies on a fan or a pack, while the rest of the hand is beneath."""

import cv2
import numpy as np

from datasets.render import arms
from referee.capture.arrays import Image

WIDTH_CM, LENGTH_CM = 2.4, 9
SHORT_CM = 0.5  # its tip stops this far short of the middle of the cards
TIP = (round(WIDTH_CM * arms.PX_PER_CM) // 2 + 2, 2)  # in its picture


def draw(arm: Image) -> Image:
    """In the skin or the glove of that arm, and at its scale. The tip points up."""
    hand = arm[: arms.KNUCKLES[1] + 4 * arms.PX_PER_CM]
    colour = np.median(hand[hand[..., 3] > 200][:, :3], axis=0)
    (x, y), radius, length = TIP, TIP[0] - 2, LENGTH_CM * arms.PX_PER_CM
    outline, nail = np.zeros((2, length, 2 * x + 1), np.uint8)
    cv2.line(outline, (x, y + radius), (x, length), 255, 2 * radius, cv2.LINE_AA)
    cv2.ellipse(nail, (x, y + radius), (radius * 5 // 8, radius * 7 // 8), 0, 0, 360, 255, -1, cv2.LINE_AA)
    roundness = np.sqrt(cv2.distanceTransform(outline, cv2.DIST_L2, 3) / radius)
    light = 0.65 + 0.42 * roundness + nail / 255 * 0.15
    fading = np.clip((length - np.arange(length)) / (2 * arms.PX_PER_CM), 0, 1)[:, None]  # into the hand
    return np.dstack([np.clip(light[..., None] * colour, 0, 255), outline * fading]).astype(np.uint8)
