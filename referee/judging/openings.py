"""What a player could do now. Coach mode shows these, and the referee never does."""

from dataclasses import dataclass
from enum import Enum, auto

from referee.capture.arrays import Quad
from referee.judging.cards import Known
from referee.judging.scales import BEAT_S, SURE
from referee.judging.tracks import Tracks
from referee.rules.cards import Player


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


def plain_quad(tracks: Tracks, card: Known) -> Quad | None:
    """Where a card lies, if it is well read and was seen lately. Wrong advice is worse than none."""
    rest = tracks.rest(card)
    is_plain = rest and tracks.sureness(card) > SURE and rest.seen > tracks.now - BEAT_S and not card.goes_back
    return rest.quad if rest and is_plain else None
