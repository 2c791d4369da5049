"""If most cards have moved together, it was the camera."""

import math
from statistics import median

import cv2
import numpy as np

from referee._arrays import Array
from referee.tracking.places import Glimpse
from referee.tracking.plane import flatten
from referee.tracking.views import Shows, Top
from referee.vision.coding import Kind
from referee.vision.geometry import centre_of, project
from referee.vision.watcher import Look

Points = list[list[float]]
_NUDGE = 1.5  # card widths; a camera that moves further sees the table at another slant


def same_cards(faces: list[Glimpse], tops: list[Top]) -> tuple[Points, Points]:
    """Where the cards that are known lie now, and where they lay."""
    if not faces or not tops:
        return [], []
    pairs = np.argwhere(np.array([g.odds for g in faces]) @ np.array([top.odds for top in tops]).T > 0.6).tolist()
    return [faces[n].at.tolist() for n, _ in pairs], [centre_of(tops[n].quad).tolist() for _, n in pairs]


def nudge(now: Points, before: Points) -> Array | None:
    """The correction that puts the cards back."""
    return _fit(now, before) if len(now) >= 3 and 0.06 <= median(map(math.dist, now, before)) < _NUDGE else None


def new_viewpoint(look: Look, now: Points, before: Points, tops: list[Top]) -> Array | None:
    """The same cards from somewhere else, as when a phone is turned: the new way from picture to table."""
    clear = [reading for reading in look.readings if reading.kind == Kind.FACE and reading.clear > 0.8]
    in_place = sum(apart < 0.3 for apart in map(math.dist, now, before))
    if len(clear) < 3 or in_place >= min(2, len(tops)) or (flat := flatten([r.quad for r in clear])) is None:
        return None
    move = _fit(*same_cards([Glimpse(Shows.FACE, project(flat, r.quad), r.logits, r.clear, 0) for r in clear], tops))
    return None if move is None else np.asarray(move @ flat)


def _fit(now: Points, before: Points) -> Array | None:
    if len(now) < 3:
        return None
    move, agreed = cv2.estimateAffinePartial2D(np.array(now), np.array(before), ransacReprojThreshold=0.25)
    return np.vstack([move, (0, 0, 1)]) if move is not None and agreed.sum() >= max(3, len(now) * 0.6) else None
