"""The rules' answers, each with a reason that a child could follow."""

from dataclasses import dataclass
from enum import StrEnum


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
    NO_CARD = "no_card"
    NOTHING_TO_TAKE_BACK = "nothing_to_take_back"
    TOO_LATE = "too_late"
    MISSED_PLAY = "missed_play"
    TWO_HANDS = "two_hands"


_BLAMELESS = (None, Breach.TOO_LATE, Breach.MISSED_PLAY, Breach.TWO_HANDS)


@dataclass(frozen=True)
class Verdict:
    """`breach` is None when the action is legal. Otherwise `remedy` says how to put the table right."""

    reason: str
    breach: Breach | None = None
    remedy: str | None = None

    @property
    def is_legal(self) -> bool:
        return self.breach is None

    @property
    def is_foul(self) -> bool:
        """A lost race, a missed play and playing with two hands are not fouls."""
        return self.breach not in _BLAMELESS
