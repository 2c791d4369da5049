"""Waits for the cards to lie as the game has them, and to stay that way."""

from referee._arrays import Array, Quad
from referee.tracking.arms import Arms
from referee.tracking.layout import Finding, Layout
from referee.tracking.views import NEVER
from referee.tracking.zones import Zones
from referee.vision.coding import Kind
from referee.vision.geometry import project, share_covered
from referee.vision.watcher import Look, Sight

_STEADY_S = 0.18
_SHADOW_S = 0.8  # skin with no arm to it that stays this long is no hand


class LayoutSearch:
    def __init__(self, find: Finding) -> None:
        self.seats: Array | None = None  # set once a layout is in use, so that the players keep their names
        self.zones: Zones | None = None
        self.likeliest: Layout | None = None  # at the latest look, though hands may be hiding a pile
        self._find = find
        self._first: tuple[Layout, float] | None = None
        self._looked = NEVER

    def look(self, sight: Sight, look: Look) -> Layout | None:
        if sight.t - self._looked > 0.5:
            self._first = None
        self._looked = sight.t
        clear = [reading for reading in look.readings if reading.clear > 0.8 and reading.kinds.max() > 0.8]
        faces, backs = ([reading.quad for reading in clear if reading.kind == kind] for kind in (Kind.FACE, Kind.BACK))
        layout = self._layout(faces, backs)
        if not layout and not faces:  # as Speed begins
            layout = self._layout(faces, _uncovered_backs(sight, look))
        self.likeliest = layout
        steady = _STEADY_S
        if layout and layout.bare:
            arms, places = Arms(sight, look, layout.to_table), layout.piles[list(layout.bare)]
            if any(map(arms.reach, places)):
                layout = None  # there may be piles under those hands
            elif any(arms.over(at) > 0.1 for at in places):
                steady = _SHADOW_S
        first = self._first and self._first[0]
        if not (layout and first and layout.bare == first.bare and layout.agrees_with(first, 0.3)):
            self._first = (layout, sight.t) if layout else None
        return layout if self._first and sight.t - self._first[1] >= steady else None

    def _layout(self, faces: list[Quad], backs: list[Quad]) -> Layout | None:
        return self.zones.layout(self._find, faces, backs) if self.zones else self._find(faces, backs, self.seats)


def _uncovered_backs(sight: Sight, look: Look) -> list[Quad]:
    """The reader can take part of a back's own pattern for something lying on it, so the arm mask is asked."""
    backs = [reading.quad for reading in look.readings if reading.kind == Kind.BACK and not reading.is_ambiguous]
    return [quad for quad in backs if share_covered(look.arms, project(sight.window.from_picture, quad) / 4) < 0.1]
