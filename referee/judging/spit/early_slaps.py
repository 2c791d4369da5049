"""A slap before the round is over. Only its sound tells a hand on the pile from one hovering above it."""

from statistics import median

from referee.judging.events import Event, breach
from referee.judging.spit.round import RoundJudge
from referee.rules.spit.round import EARLY_SLAP
from referee.tracking.strikes import StrikeTimer
from referee.tracking.tracker import Tracker
from referee.vision.hearing import Knock

_LOUD = 0.04
_LOUDER = 4  # times the usual sound of a card going down
_WAITS_S = 1.3  # for the hand to lift, and show that it laid no card
_IN_STEP_S = 0.13
_HELD_S = 0.25


class EarlySlaps:
    def __init__(self) -> None:
        self._suspects: list[Knock] = []

    def listen(self, knocks: tuple[Knock, ...], strikes: StrikeTimer) -> None:
        for knock in knocks:
            usual = [other.loudness for other in strikes.knocks if other.t < knock.t - 0.3]
            if knock.loudness > max(_LOUD, _LOUDER * median(usual or [0])):
                self._suspects.append(knock)

    def judge(self, judge: RoundJudge, strikes: StrikeTimer, tracker: Tracker, now: float) -> list[Event]:
        if not self._suspects or now < self._suspects[0].t + _WAITS_S:
            return []
        knock = self._suspects[0]
        self._suspects = [other for other in self._suspects if other.t > knock.t + 0.05]
        if not judge.was_surely_on(knock.t):
            return []
        stops = [s for s in strikes.stops(knock.t - 0.3, tracker.piles) if abs(s.t - knock.t) < _IN_STEP_S]
        slaps = [s for s in stops if s.held_s > _HELD_S and judge.was_empty_handed(s.player, s.pile, s.t)]
        if len({stop.player for stop in stops}) != 1 or not slaps:
            return []
        self._suspects = [other for other in self._suspects if other.t > knock.t + 0.3]
        return [breach(slaps[0].t, now, slaps[0].player, EARLY_SLAP)]
