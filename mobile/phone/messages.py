"""What the phone's camera sends. A message is a run of parts, each a header and then its bytes."""

import io
import math
import struct
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image as Pillow

from referee.capture.arrays import Array, Image
from referee.capture.frames import SAMPLE_RATE

HEADER = struct.Struct("<BBId")  # kind, flags, length in bytes, capture time in seconds on the phone's clock
PICTURE, SOUND = 1, 2
OWN_SOUND = 1  # a flag: the page was speaking
LARGEST_MESSAGE = 4_000_000  # bytes
LONGEST_SIDE, SHORTEST_SIDE = 1920, 120  # pixels
MOST_PARTS = 200


class RefusedError(Exception):
    pass


@dataclass(frozen=True)
class Part:
    kind: int
    flags: int
    t: float
    body: bytes

    def picture(self) -> Image:
        try:
            size = Pillow.open(io.BytesIO(self.body), formats=["JPEG"]).size  # from the header, so it costs nothing
        except (OSError, ValueError, Pillow.DecompressionBombError):
            raise RefusedError("a picture is not a JPEG") from None
        if max(size) > LONGEST_SIDE or min(size) < SHORTEST_SIDE:
            raise RefusedError(f"a picture's sides must be {SHORTEST_SIDE} to {LONGEST_SIDE} pixels")
        picture = cv2.imdecode(np.frombuffer(self.body, np.uint8), cv2.IMREAD_COLOR)
        if picture is None:
            raise RefusedError("a picture is damaged")
        return picture

    def samples(self) -> Array:
        if len(self.body) % 2 or not 0 < len(self.body) <= 2 * SAMPLE_RATE:
            raise RefusedError("sound must be up to a second of 16-bit samples")
        return np.asarray(np.frombuffer(self.body, "<i2") / 32768, np.float32)


def parts(message: bytes) -> list[Part]:
    found: list[Part] = []
    at = 0
    while at < len(message) or not found:
        if len(message) - at < HEADER.size or len(found) == MOST_PARTS:
            raise RefusedError(f"a message must hold 1 to {MOST_PARTS} whole parts")
        kind, flags, length, t = HEADER.unpack_from(message, at)
        at += HEADER.size + length
        if kind not in (PICTURE, SOUND) or at > len(message) or not (math.isfinite(t) and 0 <= t < 1e10):
            raise RefusedError("a part's header makes no sense")
        found.append(Part(kind, flags, t, message[at - length : at]))
    return found
