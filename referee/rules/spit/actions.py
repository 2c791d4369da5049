"""What a player can do with a card in their row."""

from dataclasses import dataclass

from referee.rules.cards import Pile, Player


@dataclass(frozen=True)
class Play:
    player: Player
    slot: int
    pile: Pile


@dataclass(frozen=True)
class Move:
    player: Player
    slot: int
    to_slot: int


@dataclass(frozen=True)
class TurnUp:
    player: Player
    slot: int
