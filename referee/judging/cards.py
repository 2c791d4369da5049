"""The pieces that stories are made of. All are immutable, so that rival stories can share them."""

from collections.abc import Hashable
from enum import IntEnum, auto
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from referee.judging.events import BLAME, EventType, Notice
from referee.rules.cards import Player
from referee.rules.verdicts import Verdict

Table = TypeVar("Table")
_TRACKS_KEPT = 3  # of one card, besides its latest


class Came(IntEnum):
    """How a card came to be where it is."""

    DEALT = auto()  # or it lay there when the referee joined
    PLAYED = auto()
    SPAT = auto()
    STRAY = auto()  # nobody saw how


class Known(NamedTuple):
    """One physical card. It has no name of its own: that comes from its tracks, as they are read now."""

    tracks: tuple[int, ...]  # everywhere that it has been seen; empty if nowhere
    rest: int | None  # its track where it lies now, if it has been seen there
    owner: Player | None
    t: float  # when it came there
    came: Came = Came.DEALT
    fits: tuple[int, ...] | None = None  # the tracks of the card that it was legally played on
    goes_back: bool = False  # it does not stand
    home: complex | None = None  # the slot that it was last taken from

    def seen_as(self, track: int) -> "Known":
        return Known((*self.tracks[-_TRACKS_KEPT:], track), track, *self[2:])


@lru_cache
def key_of(cards: tuple[Known, ...]) -> Hashable:
    """Stories that differ only in where a card was glimpsed earlier go on alike, so one can stand for them all."""
    buried = [(card.tracks[:1], card.owner, card.came, card.goes_back) for card in cards[:-2]]
    return (*buried, *[(card.tracks[-1:], card.rest, card.owner, card.came, card.goes_back) for card in cards[-2:]])


class Action(NamedTuple):
    """Something that happened in a story. The policy decides when it becomes a call."""

    type: EventType
    t: float
    player: Player | None
    card: Known | None = None
    pile: int | None = None  # its index, from A's left
    on: Known | None = None
    verdict: Verdict | None = None
    notice: Notice | None = None
    could_move: tuple[Player, ...] = ()
    onto: Known | None = None  # the face that a card was stacked on, in a row

    @property
    def blames(self) -> bool:
        return self.type in BLAME


class Step(NamedTuple, Generic[Table]):
    """One way for a story to go on."""

    chance: float
    table: Table
    actions: tuple[Action, ...] = ()

    def then(self, later: "Step[Table]") -> "Step[Table]":
        return Step(self.chance * later.chance, later.table, self.actions + later.actions)


class Threshold:
    """The chance that a step must have to be worth working out. It rises as better stories are found."""

    __slots__ = ("_least", "_so_far")

    def __init__(self, least: list[float], so_far: float) -> None:
        self._least, self._so_far = least, so_far

    def admits(self, chance: float) -> bool:
        return chance * self._so_far > self._least[0]

    def after(self, chance: float) -> "Threshold":
        return Threshold(self._least, self._so_far * chance)


def breach(t: float, player: Player | None, verdict: Verdict, card: Known | None = None) -> Action:
    """A foul, or a notice if the verdict blames nobody."""
    return Action(EventType.FOUL if verdict.is_foul else EventType.NOTICE, t, player, card, verdict=verdict)


def put_right(t: float, player: Player | None) -> Action:
    return Action(EventType.NOTICE, t, player, notice=Notice.PUT_RIGHT)
