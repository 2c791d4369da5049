"""Where a match stands, for an umpire that takes it up or has been corrected."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.judging.tally import Laid
from referee.rules.cards import Player


@dataclass(frozen=True)
class Standing:
    round: int  # the one being played, or the next
    cards: Mapping[Player, int]  # in Spit, as dealt for that round
    estimate: bool
    miscounted: Mapping[Player, int]  # how many more each has than the umpire so far believed
    laid: tuple[Laid, ...] = ()  # in Spit, so far this round
    assumed: bool = False  # nothing has been seen or said of the count
    if_it_stands: bool = False  # this is the next match's first deal, and the end of the last may still be withdrawn
