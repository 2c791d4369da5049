"""Dense inverse search, with the settings that the slap uses. `kernels/flow.c` does the work."""

import numpy as np
import pixels

from referee.capture.arrays import Array, Image

DISOpticalFlow_PRESET_FAST = 1


class DISOpticalFlow:
    def __init__(self) -> None:
        self._finest, self._normalises = 2, True

    @classmethod
    def create(cls, preset: int) -> "DISOpticalFlow":
        return cls()

    def setFinestScale(self, finest: int) -> None:
        self._finest = finest

    def setUseMeanNormalization(self, normalises: bool) -> None:
        self._normalises = normalises

    def calc(self, first: Image, second: Image, flow: None) -> Array:
        if self._normalises:
            raise NotImplementedError("In a browser, optical flow has no mean normalization")
        if first.ndim != 2 or first.shape != second.shape:
            raise ValueError("Optical flow needs two grey pictures of one size")
        found = np.empty((*first.shape, 2), np.float32)
        pixels.flow(np.ascontiguousarray(first), np.ascontiguousarray(second), found, self._finest)
        return found
