"""Held or lying. A card is played when it is let go, so one that waits over a pile is not there yet."""

import numpy as np

from referee.capture.arrays import Array, Image, Quad
from referee.vision.geometry import CARD_LENGTH, grid_over, half_axes, sampled, shift

_PATCH = (18, 14)  # it reaches past the card, since the mask can lose the fingertips that pinch its edge
_MARGIN = 3
_ROUND_A_CARD = grid_over(8, 12, _MARGIN)
_OTHER_END = np.array([2, 3, 0, 1])
_IS_ARM, _A_FINGER = 110, 3  # a level of the mask, and cells of the patch
_MOVED, _TREMBLES = 0.09, 0.025  # card widths
_DEAD_STILL_S = 0.5  # a card in the air drifts sooner than this
_LARGER, _TILTED = 1.09, 0.84  # its size beside a card on the table, and its narrowest side against its widest
_ALOFT_S = 1.0  # with no arm on it for this long, it was the outline that was odd


def contacts(arms: Image, quads: Array) -> list[tuple[float, Array]]:
    """The share of each card that arms cover, and where they lie on it and round its edge.

    The quads are in the mask's own cells.
    """
    levels = sampled(arms, quads, _ROUND_A_CARD).reshape(-1, *_PATCH)
    shares = levels[:, _MARGIN:-_MARGIN, _MARGIN:-_MARGIN].mean(axis=(1, 2)) / 255
    return list(zip(shares.tolist(), levels > _IS_ARM, strict=True))


def is_aloft(quad: Quad, beneath: Quad) -> bool:
    """It is larger than the table's plane allows, or tilted against it. `beneath` lies at the same place."""
    # Seen at a slant the two differ in shape by their angles too, so the card's own proportions are taken out.
    proportions = np.diag([1, 1 / CARD_LENGTH])
    ours, theirs = (half_axes(one) @ proportions for one in (quad, beneath))
    widest, narrowest = np.linalg.svd(np.linalg.solve(theirs, ours), compute_uv=False).tolist()
    return bool(narrowest > _LARGER or (narrowest < _TILTED and widest > 0.97))


class Grip:
    """Fingers that hold a card keep their place on it. Once each has left its place, the card has been let go."""

    def __init__(self, quad: Quad, touch: Array, t: float) -> None:
        self.is_touched = True  # the fingers that brought it may still be on it
        self.is_held = bool(np.count_nonzero(touch) >= _A_FINGER)  # and it has not lain dead still under them
        self._quad, self._touch, self._kept = quad, touch, np.ones_like(touch)
        self._anchor, self._anchored, self._handled = quad, t, t

    def was_there_already(self) -> None:
        """Nobody was seen to bring it, so it is lying unless it drifts."""
        self.is_held, self._anchored = False, float("-inf")

    def watch(self, quad: Quad, touch: Array, t: float, *, aloft: bool) -> None:
        if not self.is_touched:
            return
        turned = quad[_OTHER_END]
        if np.abs(quad - self._quad).sum() > np.abs(turned - self._quad).sum():
            quad, touch = turned, touch[::-1, ::-1]
        if shift(quad, self._anchor) > _TREMBLES:
            self._anchor, self._anchored = quad, t
        has_moved = shift(quad, self._quad) > _MOVED
        # The mask can miss a thumb in one look.
        self._kept = np.ones_like(touch) if has_moved else self._kept & (touch | self._touch)
        self._quad, self._touch = quad, touch
        if has_fingers := np.count_nonzero(self._kept) >= _A_FINGER:
            self._handled = t
        aloft &= t < self._handled + _ALOFT_S
        self.is_touched = bool(has_fingers) or aloft
        self.is_held = aloft or (self.is_touched and t < self._anchored + _DEAD_STILL_S)
