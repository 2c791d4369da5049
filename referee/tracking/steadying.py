"""If most cards have moved together, it was the camera. Tracks live in the picture as it was before that."""

from itertools import compress
from statistics import median

import cv2
import numpy as np

from referee.capture.arrays import Array, Quad
from referee.tracking.cards import Placed, Trace
from referee.tracking.plane import flatten
from referee.vision.geometry import centre_of, project

_STILL = 0.06  # card widths
NUDGE = 1.5  # a camera that moves further sees the table at another slant


def camera_move(found: list[Placed], known: list[Trace]) -> tuple[Array, float] | None:
    """The homography that puts the cards back where they were, and how many card widths they had moved."""
    if len(found) < 3 or len(known) < 3:
        return None
    unchanged = {one.last for one in known if abs(one.last.at - one.at) < _STILL * one.size}
    if 2 * sum(one in unchanged for one in found) > len(found):
        return None
    alike = np.array([one.odds for one in found]) @ np.array([one.odds for one in known]).T > 0.6
    # Each card has one vote. Two that are read alike would make four pairs, and some turn of the table fits those.
    pairs = [
        (now, min(compress(known, row), key=lambda was: abs(now.at - was.at)))
        for now, row in zip(found, alike.tolist(), strict=True)
        if any(row)
    ]
    if len(pairs) < 3 or (moved := median(abs(now.at - was.at) / was.size for now, was in pairs)) < _STILL:
        return None
    # Three cards that were played or moved can happen to fit some turn of the table, but that would have moved all.
    if moved >= NUDGE and sum(abs(now.at - was.at) < _STILL * was.size for now, was in pairs) > 1:
        return None
    now, before = [one.quad for one, _ in pairs], [one.quad for _, one in pairs]
    level = flatten([one.quad for one in known])
    level_now = level if moved < NUDGE else flatten([one.quad for one in found])
    if level is None or level_now is None:
        return None
    move, agreed = cv2.estimateAffinePartial2D(
        _centres(now, level_now), _centres(before, level), ransacReprojThreshold=0.25
    )
    if move is None or agreed.sum() < max(3, len(pairs) * 0.6):
        return None
    return np.linalg.inv(level) @ np.vstack([move, (0, 0, 1)]) @ level_now, moved


def _centres(quads: list[Quad], level: Array) -> Array:
    return project(level, np.array([centre_of(quad) for quad in quads]))
