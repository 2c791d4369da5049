"""The table's cards as read at one moment, in the picture's own pixels."""

from __future__ import annotations

from dataclasses import dataclass

from referee._arrays import Quad
from referee.rules.cards import DECK
from referee.tracking.views import PlaceView, Shows, TableView
from referee.vision.geometry import project
from referee.vision.photos import SeenCard


@dataclass(frozen=True)
class Sighting:
    cards: tuple[SeenCard, ...] = ()  # those in view
    centre: tuple[tuple[int, int], ...] = ()  # the corners of the centre piles, in view or not

    @classmethod
    def of(cls, view: TableView | None) -> Sighting:
        if view is None:
            return cls()

        def corners(quad: Quad) -> tuple[tuple[int, int], ...]:
            return tuple((round(x), round(y)) for x, y in project(view.to_picture, quad).tolist())

        def seen(place: PlaceView) -> SeenCard | None:
            top = place.top
            if top is None or top.shows == Shows.NOTHING or view.t - top.seen > 0.15:
                return None
            if top.shows == Shows.BACK:
                return SeenCard("back", 1.0, corners(top.quad))
            odds = round(float(top.odds.max()), 3)
            return SeenCard(str(DECK[top.odds.argmax()]) if odds > 0.5 else "?", odds, corners(top.quad))

        centre = [corner for pile in view.piles if pile.top for corner in corners(pile.top.quad)]
        return cls(tuple(filter(None, map(seen, view.places))), tuple(centre))
