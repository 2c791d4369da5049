"""Marks to draw on the live picture."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from enum import Enum, auto

from referee.capture.arrays import Array, Quad
from referee.judging.openings import Do, Opening
from referee.rules.cards import Player
from referee.vision.geometry import project

Corners = tuple[tuple[float, float], ...]


class Mark(Enum):
    PLAY = auto()
    TURN_UP = auto()
    MOVE = auto()
    GHOST = auto()  # where a card should go
    DONE = auto()  # a ghost that has its card
    SLAP = auto()


@dataclass(frozen=True)
class Hint:
    mark: Mark
    text: str
    at: Corners  # in pixels of the picture
    to: Corners | None = None
    player: Player | None = None


def corners(quad: Quad) -> Corners:
    return tuple((x, y) for x, y in quad.tolist())


def hints(openings: Iterable[Opening], coached: Collection[Player], to_picture: Array) -> list[Hint]:
    """A player who has a play is shown no moves, which would only crowd the picture."""
    wanted = [one for one in openings if (one.player in coached if one.player else coached)]
    playing = {one.player for one in wanted if one.do == Do.PLAY}
    moves = {one.player: one for one in wanted if one.do == Do.MOVE and one.player not in playing}
    return [_hint(one, to_picture) for one in (*(one for one in wanted if one.do != Do.MOVE), *moves.values())]


def _hint(opening: Opening, to_picture: Array) -> Hint:
    colour = "" if opening.red is None else "red " if opening.red else "black "
    mark, text = {
        Do.PLAY: (Mark.PLAY, " on ".join(opening.ranks)),
        Do.TURN_UP: (Mark.TURN_UP, "Turn up"),
        Do.MOVE: (Mark.MOVE, "Move"),
        Do.FIT: (Mark.PLAY, colour + " or ".join(opening.ranks)),
        Do.COVER: (Mark.PLAY, "Cover"),
    }[opening.do]
    to = None if opening.to is None else corners(project(to_picture, opening.to))
    return Hint(mark, text, corners(project(to_picture, opening.at)), to, opening.player)
