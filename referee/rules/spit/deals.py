"""What a player lays out, given how many cards they hold."""

from functools import cache

from referee.rules.causes import Cause, Why
from referee.rules.deal import Deal
from referee.rules.house import Rules, ShortDeal
from referee.rules.verdicts import LEGAL, Breach, Verdict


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
    if stockpiles == len(due.stockpiles):
        return LEGAL
    breach = Breach.TOO_MANY_STOCKPILES if stockpiles > rules.stockpiles else Breach.WRONG_DEAL
    return Verdict(breach, Cause(Why.MISDEALT, stockpiles=stockpiles, deal=due))
