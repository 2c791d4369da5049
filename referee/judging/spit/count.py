"""A's cards at one deal, as a distribution over the ways in which the last round's piles may have been taken."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from referee.capture.arrays import Array
from referee.judging import priors
from referee.judging.scales import NEGLIGIBLE, RULED_OUT
from referee.judging.spit.holdings import Holdings, Seen
from referee.judging.tally import Shown
from referee.rules.cards import Pile, Player
from referee.rules.spit.match import Finish


class Way(NamedTuple):
    weight: float
    holdings: Holdings
    is_swapped: bool = False  # each took the pile that was the other's


@dataclass(frozen=True, eq=False)
class Count:
    ways: tuple[Way, ...]  # the likeliest first; their weights add up to 1
    evidence: float = 0  # the log likelihood of what it was `given`
    seen: tuple[Seen, ...] = ()  # what each way made of that

    @classmethod
    def of(cls, ways: Sequence[Way], lost: float = priors.RARE) -> Count:
        """`lost` is the chance that none of them is right. Each is cut down to the counts at which play goes on."""
        in_play = _in_play(len(ways[0].holdings.owners))
        going_on = [
            Way(weight * (holdings.counts @ in_play), Holdings(holdings.owners, holdings.sums * in_play), is_swapped)
            for weight, holdings, is_swapped in ways
        ]
        total = sum(way.weight for way in going_on)
        kept = [way._replace(weight=way.weight / total * (1 - lost)) for way in going_on if way.weight > 0 and lost < 1]
        kept += [Way(lost, Holdings.unnamed(in_play / in_play.sum()))] if lost else []
        return cls(tuple(sorted(kept, key=lambda way: -way.weight)))

    @classmethod
    def unnamed(cls, counts: Array, lost: float = priors.RARE) -> Count:
        return cls.of([Way(1, Holdings.unnamed(counts))], lost)

    @property
    def deck(self) -> int:
        return len(self.ways[0].holdings.owners)

    @cached_property
    def chances(self) -> Array:
        return np.asarray(sum(way.weight * way.holdings.counts for way in self.ways))

    @cached_property
    def likeliest(self) -> int:
        return likeliest(self.ways[0].holdings.counts)

    @property
    def chance(self) -> float:
        return float(self.chances[self.likeliest])

    def given(self, shown: Sequence[Shown], fits: Array) -> Count:
        seen = [way.holdings.given(shown, fits) for way in self.ways]
        logs = np.log([way.weight for way in self.ways]) + [one.evidence for one in seen]
        evidence, order = np.logaddexp.reduce(logs), np.argsort(-logs).tolist()
        ways = (Way(float(np.exp(logs[n] - evidence)), seen[n].holdings, self.ways[n].is_swapped) for n in order)
        return Count(tuple(ways), float(evidence), tuple(seen[n] for n in order))

    def told(self, a_has: int) -> Count:
        """By the players, whose word settles it. It may say which way the piles were taken, too."""
        ways = [
            Way(weight * holdings.counts[a_has], Holdings.of(holdings.owners, exactly(a_has, self.deck)), is_swapped)
            for weight, holdings, is_swapped in self.ways
            if weight * holdings.counts[a_has] > NEGLIGIBLE**2
        ]
        return Count.of([*ways, Way(NEGLIGIBLE, Holdings.unnamed(exactly(a_has, self.deck)))], lost=0)

    def with_deck(self, deck: int) -> Count:
        """The same, had each player begun with a joker more, or one less. The cards' names are forgotten."""
        more = (deck - self.deck) // 2
        chances = np.pad(self.chances, more) if more > 0 else self.chances[-more : deck + 1 - more]
        return Count.unnamed(chances + NEGLIGIBLE)

    def after(self, finish: Finish, a_takes: Pile, errors: Array) -> Holdings:
        """Once the piles are taken. `errors` are those of the round's arithmetic."""
        gains = finish.left[Player.A] + finish.piles[a_takes] - finish.dealt[Player.A]
        owners = np.array([way.weight for way in self.ways]) @ [
            seen.owners_after(finish, a_takes) for seen in self.seen
        ]
        moved = np.convolve(self.chances, np.roll(errors, gains))[self.deck : 2 * self.deck + 1]
        # Where the arithmetic is out, some card has gone elsewhere than it seemed to.
        astray = min(priors.RARE + float(errors @ abs(np.arange(len(errors)) - self.deck)) / self.deck, 0.5)
        return Holdings.of(owners * (1 - astray) + (1 - owners) * astray, moved + NEGLIGIBLE**2)


def likeliest(chances: Array) -> int:
    """Of a broad distribution, its middle."""
    middle = int(np.searchsorted(np.cumsum(chances), 0.5))
    return int(chances.argmax()) if chances.max() > chances[middle] + RULED_OUT else middle


def exactly(a_has: int, deck: int) -> Array:
    return np.asarray(a_has == np.arange(deck + 1), float)


def out_by(cards: Array, doubt: float) -> Array:
    """The likelihood of a tally that is so many cards out, beside one that is right. `doubt` is as in `Tally`."""
    return np.asarray(((doubt + RULED_OUT) / (doubt + 1)) ** abs(cards))


def errors(sure: float, doubt: int, deck: int, rivals: Sequence[tuple[float, int]] = ()) -> Array:
    """The chance of each error in a count, up to a deck either way. `rivals` are other stories' weights and errors."""
    sizes = np.arange(-deck, deck + 1)
    wrong = out_by(sizes, (doubt + 1) / 2) * (sizes != 0)
    wrong *= priors.UNUSUAL / wrong.sum()
    for weight, error in rivals:
        wrong += weight * (sizes == error) * (sizes != 0)
    return np.asarray(sure * (sizes == 0) + (1 - sure) * wrong / wrong.sum())


def about(a_has: int, doubt: int, deck: int) -> Array:
    chances = out_by(np.arange(deck + 1) - a_has, doubt) * _in_play(deck)
    return np.asarray(chances / chances.sum())


def _in_play(deck: int) -> Array:
    """For each count, whether neither has won."""
    return np.asarray(np.arange(deck + 1) % deck > 0)
