"""How far the reader can be trusted on this deck. An odd design misleads it surely, and the same way each time."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from referee.capture.arrays import Array
from referee.judging import likelihood, priors
from referee.judging.events import Event, Notice, notice
from referee.judging.scales import NEGLIGIBLE, RULED_OUT, SURE
from referee.rules.cards import DECK, RANKS
from referee.rules.causes import Cause, Why
from referee.tracking.observations import Track, by_rank, by_rank_and_colour

ANY_CARD = np.full(len(DECK), 1 / len(DECK))
_SHARPEN = 1.3  # a power; the reader was trained never to be quite sure, and `Deck` says how often it is really wrong
_COURTS = np.isin(RANKS, ("J", "Q", "K"))
_BOTH_COURTS = np.outer(_COURTS, _COURTS)
_SUITS = DECK[:: len(RANKS)]
_SAME_COLOUR = np.array([[one.is_red == other.is_red for one in _SUITS] for other in _SUITS])
_LATEST_COURTS = 12  # tracks; the deck is muddled if more than one of them is unsure
_COURT_DOUBT = 10  # times the chance that the reader itself gives to another court card
_RUNNER_UP = 0.7  # the most that this makes of it, beside the likeliest
_MUDDLED = 0.12  # the chance of each other court card, once this deck is known to mislead the reader
_SUSPECT_S = 120.0  # a rank is trusted again once no surplus of it has been seen for this long


class Deck:
    def __init__(self) -> None:
        self._unsure: dict[int, bool] = {}  # for the latest tracks of court cards
        self._surplus: dict[str, float] = {}  # when each rank was last seen too often
        self.is_muddled = self._has_said = False
        self._confusion = self._slips()
        self._pooled: dict[tuple[tuple[bytes, float], ...], Array] = {}

    def pooled(self, readings: Sequence[tuple[Array, float]]) -> Array:
        """What a card may be, from each track's odds and weight. Two unsure readings do not make a sure one."""
        key = tuple([(odds.tobytes(), weight) for odds, weight in readings])
        if (pooled := self._pooled.get(key)) is None:
            pooled, total = ANY_CARD, sum(weight + RULED_OUT for _, weight in readings)
            for odds, weight in readings:
                pooled = pooled * (odds + NEGLIGIBLE) ** (_SHARPEN * (weight + RULED_OUT) / total)
            if len(self._pooled) > likelihood.REMEMBERED // 2:  # readings drift, and each answer is large
                self._pooled.clear()
            pooled = self._pooled[key] = self.trusted(pooled)
        return pooled

    def trusted(self, odds: Array) -> Array:
        """From how a card is read to what it may be. The least doubt between two court cards is a bad sign."""
        odds = odds.reshape(len(_SUITS), len(RANKS)).copy()
        courts = odds[:, RANKS.index("J") :]
        runner_up = np.maximum(courts.max(axis=1, keepdims=True) * _RUNNER_UP, courts)
        np.minimum(runner_up, courts * _COURT_DOUBT, out=courts)
        return np.asarray(self._confusion @ (odds.ravel() / odds.sum()))

    def watch(self, resting: Iterable[Track], different: Iterable[Array], t: float) -> list[Event]:
        """`resting` tracks lie in plain view. `different` holds the odds of cards that are surely not one another."""
        for track in resting:
            if (ranks := by_rank(track.odds))[_COURTS].sum() > SURE:
                self._unsure[track.id] = bool(ranks.max() < SURE)
        self._unsure = dict(list(self._unsure.items())[-_LATEST_COURTS:])
        names = [DECK[odds.argmax()] for odds in different if by_rank_and_colour(odds).max() > SURE]
        counts = Counter((card.rank, card.is_red) for card in names)
        before = self.is_muddled, set(self._surplus)
        self.is_muddled = sum(self._unsure.values()) > 1
        self._surplus |= {rank: t for (rank, _), count in counts.items() if count > 2}
        self._surplus = {rank: seen for rank, seen in self._surplus.items() if t - seen < _SUSPECT_S}
        if before == (self.is_muddled, set(self._surplus)):
            return []
        self._confusion, self._pooled = self._slips(), {}
        causes = [Cause(Why.SURPLUS, rank=rank) for rank in sorted(self._surplus.keys() - before[1])]
        if self.is_muddled and not self._has_said:
            causes.append(Cause(Why.COURTS_MUDDLED))
        self._has_said |= self.is_muddled
        return [notice(t, Notice.UNSURE, cause) for cause in causes]

    def _slips(self) -> Array:
        courts = _MUDDLED if self.is_muddled else likelihood.rate("other court")
        ranks = np.where(_BOTH_COURTS, courts, likelihood.rate("other rank"))
        suits = np.where(_SAME_COLOUR, likelihood.rate("other suit"), likelihood.rate("other colour"))
        for rank in self._surplus:
            ranks[:, RANKS.index(rank)] = np.maximum(ranks[:, RANKS.index(rank)], priors.ODD)
        return np.kron(_with_the_rest_right(suits), _with_the_rest_right(ranks))


def _with_the_rest_right(slips: Array) -> Array:
    wrong = slips * (1 - np.eye(len(slips)))
    return np.asarray(wrong + np.diag(1 - wrong.sum(axis=0)))
