"""The plays, turn-ups and useful moves that a table of Spit has open."""

from collections.abc import Iterator

import numpy as np

from referee.capture.arrays import Quad
from referee.judging.openings import Do, Opening, plain_quad
from referee.judging.scales import LOOK_S, SURE
from referee.judging.spit.position import Position
from referee.judging.spit.table import Row, SpitTable
from referee.judging.tracks import Tracks
from referee.rules.cards import Pile, Player
from referee.rules.spit.actions import Move, Play, TurnUp
from referee.rules.spit.stalemate import useful_actions
from referee.tracking.observations import Shows

_PITCH = 1.3  # card widths from one slot to the next


def openings(tracks: Tracks, table: SpitTable, position: Position) -> Iterator[Opening]:
    lay = position.for_the_rules(SURE)
    for player in Player:
        row, moved = table.row(player), set[int]()
        for action in useful_actions(tracks.rules, lay, player):
            slot = row.slots[action.slot]
            quad = plain_quad(tracks, slot.faces[-1]) if slot.faces else None
            ranks = tuple(tracks.name(card).rank for card in slot.faces[-1:])
            match action:
                case TurnUp():
                    for shown in tracks.beneath(slot.at, tracks.now - 2 * LOOK_S)[-1:]:
                        if shown.shows == Shows.BACK:
                            yield Opening(Do.TURN_UP, player, shown.quad)
                case Play(pile=pile) if quad is not None:
                    on = table.piles[list(Pile).index(pile)][-1]
                    if (to := plain_quad(tracks, on)) is not None:
                        yield Opening(Do.PLAY, player, quad, to, (*ranks, tracks.name(on).rank))
                case Move(to_slot=to_slot) if quad is not None and action.slot not in moved and not row.in_hand:
                    if (to := _place(tracks, row, to_slot, quad, slot.at)) is not None:
                        moved.add(action.slot)
                        yield Opening(Do.MOVE, player, quad, to, ranks)


def _place(tracks: Tracks, row: Row, number: int, quad: Quad, at: complex) -> Quad | None:
    """After a short deal there may be no emptied slot, so the row grows at its end."""
    if number < len(row.slots) and (slot := row.slots[number]).faces:
        return plain_quad(tracks, slot.faces[-1])
    if number < len(row.slots) and all(one.shows == Shows.BACK for one in tracks.beneath(slot.at, slot.cleared)[-1:]):
        return None
    to = slot.at if number < len(row.slots) else max((one.at for one in row.slots), key=lambda at: at.real) + _PITCH
    return np.asarray(quad + np.array([(to - at).real, (to - at).imag]))
