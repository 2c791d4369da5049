"""The plays, turn-ups and useful moves that a row of Spit has open."""

from collections.abc import Iterator

import numpy as np

from referee._arrays import Quad
from referee.judging.cards import Known
from referee.judging.openings import Do, Opening, is_plain
from referee.judging.spit.rows import Row
from referee.rules.cards import Pile
from referee.rules.house import Rules
from referee.rules.spit.actions import Move, Play, TurnUp
from referee.rules.spit.stalemate import useful_actions
from referee.rules.spit.table import Table
from referee.tracking.views import Shows

_STILL_THERE_S = 0.2
_PITCH = 1.3  # card widths from one slot to the next


def openings(rules: Rules, table: Table, row: Row, tops: dict[Pile, Known], now: float) -> Iterator[Opening]:
    slots, moved = row.stocked(), set[int]()
    for action in useful_actions(rules, table, row.player):
        slot = slots[action.slot]
        card = slot.showing if slot.showing and is_plain(slot.showing, now) else None
        match action:
            case TurnUp() if slot.top.seen > now - _STILL_THERE_S:
                yield Opening(Do.TURN_UP, row.player, slot.top.quad)
            case Play(pile=pile) if card and is_plain(on := tops[pile], now):
                yield Opening(Do.PLAY, row.player, card.top.quad, on.top.quad, (card.card.rank, on.card.rank))
            case Move(to_slot=to) if card and action.slot not in moved and not row.in_hand:
                moved.add(action.slot)
                target = slots[to].top.quad if to < len(slots) else _empty_slot(row, card.top.quad)
                yield Opening(Do.MOVE, row.player, card.top.quad, target, (card.card.rank,))


def _empty_slot(row: Row, near: Quad) -> Quad:
    """The nearest that has been emptied. After a short deal there may be none, so the row grows at its end."""
    bare = [slot.top.quad for slot in row.slots.values() if slot.top.shows == Shows.NOTHING]
    last = max((slot.top.quad for slot in row.slots.values()), key=lambda quad: quad[:, 0].sum())
    return min(bare, key=lambda quad: abs(quad[:, 0].sum() - near[:, 0].sum()), default=last + np.array([_PITCH, 0]))
