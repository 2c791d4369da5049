"""Photographs of hands on a green screen, cut out and laid in the frame that `arms` uses."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from datasets.render.arms import KNUCKLES, LENGTH, WIDTH
from referee.capture.arrays import Array, Image

FOLDER = Path(__file__).parents[3] / "shared" / "training" / "hands"
_HELD_OUT_FROM = 150  # the number that ends a file's name
_PALM_PX = 36  # half the width of a palm, in the frame
_WRIST = KNUCKLES[1] + 95


@cache
def listed(folder: Path, held_out: bool, pose: str = "") -> list[Path]:
    """The usable photos whose names begin with `pose`: "fist", "flat" or "two-fingers"."""
    paths = [p for p in sorted(folder.glob(f"{pose}*.jpg")) if (int(p.stem[-3:]) >= _HELD_OUT_FROM) == held_out]
    return [path for path in paths if _keyed(path) is not None]


@cache
def _keyed(path: Path) -> Image | None:
    """With alpha and the fingers up. None unless the wrist, and only the wrist, leaves the picture."""
    photo = cv2.rotate(np.asarray(cv2.imread(str(path))), cv2.ROTATE_90_CLOCKWISE)
    blue, green, red = cv2.split(photo.astype(np.int16))
    skin = ((red > green * 0.97) & (red > blue * 0.9) & (red > 45)).astype(np.uint8)
    count, parts, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(skin, cv2.MORPH_OPEN, np.ones((3, 3))))
    if count < 2:
        return None
    mask = (parts == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()).astype(np.uint8) * 255
    mask = cv2.erode(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((3, 3))), np.ones((3, 3)))
    if np.count_nonzero(mask[:, [0, -1]]) > 30 or np.count_nonzero(mask[-4]) < 35:
        return None
    photo[..., 1] = np.minimum(green, (red * 0.6 + blue * 0.4 + 4)).astype(np.uint8)  # the screen's green spills
    return cv2.merge([*cv2.split(photo), mask])


def cut_out(path: Path, girth: float, curl: float = 0) -> Image:
    """The photos end at the wrist, so its skin is drawn out into a forearm `girth` times as wide at the elbow.

    `curl` shortens the fingers, as bending them does when seen from above.
    """
    hand = _keyed(path)
    assert hand is not None, f"{path} is not one of `listed`"
    depth = cv2.distanceTransform(np.pad(hand[..., 3], 1), cv2.DIST_L2, 3)
    _, palm, _, (across, down) = cv2.minMaxLoc(depth)
    zoom = _PALM_PX / palm
    hand = cv2.resize(hand, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    top = min(down * zoom - KNUCKLES[1] - 28, np.flatnonzero(hand[..., 3].any(axis=1))[0] - 2)
    last = int(min(len(hand) - 4, top + _WRIST))
    wrist = np.flatnonzero(hand[last, :, 3] > 127)
    middle, half = (wrist[0] + wrist[-1]) / 2, (wrist[-1] - wrist[0]) / 2
    y, x = np.mgrid[:LENGTH, :WIDTH].astype(np.float32)
    y -= np.maximum(KNUCKLES[1] - y, 0) * curl * 0.7
    y, x = y + top, x + (across * zoom + middle) / 2 - KNUCKLES[0]
    beyond = np.maximum(y - last, 0)
    slimmer = min(26 / half, 1)
    width: Array = np.interp(beyond, (0, 25, 220), (1, slimmer, slimmer * girth)).astype(np.float32)
    rows = np.where(beyond > 0, last - 5 * np.abs(np.sin(beyond / 40)), y)
    return cv2.remap(
        hand, (middle + (x - middle) / width).astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR
    )
