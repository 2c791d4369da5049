"""Notices slow motion, and puts the forearms' motion back into real time.

A video is slowed by showing each frame several times, or was filmed fast to begin with. The first shows as arms that
move only in every so many frames, and both as arms that are too slow and too late for a race. Neither is proof: a
webcam repeats frames in poor light, and some people are slow. So the race is judged at each pace that is likely.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.rules.cards import Player
from referee.slap.beliefs import REACTS_S, SELDOM, SETTLES_S, SURE
from referee.slap.stops import Motion
from referee.slap.strikes import STEP_S, Movement

SLOWEST = 8  # times as long as it really took
_RACING_SPEED = 20.0  # card widths a second, which is a little over a metre
_SPREAD = 2  # times faster or slower than that, at most, for 19 races in 20


def paces(movements: Sequence[Movement], ended: float) -> dict[float, float]:
    """The chance of each likely number of real seconds to one of the video's, the likeliest first."""
    motions = [motion for movement in in_real_time(movements, 1) for motion in movement.motions.values()]
    # A step counts by how much came how far, and hardly at all on the way back.
    efforts = [(motion.drive + SELDOM * motion.speed) * motion.area * motion.lasts for motion in motions]
    if not any(efforts):
        return {1: 1}
    speed = _middle([motion.speed for motion in motions], efforts)
    wait = _middle([motion.end for motion in motions], efforts) - ended
    repeats = round(_period(movements) / float(np.median([_span(movement).lasts for movement in movements])))
    repeats, weights = min(max(repeats, 1), SLOWEST), {}
    for slowed in {2**n for n in range(SLOWEST.bit_length())} | {repeats}:
        too_fast = 2 * math.log(speed * slowed / _RACING_SPEED, _SPREAD)  # in standard deviations
        # This says half as much, and a move that is very early may not be the race at all.
        too_late = 2 * math.log(max(wait / slowed / (REACTS_S + SETTLES_S), _SPREAD**-2), _SPREAD)
        oddities = (slowed != 1) + (slowed != repeats)
        weights[1 / slowed] = oddities * math.log(SELDOM) - (too_fast**2 + too_late**2 / 2) / 2
    odds = {pace: math.exp(weight - max(weights.values())) for pace, weight in weights.items()}
    likely = sorted((pace for pace in odds if odds[pace] > 1 - SURE), key=lambda pace: -odds[pace])
    return {pace: odds[pace] / sum(odds[other] for other in likely) for pace in likely}


def in_real_time(movements: Sequence[Movement], pace: float) -> list[Movement]:
    """Each step begins where the last ended. Repeated frames are left out, and very short steps are joined."""
    period, moved = _period(movements), [_span(movement).end for movement in movements if _moves(movement)]
    steps: list[Movement] = []
    waiting: list[Movement] = []
    for movement, n in zip(movements, np.searchsorted(moved, [_span(one).end for one in movements]), strict=True):
        waiting.append(movement)
        span, start = _span(movement), _span(steps[-1]).end if steps else _span(waiting[0]).start * pace
        if not _moves(movement) and n < len(moved):
            is_in_a_stutter = n > 0 and moved[n] - moved[n - 1] < period + (1 + 0.5) * span.lasts
            if is_in_a_stutter or moved[n] - span.end < period - span.lasts / 2:
                continue
        if span.end * pace - start >= STEP_S:
            is_as_it_was = pace == 1 and start == span.start
            steps.append(movement if is_as_it_was else _joined(waiting, start, span.end * pace))
            waiting = []
    return steps


def _span(movement: Movement) -> Motion:
    return movement.motions[Player.A]


def _moves(movement: Movement) -> bool:
    return any(motion.speed for motion in movement.motions.values())


def _period(movements: Sequence[Movement]) -> float:
    """The time between frames that differ, while the arms are on the move."""
    moving = [movement for movement in movements if _moves(movement)]
    pushes = [sum(motion.area * motion.speed for motion in movement.motions.values()) for movement in moving]
    return _middle(
        np.diff([_span(movement).end for movement in moving]).tolist(), np.minimum(pushes[1:], pushes[:-1]).tolist()
    )


def _middle(values: Sequence[float], weights: Sequence[float]) -> float:
    """The weighted median, or 0 if there is no weight."""
    order = np.argsort(values)
    total = np.cumsum(np.take(weights, order))
    return values[order[total.searchsorted(total[-1] / 2)]] if total.any() else 0


def _joined(movements: Sequence[Movement], start: float, end: float) -> Movement:
    motions = {}
    for player in Player:
        parts = [movement.motions[player] for movement in movements]
        way, most = sum(m.speed * m.lasts for m in parts), max(parts, key=lambda m: m.area * m.speed)
        inwards = sum(m.speed * m.lasts * m.inwards for m in parts) / (way or 1)
        motions[player] = replace(most, start=start, end=end, speed=way / (end - start), inwards=inwards)
    met = next((movement.meetings for movement in reversed(movements) if movement.meetings), ())
    return Movement(motions, tuple(replace(meeting, start=start, end=end) for meeting in met))
