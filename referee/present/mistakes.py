"""Tells a beginner what would have been right."""

from referee.judging.events import Event
from referee.present.card_names import a_rank
from referee.rules.cards import RANKS
from referee.rules.house import Rules, playable
from referee.rules.verdicts import Breach

_WHY: dict[object, str] = {
    Breach.WRONG_COLOUR: "Red goes on black, and black on red.",
    Breach.NO_MATCH: "Cover a card only when another pile shows the same rank.",
    Breach.EMPTY_PILE: "This round has one centre pile, so every card goes on it.",
    Breach.STACKING: "In your own row, move a card only into a gap.",
    Breach.TOO_MANY_STOCKPILES: "Your row may not grow longer. Wait for a gap.",
    Breach.WRONG_DEAL: "Deal piles of 1, 2, 3 and so on, as far as your cards go.",
    Breach.SPIT_ALONE: "Spit only when you are both stuck, and do it together.",
    Breach.EARLY_SLAP: "Slap only when a whole row has gone, or nothing is left to spit.",
    Breach.SEVERAL_CARDS: "Lay one card, let go, and then fetch the next.",
    Breach.TOO_LATE: "It fitted when you reached, but the pile changed first.",
    Breach.MISSED_PLAY: "Check your whole row against both piles before you spit.",
    Breach.TWO_HANDS: "Keep your other hand for your reserve.",
}


def explain(event: Event, rules: Rules) -> str | None:
    if event.kind == Breach.TOO_MANY_STOCKPILES and not event.card:  # it was dealt so, and no card was moved
        return f"Each row has {rules.stockpiles} piles at most."
    if event.kind == Breach.WRONG_RANK and event.on:
        fitting = {card.rank for card in playable(rules)[event.on]}
        return f"Only {' or '.join(a_rank(rank) for rank in RANKS if rank in fitting)} goes on {a_rank(event.on.rank)}."
    if event.kind == Breach.STACKING and rules.equal_rank_stacking:
        return "In your own row, move a card only into a gap or onto the same rank."
    return _WHY.get(event.kind)
