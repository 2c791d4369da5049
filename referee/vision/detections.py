"""What vision tells tracking about one frame."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from referee.capture.arrays import Image, Quad
from referee.vision.coding import FINDER_SIZE
from referee.vision.hearing import Knock
from referee.vision.networks import Reading
from referee.vision.window import Window


class Skipped(NamedTuple):
    """A frame between two looks, in which only the cards on the move were read."""

    t: float
    passing: tuple[Quad, ...]
    readings: tuple[Reading, ...]  # one for each of those
    paper: Image


@dataclass(frozen=True)
class Look:
    """One pass of the networks."""

    readings: tuple[Reading, ...]  # cards, and bare table where a card used to lie
    arms: Image  # 0 to 255, a quarter of the window's size
    paper: Image | None = None  # the same for any part of a card
    passing: tuple[Quad, ...] = ()  # the outlines that have moved since the last look
    skipped: Skipped | None = None

    @property
    def shows_cards(self) -> bool:
        return any(reading.is_whole_face and reading.rank_chance > 0.9 for reading in self.readings)


@dataclass(frozen=True)
class Detections:
    t: float
    window: Window
    picture: Callable[[], Image]  # the window's, from which the slap is timed
    knocks: tuple[Knock, ...]
    look: Look | None  # cards are not looked at in every frame
    deaf: bool = False  # the referee was making sounds of its own
    size: tuple[int, int] = FINDER_SIZE  # of the whole picture

    @property
    def in_view(self) -> Image:
        """1 where the masks lie inside the picture."""
        return self.window.in_view(self.size)
