"""The table as the referee has it, for drawing."""

from dataclasses import dataclass

from referee.capture.arrays import Array
from referee.rules.cards import Card, Pile
from referee.tracking.layout import Layout
from referee.tracking.observations import Track


@dataclass(frozen=True)
class Lying:
    """A card on top, in view or not."""

    track: Track
    card: Card | None = None  # None for a back
    sureness: float = 1.0  # of that name
    place: Pile | int | None = None  # in the centre

    @property
    def name(self) -> str:
        """As in `SeenCard`."""
        return "back" if self.card is None else str(self.card) if self.sureness > 0.5 else "?"


@dataclass(frozen=True)
class TableView:
    t: float
    layout: Layout
    to_picture: Array
    cards: tuple[Lying, ...]
    blind: float  # when the whole table was last out of sight, or the camera was moved
