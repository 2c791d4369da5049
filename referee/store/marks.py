"""The table's cards as read at one moment, in the picture's own pixels."""

from __future__ import annotations

from dataclasses import dataclass

from referee.capture.arrays import Quad
from referee.judging.view import Lying, TableView
from referee.vision.geometry import project
from referee.vision.photos import SeenCard


@dataclass(frozen=True)
class Marks:
    cards: tuple[SeenCard, ...] = ()  # those in view
    centre: tuple[tuple[int, int], ...] = ()  # the corners of the centre piles, in view or not

    @classmethod
    def of(cls, view: TableView | None) -> Marks:
        if view is None:
            return cls()

        def corners(quad: Quad) -> tuple[tuple[int, int], ...]:
            return tuple((round(x), round(y)) for x, y in project(view.to_picture, quad).tolist())

        def seen(lying: Lying) -> SeenCard:
            return SeenCard(lying.name, round(lying.sureness, 3), corners(lying.track.quad))

        in_view = [lying for lying in view.cards if view.t - lying.track.seen <= 0.15]
        centre = [corner for lying in view.cards if lying.place for corner in corners(lying.track.quad)]
        return cls(tuple(map(seen, in_view)), tuple(centre))
