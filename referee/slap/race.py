"""The race for the piles, as one probability.

If one hand first touched at time a and the other at b, no earlier, that order has the weight

    sum over a and b of  first(a) * second(b) * together(b - a) * on_top(b) * sound(a, b)

`first` and `second` are the chances, from that forearm alone, that its hand first touched just then: at one of its
stops, give or take that stop's error, or unseen. `together` favours rivals who come down at about the same time.
`on_top` is how well the fingers that showed suit that hand being the later. `sound` sums over the lag, and over which
knock was whose, or that a hand made none. The other hand may also be yet to come, and so may both. The chance that A
was first is the weight of A's order over that of both.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from referee.bundled import fitted
from referee.capture.arrays import Array
from referee.rules.cards import Pile, Player
from referee.slap.beliefs import REACTS_S, SELDOM, SETTLES_S, STRIKE_S
from referee.slap.overlap import Meeting
from referee.slap.sounds import LAGS, TICK_S, Heard, masked
from referee.slap.stops import Motion, Stop, scatter, way_of
from referee.slap.strikes import Movement

Spell = tuple[float, float]


@dataclass(frozen=True)
class Ending:
    """How the round ended. The last card landed some time between `after` and `by`, hidden by its hand."""

    finisher: Player | None
    pile: Pile | None
    after: float
    by: float


@dataclass(frozen=True)
class Forearm:
    """All that was seen of one player's."""

    motions: Sequence[Motion]
    stops: Sequence[Stop]
    hidden: Sequence[Spell] = ()


@dataclass(frozen=True)
class Scene:
    """What the witnesses have to say, in real time."""

    arms: Mapping[Player, Forearm]
    steps: Sequence[Movement]
    heard: Heard
    until: float


@dataclass(frozen=True)
class Account:
    """One way in which the race may have gone, with its likeliest times."""

    weight: float
    first: Player
    times: tuple[float, ...]  # one, if the other hand is yet to come
    knocks: tuple[float, ...] = ()  # if both were heard


@dataclass(frozen=True)
class Odds:
    accounts: Sequence[Account]  # their weights fall short of 1 by the chance that nobody has touched yet

    def first(self, player: Player) -> float:
        return sum(account.weight for account in self.accounts if account.first == player)


def judge_race(ending: Ending, scene: Scene) -> Odds:
    times = np.arange(min(ending.after, scene.until - STRIKE_S), scene.until, TICK_S)
    touches = {p: _first_touch(arm, _ready(ending, p, arm, times), times) for p, arm in scene.arms.items()}
    accounts = [one for p in Player for one in _accounts(p, touches[p], touches[p.opponent], scene, times)]
    total = sum(account.weight for account in accounts) + np.prod([1 - touch.sum() for touch in touches.values()])
    return Odds([Account(one.weight / float(total), one.first, one.times, one.knocks) for one in accounts])


def _ready(ending: Ending, player: Player, arm: Forearm, times: Array) -> Array:
    """The chance that the race was on for that player.

    The hand that lays the last card must lift and strike again, and seldom does so without drawing back.
    """
    soonest = ending.after if ending.finisher == player.opponent else ending.by
    ready = np.interp(times, (soonest, ending.by + REACTS_S), (0, 1)) ** 2
    if ending.finisher == player and ending.pile and arm.motions and arm.motions[0].start < ending.by:
        way = np.array(way_of(arm.motions))
        back = np.maximum.accumulate(np.maximum.accumulate(way) - way)[1:]
        ready *= np.interp(times, [motion.end for motion in arm.motions], np.clip(2 * back, SELDOM, 1))
    return np.asarray(ready)


def _first_touch(arm: Forearm, ready: Array, times: Array) -> Array:
    """The chance that the hand first touched at each of those times."""
    unseen = _unseen(arm, times) * TICK_S * ready
    touch, to_come = np.zeros(len(times)), np.exp(-np.cumsum(unseen))
    for stop in arm.stops:
        is_hidden = any(start < stop.t < end for start, end in arm.hidden)
        chance = stop.chance * np.interp(stop.t, times, ready) * (SELDOM if is_hidden else 1)
        # No hand comes down twice in one strike, so stops that close are rival times for one touch.
        chance /= max(stop.chance + sum(one.chance for one in arm.stops if 0 < one.t - stop.t < STRIKE_S), 1)
        if chance and stop.t < times[-1] + STRIKE_S:
            near = scatter((times - stop.t) / max(stop.error_s, TICK_S / 2), fitted("slap")["tails"])
            near[np.abs(times - stop.t) > STRIKE_S + stop.error_s] = 0  # a touch that far off is an unseen one
            touch += near / near.sum() * chance * np.interp(stop.t, times, to_come)
            to_come[times >= min(stop.t, times[-1])] *= 1 - chance
    touch += to_come * unseen
    return np.asarray(touch * (1 - to_come[-1]) / (touch.sum() or 1))


