"""Only the preparing of a network's input. ONNX Runtime runs the networks."""

from collections.abc import Sequence

import numpy as np
import pixels

from referee._arrays import Array, Image


def blobFromImage(picture: Image, scalefactor: float = 1, *, mean: Sequence[float] = (0, 0, 0)) -> Array:
    height, width, channels = picture.shape
    if channels != 3 or len(mean) < 3:
        raise NotImplementedError("In a browser, a network's input has three channels")
    made = np.empty((1, 3, height, width), np.float32)
    pixels.to_planes(np.ascontiguousarray(picture), made, scalefactor, np.array(mean, float))
    return made
