"""Cards that have been seen on a centre pile but not yet judged."""

from dataclasses import KW_ONLY, dataclass, field

from referee.judging.cards import Known
from referee.rules.cards import Pile, Player
from referee.tracking.views import NEVER, PlaceView, Shows, Top

LANDS_BEFORE_SEEN_S = 0.15  # the hand hides a card about this long after laying it


@dataclass(frozen=True)
class Explanation:
    card: Known | None  # None: a card not seen before
    chance: float


@dataclass(eq=False)
class Landing:
    top: Top
    hand: Player | None  # who last had a hand on the pile
    claim: Explanation | None = None  # set once it is known which stockpile card this is


@dataclass
class Landings:
    _: KW_ONLY
    cards: list[Known] = field(default_factory=list)  # judged, bottom first
    waiting: list[Landing] = field(default_factory=list)  # not yet judged, bottom first
    touched: dict[Player, float] = field(default_factory=lambda: dict.fromkeys(Player, NEVER))
    _serial: int = -1

    def receive(self, view: PlaceView) -> None:
        self.touched, top = dict(view.touched), view.top
        if top is None or top.shows != Shows.FACE:
            return
        if top.serial != self._serial:
            self._serial = top.serial
            self.waiting.append(Landing(top, view.last_hand))
        elif self.waiting:
            self.waiting[-1].top = top
        elif self.cards and self.cards[-1].top.serial == top.serial:
            self.cards[-1].top = top


@dataclass
class CentrePile(Landings):
    name: Pile
