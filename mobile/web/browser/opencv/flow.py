"""Dense inverse search, with the settings that the slap uses. `engine/worker/flow.js` does the work."""

import numpy as np
import pixels

from referee._arrays import Array, Image

from .memory import at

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
        first, second, found = (
            np.ascontiguousarray(first),
            np.ascontiguousarray(second),
            np.empty((*first.shape, 2), "f"),
        )
        pixels.flow(at(first), at(second), *first.shape, self._finest, at(found))
        return found
