"""Words a call that counts the cards, from its own fields."""

from collections.abc import Mapping
from dataclasses import replace

from referee.judging.events import Event, EventType, holdings
from referee.rules.cards import Pile, Player
from referee.rules.house import Game
from referee.rules.phrases import Phrase, Says


def worded(event: Event, game: Game) -> Event:
    """That round start or count, with the `reason` that its numbers call for."""
    assert event.cards
    held = holdings(event.cards, bool(event.estimate))
    if event.type == EventType.ROUND_START and game == Game.CALIFORNIA:
        reason = Says.PILES_DOWN(piles=len(event.evidence.tops), holdings=held)
    elif event.type == EventType.ROUND_START:
        reason = (Says.ROUND_AGAIN if event.evidence.dealt_again else Says.ROUND)(round=event.round, holdings=held)
    elif event.piles:
        reason = _shared(event, event.piles)
    else:
        reason = Says.GATHERED(holdings=held) if game == Game.CALIFORNIA else held
    return replace(event, reason=reason)


def taking(count: Event) -> Phrase:
    """Who takes which pile, at the end of a round of Spit."""
    is_empty = count.piles and count.pile and not count.piles[count.pile]
    return Says.TAKES(player=count.player, where=Says.EMPTY_PLACE() if is_empty else Says.PILE(pile=count.pile))


def _shared(count: Event, piles: Mapping[Pile, int]) -> Phrase:
    assert count.cards and count.deals
    smaller, unsure = min(Pile, key=piles.__getitem__), count.evidence.doubt > 0
    few, many = piles[smaller], piles[smaller.other]
    if few == many:
        sizes = (Says.SEEM_EQUAL if unsure else Says.EQUAL)(few=few)
    else:
        sizes = (Says.SEEMS_SMALLER if unsure else Says.SMALLER)(pile=smaller, few=few, many=many)
    a, b = (
        Says.DEALS(player=p, about=count.estimate, cards=count.cards[p], deal=count.deals[p].phrase) for p in Player
    )
    shared = Says.SHARED(sizes=sizes, takes=taking(count), a=a, b=b)
    return Says.ESTIMATED(counts=shared) if count.estimate else shared
