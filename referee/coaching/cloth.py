"""Remembers the table as it was found, since a check on a cloth, a coaster or a phone can pass for a card's back."""

from dataclasses import replace
from typing import NamedTuple

from referee.capture.arrays import Array, Image, Quad
from referee.coaching.likeness import RIM, are_alike, likeness
from referee.coaching.surface import PLAINLY_PAPER, UNTOUCHED, Surface, grown, is_face
from referee.judging.scales import TRIP_S
from referee.tracking.observations import Shows, Track
from referee.vision.geometry import project, share_covered

_MOST_VIEWS = 6


class _View(NamedTuple):
    picture: Image
    arms: Image
    from_window: Array
    to_mask: Array


class Cloth:
    def __init__(self) -> None:
        self._views: list[_View] = []  # the first through each window
        self._window: object = None
        self._is_cloth: dict[int, tuple[bool, float]] = {}  # by track, and when that was judged

    def left_out_of(self, surface: Surface) -> Surface:
        if surface.detections.window is not self._window and len(self._views) < _MOST_VIEWS:
            self._window = surface.detections.window
            self._views.append(_View(surface.detections.picture(), surface.arms, surface.from_window, surface.to_mask))
        backs = [one for one in surface.tracks if one.shows != Shows.NOTHING and not is_face(one)]
        known = {one.id: self._is_cloth[one.id] for one in backs if one.id in self._is_cloth}
        for back in backs:  # again and again, since a card that is laid there takes over the track
            if back.seen == surface.t and (back.id not in known or surface.t > known[back.id][1] + TRIP_S):
                known[back.id] = self._was_there(surface, back), surface.t
        self._is_cloth, cloth = known, {number for number, (is_cloth, _) in known.items() if is_cloth}
        return (
            replace(surface, tracks=tuple(one for one in surface.tracks if one.id not in cloth)) if cloth else surface
        )

    def _was_there(self, surface: Surface, back: Track) -> bool:
        paper, quad = surface.paper(back.quad), grown(back.quad, RIM)
        if paper is None or paper > PLAINLY_PAPER:  # cards may have been dealt already
            return False
        if not (view := next((one for one in self._views if _shows(one, quad)), None)):
            return False
        then = likeness(view.picture, view.from_window, back.quad)
        return are_alike(then, likeness(surface.detections.picture(), surface.from_window, back.quad))


def _shows(view: _View, quad: Quad) -> bool:
    in_mask = project(view.to_mask, quad)
    is_inside = (in_mask > 0).all() and (in_mask < view.arms.shape[::-1]).all()
    return bool(is_inside) and share_covered(view.arms, in_mask) < UNTOUCHED
