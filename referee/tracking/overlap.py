"""Which hand lies underneath. While both close on one pile, the upper hand's motion is all that shows over it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee._arrays import Array
from referee.rules.cards import Pile, Player
from referee.tracking.views import SIDE

_LEAST_ARM = 0.4  # card widths squared
_OWN_SIDE = 1.0
_LEAST_COVER = 0.3  # of the middle of the pile
_DOMINATES = 3


@dataclass(frozen=True)
class Meeting:
    """Between two frames both hands moved in on a pile, and they touch in the picture."""

    start: float
    end: float
    pile: Pile
    upper: Player | None  # None if neither is plainly over the middle of the pile


def meeting(
    start: float, end: float, arms: Mapping[Player, Array], grid: tuple[Array, Array], piles: Mapping[Pile, Array]
) -> Meeting | None:
    """`arms` masks what moved as each player's hand would, and `grid` gives each cell's x and y."""
    (xs, ys), cell = grid, float(grid[0][0, 1] - grid[0][0, 0])
    # A hand that comes straight down shrinks, and its fingertips seem to retreat. That is not the other hand moving.
    if min(arm[ys * SIDE[player] > _OWN_SIDE].sum() for player, arm in arms.items()) * cell**2 < _LEAST_ARM:
        return None
    grown = [cv2.dilate(arm.astype(np.uint8), np.ones((9, 9), np.uint8)) > 0 for arm in arms.values()]
    if not (seam := grown[0] & grown[1]).any():
        return None
    pile = min(piles, key=lambda pile: abs(piles[pile][0] - xs[seam].mean()))
    middle = (np.abs(xs - piles[pile][0]) < 0.55) & (np.abs(ys - piles[pile][1]) < 0.45)
    cover = {player: float(arm[middle].mean()) if middle.any() else 0.0 for player, arm in arms.items()}
    upper = max(cover, key=cover.__getitem__)
    is_plain = cover[upper] > max(_LEAST_COVER, _DOMINATES * cover[upper.opponent])
    # Hands that lie side by side touch too, but not beyond the middle of the pile.
    is_beyond = (piles[pile][1] - ys[seam].mean()) * SIDE[upper] > 0 and abs(xs[seam].mean() - piles[pile][0]) < 0.8
    return Meeting(start, end, pile, upper if is_plain and is_beyond else None)


def last_meeting(meetings: Sequence[Meeting], pile: Pile, later_stop: float) -> Meeting | None:
    """The last time that both were moving, if that was on this pile as the race ended."""
    last = [one for one in meetings if one.start < later_stop and one.end > later_stop - 0.05][-1:]
    return next((one for one in last if one.pile == pile), None)


def reaching_from(home: Array, moved: Array) -> Array:
    """The part of `moved` that has most of itself in `home`: an arm, with as much of its hand as shows."""
    count, blobs = cv2.connectedComponents(moved.astype(np.uint8))
    at_home = np.bincount(blobs[home], minlength=count)[1:]
    return np.asarray(blobs == 1 + at_home.argmax() if at_home.any() else moved & False)
