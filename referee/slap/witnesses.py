"""What has been seen and heard of the hands lately, and what it says about a race or a bang."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from referee.rules.cards import Pile, Player
from referee.slap.beliefs import RACE_S, REACTS_S, SELDOM, SETTLES_S, STRIKE_S, SURE
from referee.slap.pace import SLOWEST, in_real_time, paces
from referee.slap.race import Ending, Forearm, Scene, Spell, judge_race
from referee.slap.sounds import Heard, bang_odds, is_bang, lag_of
from referee.slap.stops import stops_of
from referee.slap.strikes import Movement
from referee.slap.verdict import AtPace, Slap, verdict
from referee.vision.hearing import Knock

KEPT_S = RACE_S * SLOWEST
BEFORE_A_BANG_S = SETTLES_S + REACTS_S  # the sound may be late, and the hand's run-up is needed too


class LoneSlap(NamedTuple):
    player: Player
    pile: Pile
    t: float


def race_since(ending: Ending) -> float:
    """From when the forearms' motion bears on the race."""
    return _landed_after(ending) - REACTS_S


def _landed_after(ending: Ending) -> float:
    return min(max(ending.after, ending.by - SETTLES_S), ending.by)


def forget(kept: deque[Any], time: Callable[[Any], float], before: float) -> None:
    while kept and time(kept[0]) < before:
        kept.popleft()


class Witnesses:
    def __init__(self) -> None:
        self.bangs: list[float] = []  # knocks that were loud enough for a slap; whoever looks into one removes it
        self.landings: deque[float] = deque()  # when cards were seen to land
        self.pace = 1.0  # as it last seemed
        self._movements: deque[Movement] = deque()
        self._knocks: deque[Knock] = deque()
        self._deaf: deque[float] = deque()
        self._lags: deque[float] = deque(maxlen=2)  # that the last races showed
        self._now = self._judged = -np.inf

    def add(self, t: float, movements: Iterable[Movement], knocks: Iterable[Knock], deaf: bool) -> None:
        self._now = t
        self._movements.extend(movements)
        forget(self._movements, lambda movement: movement.motions[Player.A].end, t - KEPT_S)
        forget(self._knocks, lambda knock: knock.t, t - KEPT_S)
        forget(self.landings, float, t - KEPT_S)
        forget(self._deaf, float, t - KEPT_S)
        for knock in knocks:
            self._knocks.append(knock)
            if is_bang(bang_odds(knock, self._knocks)):
                self.bangs.append(knock.t)
        if deaf:
            self._deaf.append(t)

    def race(self, ending: Ending, hidden: Mapping[Player, Sequence[Spell]], resting: float = 1) -> Slap | None:
        """None while the race may still be on. It is judged afresh only as often as a hand can strike."""
        if 0 < self._now - self._judged < STRIKE_S / self.pace:
            return None
        self._judged, movements, views = self._now, self._since(race_since(ending)), []
        for pace, chance in paces(movements, ending.by).items():
            scene = self._scene(movements, hidden, race_since(ending), pace)
            real = replace(ending, after=_landed_after(ending) * pace, by=ending.by * pace)
            views.append(AtPace(pace, chance, scene, judge_race(real, scene)))
        self.pace = views[0].pace
        slap = verdict(views, self._now, resting)
        if slap and slap.player and slap.knocks and self.pace == 1:
            self._lags.append(slap.knocks[0] - slap.t)
        return slap

    def lone_slap(self, bang: float) -> LoneSlap | None:
        """The hand that came down with that sound and stayed, if the other player's did not."""
        scene = self._scene(self._since(bang - BEFORE_A_BANG_S), {}, bang, 1)
        stops = [stop for arm in scene.arms.values() for stop in arm.stops]
        heard = replace(scene.heard, bangs={t: odds for t, odds in scene.heard.bangs.items() if t == bang})
        for stop, ratio in zip(stops, heard.at(np.array([stop.t for stop in stops])), strict=True):
            made_it = stop.chance * ratio / (stop.chance * ratio + 1)
            rivals = (one.chance for one in scene.arms[stop.player.opponent].stops if abs(one.t - stop.t) < REACTS_S)
            if made_it > 1 - SELDOM and stop.chance > 0.5 and stop.stays and stop.pile and sum(rivals) < SELDOM:
                return LoneSlap(stop.player, stop.pile, stop.t)
        return None

    def _since(self, t: float) -> list[Movement]:
        return [movement for movement in self._movements if movement.motions[Player.A].end > t]

    def _scene(
        self, movements: list[Movement], hidden: Mapping[Player, Sequence[Spell]], since: float, pace: float
    ) -> Scene:
        steps, arms = in_real_time(movements, pace), {}
        for player in Player:
            motions = [step.motions[player] for step in steps]
            spells = [(start * pace, end * pace) for start, end in hidden.get(player, ())]
            arms[player] = Forearm(motions, stops_of(player, motions), spells)
        until = steps[-1].motions[Player.A].end if steps else self._now * pace
        return Scene(arms, steps, self._heard(since, pace), until)

    def _heard(self, since: float, pace: float) -> Heard:
        """Cards seem to land later in slow motion, so they say nothing of its lag."""
        knocks = list(self._knocks)
        lag = lag_of(self.landings, [knock.t for knock in knocks], self._lags) if pace == 1 else lag_of((), ())
        bangs = {knock.t * pace: bang_odds(knock, knocks) for knock in knocks if knock.t >= since}
        deaf = [t * pace for t in self._deaf if t >= since]
        return Heard({t: odds for t, odds in bangs.items() if odds > 1 - SURE}, lag, SELDOM if knocks else 1, deaf)
