"""Finds where a forearm stops, with the chance that its hand touched a pile there, and when.

Every sharp loss of speed is a stop. What kind it was is left to three weighted sums of its traits: the log odds of a
touch, how late the touch came, and the log of that time's error. `python -m models.fitting slap` fits the weights.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from referee.bundled import fitted
from referee.capture.arrays import Array
from referee.rules.cards import Pile, Player
from referee.slap.beliefs import REACTS_S, SETTLES_S, STRIKE_S

_SLOWED = 0.25  # share of its speed that an arm has left, at most, when it has stopped


@dataclass(frozen=True)
class Motion:
    """One player's movement between two frames. Lengths are in card widths."""

    start: float
    end: float
    area: float
    speed: float
    inwards: float  # the share of that which is towards the centre, from -1 to 1
    matched: bool  # the arm slid as one piece; otherwise the speed is rough, and falls short when it is high
    pile: Pile | None  # the pile under the moving hand
    wrist: float

    @property
    def lasts(self) -> float:
        return self.end - self.start

    @property
    def is_headlong(self) -> bool:
        return self.matched and self.inwards > 0.5

    @property
    def drive(self) -> float:
        """Its speed, which counts in full towards the centre and not at all away from it, nor if little moves."""
        return self.speed * (1 + self.inwards) / 2 * min(self.area, 1)


@dataclass(frozen=True)
class Stop:
    """A hand came down on a pile, or hovered over it, or only changed its mind."""

    player: Player
    t: float
    error_s: float
    chance: float  # that it touched, if it had not before
    pile: Pile | None = None
    wrist: float = 0  # where the arm lay across the table
    stays: bool = True  # it did not draw back at once


class Halt(NamedTuple):
    """A stop as it was measured."""

    t: float
    step: float  # between the frames there
    run_up: Sequence[Motion]
    traits: dict[str, float]


def stops_of(player: Player, motions: Sequence[Motion]) -> list[Stop]:
    return [weighed(player, halt, fitted("slap")) for halt in halts(motions)]


def weighed(player: Player, halt: Halt, table: Mapping[str, Any]) -> Stop:
    log_odds, late, log_error = (
        sum(weight * halt.traits[name] for name, weight in table[key].items()) for key in ("touched", "late", "error")
    )
    error = max(math.exp(log_error), 0 if halt.traits["matched in full"] else table["least rough error"])
    t, error_s = halt.t + late * halt.step, min(error * halt.step, max(halt.step, STRIKE_S / 2))
    chance, stays = (1 + math.tanh(log_odds / 2)) / 2, halt.traits["recoils"] < 0.5
    return Stop(player, t, error_s, chance, *_aim(halt.run_up), stays)


def scatter(errors: Array, tails: float) -> Array:
    """Student's curve, but for its scale."""
    return np.asarray((1 + errors**2 / tails) ** (-(tails + 1) / 2))


def halts(motions: Sequence[Motion]) -> Iterator[Halt]:
    ends, drives = np.array([motion.end for motion in motions]), [motion.drive for motion in motions]
    lasts = set()
    for n in range(1, len(motions) - 1):
        if drives[n] > _SLOWED * max(drives[n - 1], drives[n]) >= drives[n + 1]:
            # It may have stopped early in the next step, which then is its last.
            is_cut_short = n + 2 < len(motions) and drives[n + 2] < _SLOWED * drives[n + 1]
            lasts.add(n + (is_cut_short and motions[n + 1].is_headlong))
    for n in sorted(lasts):
        since, until = ends.searchsorted((ends[n] - REACTS_S, ends[n + 1] + 2 * SETTLES_S))
        yield _halt(motions[min(since, n - 1) : n + 1], motions[n + 1 : until])


def _halt(run_up: Sequence[Motion], after: Sequence[Motion]) -> Halt:
    """It is timed by how long the rest of its way would have taken at its last full speed."""
    before, last, following = run_up[-2], run_up[-1], after[0]
    full, top = max(before.drive, last.drive), max(motion.drive for motion in run_up)
    t = last.start + (last.drive * last.lasts + following.drive * following.lasts) / full
    step = max(last.lasts, following.lasts)
    soon = [motion for motion in after[1:] if motion.start < following.end + STRIKE_S / 2]
    later, next_ = after[1 + len(soon) :], after[min(1, len(after) - 1)]
    rolls_on, again = (_share(max((motion.drive for motion in some), default=0), full) for some in (soon, later))
    speed, area, kept = math.log1p(full), math.log1p(max(before.area, last.area)), full / top
    eases = min(1 - last.drive / full, following.drive / full) / _SLOWED  # a dead stop cuts only one step short
    traits = {
        "always": 1,
        "step": math.log(step / STRIKE_S),
        # How it came:
        "came": math.asinh(way_of(run_up)[-1]),
        "speed": speed,
        "area": area,
        "large and fast": area * speed,
        "kept its speed": kept,
        "kept it and fast": kept * speed,
        "uneven": abs(_share(run_up[-1 - min(2, len(run_up) - 1)].drive, before.drive) - 0.5),
        "speeds up": 1 - before.drive / full,
        "inwards": last.inwards,
        "over a pile": bool(last.pile or following.pile),
        # How well its last steps were measured:
        "matched": last.matched,
        "matched before": before.matched,
        "matched in full": (last.matched and before.matched) * last.drive / full,
        "lost": _share(following.area, last.area) * (not following.matched),
        # How it stopped:
        "last step": last.drive / full,
        "cut short": last.drive < _SLOWED * full,
        "last area": _share(last.area, before.area),
        "left over": following.drive / full,
        "eases": eases,
        "dead and fast": (1 - eases) * (1 - rolls_on) ** 2 * speed,
        "still shows": _share(following.area, last.area),
        "still moves": _share(following.speed, full),
        "moves on": _share(next_.speed, full),
        "rolls on": rolls_on,
        # What it did next, so far:
        "recoils": math.tanh(-min(way_of([motion for motion in after if motion.start < last.end + REACTS_S]))),
        "goes further": math.tanh(max(way_of(after[1:]))),
        "strikes again": again,
        "watched": min((after[-1].end - last.end) / SETTLES_S, 1),
    }
    return Halt(t, step, [*run_up, following], traits)


def _share(part: float, other: float) -> float:
    return part / (part + other or 1)


def way_of(motions: Sequence[Motion]) -> list[float]:
    """How far the arm has come towards the centre, before those steps and after each."""
    way = [0.0]
    for motion in motions:
        way.append(way[-1] + motion.speed * motion.inwards * motion.lasts * min(motion.area, 1))
    return way


def _aim(run_up: Sequence[Motion]) -> tuple[Pile | None, float]:
    """By a vote of the last steps, since one alone may show little but a thumb or the arm's edge.

    Later steps count for more, as an arm that comes in at a slant points at the other pile on its way.
    """
    votes = dict.fromkeys(Pile, 0.0)
    for motion in run_up:
        if motion.pile:
            votes[motion.pile] += motion.area * motion.drive**0.5 * 2 ** (2 * (motion.end - run_up[-1].end) / STRIKE_S)
    pile = max(votes, key=votes.__getitem__)
    return next(((pile, motion.wrist) for motion in reversed(run_up) if motion.pile == pile), (None, 0))
