"""What `engine/worker/pictures-worker.js` gives, as the referee's frames."""

from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np
import pixels

from referee._arrays import Array, Image
from referee.capture.frames import Frame, Sound


class Numbers(Protocol):
    """A typed array of JavaScript's."""

    length: int

    def assign_to(self, array: Array) -> None: ...

    def to_bytes(self) -> bytes: ...


class Heard(Protocol):
    t: float
    samples: Numbers


class Picture(Protocol):
    t: float
    height: int
    width: int
    pixels: Numbers
    format: str
    red: float
    blue: float
    isFullRange: bool
    jpeg: Numbers | None
    isMirrored: bool
    sound: Iterable[Heard]


def frame_of(picture: Picture, waiting: int) -> Frame:
    sound = tuple(Sound(one.t, array_of(one.samples, [-1])) for one in picture.sound)
    jpeg = picture.jpeg.to_bytes() if picture.jpeg else None
    return Frame(picture.t, _bgr(picture), sound, waiting, jpeg, picture.isMirrored)


def array_of(numbers: Numbers, shape: Sequence[int], kind: type = np.float32) -> Array:
    flat: Array = np.empty(numbers.length, kind)
    numbers.assign_to(flat)
    return flat.reshape(shape)


def _bgr(picture: Picture) -> Image:
    made, format = np.empty((picture.height, picture.width, 3), np.uint8), picture.format
    given = array_of(picture.pixels, [made.size * 4 // 3 if format == "RGBA" else made.size // 2], np.uint8)
    if format == "RGBA":
        pixels.from_rgba(given, made)
    else:
        pixels.from_yuv(given, made, format == "NV12", picture.isFullRange, picture.red, picture.blue)
    return made
