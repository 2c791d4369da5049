"""Measures the motion of each forearm, from which the hands' arrivals on the centre piles are timed.

Hands cross and hide each other over the piles, but each forearm stays on its own half of the table and
stops when its hand does.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from referee.capture.arrays import Array, Image
from referee.rules.cards import SIDE, Pile, Player
from referee.slap.overlap import HALF_A_HAND, Meeting, meetings
from referee.slap.slide import FEWEST_PX, Pair
from referee.slap.stops import Motion

_CELLS = 20  # pixels to a card width
_REACH = 5  # card widths from the middle that are watched towards each player, and one fewer to each side
_BAND = 0.9  # card widths: a hand on a pile lies in the first such band from the middle, then its wrist, then its arm
_KEPT_S = 3.0
STEP_S = 0.012  # faster cameras are thinned, or a hand would barely move between frames
_CHANGE_LEVELS = 12
_GOOD_FIT = 0.3  # share of the change that a slide accounts for
_EDGE = 0.1  # share of an arm's moving pixels that may stray beyond each edge

WRIST = (1 + 0.5) * _BAND
_FOREARM = _BAND + HALF_A_HAND  # the opponent's fingers reach no further
_HALF = (_REACH - 1) * _CELLS, _REACH * _CELLS
_X, _Y = np.meshgrid(*(np.arange(-half, half) / _CELLS for half in _HALF))
_TO_GRID = np.array([(_CELLS, 0, _HALF[0]), (0, _CELLS, _HALF[1]), (0, 0, 1)], np.float64)


@dataclass(frozen=True)
class Movement:
    """Both forearms, between two frames."""

    motions: dict[Player, Motion]
    meetings: tuple[Meeting, ...]


class _Kept(NamedTuple):
    t: float
    from_above: Image
    piles: Array


class MotionMeter:
    """Keeps the last few seconds of frames. Measuring is costly, so it is done only when asked."""

    def __init__(self) -> None:
        self._repeated = False
        self._frames: deque[_Kept] = deque()
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOpticalFlow_PRESET_FAST)
        self._flow.setFinestScale(1)
        self._flow.setUseMeanNormalization(False)  # a smooth arm has little to follow but its brightness

    def keep(self, t: float, picture: Callable[[], Image], to_table: Array, piles: Array) -> None:
        """The picture is asked for only if the frame is kept."""
        if not self._frames or t - self._frames[-1].t >= STEP_S:
            self._frames.append(_Kept(t, cv2.warpPerspective(picture(), _TO_GRID @ to_table, _X.shape[::-1]), piles))
        while t - self._frames[0].t > _KEPT_S:
            self._frames.popleft()

    def measure(self, since: float) -> tuple[Movement, ...]:
        """The movements from that time on which have not been given before."""
        movements = []
        while len(self._frames) > 1:
            before, after = self._frames.popleft(), self._frames[0]
            if after.t > since:
                piles = dict(zip(Pile, after.piles, strict=True))
                movements.append(self._between(before.t, before.from_above, after.t, after.from_above, piles))
        return tuple(filter(None, movements))

    def _between(
        self, start: float, before: Image, end: float, after: Image, piles: dict[Pile, Array]
    ) -> Movement | None:
        change = np.maximum.reduce(cv2.split(cv2.absdiff(after, before)))
        moving = change > _CHANGE_LEVELS + np.median(change[::2, ::2])  # the median allows for flicker
        was_repeated, self._repeated = self._repeated, end - start < 2 * STEP_S and not change.any()
        if self._repeated and not was_repeated:
            return None  # one repeated frame says nothing
        pair, flow, motions = Pair(before, after), None, {}
        arms = {player: moving & (_Y * side > _FOREARM) for player, side in SIDE.items()}
        slides = {player: pair.slide(arm) for player, arm in arms.items()}
        for player, side in SIDE.items():
            arm, slide = arms[player], slides[player]
            area, matched = int(arm.sum()) / _CELLS**2, slide.fit > _GOOD_FIT
            steps = np.array([(slide.x, slide.y)])
            if not matched and arm.sum() > FEWEST_PX:
                flow = self._flow_between(before, after) if flow is None else flow
                steps = flow[arm]
            length = float(np.hypot(*steps.T).mean())
            inwards, speed = -side * float(steps[:, 1].mean()) / (length or 1), length / _CELLS / (end - start)
            motions[player] = Motion(start, end, area, speed, inwards, matched, *_pile_under(moving, side, piles))
        return Movement(motions, tuple(meetings(start, end, pair, slides, (_X, _Y), piles)))

    def _flow_between(self, before: Image, after: Image) -> Array:
        """For an arm that does not slide as one piece: it bends, comes straight down, or shows less than its shadow."""
        greys = [cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (after, before)]
        return np.asarray(-self._flow.calc(greys[0], greys[1], None))  # type: ignore[call-overload]


def _pile_under(moving: Array, side: int, piles: dict[Pile, Array]) -> tuple[Pile | None, float]:
    """The pile that the player's moving arm points at, if the movement reaches onto it, and where the wrist is."""
    wrist, forearm = (moving & (_Y * side > n * _BAND) & (_Y * side < (n + 1) * _BAND) for n in (1, 2))
    behind = _between_edges(forearm) if forearm.sum() > FEWEST_PX else None
    if behind is not None:
        wrist &= np.abs(_X - behind) < 2 * HALF_A_HAND  # the rival's fingertips on the other pile reach this far
    if wrist.sum() < FEWEST_PX:
        return None, 0
    x = across_table = _between_edges(wrist)
    if behind is not None:
        x += float(np.clip(x - behind, -_BAND, _BAND))
    pile = min(piles, key=lambda pile: abs(piles[pile][0] - x))
    across, towards = np.abs(_X - piles[pile][0]), (_Y - piles[pile][1]) * side
    on_pile = moving[(across < HALF_A_HAND) & (np.abs(towards) < HALF_A_HAND)]
    # This is all that shows under a hovering hand.
    at_its_edge = moving[(across < _BAND) & (towards > HALF_A_HAND) & (towards < 2 * HALF_A_HAND)]
    return pile if max(on_pile.sum(), at_its_edge.sum()) > 2 * FEWEST_PX else None, across_table


def _between_edges(moving: Array) -> float:
    """Only the edges of a smooth arm show to move, and one more than the other, so their median lies on that one."""
    return float(np.quantile(_X[moving], (_EDGE, 1 - _EDGE)).mean())
