"""Keeps one layout's places up to date from what vision sees."""

import math

import numpy as np

from referee._arrays import Array
from referee.rules.cards import Player
from referee.tracking.arms import Arms
from referee.tracking.layout import Layout
from referee.tracking.moved import new_viewpoint, nudge, same_cards
from referee.tracking.places import Glimpse, Place
from referee.tracking.views import NEVER, Shows, TableView, Top
from referee.vision.coding import Kind
from referee.vision.geometry import centre_of, project, width
from referee.vision.watcher import Look, Sight

_SHOWS = {Kind.FACE: Shows.FACE, Kind.BACK: Shows.BACK, Kind.TABLE: Shows.NOTHING}
_LOST_AFTER_S = 3.0
_GAP_S = 0.4  # a card can be played between two looks this far apart
_LONG_GAP_S = 1.5
_RECOVERS_S = 0.6
_ROW_PROBES = np.linspace(-2.7, 2.7, 7)
_ROW_REACH = 3.3  # a face-down pile further along than this is a reserve


class Tracker:
    def __init__(self, layout: Layout, t: float, *, grows: bool = False) -> None:
        """If it `grows`, a face laid beside the piles starts a new one."""
        self._grows = grows
        self.layout = layout
        self.to_table = layout.to_table
        self._recognised = t  # when the table last looked like this layout
        self._looked, self._blind = t, NEVER
        self._before_gap: list[Top | None] | None = None
        self._changed_unseen = False
        self._centre = [Place(at) for at in layout.piles]
        self._rows: dict[Player, list[Place]] = {player: [] for player in layout.rows}
        self._probed = {player: dict.fromkeys(_ROW_PROBES.tolist(), NEVER) for player in layout.rows}

    def follow(self, sight: Sight, look: Look) -> TableView:
        arms, glimpses = self._glimpses(sight, look)
        if self._finds_camera_moved(sight.t, look, glimpses):
            arms, glimpses = self._glimpses(sight, look)
        self._mind_the_gap(sight.t)
        found: dict[Place, list[Glimpse]] = {}
        for glimpse in glimpses:
            if place := self._place_of(glimpse):
                found.setdefault(place, []).append(glimpse)
        for place in self._places():
            for player, over, around in arms.felt(place.at):
                place.feel(player, sight.t, over, around)
            choices = found.get(place, [])
            place.observe(max(choices, key=lambda g: (g.shows != Shows.NOTHING, g.clear), default=None), sight.t)
        for player, y in self.layout.rows.items():
            self._probed[player] |= {x: sight.t for x in self._probed[player] if arms.over(np.array([x, y])) <= 0.3}
        self._make_room()
        cards = sum(g.shows != Shows.NOTHING for g in glimpses)
        if sum(any(g.shows != Shows.NOTHING for g in choices) for choices in found.values()) >= max(2, cards * 0.4):
            self._recognised = sight.t
        return TableView(
            sight.t,
            tuple(place.view() for place in self._centre),
            np.linalg.inv(self.to_table),
            {player: tuple(place.view() for place in row) for player, row in self._rows.items()},
            {player: min(probes.values()) for player, probes in self._probed.items()},
            self._blind,
        )

    @property
    def is_recovering(self) -> bool:
        """After a long gap: it is not yet known whether the table is as it was left."""
        return self._before_gap is not None

    def _mind_the_gap(self, t: float) -> None:
        gap, self._looked = t - self._looked, t
        if gap > _GAP_S:
            self._blind = self._recognised = t
            for place in self._places():
                place.was_out_of_sight(t - 0.01)
        if gap > _LONG_GAP_S and self._before_gap is None:
            self._before_gap = [place.top for place in self._centre]
        elif self._before_gap is not None and t > self._blind + _RECOVERS_S:
            pairs = zip(self._before_gap, (place.top for place in self._centre), strict=False)
            self._changed_unseen = any(old and new and float(old.odds @ new.odds) < 0.1 for old, new in pairs)
            self._before_gap = None

    @property
    def piles(self) -> list[Array]:
        return [place.at for place in self._centre]

    def _make_room(self) -> None:
        """A lone spitter may aim for the middle of the table. The empty place is then beside that pile."""
        if self.layout.rows:
            for side, (bare, pile) in zip((-1, 1), (self._centre, self._centre[::-1]), strict=True):
                if pile.top and not bare.top and abs(bare.at[0] - pile.at[0]) < 1.4:
                    bare.at = pile.at + np.array([1.4 * side, 0])

    def is_lost(self, t: float) -> bool:
        """The cards no longer fit the layout, or a centre pile or two stockpiles have vanished with no hand on them."""
        slots = sorted(place.accounted_for(t) for row in self._rows.values() for place in row)
        return self._changed_unseen or (
            t - min([self._recognised, *(pile.accounted_for(t) for pile in self._centre), *slots[1:]]) > _LOST_AFTER_S
        )

    def _places(self) -> list[Place]:
        return [*self._centre, *(place for row in self._rows.values() for place in row)]

    def _glimpses(self, sight: Sight, look: Look) -> tuple[Arms, list[Glimpse]]:
        arms = Arms(sight, look, self.to_table)
        glimpses = []
        for reading in look.readings:
            quad = project(self.to_table, reading.quad)
            if reading.kind in _SHOWS and 0.7 < width(quad) < 1.4 and not reading.is_ambiguous:
                under_arm, bare = arms.over(centre_of(quad)), reading.kind == Kind.TABLE
                if not bare or under_arm < 0.25:
                    glimpses.append(
                        Glimpse(_SHOWS[reading.kind], quad, reading.logits, 1 if bare else reading.clear, under_arm)
                    )
        return arms, glimpses

    def _finds_camera_moved(self, t: float, look: Look, glimpses: list[Glimpse]) -> bool:
        tops = [p.top for p in self._places() if p.top and p.top.shows == Shows.FACE and p.top.let_go]
        now, before = same_cards([g for g in glimpses if g.shows == Shows.FACE and g.let_go], tops)
        if (move := nudge(now, before)) is not None:
            self.to_table = move @ self.to_table
            return True
        if (to_table := new_viewpoint(look, now, before, tops)) is not None:
            self.to_table, self._blind = to_table, t
        return to_table is not None

    def _place_of(self, glimpse: Glimpse) -> Place | None:
        if glimpse.shows == Shows.NOTHING:
            place = min(self._places(), key=lambda p: math.dist(p.at, glimpse.at))
            return place if place.top and math.dist(place.at, glimpse.at) < 0.4 else None
        return self._in_spit(glimpse) if self.layout.rows else self._among_piles(glimpse)

    def _among_piles(self, glimpse: Glimpse) -> Place | None:
        place = min(self._centre, key=lambda p: math.dist(p.at, glimpse.at))
        across, along = np.abs(place.at - glimpse.at).tolist()
        if across < 0.8 and along < 1.1:
            return place
        if self._grows and glimpse.shows == Shows.FACE and glimpse.let_go and (np.abs(glimpse.at) < (4.5, 3.2)).all():
            self._centre.append(Place(glimpse.at))
            return self._centre[-1]
        return None

    def _in_spit(self, glimpse: Glimpse) -> Place | None:
        x, y = glimpse.at
        player = Player.A if y > 0 else Player.B
        level = self.layout.rows[player]
        if abs(y) < abs(level) / 2:
            place = min(self._centre, key=lambda pile: abs(pile.at[0] - x))
            return place if glimpse.shows == Shows.FACE and abs(place.at[0] - x) < (1 if place.top else 1.5) else None
        row = self._rows[player]
        nearest = min(row, key=lambda p: abs(p.at[0] - x), default=None)
        if nearest and abs(nearest.at[0] - x) < 0.65:
            return nearest if abs(nearest.at[1] - y) < 1.2 else None
        face = glimpse.shows == Shows.FACE
        if glimpse.let_go and abs(y - level) < (1 if face else 0.5) and abs(x) < (5 if face else _ROW_REACH):
            row.append(Place(glimpse.at))
            return row[-1]
        return None
