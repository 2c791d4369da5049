"""All that a screen needs to show of one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.capture.arrays import Image
from referee.coaching.framing import Advice
from referee.coaching.hints import Corners, Hint, corners
from referee.judging.view import Lying, TableView
from referee.rules.cards import Player
from referee.rules.house import Game
from referee.vision.coding import Kind
from referee.vision.detections import Look
from referee.vision.geometry import project
from referee.vision.photos import named

_SHOWS_S = 0.3


@dataclass(frozen=True)
class ShownCard:
    name: str  # as in `SeenCard`
    corners: Corners
    known: Lying | None = None  # set if it can be corrected


@dataclass(frozen=True)
class Snapshot:
    picture: Image | None = None
    cards: tuple[ShownCard, ...] = ()
    seats: Mapping[Player, tuple[float, float]] = field(default_factory=dict)
    hints: tuple[Hint, ...] = ()
    advice: Advice | None = None
    watched_s: float = 0  # since the source began
    is_following: bool = False
    is_mirrored: bool = False
    is_jumpy: bool = False  # frames are being lost, or the camera has just moved
    is_hidden: bool = False  # a learner is leaning over the cards
    has_ended: bool = False  # the video has
    failure: str | None = None  # why the referee has stopped


def as_read(look: Look, game: Game) -> tuple[ShownCard, ...]:
    """Until Speed's piles are known, any face may be in a secret hand."""
    kinds = (Kind.BACK,) if game == Game.SPEED else (Kind.BACK, Kind.FACE)
    cards = [reading for reading in look.readings if reading.kind in kinds and reading.clear > 0.7]
    return tuple(ShownCard(named(reading).card, corners(reading.quad)) for reading in cards)


def as_followed(view: TableView) -> tuple[ShownCard, ...]:
    """With the names that the umpire goes by, corrections included."""
    return tuple(
        ShownCard(lying.name, corners(project(view.to_picture, lying.track.quad)), lying if lying.card else None)
        for lying in view.cards
        if view.t - lying.track.seen <= _SHOWS_S
    )
