"""The cards that went to the centre in a round, and how far that number can be trusted."""

from __future__ import annotations

from dataclasses import dataclass, replace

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
    unseen: tuple[Pile, ...] = ()  # where a card was played during an interruption, by one player or the other

    def __add__(self, later: Tally) -> Tally:
        return Tally(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(later).values(), strict=True)))

    def by(self, player: Player, *, spat: bool) -> int:
        return sum(card.player == player and card.spat == spat for card in self.laid)

    @property
    def is_clean(self) -> bool:
        return not (self.gaps or self.doubt)

    def without(self, card: Laid) -> Tally:
        at = self.laid.index(card)
        return replace(self, laid=self.laid[:at] + self.laid[at + 1 :])

    def shared_out(self, played: dict[Player, int]) -> Tally:
        """Each unseen card was played by whoever is known to be one short, or else by the other."""
        tally = replace(self, unseen=())
        for pile in self.unseen:
            seen = {player: tally.by(player, spat=False) for player in Player}
            short = {player: played[player] - seen[player] if player in played else 0.5 for player in Player}
            tally += Tally((Laid(max(Player, key=lambda p: (short[p], -seen[p])), pile),))
        return tally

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
