"""What has been seen and heard of the hands in the last few seconds."""

from collections import deque
from collections.abc import Iterable
from statistics import median

from referee.rules.cards import Player
from referee.slap.race import HELD_S, LOUD, Ending, Slap, judge_race, through_gaps
from referee.slap.stops import Stop, stops_of
from referee.slap.strikes import Movement
from referee.vision.hearing import Knock

RUN_UP_S = 0.3  # motion is needed from this long before the first stop that matters
_GAP_S = 0.11  # a whole strike fits between two frames this far apart
_LOUDER = 4  # times the usual sound of a card going down
_IN_STEP_S = 0.13


class Witnesses:
    def __init__(self) -> None:
        self.bangs: list[float] = []  # knocks that were loud enough for a slap; whoever looks into one removes it
        self.landings: deque[float] = deque(maxlen=200)  # of cards
        self._movements: deque[Movement] = deque(maxlen=900)
        self._knocks: deque[Knock] = deque(maxlen=200)
        self._gaps: deque[tuple[float, float]] = deque(maxlen=50)  # in the picture
        self._deaf: deque[float] = deque(maxlen=500)
        self._now: float | None = None

    def add(self, t: float, movements: Iterable[Movement], knocks: Iterable[Knock], deaf: bool) -> None:
        self._movements.extend(movements)
        for knock in knocks:
            usual = [other.loudness for other in self._knocks if other.t < knock.t - 0.3]
            if knock.loudness > max(LOUD, _LOUDER * median(usual or [0])):
                self.bangs.append(knock.t)
            self._knocks.append(knock)
        if deaf:
            self._deaf.append(t)
        if self._now is not None and t - self._now > _GAP_S:
            self._gaps.append((self._now, t))
        self._now = t

    def race(self, ending: Ending, now: float) -> Slap | None:
        """None while the race may still be on."""
        stops = self._stops(ending.after)
        # No knock counts if the referee's own sounds may have drowned one hand's, or passed for it.
        heard = () if any(abs(t - stop.t) < 0.15 for t in self._deaf for stop in stops) else self._knocks
        meetings = [one for movement in self._movements for one in movement.meetings if one.end > ending.after]
        return through_gaps(judge_race(ending, stops, heard, meetings, now), ending, self._gaps, stops, now)

    def lone_slap(self, bang: float) -> Stop | None:
        """The hand that came down with that sound and stayed, if the other player's did not."""
        stops = [stop for stop in self._stops(bang - RUN_UP_S) if abs(stop.t - bang) < _IN_STEP_S]
        alone = len({stop.player for stop in stops}) == 1
        return next((stop for stop in stops if alone and stop.held_s > HELD_S), None)

    def _stops(self, since: float) -> list[Stop]:
        recent = [one.motions for one in self._movements if one.motions[Player.A].end > since - RUN_UP_S]
        return [stop for p in Player for stop in stops_of(p, [motions[p] for motions in recent]) if stop.t > since]
