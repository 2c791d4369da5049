"""What a player lays out, given how many cards they hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from referee.rules.cards import Card, Pile, Player
from referee.rules.house import Rules, ShortDeal
from referee.rules.phrases import Phrase, Says
from referee.rules.spit.table import Stockpile, Table
from referee.rules.verdicts import Breach, Verdict


@dataclass(frozen=True)
class Deal:
    """The size of each stockpile, from the player's left, and of the reserve."""

    stockpiles: tuple[int, ...]
    reserve: int

    @property
    def phrase(self) -> Phrase:
        says = Says.WITH_RESERVE if self.reserve else Says.WITHOUT_RESERVE
        return says(stockpiles="-".join(map(str, self.stockpiles)), reserve=self.reserve)

    def __str__(self) -> str:
        return str(self.phrase)


@cache
def deal_for(rules: Rules, cards: int) -> Deal:
    sizes = []
    for size in range(1, rules.stockpiles + 1):
        if cards >= size or (cards and rules.short_deal == ShortDeal.EVERYTHING):
            sizes.append(min(size, cards))
            cards -= sizes[-1]
    return Deal(tuple(sizes), cards)


def check_deal(rules: Rules, cards: int, stockpiles: int) -> Verdict:
    """Is that the right number of stockpiles for a player who holds that many cards?"""
    due = deal_for(rules, cards)
    reason = (Says.CARD_MAKES if cards == 1 else Says.CARDS_MAKE)(cards=cards, due=len(due.stockpiles))
    if stockpiles == len(due.stockpiles):
        return Verdict(reason)
    breach = Breach.TOO_MANY_STOCKPILES if stockpiles > rules.stockpiles else Breach.WRONG_DEAL
    return Verdict(Says.MISDEALT(due=reason, stockpiles=stockpiles), breach, Says.DEAL_AGAIN(deal=due.phrase))


def lay_out(rules: Rules, pack: Sequence[Card], sizes: Sequence[int]) -> tuple[tuple[Stockpile, ...], tuple[Card, ...]]:
    """A row with its tops up, and the reserve."""
    left, row = tuple(pack), []
    for size in sizes:
        row.append(Stockpile(left[: size - 1], left[size - 1 : size]))
        left = left[size:]
    return (*row, *[Stockpile()] * (rules.stockpiles - len(row))), left


def deal(rules: Rules, packs: Mapping[Player, Sequence[Card]]) -> Table:
    laid = {player: lay_out(rules, pack, deal_for(rules, len(pack)).stockpiles) for player, pack in packs.items()}
    return Table({p: laid[p][0] for p in laid}, dict.fromkeys(Pile, ()), {p: laid[p][1] for p in laid})
