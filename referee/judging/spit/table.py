"""A table of Spit as one story has it."""

from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from referee.judging.cards import Came, Known, key_of
from referee.judging.centre import Heap
from referee.rules.cards import Player
from referee.rules.causes import Cause


class Slot(NamedTuple):
    at: complex
    faces: Heap = ()  # more than one only after stacking or a take-back
    turned: int = 0  # how many of the cards dealt here have been turned up
    cleared: float = 0  # when the last face here was last seen
    is_used_up: bool = False  # a card was moved here as to an empty slot


class Row(NamedTuple):
    slots: tuple[Slot, ...] = ()
    in_hand: Heap = ()  # each card's `t` is when it was lifted
    lost: Heap = ()  # lifted, and not seen since
    has_no_reserve: bool = False  # they let the other player spit alone
    was_asked: bool = False  # to follow that spit

    @property
    def tops(self) -> list[Known]:
        return [slot.faces[-1] for slot in self.slots if slot.faces]

    def with_slot(self, number: int, slot: Slot) -> "Row":
        return Row((*self.slots[:number], slot, *self.slots[number + 1 :]), *self[1:])


class Lone(NamedTuple):
    """A spit that has no partner so far."""

    card: Known
    pile: int
    open_move: Cause | None  # why it was too soon, if it surely was
    could_move: tuple[Player, ...]
    is_late: bool = False  # the partner is
    is_called: bool = False


class SpitTable(NamedTuple):
    a: Row
    b: Row
    piles: tuple[Heap, ...]
    lone: Lone | None = None

    def row(self, player: Player) -> Row:
        return self.a if player == Player.A else self.b

    def with_row(self, player: Player, row: Row) -> "SpitTable":
        return SpitTable(row, *self[1:]) if player == Player.A else SpitTable(self.a, row, *self[2:])

    def with_pile(self, pile: int, heap: Heap) -> "SpitTable":
        return SpitTable(self.a, self.b, (self.piles[0], heap) if pile else (heap, self.piles[1]), self.lone)

    @property
    def tops(self) -> list[Known]:
        return [heap[-1] for heap in self.piles if heap]

    def cards(self) -> list[Known]:
        a, b = self.a, self.b
        in_slots = [card for slot in a.slots + b.slots for card in slot.faces]
        return [*in_slots, *a.in_hand, *a.lost, *b.in_hand, *b.lost, *self.piles[0], *self.piles[1]]

    def loose(self) -> list[Known]:
        """Those that could come to the centre."""
        a, b = self.a, self.b
        return [*a.tops, *a.in_hand, *a.lost, *b.tops, *b.in_hand, *b.lost]

    def key(self) -> Hashable:
        return _row_key(self.a), _row_key(self.b), *map(key_of, self.piles), self.lone

    @property
    def strays(self) -> int:
        """How many cards lie in the centre that nothing explains."""
        return [card.came for card in self.piles[0] + self.piles[1]].count(Came.STRAY)

    def laid(self, player: Player, came: Came) -> list[Known]:
        return [card for heap in self.piles for card in heap if card.owner == player and card.came == came]


@lru_cache
def _row_key(row: Row) -> Hashable:
    slots = [(key_of(slot.faces), slot.turned) for slot in row.slots]
    return *slots, key_of(row.in_hand), key_of(row.lost), row.has_no_reserve, row.was_asked
