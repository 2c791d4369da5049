"""All that a screen needs to show of one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee._arrays import Image
from referee.coaching.framing import Advice
from referee.coaching.hints import Corners, Hint, corners
from referee.coaching.tutor import Progress
from referee.judging.cards import Known
from referee.judging.umpires import Umpire
from referee.rules.cards import DECK, Player
from referee.tracking.views import Shows
from referee.vision.geometry import project
from referee.vision.photos import named
from referee.vision.watcher import Look

_SHOWS_S = 0.3


@dataclass(frozen=True)
class ShownCard:
    name: str  # as in `SeenCard`
    corners: Corners
    known: Known | None = None  # set if it can be corrected


@dataclass(frozen=True)
class Snapshot:
    picture: Image | None = None
    cards: tuple[ShownCard, ...] = ()
    seats: Mapping[Player, tuple[float, float]] = field(default_factory=dict)
    hints: tuple[Hint, ...] = ()
    advice: Advice | None = None
    progress: Progress | None = None
    is_following: bool = False
    is_mirrored: bool = False
    is_jumpy: bool = False  # frames are being lost, or the camera has just moved
    has_ended: bool = False  # the video has
    failure: str | None = None  # why the referee has stopped


def as_read(look: Look) -> tuple[ShownCard, ...]:
    cards = [reading for reading in look.readings if reading.is_card and reading.clear > 0.7]
    return tuple(ShownCard(named(reading).card, corners(reading.quad)) for reading in cards)


def as_followed(umpire: Umpire) -> tuple[ShownCard, ...]:
    """With the names that the umpire goes by, corrections included."""
    view, in_play, cards = umpire.view, umpire.cards_in_play(), []
    for top in [place.top for place in view.places if place.top] if view else ():
        assert view
        if top.shows == Shows.NOTHING or view.t - top.seen > _SHOWS_S:
            continue
        known = next((card for card in in_play if card.top is top), None)
        odds = known.odds if known else top.odds
        name = "back" if top.shows == Shows.BACK else str(DECK[odds.argmax()]) if odds.max() > 0.5 else "?"
        cards.append(ShownCard(name, corners(project(view.to_picture, top.quad)), known))
    return tuple(cards)
