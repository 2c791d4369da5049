"""The rules' answers, each with a reason that a child could follow."""

from dataclasses import dataclass
from enum import StrEnum


class Breach(StrEnum):
    WRONG_RANK = "wrong_rank"
    TOO_LATE = "too_late"
    STACKING = "stacking"
    EARLY_SPIT = "early_spit"
    EMPTY_PILE = "empty_pile"
    NO_CARD = "no_card"
    NOTHING_TO_TAKE_BACK = "nothing_to_take_back"


@dataclass(frozen=True)
class Verdict:
    """`breach` is None when the action is legal."""

    reason: str
    breach: Breach | None = None

    @property
    def is_legal(self) -> bool:
        return self.breach is None

    @property
    def is_foul(self) -> bool:
        """A card that only lost a race goes back, but nobody is to blame."""
        return self.breach not in (None, Breach.TOO_LATE)
