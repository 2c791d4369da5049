"""The camera's own motion, taken from whatever has texture and is no arm: the cloth, the grain and the lying cards."""

from typing import NamedTuple

import cv2
import numpy as np

from referee.capture.arrays import Array, Image
from referee.vision.coding import FINDER_SIZE
from referee.vision.detections import Detections
from referee.vision.window import Window

_SIZE = (FINDER_SIZE[0] // 2, FINDER_SIZE[1] // 2)
_HALVED = np.array([(0.5, 0, -0.25), (0, 0.5, -0.25), (0, 0, 1)])
_CELL = 16  # pixels at that size; each cell gives one point, so that no patch of the picture outvotes the rest
_TEXTURE, _CHANGE = 10, 6  # grey levels
_FEWEST, _AGREED = 8, 0.65
_LEAST_MOVE, _FITS = 0.45, 0.5  # pixels
_RENEWED_S = 1.0
_CHECKED_S = 0.3  # how often, while the camera keeps still
_AROUND = np.ones((5, 5), np.uint8)


class _Key(NamedTuple):
    """The frame that later ones are held against."""

    t: float
    window: Window
    grey: Image
    ys: Array
    xs: Array


class Background:
    def __init__(self) -> None:
        self._key: _Key | None = None
        self._to_key = np.eye(3)  # from the halved window
        self._moved = self._checked = float("-inf")
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOpticalFlow_PRESET_FAST)
        self._flow.setFinestScale(1)
        self._flow.setUseMeanNormalization(False)

    def forget(self) -> None:
        self._key = None

    def move(self, detections: Detections, arms: Image) -> Array | None:
        """The homography from this picture to that of the last look, if the camera has moved since."""
        if self._moved + _RENEWED_S < detections.t < self._checked + _CHECKED_S:
            return None
        self._checked = detections.t
        grey = cv2.cvtColor(cv2.resize(detections.picture(), _SIZE, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)
        key, move = self._key, None
        hidden = cv2.dilate(arms, _AROUND) > 60
        if key and key.window is detections.window and (step := self._step(key, grey, hidden)) is not None:
            before, self._to_key = self._to_key, step @ self._to_key
            self._moved = detections.t
            to_small = _HALVED @ detections.window.from_picture
            move = np.linalg.inv(before @ to_small) @ self._to_key @ to_small
        if not key or key.window is not detections.window or detections.t > key.t + _RENEWED_S:
            ys, xs = _textured(grey, hidden | (cv2.erode(detections.in_view, _AROUND) == 0))
            self._key, self._to_key = _Key(detections.t, detections.window, grey, ys, xs), np.eye(3)
        return move

    def _step(self, key: _Key, grey: Image, hidden: Array) -> Array | None:
        """What is left to undo, once the motion so far has been."""
        is_open = ~hidden[key.ys // 2, key.xs // 2]
        ys, xs = key.ys[is_open], key.xs[is_open]
        if len(ys) < _FEWEST:
            return None
        held = cv2.warpAffine(grey, self._to_key[:2], _SIZE, borderMode=cv2.BORDER_REPLICATE)
        if np.median(np.abs(held[ys, xs].astype(np.int16) - key.grey[ys, xs])) < _CHANGE / 2:
            return None
        points = np.column_stack([xs, ys]).astype(np.float32)
        flow = self._flow.calc(key.grey, held, None)[ys, xs]  # type: ignore[call-overload]
        if np.median(np.hypot(*flow.T)) < _LEAST_MOVE:
            return None
        step, agreed = cv2.estimateAffinePartial2D(points + flow, points, ransacReprojThreshold=_FITS)
        if step is None or agreed.sum() < max(_FEWEST, _AGREED * len(points)):
            return None
        # A sleeve that the mask misses moves as one piece too, but it does not lie all over the picture.
        is_all_over = (np.ptp(points[agreed[:, 0] > 0], axis=0) > 0.7 * np.ptp(points, axis=0)).all()
        return np.vstack([step, (0, 0, 1)]) if is_all_over else None


def _textured(grey: Image, hidden: Array) -> tuple[Array, Array]:
    """The rows and columns of the most corner-like pixel in each cell that has one. `hidden` is half the size."""
    levels = grey.astype(np.int16)
    across, down = np.zeros_like(grey), np.zeros_like(grey)
    across[:, 1:-1], down[1:-1] = np.abs(levels[:, 2:] - levels[:, :-2]), np.abs(levels[2:] - levels[:-2])
    strength = np.minimum(cv2.blur(across, (5, 5)), cv2.blur(down, (5, 5))) * (np.maximum(across, down) > _TEXTURE)
    strength[hidden.repeat(2, 0).repeat(2, 1)] = 0
    columns = _SIZE[0] // _CELL
    cells = strength.reshape(-1, _CELL, columns, _CELL).swapaxes(1, 2).reshape(-1, _CELL**2)
    (chosen,) = np.nonzero(cells.max(axis=1) > _TEXTURE / 2)
    best = cells[chosen].argmax(axis=1)
    return chosen // columns * _CELL + best // _CELL, chosen % columns * _CELL + best % _CELL
