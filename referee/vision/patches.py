"""Tells whether the pixels of a card have changed, so that it need not be read again."""

import cv2
import numpy as np

from referee.capture.arrays import Image, Quad
from referee.vision.geometry import centre_of, project
from referee.vision.window import Window

CHANGE = 20  # grey levels
_INNER = 0.75


class Patch:
    """The pixels of the window in the middle of a card, at one moment. A hand or a shadow beside it changes none."""

    def __init__(self, quad: Quad, window: Window, small: Image) -> None:
        self._window, corners = window, project(window.from_picture, quad)
        middle = corners * _INNER + centre_of(corners) * (1 - _INNER)
        x, y, across, down = cv2.boundingRect(np.maximum(middle, 0).astype(np.float32))
        self._box = np.s_[y : y + down, x : x + across]
        self._pixels = small[self._box].copy()

    def is_unchanged(self, window: Window, small: Image) -> bool:
        return window is self._window and self._pixels.size > 300 and not differs(small[self._box], self._pixels)


def differs(now: Image, before: Image) -> bool:
    changed = cv2.threshold(cv2.absdiff(now, before), CHANGE, 255, cv2.THRESH_BINARY)[1]
    return cv2.countNonZero(changed.reshape(len(changed), -1)) > 12
