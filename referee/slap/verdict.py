"""When to call a race, and what to say of it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.rules.cards import Pile, Player
from referee.slap.beliefs import SELDOM, SETTLES_S, STRIKE_S, SURE
from referee.slap.race import Account, Odds, Scene, on_top
from referee.slap.sounds import TICK_S
from referee.slap.stops import Stop

DEADLINE_S = 2 * SETTLES_S  # after the first touch, for a rival to come and a doubt to clear

_MS = 1000  # in a second


@dataclass(frozen=True)
class Slap:
    """The result of a race. Its margin is in real time, and its other times are on the video's clock."""

    t: float
    chances: Mapping[Player, float]  # that each was first; nobody may have been
    player: Player | None = None  # None if neither is sure enough
    pile: Pile | None = None
    margin_ms: int | None = None
    uncertainty_ms: int | None = None
    hands: tuple[Stop, ...] = ()  # the earlier first
    knocks: tuple[float, ...] = ()  # the sounds that timed them
    underneath: Player | None = None


@dataclass(frozen=True)
class AtPace:
    """The race as it went if a second of the video took `pace` seconds."""

    pace: float
    chance: float
    scene: Scene
    odds: Odds


def verdict(views: Sequence[AtPace], now: float, resting: float = 1) -> Slap | None:
    """None while the race may still be on. The likeliest pace comes first.

    `resting` is how much likelier it is that a hand has touched, from where the hands now lie. It names no winner.
    """
    chances = {player: sum(view.chance * view.odds.first(player) for view in views) for player in Player}
    leader, pace = max(chances, key=chances.__getitem__), views[0].pace
    account = max((one for one in views[0].odds.accounts if one.first == leader), key=lambda one: one.weight)
    waited = (now * pace - account.times[0]) / DEADLINE_S
    have_settled = len(account.times) == 2 and now > account.times[1] / pace + SETTLES_S
    if chances[leader] > SURE and (have_settled or waited > 1):
        return _told(account, views, chances, leader)
    # The longer that hands stay as they are, the less likely it is that they are only waiting.
    is_overdue = waited > (1 if len(account.times) == 2 else 2)
    touched = sum(chances.values())
    if is_overdue and touched * resting / (touched * resting + 1 - touched) > max(1 - SELDOM * waited, 0.5):
        return _told(account, views, chances, None)
    return None


def _told(account: Account, views: Sequence[AtPace], chances: Mapping[Player, float], winner: Player | None) -> Slap:
    pace, scene, (t, *later) = views[0].pace, views[0].scene, account.times
    touches = zip((account.first, account.first.opponent), account.times, strict=False)
    stops = [stop for player, when in touches if (stop := _stop_at(scene.arms[player].stops, when))]
    pile = next((stop.pile for stop in stops if stop.pile), None)
    slap = Slap(t / pace, chances, winner, pile, hands=tuple(replace(stop, t=stop.t / pace) for stop in stops))
    if len(stops) < 2 or (winner is None and later[0] - t > STRIKE_S / 2):  # that doubt is not about the margin
        return slap
    margin, error = later[0] - t, TICK_S if account.knocks else 2 * math.hypot(*(stop.error_s for stop in stops))
    paces_off = sum(view.chance * (view.pace / pace - 1) ** 2 for view in views) ** 0.5
    is_under = on_top(account.first.opponent, scene.steps, np.array(later))[0] > 1 + 0.5
    return replace(
        slap,
        margin_ms=max(round(margin * _MS), 1),
        uncertainty_ms=max(round(math.hypot(error, 2 * paces_off * margin) * _MS), 1),
        knocks=tuple(knock / pace for knock in account.knocks),
        underneath=account.first if is_under else None,
    )


def _stop_at(stops: Sequence[Stop], t: float) -> Stop | None:
    """The one that shows a touch at that time, if any does, and timed by all the witnesses."""
    near = [stop for stop in stops if abs(stop.t - t) < STRIKE_S / 2 + stop.error_s]
    return replace(max(near, key=lambda stop: stop.chance), t=t) if near else None
