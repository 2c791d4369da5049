"""Weighs the grounds of each kind of call, by how often calls on such grounds were right in simulated games."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.material import Trial, each
from benchmarks.scoring import Line, by_rank, is_right
from models.fitting.games import trials
from referee.capture.arrays import Array
from referee.judging.events import BLAME, Event, EventType
from referee.judging.policy import Grounds, Policy
from referee.judging.umpires import umpire_for
from referee.present.json_lines import event_line
from referee.rules.cards import Pile, Player
from referee.rules.house import Rules

NAMES = ("bias", *Grounds._fields)
_FIRST_DOUBT = NAMES.index("pruned")
# The simulator hardly makes what lies behind these doubts at a real table, so it has little say in their weights.
_GRAVE = ("stale", "blind", "twin", "fits_otherwise", "glimpsed", "uncovered", "on_unknown", "contradicts")
# What is believed of each weight before any game is seen, and how far out that may be. The stories begin as honest.
_PRIOR = {"bias": (0, 4), "margin": (1, 0.5), "racing": (1, 0.3), "in_speed": (0, 1), "in_california": (0, 1)}
_BELIEF, _SPREAD = np.array([_PRIOR.get(name, (-4, 0.3) if name in _GRAVE else (-1, 2)) for name in NAMES], float).T
_HELD_BACK_S = 0.6  # while the games are judged, so that it is seen what waiting would have brought
_SAME_END_S = 5
_CARDS = (EventType.PLAY, EventType.SPIT, EventType.TOO_LATE, *BLAME, EventType.RETRACT, EventType.MOVE)
_ON_THE_TABLE = (EventType.STALEMATE, EventType.ROUND_END, EventType.COUNT)


class Claim(NamedTuple):
    type: EventType
    grounds: tuple[float, ...]
    is_right: bool
    weight: float  # those made of one action add up to 1


class _Recording(Policy):
    def __init__(self) -> None:
        super().__init__()
        self.claims: list[tuple[Event, Grounds]] = []

    def chance(self, claim: Event, grounds: Grounds) -> float:
        self.claims.append((claim, grounds))
        is_held_back = claim.type in _CARDS and claim.called_at < claim.t + _HELD_BACK_S
        return min(super().chance(claim, grounds), 0.6 if is_held_back else 1)


def fit(work: Path) -> dict[str, Any]:
    """The games are judged by the policy as it is, so after a great change it pays to run this twice."""
    return weights_from([claim for claims in each(partial(claims_in, work=work), trials()) for claim in claims])


def weights_from(claims: list[Claim]) -> dict[str, Any]:
    """Calls on cards have much in common, so each kind starts from what holds for them all."""
    shared = _logistic([claim for claim in claims if claim.type in _CARDS], _BELIEF, _SPREAD)
    fitted = {kind: _logistic([one for one in claims if one.type == kind], shared, _SPREAD / 4) for kind in _CARDS}
    fitted |= {kind: _logistic([one for one in claims if one.type == kind], _BELIEF, _SPREAD) for kind in _ON_THE_TABLE}
    fitted[EventType.NOTICE] = shared
    return {kind: dict(zip(NAMES, weights.round(2).tolist(), strict=True)) for kind, weights in fitted.items()}


def claims_in(trial: Trial, work: Path) -> list[Claim]:
    umpire, truths = umpire_for(Rules(game=trial.game), trial.told), list(map(by_rank, trial.script().events))
    recording = _Recording()
    umpire.policy.chance = recording.chance  # type: ignore[method-assign]
    for observation in trial.observed(work).observations:
        umpire.judge(observation)
    about = defaultdict[tuple[object, ...], list[tuple[Event, Grounds]]](list)
    for claim, grounds in recording.claims:
        about[claim.type, claim.player, claim.card, claim.pile, claim.place, round(claim.t / 2)].append(
            (claim, grounds)
        )
    return [
        Claim(claim.type, (1, *grounds), _is_right(claim, truths), 1 / len(made))
        for made in about.values()
        for claim, grounds in made
    ]


def _is_right(claim: Event, truths: list[Line]) -> bool:
    if not (finish := claim.evidence.finish):
        line = by_rank(event_line(claim))
        return any(is_right(line, truth) for truth in truths if truth["type"] == claim.type)
    # A count is right if this round's arithmetic is, whatever was carried into it.
    ends = [truth for truth in truths if truth["type"] in ("count", "win")]
    if not (end := next((truth for truth in ends if abs(truth["t"] - claim.t) < _SAME_END_S), None)):
        return False
    since = max((truth["t"] for truth in ends if truth["t"] < end["t"]), default=0)
    laid = [
        (truth, -1 if truth["type"] == "retract" else 1)
        for truth in truths
        if since < truth["t"] <= end["t"] and truth["type"] in ("spit", "play", "illegal", "too_late", "retract")
    ]
    piles = {pile: sum(n for truth, n in laid if truth["pile"] == pile) for pile in Pile}
    gave = sum(n for truth, n in laid if truth["player"] == Player.A)
    ours = finish.dealt[Player.A] - finish.left[Player.A]
    return all(pick(piles.values()) - gave == pick(finish.piles.values()) - ours for pick in (min, max))


def _logistic(claims: list[Claim], belief: Array, spread: Array) -> Array:
    """The likeliest weights under that prior, by Newton's method. No doubt may count for a call."""
    x = np.array([claim.grounds for claim in claims], float).reshape(-1, len(NAMES))
    y, weight = np.array([(claim.is_right, claim.weight) for claim in claims], float).reshape(-1, 2).T
    weights, is_doubt = np.where(x.any(axis=0), 0, belief), np.arange(len(NAMES)) >= _FIRST_DOUBT
    for _ in range(60):
        chance = (1 + np.tanh(x @ weights / 2)) / 2
        slope = x.T @ (weight * (y - chance)) + (belief - weights) / spread**2
        free = ~(is_doubt & (weights >= 0) & (slope > 0))
        bend = (x.T * weight * chance * (1 - chance)) @ x + np.diag(spread**-2)
        weights[free] += np.linalg.solve(bend[np.ix_(free, free)], slope[free]) / 2
        weights = np.where(is_doubt, np.minimum(weights, 0), weights)
    return weights
