"""The cards that went to the centre in a round, and how far that number can be trusted."""

from __future__ import annotations

from dataclasses import dataclass

from referee.rules.cards import Pile, Player

UNKNOWN = 52


@dataclass(frozen=True)
class Laid:
    player: Player
    pile: Pile
    spat: bool = False


@dataclass(frozen=True)
class Tally:
    laid: tuple[Laid, ...] = ()
    gaps: tuple[Pile, ...] = ()  # where one card did not follow from the last, so another may lie between
    vanished: tuple[Player, ...] = ()  # whose card left its stockpile and was never seen again
    doubt: int = 0  # how many cards may be miscounted besides

    def __add__(self, later: Tally) -> Tally:
        return Tally(
            self.laid + later.laid, self.gaps + later.gaps, self.vanished + later.vanished, self.doubt + later.doubt
        )

    def by(self, player: Player, *, spat: bool) -> int:
        return sum(card.player == player and card.spat == spat for card in self.laid)

    @property
    def is_clean(self) -> bool:
        return not (self.gaps or self.doubt)

    def mended(self, played: dict[Player, int]) -> Tally:
        """With the plays that were not seen put in. `played` is the true number, for those of whom it is known."""
        laid, gaps, doubt = list(self.laid), list(self.gaps), self.doubt
        for player in Player:
            seen = self.by(player, spat=False)
            missing = played[player] - seen if player in played else self.vanished.count(player)
            for _ in range(missing):
                doubt += not gaps
                pile = gaps.pop() if gaps else min(Pile, key=lambda pile: sum(c.pile == pile for c in laid))
                laid.append(Laid(player, pile))
            for card in [card for card in laid if card.player == player and not card.spat][: max(-missing, 0)]:
                doubt += 1
                laid.remove(card)
        return Tally(tuple(laid), doubt=doubt)
