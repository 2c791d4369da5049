"""The cards at one look, whether or not they make a table that an umpire knows. Positions are steadied pixels."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from referee.capture.arrays import Array, Image, Quad
from referee.judging.scales import MOMENT_S, SURE
from referee.rules.cards import DECK, JOKER, Card
from referee.tracking.observations import PLAIN_JOKER, Shows, Track, by_rank, is_named
from referee.tracking.tracker import Tracker
from referee.vision.detections import Detections
from referee.vision.geometry import centre_of, project, share_covered

OPEN = 0.2  # share of a place that an arm may cover while it still counts as seen
UNTOUCHED = 0.03  # the same, of a card and its rim that no finger is on
PLAINLY_PAPER = 0.75  # the same that the finder takes for a card
_TO_MASK = np.array([(0.25, 0, -0.375), (0, 0.25, -0.375), (0, 0, 1)])
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


@dataclass(frozen=True)
class Surface:
    detections: Detections  # of a frame that has a look
    tracks: tuple[Track, ...]
    to_steady: Array  # from the picture

    @classmethod
    def of(cls, detections: Detections, tracker: Tracker) -> "Surface":
        return cls(detections, *tracker.steadied())

    @property
    def t(self) -> float:
        return self.detections.t

    @property
    def arms(self) -> Image:
        assert self.detections.look
        return self.detections.look.arms

    @cached_property
    def grey(self) -> Image:
        """The window's picture."""
        return cv2.cvtColor(self.detections.picture(), cv2.COLOR_BGR2GRAY)

    @cached_property
    def to_picture(self) -> Array:
        return np.linalg.inv(self.to_steady)

    @cached_property
    def to_mask(self) -> Array:
        return np.asarray(_TO_MASK @ self.detections.window.from_picture @ self.to_picture)

    @cached_property
    def from_window(self) -> Array:
        return np.asarray(self.to_steady @ self.detections.window.to_picture)

    @cached_property
    def from_mask(self) -> Array:
        return np.linalg.inv(self.to_mask)

    @cached_property
    def cards(self) -> list[Track]:
        """Those that have been put down. A pack in a hand keeps as still as a pile, but the thumb never leaves it."""
        lying = (one for one in self.tracks if one.is_lying and one.shows != Shows.NOTHING)
        return [one for one in lying if one.let_go or is_face(one)]

    @cached_property
    def stopped(self) -> list[Track]:
        """The other cards that have come to a stop. Each may be in the air, or lie under a hand that stays by it."""
        settled = (one for one in self.tracks if one.is_settled and one.shows != Shows.NOTHING)
        return [one for one in settled if one not in self.cards and (not is_face(one) or self.t > one.since + MOMENT_S)]

    def covered(self, quad: Quad) -> float:
        """The share of it that lies under an arm."""
        return share_covered(self.arms, project(self.to_mask, quad))

    def in_view(self, quad: Quad) -> float:
        """The share of it that the finder is shown."""
        return share_covered(self.detections.in_view * np.uint8(255), project(self.to_mask, quad))

    def paper(self, quad: Quad) -> float | None:
        """The share of it that the finder takes for any part of a card."""
        assert self.detections.look
        paper = self.detections.look.paper
        return None if paper is None else share_covered(paper, project(self.to_mask, quad))


@lru_cache(64)  # it is asked many times in each look
def is_face(track: Track) -> bool:
    return track.shows == Shows.FACE and is_named(track.odds, track.joker)


def name_of(track: Track) -> Card:
    return JOKER if track.joker > PLAIN_JOKER else DECK[int(track.odds.argmax())]


def is_well_read(track: Track) -> bool:
    return max(track.joker, float(by_rank(track.odds).max())) > SURE


def uppermost(tracks: list[Track]) -> Track | None:
    """Of those at one place."""
    return max(tracks, key=lambda one: (one.on_top, one.since), default=None)


def grown(quad: Quad, times: float) -> Quad:
    centre = centre_of(quad)
    return np.asarray(centre + (quad - centre) * times, np.float32)


def to_patch(quad: Quad, size: tuple[int, int]) -> Array:
    """The homography that straightens it into a picture of that size."""
    return np.asarray(cv2.getPerspectiveTransform(quad.astype(np.float32), _CORNERS * np.array(size, np.float32)))
