"""Remembers the table as it was found, since a check on a cloth, a coaster or a phone can pass for a card's back."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from referee.capture.arrays import Array, Image, Quad
from referee.coaching.likeness import RIM, Likeness, are_alike, coarse, is_same_colour
from referee.coaching.surface import PLAINLY_PAPER, UNTOUCHED, Surface, grown, is_face
from referee.judging.scales import TRIP_S
from referee.tracking.observations import Shows, Track
from referee.vision.geometry import project, share_covered

_MOST_VIEWS = 6
_MOST_PILES = 14  # two rows, their reserves and the centre


class _View(NamedTuple):
    picture: Image
    arms: Image
    from_window: Array
    to_mask: Array


class _Back(NamedTuple):
    was_there: bool
    is_paper: bool
    colour: Array
    t: float  # when that was judged


class Cloth:
    def __init__(self) -> None:
        self._views: list[_View] = []  # the first through each window
        self._window: object = None
        self._checks: Array | None = None  # their colour, if more backs were always there than any game has
        self._judged: dict[int, _Back] = {}  # by track

    def left_out_of(self, surface: Surface) -> Surface:
        if surface.detections.window is not self._window and len(self._views) < _MOST_VIEWS:
            self._window = surface.detections.window
            self._views.append(_View(surface.detections.picture(), surface.arms, surface.from_window, surface.to_mask))
        backs = [one for one in surface.tracks if one.shows != Shows.NOTHING and not is_face(one)]
        known = {one.id: self._judged[one.id] for one in backs if one.id in self._judged}
        for back in backs:  # again and again, since a card that is laid there takes over the track
            if back.seen == surface.t and (back.id not in known or surface.t > known[back.id].t + TRIP_S):
                known[back.id] = self._judge(surface, back)
        self._judged, old = known, [one.colour for one in known.values() if one.was_there]
        if self._checks is None and len(old) > _MOST_PILES:
            self._checks = np.median(old, axis=0)
        cloth = {number for number, back in known.items() if self._is_cloth(back)}
        return (
            replace(surface, tracks=tuple(one for one in surface.tracks if one.id not in cloth)) if cloth else surface
        )

    def _is_cloth(self, back: _Back) -> bool:
        if self._checks is None:
            return back.was_there and not back.is_paper  # cards may have been dealt already
        return back.was_there or is_same_colour(self._checks, back.colour)

    def _judge(self, surface: Surface, back: Track) -> _Back:
        paper, now = surface.paper(back.quad), Likeness.of(surface, back.quad).pixels
        view = next((one for one in self._views if _shows(one, grown(back.quad, RIM))), None)
        was_there = (
            paper is not None and view is not None and are_alike(coarse(view.picture, view.from_window, back.quad), now)
        )
        return _Back(was_there, (paper or 0) > PLAINLY_PAPER, np.median(now, axis=0), surface.t)


def _shows(view: _View, quad: Quad) -> bool:
    in_mask = project(view.to_mask, quad)
    is_inside = (in_mask > 0).all() and (in_mask < view.arms.shape[::-1]).all()
    return bool(is_inside) and share_covered(view.arms, in_mask) < UNTOUCHED
