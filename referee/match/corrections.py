"""The ways in which players overrule the referee. `call` is always a call's number."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

from referee.rules.cards import Card, Pile, Player
from referee.rules.phrases import LETTERS, Voice

NameOfCall = Callable[[int], str]


def by_number(call: int) -> str:
    """For the terminal and the report, which number every call."""
    return f"call {call}"


class _Worded(ABC):
    @abstractmethod
    def words(self, voice: Voice, name: NameOfCall) -> str: ...

    def __str__(self) -> str:
        return self.words(LETTERS, by_number)


@dataclass(frozen=True)
class ChangeCard(_Worded):
    """The card in that call was misread, or could not be followed."""

    call: int
    card: Card

    def words(self, voice: Voice, name: NameOfCall) -> str:
        return f"The card in {name(self.call)} was {voice.card(self.card)}."


@dataclass(frozen=True)
class ChangePlayer(_Worded):
    """That play, spit, foul or too-late card was put down to the wrong player."""

    call: int
    player: Player

    def words(self, voice: Voice, name: NameOfCall) -> str:
        return f"The player in {name(self.call)} was {voice.who(self.player)}."


@dataclass(frozen=True)
class Overturn(_Worded):
    """An illegal or too-late card becomes a play. Any other call is struck out."""

    call: int

    def words(self, voice: Voice, name: NameOfCall) -> str:
        return f"{name(self.call).capitalize()} is overturned."


@dataclass(frozen=True)
class AddCall(_Worded):
    """Something that the referee missed. `type` is an `EventType`, or its string."""

    t: float
    type: str
    player: Player | None = None
    card: Card | None = None
    pile: Pile | None = None
    place: int | None = None
    reason: str | None = None

    def words(self, voice: Voice, name: NameOfCall) -> str:
        by = f" by {voice.who(self.player)}" if self.player else ""
        return f"A missed call is added at {self.t:.1f} s: {self.type}{by}."


@dataclass(frozen=True)
class NameWinner(_Worded):
    """Who won a slap. `call` is the slap, or the count that followed if no slap was seen."""

    call: int
    player: Player
    pile: Pile | None = None  # the one they touched; by default, as called

    def words(self, voice: Voice, name: NameOfCall) -> str:
        on = f", on the {self.pile} pile" if self.pile else ""
        return f"{voice.who(self.player)} slapped first in {name(self.call)}{on}."


@dataclass(frozen=True)
class FixCount(_Worded):
    """How many cards a player had at a count or a deal; with no `call`, at the latest."""

    player: Player
    cards: int
    call: int | None = None
    at_end: bool = False  # the referee sets this: they are the cards held when the match was ended in mid-round

    def words(self, voice: Voice, name: NameOfCall) -> str:
        when = f" in {name(self.call)}" if self.call else " at the end" * self.at_end
        return f"The count for {voice.who(self.player)}{when} was {self.cards}."


@dataclass(frozen=True)
class EndMatch(_Worded):
    """Ends the match now. Whoever holds fewer cards wins, and cards in the centre are held by nobody."""

    t: float = 0  # the referee sets this

    def words(self, voice: Voice, name: NameOfCall) -> str:
        return "The players end the match."


@dataclass(frozen=True)
class ConfirmResult(_Worded):
    """The result is right, although it rests on an estimated count. This holds only while that result does."""

    # The referee sets these: when the match ended, who won, and the cards that A and B then held.
    t: float = 0
    winner: Player | None = None
    cards: tuple[int, ...] = ()

    def words(self, voice: Voice, name: NameOfCall) -> str:
        return f"The players confirm that {f'{voice.who(self.winner)} won' if self.winner else 'it was a draw'}."


@dataclass(frozen=True)
class Undo(_Worded):
    """Cancels the correction with that number, which may itself be an undo."""

    correction: int

    def words(self, voice: Voice, name: NameOfCall) -> str:
        return f"Correction {self.correction} is undone."


Correction = ChangeCard | ChangePlayer | Overturn | AddCall | NameWinner | FixCount | EndMatch | ConfirmResult | Undo
