"""What lies on the table. A card nobody has seen is None, so a camera's view and a full deal share one type."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from referee.rules.cards import Card, Pile, Player


@dataclass(frozen=True)
class Stockpile:
    """The cards in one slot, bottom first."""

    face_down: tuple[Card | None, ...] = ()
    face_up: tuple[Card, ...] = ()

    @property
    def top(self) -> Card | None:
        return self.face_up[-1] if self.face_up else None

    def __len__(self) -> int:
        return len(self.face_down) + len(self.face_up)


@dataclass(frozen=True)
class Table:
    """Piles are listed bottom first."""

    rows: Mapping[Player, tuple[Stockpile, ...]]
    centre: Mapping[Pile, tuple[Card, ...]]
    reserves: Mapping[Player, tuple[Card | None, ...]]

    def top(self, pile: Pile) -> Card | None:
        return self.centre[pile][-1] if self.centre[pile] else None

    def has_cleared(self, player: Player) -> bool:
        return not any(self.rows[player])

    def with_stockpile(self, player: Player, slot: int, stockpile: Stockpile) -> Table:
        row = self.rows[player]
        return replace(self, rows={**self.rows, player: (*row[:slot], stockpile, *row[slot + 1 :])})

    def with_centre(self, pile: Pile, cards: tuple[Card, ...]) -> Table:
        return replace(self, centre={**self.centre, pile: cards})
