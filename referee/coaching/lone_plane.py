"""Finds a lone player's row, and shows each look on its plane: in card widths, with the row along y = 0."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from referee.capture.arrays import Array, Quad
from referee.coaching.lone_table import LEARNER, LoneTable, Slot
from referee.coaching.places import Row
from referee.coaching.surface import Surface, is_face, name_of
from referee.judging.scales import APART
from referee.judging.view import Lying, TableView
from referee.rules.house import Rules
from referee.tracking.layout import Layout
from referee.tracking.observations import NEVER, Shows, Track
from referee.tracking.plane import centred_on
from referee.vision.geometry import centre_of, project

REACH = 4.5  # from the middle of the row
_SHORTEST_ROW = 3
_HALF_TURN = np.diag([-1.0, -1.0, 1.0])


class Seen:
    """A `Surface` on that plane."""

    def __init__(self, surface: Surface, table: LoneTable) -> None:
        self.t, self._surface, self._table = surface.t, surface, table
        self.cards = _moved(surface.cards, table.to_table)

    @cached_property
    def stopped(self) -> list[Track]:
        return _moved([one for one in self._surface.stopped if is_face(one)], self._table.to_table)

    @cached_property
    def bare(self) -> list[Track]:
        bare = [one for one in self._surface.tracks if one.shows == Shows.NOTHING and one.seen == self.t]
        return _moved(bare, self._table.to_table)

    @cached_property
    def view(self) -> TableView:
        table = self._table
        tops = {pile: cards[-1].track for pile, cards in table.piles.items() if cards}
        places = {track.id: pile for pile, track in tops.items()}
        shown = {slot.face.id for slot in table.slots if slot.face} | set(places)
        cards = [
            Lying(one, name_of(one), max(one.joker, float(one.odds.max())), places.get(one.id))
            for one in (*self.cards, *self.stopped)
            if one.id in shown
        ]
        cards += [Lying(one) for one in self.cards if not is_face(one) and abs(one.at.imag) < APART]
        piles = np.array([centre_of(top.quad) for top in tops.values()]).reshape(-1, 2)
        layout = Layout(table.to_table, piles, len(cards), rows={LEARNER: 0})
        return TableView(self.t, layout, self._surface.to_picture @ table.to_steady, tuple(cards), NEVER)

    def covered(self, quad: Quad) -> float:
        return self._surface.covered(project(self._table.to_steady, quad))


def seated(surface: Surface, rows: Sequence[Row], rules: Rules, *, is_dealt: bool) -> LoneTable | None:
    """Unless the row `is_dealt` as for a round, its slots hold one card each."""
    row = max(rows, key=lambda row: sum(one.is_face_up for one in row.places), default=None)
    places = row.stockpiles(rules.stockpiles) if row else ()
    while len(places) > rules.stockpiles and not (places[0].is_face_up and places[-1].is_face_up):
        is_first = min(places[0], places[-1], key=lambda end: (end.is_face_up, -end.since)) is places[0]
        places = places[1:] if is_first else places[:-1]  # a back that was the last to come is no part of the deal
    if row is None or sum(place.is_face_up for place in places) < max(_SHORTEST_ROW, len(places) - 2):
        return None
    to_table = _along_x(row.flat, np.array([centre_of(place.quad) for place in places]))
    centre = [one for one in _moved(surface.cards, to_table) if is_in_centre(one)]
    if centre and centre[0].at.imag > 0:  # so that the learner sits at positive y, with x to their right
        to_table, places = _HALF_TURN @ to_table, places[::-1]
    slots = []
    for n, top in enumerate(_moved([place.top for place in places], to_table)):
        sizes = (n + 1, len(places) - n) if is_dealt else (1, 1)
        slots.append(Slot(top, sizes, top) if is_face(top) else Slot(top, sizes, turned=0))
    is_whole = len(slots) >= rules.stockpiles or not is_dealt
    return LoneTable(to_table, slots, is_whole=is_whole, grows_backwards=places[0].backs > places[-1].backs)


def is_in_centre(track: Track) -> bool:
    return APART < abs(track.at.imag) < REACH and abs(track.at.real) < REACH - APART and is_face(track)


def _along_x(flat: Array, centres: Array) -> Array:
    """`flat`, moved and turned so that those points lie along the x axis, in their order and about the origin."""
    points = project(flat, centres)
    x, y = (step := points[-1] - points[0]) / np.hypot(*step)
    return np.asarray(np.array([(x, y, 0), (-y, x, 0), (0, 0, 1)]) @ centred_on(points.mean(axis=0)) @ flat)


def _moved(tracks: Sequence[Track], homography: Array) -> list[Track]:
    if not tracks:
        return []
    quads = project(homography, np.concatenate([track.quad for track in tracks])).reshape(-1, 4, 2)
    return [replace(track, quad=quad) for track, quad in zip(tracks, quads, strict=True)]
