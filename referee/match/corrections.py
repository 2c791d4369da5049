"""The ways in which players overrule the referee. `call` is always a call's number."""

from dataclasses import dataclass

from referee.rules.cards import Card, Pile, Player


@dataclass(frozen=True)
class ChangeCard:
    """The card in that call was misread, or could not be followed."""

    call: int
    card: Card

    def __str__(self) -> str:
        return f"The card in call {self.call} was {self.card}."


@dataclass(frozen=True)
class ChangePlayer:
    """That play, spit, foul or too-late card was put down to the wrong player."""

    call: int
    player: Player

    def __str__(self) -> str:
        return f"The player in call {self.call} was {self.player}."


@dataclass(frozen=True)
class Overturn:
    """An illegal or too-late card becomes a play. Any other call is struck out."""

    call: int

    def __str__(self) -> str:
        return f"Call {self.call} is overturned."


@dataclass(frozen=True)
class AddCall:
    """Something that the referee missed. `type` is an `EventType`, or its string."""

    t: float
    type: str
    player: Player | None = None
    card: Card | None = None
    pile: Pile | None = None
    place: int | None = None
    reason: str | None = None

    def __str__(self) -> str:
        return f"A missed call is added at {self.t:.1f} s: {self.type}{f' by {self.player}' if self.player else ''}."


@dataclass(frozen=True)
class NameWinner:
    """Who won a slap. `call` is the slap, or the count that followed if no slap was seen."""

    call: int
    player: Player
    pile: Pile | None = None  # the one they touched; by default, as called

    def __str__(self) -> str:
        return f"{self.player} slapped first in call {self.call}{f', on the {self.pile} pile' if self.pile else ''}."


@dataclass(frozen=True)
class FixCount:
    """How many cards a player had at a count or a deal; with no `call`, at the latest."""

    player: Player
    cards: int
    call: int | None = None
    at_end: bool = False  # the referee sets this: they are the cards held when the match was ended in mid-round

    def __str__(self) -> str:
        when = f" in call {self.call}" if self.call else " at the end" * self.at_end
        return f"The count for {self.player}{when} was {self.cards}."


@dataclass(frozen=True)
class EndMatch:
    """Ends the match now. Whoever holds fewer cards wins, and cards in the centre are held by nobody."""

    t: float = 0  # the referee sets this

    def __str__(self) -> str:
        return "The players end the match."


@dataclass(frozen=True)
class Undo:
    """Cancels the correction with that number, which may itself be an undo."""

    correction: int

    def __str__(self) -> str:
        return f"Correction {self.correction} is undone."


Correction = ChangeCard | ChangePlayer | Overturn | AddCall | NameWinner | FixCount | EndMatch | Undo
