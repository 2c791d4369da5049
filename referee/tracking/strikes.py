"""Times each hand's arrivals on the centre piles, from the motion of its forearm.

Hands cross and hide each other over the piles, but each forearm stays on its own half of the table and
stops when its hand does.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee._arrays import Array, Image
from referee.rules.cards import Pile, Player
from referee.tracking.overlap import Meeting, meeting, reaching_from
from referee.tracking.views import SIDE
from referee.vision.hearing import Knock
from referee.vision.watcher import Sight

_CELLS = 20  # to a card width
_X, _Y = np.meshgrid(np.arange(-80, 80) / _CELLS, np.arange(-100, 100) / _CELLS)
_TO_GRID = np.array([(_CELLS, 0, 80), (0, _CELLS, 100), (0, 0, 1)], np.float64)
_OWN_HALF = 1.2  # card widths from the middle; the opponent's fingers reach no further
WRIST = 1.35
_KEPT_S = 3.0
_STEP_S = 0.012  # faster cameras are thinned, or a hand would barely move between frames
_GAP_S = 0.11  # a whole strike fits between two frames this far apart
_CHANGE = 12  # grey levels
_LEAST_PUSH = 4.0  # card widths squared, times card widths a second
_STRIKE, _FULL_SPEED = 30.0, 0.7
_CLOSING = 0.8  # card widths a second
_STILL = 0.15  # of the push just before


@dataclass(frozen=True)
class Stop:
    """A hand came down on a pile, or hovered over it."""

    player: Player
    pile: Pile
    t: float
    step: float  # the time between the frames either side, or between the next two if that is longer
    held_s: float  # how long it then stayed still, so far
    struck_again: bool  # its next move was not away from the pile
    wrist: float = 0  # where the arm lay across the table, at WRIST from the middle
    abrupt: bool = False  # from full speed, as only the table can stop a hand


@dataclass(frozen=True)
class _Motion:
    """One player's movement between two frames."""

    start: float
    end: float
    push: float  # moving area times speed
    inwards: float  # the share of that which is towards the centre, from -1 to 1
    pile: Pile | None  # the pile under the moving hand
    wrist: float


@dataclass(frozen=True)
class _Kept:
    sight: Sight
    to_table: Array

    @cached_property
    def from_above(self) -> Image:
        warp = _TO_GRID @ self.to_table @ self.sight.window.to_picture
        return cv2.warpPerspective(self.sight.picture, warp, _X.shape[::-1])


class StrikeTimer:
    """Keeps the last few seconds of frames, and measures them only when asked."""

    def __init__(self) -> None:
        self.knocks: deque[Knock] = deque(maxlen=200)
        self.gaps: deque[tuple[float, float]] = deque(maxlen=50)  # in the picture
        self.meetings: deque[Meeting] = deque(maxlen=100)
        self._repeated = False
        self._deaf: deque[float] = deque(maxlen=500)
        self._frames: deque[_Kept] = deque()
        self._motions: dict[Player, list[_Motion]] = {player: [] for player in Player}
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOpticalFlow_PRESET_FAST)
        self._flow.setFinestScale(1)

    def keep(self, sight: Sight, to_table: Array) -> None:
        self.knocks.extend(sight.knocks)
        if sight.deaf:
            self._deaf.append(sight.t)
        if self._frames and sight.t - self._frames[-1].sight.t > _GAP_S:
            self.gaps.append((self._frames[-1].sight.t, sight.t))
        if not self._frames or sight.t - self._frames[-1].sight.t >= _STEP_S:
            self._frames.append(_Kept(sight, to_table))
        while sight.t - self._frames[0].sight.t > _KEPT_S:
            self._frames.popleft()

    def heard(self, stops: Sequence[Stop]) -> Sequence[Knock]:
        """No knock counts if the referee's own sounds may have drowned one hand's, or passed for it."""
        return () if any(abs(t - stop.t) < 0.15 for t in self._deaf for stop in stops) else self.knocks

    def stops(self, since: float, places: Sequence[Array]) -> list[Stop]:
        piles = dict(zip(Pile, places, strict=True))
        self._motions = {p: [m for m in motions if m.end > since - 2] for p, motions in self._motions.items()}
        while len(self._frames) > 1:
            before, after = self._frames.popleft(), self._frames[0]
            if after.sight.t > since - 0.3:
                self._measure(before.sight.t, before.from_above, after.sight.t, after.from_above, piles)
        return [stop for player in Player for stop in _stops(player, self._motions[player]) if stop.t > since]

    def _measure(self, start: float, before: Image, end: float, after: Image, piles: dict[Pile, Array]) -> None:
        change = np.maximum.reduce(cv2.split(cv2.absdiff(after, before)))
        moving = change > _CHANGE + np.median(change[::4, ::4])  # the median allows for flicker
        was_repeated, self._repeated = self._repeated, end - start < 0.02 and not change.any()
        if self._repeated and not was_repeated:
            return  # one repeated frame says nothing
        if not moving.any():
            flow = np.zeros((*moving.shape, 2), np.float32)
        else:
            greys = [cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (after, before)]
            flow = -self._flow.calc(greys[0], greys[1], None)  # type: ignore[call-overload]
        least = _CLOSING * _CELLS * (end - start)
        closing = {
            player: reaching_from(_Y * side > _OWN_HALF, (flow[..., 1] * -side > least) & (_Y * side > -2))
            for player, side in SIDE.items()
        }
        if met := meeting(start, end, closing, (_X, _Y), piles):
            self.meetings.append(met)
        for player, side in SIDE.items():
            # A smooth forearm that slides along its length shows little motion, so its hand is counted too.
            steps = flow[moving & ((_Y * side > _OWN_HALF) | closing[player])] / _CELLS
            length = float(np.hypot(*steps.T).sum())
            inwards = -side * float(steps[:, 1].sum()) / max(length, 1e-6)
            push = length / _CELLS**2 / (end - start)
            self._motions[player].append(_Motion(start, end, push, inwards, *_pile_under(moving, side, piles)))


