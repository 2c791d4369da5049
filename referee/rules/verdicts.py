"""The rules' answers."""

from dataclasses import dataclass
from enum import StrEnum

from referee.rules.causes import Cause


class Breach(StrEnum):
    WRONG_RANK = "wrong_rank"
    WRONG_COLOUR = "wrong_colour"
    NO_MATCH = "no_match"
    EMPTY_PILE = "empty_pile"
    STACKING = "stacking"
    TOO_MANY_STOCKPILES = "too_many_stockpiles"
    WRONG_DEAL = "wrong_deal"
    SPIT_ALONE = "spit_alone"
    EARLY_SLAP = "early_slap"
    SEVERAL_CARDS = "several_cards"
    TOO_LATE = "too_late"
    MISSED_PLAY = "missed_play"
    TWO_HANDS = "two_hands"


_BLAMELESS = (None, Breach.TOO_LATE, Breach.MISSED_PLAY, Breach.TWO_HANDS)


@dataclass(frozen=True)
class Verdict:
    """Both are None when the action is legal."""

    breach: Breach | None = None
    cause: Cause | None = None

    @property
    def is_legal(self) -> bool:
        return self.breach is None

    @property
    def is_foul(self) -> bool:
        """A lost race, a missed play and playing with two hands are not fouls."""
        return self.breach not in _BLAMELESS


LEGAL = Verdict()
