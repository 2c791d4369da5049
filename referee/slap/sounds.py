"""Which knocks may be slaps, and how far the sound is out of step with the picture."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from referee.capture.arrays import Array
from referee.slap.beliefs import SELDOM, SETTLES_S, STRIKE_S
from referee.slap.stops import scatter
from referee.vision.hearing import Knock

TICK_S = 0.003  # onsets are found to the millisecond, and sound takes one to cross the piles
_LOUD = 0.04  # of full scale; a knock that is quieter is likelier a card than a slap
_LOUDER = 4  # times the usual sound of a card going down; the same
_STRAY_EVERY_S = 10  # between bangs that are no slap
_IN_STEP_S = 0.02  # how far out of step most recordings are
_MASKS_S = 0.035  # a knock drowns another that follows this soon
_EARLIEST_S = -0.2  # and the sound is at most SETTLES_S late
LAGS = np.arange(_EARLIEST_S, SETTLES_S, TICK_S)


@dataclass(frozen=True)
class Heard:
    """What the microphone has to say about a few seconds."""

    bangs: dict[float, float]  # each knock's time, and the odds that it is a slap, if one is due within a second
    lag: Array  # the chance of each of LAGS
    misses: float  # the chance that a slap makes no knock
    deaf: Sequence[float] = ()  # frames in which the referee's own sounds shut out all others

    def silent(self, times: Array) -> Array:
        """The chance that a hand which touched at each of those times was not heard."""
        is_deaf = np.zeros(len(times), bool)
        for t in self.deaf:
            is_deaf |= np.abs(times + self.lag @ LAGS - t) < STRIKE_S
        return np.asarray(np.where(is_deaf, 1, self.misses))

    def at(self, times: Array) -> Array:
        """How much likelier the knocks are if a hand was heard to touch at each of those times."""
        ratios = [odds * np.interp(t - times, LAGS, self.lag / TICK_S, 0, 0) for t, odds in self.bangs.items()]
        return np.asarray(sum(ratios, np.zeros(len(times))))


def masked(apart: Array) -> Array:
    """The chance that the later of two knocks is drowned."""
    return np.asarray(np.exp(-((apart / _MASKS_S) ** 2)))


def bang_odds(knock: Knock, earlier: Iterable[Knock]) -> float:
    """They are half of the most that they can be for a knock that is just loud enough."""
    # Two silent cards are thrown in, or a first slap would set the standard for the second.
    usual = median([0, 0, *(other.loudness for other in earlier if other.t < knock.t - SETTLES_S)])
    power = (knock.loudness / max(_LOUD, _LOUDER * usual)) ** 2
    return _STRAY_EVERY_S * power**2 / (1 + power**2)


def is_bang(odds: float) -> bool:
    return odds > _STRAY_EVERY_S / 2


def lag_of(landings: Sequence[float], knocks: Sequence[float], raced: Sequence[float] = ()) -> Array:
    """The chance of each of LAGS, given when cards were seen to land and the lags that earlier races showed.

    Half of the cards are taken to be heard. A player's hand hides each for about as long, so however many there are,
    their common error stays.
    """
    log_fit = np.zeros(len(LAGS))
    for gaps in np.array(knocks) - np.array(landings)[:, None]:
        log_fit += np.log1p(_bell(gaps[np.abs(gaps) < 2 * SETTLES_S, None] - LAGS, STRIKE_S / 2).sum(axis=0))
    fit = np.convolve(np.exp(log_fit - log_fit.max()), _bell(LAGS - LAGS.mean(), STRIKE_S), "same")
    in_step = scatter(LAGS / _IN_STEP_S, 2)
    lag = ((1 - SELDOM) * in_step / in_step.mean() + SELDOM) * (fit / fit.mean() + SELDOM**2)
    for shown in raced:
        lag *= (1 - SELDOM) * _bell(LAGS - shown, _IN_STEP_S) + SELDOM
    return np.asarray(lag / lag.sum())


def _bell(seconds: Array, spread: float) -> Array:
    return np.asarray(np.exp(-((seconds / spread) ** 2) / 2) / (spread * np.sqrt(2 * np.pi)))
