"""Which actions get a player anywhere. With none on either side, it is a stalemate."""

from collections.abc import Iterator
from functools import lru_cache

from referee.rules.cards import Card, Player
from referee.rules.house import Rules, playable
from referee.rules.spit.actions import Move, Play, TurnUp
from referee.rules.spit.table import Table

# All that matters of a stockpile when stacking: is anything face down, and each face's rank and whether it plays.
_Stack = tuple[bool, tuple[tuple[str, bool], ...]]
_BARE: _Stack = (False, ())


def useful_actions(rules: Rules, table: Table, player: Player) -> Iterator[Play | Move | TurnUp]:
    """The legal actions that hold off a stalemate. Sliding a lone card between slots is not one."""
    row, fits = table.rows[player], playable(rules)
    wanted = [(pile, fits[cards[-1]]) for pile, cards in table.centre.items() if cards]
    busy = False
    for slot, stockpile in enumerate(row):
        if stockpile.face_up:
            for pile, cards in wanted:
                if stockpile.face_up[-1] in cards:
                    busy = True
                    yield Play(player, slot, pile)
        elif stockpile.face_down:
            busy = True
            yield TurnUp(player, slot)
    empty = [slot for slot, stockpile in enumerate(row) if not stockpile]
    empty = empty[: max(rules.stockpiles - len(row) + len(empty), 0)]
    if not rules.equal_rank_stacking:
        yield from (Move(player, n, to) for to in empty for n, pile in enumerate(row) if pile.face_up and len(pile) > 1)
    elif not busy:
        plays = frozenset[Card]().union(*(cards for _, cards in wanted))
        slots = [slot for slot, stockpile in enumerate(row) if stockpile or slot in empty]
        stacks = tuple((bool(row[n].face_down), tuple((c.rank, c in plays) for c in row[n].face_up)) for n in slots)
        if move := _way_forward(stacks):
            yield Move(player, slots[move[0]], slots[move[1]])


def is_stalemate(rules: Rules, table: Table) -> bool:
    return not any(any(useful_actions(rules, table, player)) for player in Player)


@lru_cache(4096)
def _way_forward(start: tuple[_Stack, ...]) -> tuple[int, int] | None:
    """The first of the fewest moves that uncover a face-down or a playable card."""
    queue: list[tuple[tuple[_Stack, ...], tuple[int, int] | None]] = [(start, None)]
    reached = {tuple(sorted(start))}
    for stacks, first in queue:
        for source, (hides, faces) in enumerate(stacks):
            for target, onto in enumerate(stacks):
                if source == target or not faces or not (onto == _BARE or onto[1][-1][0] == faces[-1][0]):
                    continue
                if faces[-2][1] if len(faces) > 1 else hides:
                    return first or (source, target)
                after = list(stacks)
                after[source], after[target] = (hides, faces[:-1]), (onto[0], (*onto[1], faces[-1]))
                if (key := tuple(sorted(after))) not in reached:
                    reached.add(key)
                    queue.append((tuple(after), first or (source, target)))
    return None
