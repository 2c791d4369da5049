"""Phones film in HDR by default. Decoded as it is, that is pale and grey, and red looks brown."""

from functools import cache

import cv2
import numpy as np

from referee.capture.arrays import Array, Image

HLG, PQ = 18, 16  # transfer characteristics, as video files number them
_WHITE_NITS = 203  # paper, by ITU-R BT.2408
_TO_BT709 = np.array([(1.1187, -0.1006, -0.0182), (-0.0083, 1.1329, -0.1246), (-0.0728, -0.5876, 1.6605)], np.float32)


def to_sdr(picture: Image, transfer: int) -> Image:
    """The primaries are converted on gamma-coded values, which is near enough and needs no floats."""
    return cv2.transform(cv2.LUT(picture, _curve(transfer)), _TO_BT709)


@cache
def _curve(transfer: int) -> Array:
    signal = np.linspace(0, 1, 256)
    if transfer == PQ:
        power = signal ** (1 / 78.84375)
        nits = 10000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
    else:
        scene = np.where(signal < 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = 1000 * scene**1.2
    light = nits / _WHITE_NITS
    # Highlights are squeezed into the top of the range, so that a lit card keeps its pips.
    light = np.where(light < 0.6, light, 0.6 + 0.4 * np.tanh((light - 0.6) / 0.6))
    return np.asarray(255 * light ** (1 / 2.4) + 0.5).astype(np.uint8)
