"""How players and cards are put in a sentence: as letters for scripts, symbols to read, or words to hear."""

from collections.abc import Callable
from dataclasses import dataclass

from referee.rules.cards import Card, Player


@dataclass(frozen=True)
class Voice:
    who: Callable[[Player], str] = str
    card: Callable[[Card], str] = str
    rank: Callable[[str], str] = str


LETTERS = Voice()
