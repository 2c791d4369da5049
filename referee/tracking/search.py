"""Waits for the cards to lie as in Spit, and to stay that way."""

import numpy as np

from referee.tracking.arms import Arms
from referee.tracking.layout import Layout, find_layout
from referee.tracking.views import NEVER
from referee.vision.coding import Kind
from referee.vision.geometry import project
from referee.vision.watcher import Look, Sight

_STEADY_S = 0.18


class LayoutSearch:
    def __init__(self) -> None:
        self._first: tuple[Layout, float] | None = None
        self._looked = NEVER

    def look(self, sight: Sight, look: Look) -> Layout | None:
        if sight.t - self._looked > 0.5:
            self._first = None
        self._looked = sight.t
        clear = [reading for reading in look.readings if reading.clear > 0.8 and reading.kinds.max() > 0.8]
        layout = find_layout(*([r.quad for r in clear if r.kind == kind] for kind in (Kind.FACE, Kind.BACK)))
        if layout and layout.fresh_deal:
            arms = Arms(sight, look, layout.to_table)
            if any(arms.over(at) > 0.1 for at in layout.piles.values()):
                layout = None  # there may be piles under those hands
        if layout is None or self._first is None or not _agree(layout, self._first[0]):
            self._first = (layout, sight.t) if layout else None
            return None
        return layout if sight.t - self._first[1] >= _STEADY_S else None


def _agree(one: Layout, other: Layout) -> bool:
    piles = project(other.to_table @ np.linalg.inv(one.to_table), np.array(list(one.piles.values())))
    return one.fresh_deal == other.fresh_deal and bool(np.abs(piles - list(other.piles.values())).max() < 0.3)
