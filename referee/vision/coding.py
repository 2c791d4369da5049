"""What goes into and comes out of the networks. Training imports this, so the two cannot drift apart."""

import math
from collections.abc import Iterable
from enum import IntEnum

import cv2
import numpy as np

from referee.capture.arrays import Array, Image, Quad
from referee.vision.geometry import half_axes

FINDER_SIZE = (384, 288)
STRIDE = 16
# The finder's channels at each cell: two scores, an outline, and 4 x 4 patches of two masks. The second marks any
# part of a card, such as the tip of a fan at the picture's edge.
TOP, UNDER, OUTLINE, ARMS, PAPER = 0, 1, slice(2, 11), slice(11, 27), slice(27, 43)

CROP_SIZE = (96, 128)
CROP_CARD = np.array([(10, 12), (86, 12), (86, 116), (10, 116)], np.float32) - 0.5
CORNER_UNIT = 8  # crop pixels
# The reader's outputs. CLEAR is the share of the card in view; CORNERS say where the card really lies.
RANK, SUIT, KIND, CLEAR, CORNERS = slice(0, 13), slice(13, 17), slice(17, 22), 22, slice(23, 31)
MIRRORED = 31  # the face reads backwards
JOKER = 32
READER_OUTPUTS = 33

CORNER_SIZE = (48, 64)
_CORNER_CARD = np.array([(5, 5), (112, 5), (112, 147), (5, 147)], np.float32) - 0.5
# The index reader's outputs are RANK, SUIT and this: that a whole index stands upright in the corner.
LEGIBLE = 17
INDEX_OUTPUTS = 18

INPUT_SIZES = {"finder": FINDER_SIZE, "reader": CROP_SIZE, "index": CORNER_SIZE}


class Kind(IntEnum):
    """What lies inside an outline."""

    FACE = 0
    BACK = 1
    SIDEWAYS = 2  # a card, but the outline mistook its long side for its short one
    TABLE = 3
    OTHER = 4


def encode_outline(quad: Quad) -> Array:
    """Centre, stretch and turn.

    A card looks the same turned half round, and seen at a slant it may look square. So the turn is given
    at four times its angle, which fixes the edges, and at twice, which picks the long one. Neither jumps.
    """
    left, sizes, right = np.linalg.svd(half_axes(quad) / STRIDE)
    stretch, spin = left @ np.diag(sizes) @ left.T, left @ right
    angle = np.arctan2(spin[1, 0], spin[0, 0])
    turns = [wave(n * angle) for n in (4, 2) for wave in (np.cos, np.sin)]
    return np.array(
        [*quad.mean(axis=0) / STRIDE, stretch[0, 0] - 1, stretch[1, 1] - 1, stretch[0, 1], *turns], np.float32
    )


def decode_outline(code: Iterable[float], cell: tuple[int, int]) -> Quad:
    x, y, xx, yy, xy, cos4, sin4, cos2, sin2 = code
    angle = math.atan2(sin4, cos4) / 4
    if math.cos(2 * angle) * cos2 + math.sin(2 * angle) * sin2 < 0:
        angle += math.pi / 2
    cos, sin = math.cos(angle) * STRIDE, math.sin(angle) * STRIDE
    centre = complex(x + cell[0] + 0.5, y + cell[1] + 0.5) * STRIDE
    right, down = complex(xx + 1, xy), complex(xy, yy + 1)  # where the stretch takes a step each way
    across, along = right * cos + down * sin, down * cos - right * sin
    corners = centre - across - along, centre + across - along, centre + across + along, centre - across + along
    return np.array(corners, np.complex64).view(np.float32).reshape(4, 2)


def straighten(picture: Image, quad: Quad) -> tuple[Image, Array]:
    """The card upright with a margin round it, and the homography from the picture to that crop."""
    return _cropped(picture, quad, CROP_CARD, CROP_SIZE)


def corner(picture: Image, quad: Quad) -> Image:
    """The outline's first corner, upright and enlarged."""
    return _cropped(picture, quad, _CORNER_CARD, CORNER_SIZE)[0]


def _cropped(picture: Image, quad: Quad, card: Quad, size: tuple[int, int]) -> tuple[Image, Array]:
    warp = cv2.getPerspectiveTransform(quad.astype(np.float32), card)
    shrinks = math.dist(*quad[:2].tolist()) / float(card[1, 0] - card[0, 0])
    times = int(min(max(shrinks + 0.4, 1), 4))  # supersampling, against aliasing
    shift = (times - 1) / 2
    larger = np.array([[times, 0, shift], [0, times, shift], [0, 0, 1]]) @ warp if times > 1 else warp
    crop = cv2.warpPerspective(picture, larger, (size[0] * times, size[1] * times), borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(crop, size, interpolation=cv2.INTER_AREA) if times > 1 else crop, warp


def planes(picture: Image) -> Array:
    """1 x 3 x height x width floats with the exposure taken out."""
    means, spreads = cv2.meanStdDev(picture)
    batch = np.array([cv2.split(picture)], np.float32)
    batch -= float(means.sum()) / 3
    batch *= 1 / (float(spreads.sum()) / 3 + 12)
    return batch
