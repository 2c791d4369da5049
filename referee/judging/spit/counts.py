"""Announces how a round's piles were shared out."""

from dataclasses import replace

from referee.judging.events import Event, EventType, counted
from referee.rules.cards import Pile, Player
from referee.rules.house import Rules
from referee.rules.spit.deals import deal_for
from referee.rules.spit.match import Finish, Share


def as_count(event: Event, rules: Rules, shared: Share, finish: Finish, estimate: bool) -> Event:
    """`event` gives the times, the round and the evidence."""
    cards, piles, unsure = shared.cards, finish.piles, event.evidence.doubt > 0
    deals = {player: deal_for(rules, count) for player, count in cards.items()}
    smaller = min(Pile, key=piles.__getitem__)
    few, many = piles[smaller], piles[smaller.other]
    sizes = f"The {smaller} pile {'seems' if unsure else 'is'} smaller, {few} against {many}."
    if few == many:
        sizes = f"The piles {'seem' if unsure else 'are'} equal, at {few} each."
    taken = f"the {shared.pile} pile" if piles[shared.pile] else "the empty place"
    each = [f"{p} has {'about ' * estimate}{counted(cards[p], 'card')} and deals {deals[p]}." for p in Player]
    warning = ["These counts are only an estimate: count your cards."] * estimate
    reason = " ".join([sizes, f"{shared.player} takes {taken}.", *each, *warning])
    event = replace(event, type=EventType.COUNT, player=shared.player, pile=shared.pile, piles=piles)
    return replace(event, cards=cards, deals=deals, reason=reason, estimate=estimate)
