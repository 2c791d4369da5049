"""Unpacks what the workers send: pictures as the referee's frames, and the networks' answers.

Their bytes are written straight into Python's memory. Handing over JavaScript's own objects makes so much garbage
that the worker's heap keeps growing.
"""

import json
import math
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
import pixels

from referee.capture.arrays import Array, Image
from referee.capture.frames import Encoded, Frame, Sound

_REPEATED_STILL_S = 0.18
_STALE_S = 0.5  # a picture rests only after longer than this, so a still as new shows it


def address_of(array: Array) -> int:
    return int(array.__array_interface__["data"][0])


class _Pictures:
    """Memory for pictures, which is used again once nothing refers to one.

    If it were freed, small things would settle in its place. The heap would then keep growing, and it never shrinks.
    """

    def __init__(self) -> None:
        self._lent: list[tuple[bytearray, weakref.ref[Image]]] = []

    def take(self, shape: tuple[int, int, int]) -> Image:
        size = math.prod(shape)
        self._lent = [(memory, user) for memory, user in self._lent if len(memory) == size]
        free = next((n for n, (_, user) in enumerate(self._lent) if user() is None), None)
        memory = bytearray(size) if free is None else self._lent.pop(free)[0]
        picture: Image = np.ndarray(shape, np.uint8, memory)  # any view of it keeps it alive
        self._lent.append((memory, weakref.ref(picture)))
        return picture


class Inbox:
    """For one source of pictures."""

    def __init__(self) -> None:
        self._bytes: Array = np.empty(0, np.uint8)
        self._read = 0
        self._pictures = _Pictures()
        self._picture: Image = np.zeros((0, 0, 3), np.uint8)
        self._jpeg: tuple[bytes | None, bool] = None, False
        self._kept = -math.inf

    def room_for(self, size: int) -> int:
        """The address to write the next parcel at."""
        if size > len(self._bytes):
            self._bytes = np.empty(size + size // 8, np.uint8)
        self._read = 0
        return address_of(self._bytes)

    def frame(self, t: float, about: dict[str, Any], waiting: int) -> Frame:
        """`parcel` in engine/worker/parcels.js packs it, and writes the label that `about` is read from."""
        if not about["isRepeat"]:
            self._picture = self._converted(about)
        sound = tuple(Sound(began, self._floats([samples])) for began, samples in about["sound"])
        encoded = tuple(
            Encoded(ago, self._next(length).tobytes(), is_key, (wide, high), is_upside_down)
            for ago, length, is_key, (wide, high), is_upside_down in about.get("encoded", ())
        )
        jpeg, is_flipped = self._still(t, about)
        return Frame(t, self._picture, sound, waiting, jpeg, is_flipped, encoded if "encoded" in about else None)

    def answers(self, shapes: str) -> list[Array]:
        return [self._floats(shape) for shape in json.loads(shapes)]

    def _converted(self, about: dict[str, Any]) -> Image:
        height, width, format = about["height"], about["width"], about["format"]
        picture = self._pictures.take((height, width, 3))
        if format == "RGBA":
            pixels.from_rgba(self._next(height * width * 4), picture)
        else:
            planes = self._next(height * width * 3 // 2)
            pixels.from_yuv(planes, picture, format == "NV12", about["isFullRange"], about["red"], about["blue"])
        return picture

    def _still(self, t: float, about: dict[str, Any]) -> tuple[bytes | None, bool]:
        """A JPEG, and whether it is flipped. At rest the last is given again now and then, so that replays go on."""
        if about["jpeg"]:
            self._jpeg = self._next(about["jpeg"]).tobytes(), about["isMirrored"]
        elif not about["isRepeat"]:
            self._jpeg = self._jpeg if t < self._kept + _STALE_S else (None, False)
            return None, False
        elif t < self._kept + _REPEATED_STILL_S:
            return None, False
        self._kept = t
        return self._jpeg

    def _floats(self, shape: Sequence[int]) -> Array:
        return self._next(4 * math.prod(shape)).copy().view(np.float32).reshape(shape)

    def _next(self, size: int) -> Array:
        self._read += size
        return self._bytes[self._read - size : self._read]