def _unseen(arm: Forearm, times: Array) -> Array:
    """How often, in a second, a hand touches with no stop to show for it. Where nothing was seen, it may well have."""
    table, rates = fitted("slap")["unseen"], np.full(len(times), 1 / SETTLES_S)
    for motion in arm.motions:
        lost = max(1 - STRIKE_S / motion.lasts, 0)
        rates[slice(*times.searchsorted((motion.start, motion.end)))] = table[doing(motion)] + lost / SETTLES_S
    for spell in arm.hidden:
        rates[slice(*times.searchsorted(spell))] = 1 / SETTLES_S
    return rates


def doing(motion: Motion) -> str:
    return "moving over a pile" if motion.pile else "moving" if motion.speed else "still"


def on_top(later: Player, steps: Sequence[Movement], times: Array) -> Array:
    """Until the later hand is all but down, the leading one's fingers show too, with nothing on them yet."""
    table, ratio = fitted("slap")["on top"], np.ones(len(times))
    for meeting, view in telling(steps):
        share = np.interp((times - meeting.end) / (meeting.end - meeting.start), table["steps"], table[view], 0.5, 0.5)
        ratio *= 2 * (share if meeting.upper == later else 1 - share)
    return ratio


def telling(steps: Sequence[Movement]) -> Iterator[tuple[Meeting, str]]:
    """Those in which one hand's fingers showed over a pile that both arms pointed at, and how good the view was."""
    for step in steps:
        motions, uppers = step.motions.values(), {meeting.upper for meeting in step.meetings} - {None}
        is_plain = len(uppers) == 1 and all(motion.is_headlong for motion in motions)
        for meeting in step.meetings:
            if meeting.upper and all(motion.pile == meeting.pile for motion in motions):
                yield meeting, "plain" if is_plain else "muddled"


def _together(apart: Array) -> Array:
    """How much likelier it is, than for two hands that ignore each other, that one follows so long after the other."""
    return np.asarray(SELDOM + 2 / (1 + (apart / REACTS_S) ** 2))


def _accounts(player: Player, first: Array, second: Array, scene: Scene, times: Array) -> Iterator[Account]:
    """Those in which that player was first."""
    heard = scene.heard
    apart, knocked, silent = times - times[0], heard.at(times), heard.silent(times)
    alone = first * (knocked + silent) * (1 - second.sum()) * _together(times[-1] - times)
    yield Account(float(alone.sum()), player, (float(times[alone.argmax()]),))

    second = second * on_top(player.opponent, scene.steps, times)
    follows = _together(apart) * np.where(apart, 1, 0.5)  # a dead heat counts half for each
    for early, late, gaps in (
        (first * knocked, second * silent, follows),  # only the first was heard
        (first * knocked, second * (1 - silent), follows * masked(apart)),  # and it drowned the second
        (
            first * silent ** (1 + 0.5),
            second * (knocked + 1),
            follows,
        ),  # it was not, which is rarer as it hit the table
    ):
        weights = early * np.correlate(late, gaps, "full")[len(times) - 1 :]
        a = int(weights.argmax())
        rest = np.cumsum(late[a:] * gaps[: len(times) - a])
        yield Account(float(weights.sum()), player, tuple(times[[a, a + rest.searchsorted(rest[-1] / 2)]].tolist()))

    for knocks in combinations(heard.bangs, 2):
        one, other = (
            np.interp(t - LAGS, times, of / TICK_S, 0, 0) for t, of in zip(knocks, (first, second), strict=True)
        )
        gap, weights = np.diff(knocks), heard.lag * one * other
        both = heard.bangs[knocks[0]] * heard.bangs[knocks[1]] * _together(gap) * (1 - masked(gap))
        yield Account(float((both * weights).sum()), player, tuple((knocks - LAGS[weights.argmax()]).tolist()), knocks)
