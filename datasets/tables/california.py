"""A table of California Speed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.rules.california import check_cover
from referee.rules.cards import Card, Player
from referee.rules.verdicts import Verdict


def matched(tops: Sequence[Card], already: frozenset[Card] = frozenset()) -> frozenset[Card]:
    """The tops that may be covered. One that was `already` matched stays so when its partner is covered."""
    ranks = [top.rank for top in tops]
    return frozenset(top for top in tops if top in already or ranks.count(top.rank) > 1)


@dataclass(frozen=True)
class CaliforniaTable:
    """Packs and piles are listed bottom first."""

    packs: Mapping[Player, tuple[Card, ...]]
    piles: tuple[tuple[Card, ...], ...]
    sides: tuple[Player, ...]  # who dealt each pile
    coverable: frozenset[Card]

    @classmethod
    def dealt(cls, packs: Mapping[Player, Sequence[Card]], piles_in_all: int) -> CaliforniaTable:
        """A player with too few cards deals what remains."""
        each = piles_in_all // 2
        tops = [(player, card) for player in Player for card in packs[player][::-1][:each]]
        left = {player: tuple(packs[player][:-each]) for player in Player}
        cards = [card for _, card in tops]
        return cls(left, tuple((card,) for card in cards), tuple(player for player, _ in tops), matched(cards))

    @property
    def winner(self) -> Player | None:
        return next((player for player in Player if not self.packs[player]), None)

    def check(self, player: Player, pile: int) -> Verdict:
        on = self.piles[pile][-1]
        return check_cover(self.packs[player][-1], on, is_matched=on in self.coverable)

    def covered(self, player: Player, pile: int) -> CaliforniaTable:
        """After the player's top card goes on that pile, legally or not."""
        pack = self.packs[player]
        piles = tuple((*cards, pack[-1]) if n == pile else cards for n, cards in enumerate(self.piles))
        coverable = matched([cards[-1] for cards in piles], self.coverable)
        return CaliforniaTable({**self.packs, player: pack[:-1]}, piles, self.sides, coverable)

    def gathered(self) -> dict[Player, tuple[Card, ...]]:
        """The packs, once each player has put the piles on their own side underneath."""
        piles = list(zip(self.sides, self.piles, strict=True))
        return {p: (*(card for side, pile in piles if side == p for card in pile), *self.packs[p]) for p in Player}