def _pile_under(moving: Array, side: int, piles: dict[Pile, Array]) -> tuple[Pile | None, float]:
    """The pile that the player's moving arm points at, if the movement reaches onto it, and where the wrist is."""
    wrist, forearm = (moving & (_Y * side > low) & (_Y * side < low + 0.9) for low in (WRIST - 0.45, 1.9))
    if wrist.sum() < 40:
        return None, 0
    x = across_table = float(np.median(_X[wrist]))
    if forearm.sum() > 40:
        x += float(np.clip(x - np.median(_X[forearm]), -0.8, 0.8))
    pile = min(piles, key=lambda pile: abs(piles[pile][0] - x))
    across, towards = np.abs(_X - piles[pile][0]), (_Y - piles[pile][1]) * side
    on_pile = moving[(across < 0.6) & (np.abs(towards) < 0.7)]
    at_its_edge = moving[(across < 0.8) & (towards > 0.6) & (towards < 1.2)]  # all that shows under a hovering hand
    return pile if on_pile.sum() > 80 or at_its_edge.sum() > 60 else None, across_table


def _stops(player: Player, motions: list[_Motion]) -> list[Stop]:
    stops: list[Stop] = []
    for n in range(1, len(motions) - 1):
        last, following = motions[n], motions[n + 1]
        run_up = [m for m in motions[max(n - 12, 0) : n + 1] if last.end - m.end < 0.11]
        peak = max(m.push for m in run_up)
        still = max(peak * _STILL, _LEAST_PUSH / 4)
        bounced = following.push > still and following.inwards < -0.4 < last.inwards
        if peak < _LEAST_PUSH or last.push <= still or (following.push > still and not bounced):
            continue
        # A hand that slides under the other may show at the pile only as it comes to rest.
        coming_to_rest = [following] * (following.push > _LEAST_PUSH and following.inwards > 0.4)
        pile, wrist = _aim([m for m in run_up if m.pile and m.push > still] or coming_to_rest)
        if pile is None or _is_leaving(run_up) or (stops and stops[-1].t > last.start - 0.005 and not bounced):
            continue
        # The last step is shorter than the one before by the part of the frame that was spent at rest.
        step = last.end - last.start
        rest = following.push / last.push if not bounced else 0
        t = last.start + step * (min(last.push / max(motions[n - 1].push, 1e-6), 1) + rest)
        later = [m for m in motions[n + 1 :] if m.push > max(peak * 0.25, _LEAST_PUSH)]
        away = _is_leaving([m for m in later if m.start - later[0].start < 0.1])
        held_s = (later[0].start if later else motions[-1].end) - t
        abrupt = peak > _STRIKE and max((m.push for m in run_up if m.end > t - 0.035), default=0) > peak * _FULL_SPEED
        # A hand that travels far across a skipped frame loses the flow, and seems to have stopped before it.
        step = max(step, following.end - following.start)
        stops.append(Stop(player, pile, t, step, held_s, bool(later) and not away, wrist, abrupt))
    return stops


def _aim(motions: list[_Motion]) -> tuple[Pile | None, float]:
    """By a vote of the last steps, since one alone may show little but a thumb or the arm's edge."""
    pile = max(Pile, key=lambda pile: sum(m.push for m in motions[-3:] if m.pile == pile))
    return next(((pile, m.wrist) for m in reversed(motions) if m.pile == pile), (None, 0))


def _is_leaving(motions: list[_Motion]) -> bool:
    return sum(m.push * m.inwards for m in motions) < -0.3 * sum(m.push for m in motions)
