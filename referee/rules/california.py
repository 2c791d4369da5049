"""California Speed: any piles whose tops share a rank may be covered."""

from referee.rules.cards import Card
from referee.rules.causes import Cause, Why
from referee.rules.verdicts import LEGAL, Breach, Verdict

CARDS_EACH = 26
PILES_IN_ALL = (4, 8)


def check_cover(card: Card, on: Card, *, is_matched: bool) -> Verdict:
    """A top that has shared its rank with another stays matched when that one is covered."""
    return LEGAL if is_matched else Verdict(Breach.NO_MATCH, Cause(Why.NOT_MATCHED, card, on.rank))
