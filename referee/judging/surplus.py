"""Catches a reader that is sure and wrong about a whole design: a deck has only two red queens."""

from collections import Counter
from collections.abc import Collection

from referee.judging.cards import Known
from referee.judging.courts import Courts
from referee.judging.events import Event, Notice, notice


class Surplus:
    def __init__(self) -> None:
        self._ranks: set[str] = set()
        self._said: set[str] = set()
        self._cards: list[Known] = []
        self._courts = Courts()

    def check(self, cards: Collection[Known], now: float) -> list[Event]:
        """`cards` are all different ones. No foul or stalemate rests on a rank while they hold too many of it."""
        return self._courts.check(cards, now) + self._count(cards, now)

    def _count(self, cards: Collection[Known], now: float) -> list[Event]:
        if list(cards) == self._cards:
            return []
        for known in cards:
            known.suspect = False  # or the doubt itself would make them too unsure to count
        self._cards, names = list(cards), [known.card for known in cards]
        counts = Counter(
            (name.rank, name.is_red) for name, known in zip(names, cards, strict=True) if known.sureness > 0.8
        )
        self._ranks = {rank for (rank, _), count in counts.items() if count > 2}
        found = sorted(self._ranks - self._said)
        self._said.update(found)
        for name, known in zip(names, cards, strict=True):
            known.suspect = name.rank in self._ranks
        reason = (
            "I see more {0}s than a deck has, so I am misreading this one. I will make no call that rests on a {0}."
        )
        return [notice(now, Notice.UNSURE, reason.format(rank)) for rank in found]

    def doubts(self, card: Known) -> bool:
        return card.card.rank in self._ranks
