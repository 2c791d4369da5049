"""What lies on the table. A card nobody has seen is None, so a camera's view and a full deal share one type."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.rules.cards import Card, Pile, Player


@dataclass(frozen=True, slots=True)
class Stockpile:
    """The cards in one slot, bottom first."""

    face_down: tuple[Card | None, ...] = ()
    face_up: tuple[Card, ...] = ()

    @property
    def top(self) -> Card | None:
        return self.face_up[-1] if self.face_up else None

    def __len__(self) -> int:
        return len(self.face_down) + len(self.face_up)


@dataclass(frozen=True, slots=True)
class Table:
    """All that bears on whether anyone can move. Piles are listed bottom first."""

    rows: Mapping[Player, tuple[Stockpile, ...]]
    centre: Mapping[Pile, tuple[Card, ...]]

    def top(self, pile: Pile) -> Card | None:
        return self.centre[pile][-1] if self.centre[pile] else None
