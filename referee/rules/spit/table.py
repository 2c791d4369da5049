"""What lies on the table. A card nobody has seen is None, so a camera's view and a full deal share one type."""

from __future__ import annotations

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
class Debt:
    """A centre card that has to go back to the slot it came from."""

    pile: Pile
    player: Player
    slot: int


@dataclass(frozen=True, slots=True)
class Table:
    """Piles are listed bottom first."""

    rows: Mapping[Player, tuple[Stockpile, ...]]
    centre: Mapping[Pile, tuple[Card, ...]]
    reserves: Mapping[Player, tuple[Card | None, ...]]
    debts: tuple[Debt, ...] = ()  # illegal cards and those played on them, the oldest first

    def top(self, pile: Pile) -> Card | None:
        return self.centre[pile][-1] if self.centre[pile] else None

    def debts_on(self, pile: Pile) -> list[Debt]:
        return [debt for debt in self.debts if debt.pile == pile]

    def has_cleared(self, player: Player) -> bool:
        """An illegal last card clears nothing, unless it is played on."""
        if any(self.rows[player]):
            return False
        return all([debt.player for debt in self.debts_on(pile)] != [player] for pile in Pile)

    def cards_of(self, player: Player) -> list[Card | None]:
        """What is left of their stockpiles and reserve."""
        stock = (card for pile in self.rows[player] for card in (*pile.face_down, *pile.face_up))
        return [*stock, *self.reserves[player]]

    def stockpile(self, player: Player, slot: int) -> Stockpile:
        """Beyond the end of the row lies bare table."""
        return self.rows[player][slot] if slot < len(self.rows[player]) else Stockpile()

    def with_stockpile(self, player: Player, slot: int, stockpile: Stockpile) -> Table:
        row = self.rows[player]
        rows = {**self.rows, player: (*row[:slot], stockpile, *row[slot + 1 :])}
        return Table(rows, self.centre, self.reserves, self.debts)

    def with_centre(self, pile: Pile, cards: tuple[Card, ...], debts: tuple[Debt, ...]) -> Table:
        return Table(self.rows, {**self.centre, pile: cards}, self.reserves, debts)
