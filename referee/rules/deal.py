"""How one player lays out their cards in Spit."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Deal:
    """The size of each stockpile, from the player's left, and of the reserve."""

    stockpiles: tuple[int, ...]
    reserve: int
