"""What a player could do now. Coach mode shows these, and the referee never does."""

from dataclasses import dataclass
from enum import Enum, auto

from referee._arrays import Quad
from referee.judging.cards import Known
from referee.rules.cards import Player

_FRESH_S = 1.0
_SURE = 0.9


class Do(Enum):
    PLAY = auto()
    TURN_UP = auto()
    MOVE = auto()
    FIT = auto()  # from a hidden hand, onto this pile
    COVER = auto()


@dataclass(frozen=True)
class Opening:
    do: Do
    player: Player | None  # None: either
    at: Quad  # on the table
    to: Quad | None = None
    ranks: tuple[str, ...] = ()  # of the card and the one it goes on; for FIT, those that would fit
    red: bool | None = None  # for FIT, if the colour matters


def is_plain(card: Known, now: float) -> bool:
    """Wrong advice is worse than none, so a card must be well read and seen lately."""
    return card.sureness > _SURE and card.top.seen > now - _FRESH_S and not card.must_go_back
