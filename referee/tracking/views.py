"""What tracking tells the judge. Positions are on the table, in card widths, with A's row at positive y."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from referee._arrays import Array, Quad
from referee.rules.cards import Pile, Player

SIDE = {Player.A: 1, Player.B: -1}
NEVER = float("-inf")


class Shows(Enum):
    FACE = auto()
    BACK = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Top:
    """What has come to rest on top of a place."""

    serial: int  # rises with each new top
    shows: Shows
    odds: Array  # for a face: the chance of each card, in the order of DECK
    quad: Quad
    since: float  # first seen
    seen: float  # last seen
    let_go: bool  # seen with no hand on it
    on_unread: bool = False  # before its hand came, the place lay in plain view and the last top did not show


@dataclass(frozen=True)
class PlaceView:
    """A slot or a centre pile."""

    top: Top | None  # the latest that was seen; a hand may hide it now
    touched: Mapping[Player, float]  # when each player's arm was last over it
    last_hand: Player | None  # whose hand was there as the top came; None if both or neither

    @property
    def shows(self) -> Shows:
        return self.top.shows if self.top else Shows.NOTHING


@dataclass(frozen=True)
class TableView:
    """Places are listed in the order they were found, which never changes."""

    t: float
    piles: tuple[PlaceView, ...]
    to_picture: Array
    rows: Mapping[Player, tuple[PlaceView, ...]]  # only Spit has rows
    rows_seen: Mapping[Player, float]  # every part of the row has been in view since this time
    blind: float = NEVER  # when the whole table was last out of sight: frames were lost, or the camera was moved

    @property
    def centre(self) -> dict[Pile, PlaceView]:
        """The middle two piles."""
        middle = len(self.piles) // 2
        return dict(zip(Pile, self.piles[middle - 1 : middle + 1], strict=True))

    @property
    def places(self) -> list[PlaceView]:
        return [*self.piles, *(place for row in self.rows.values() for place in row)]
