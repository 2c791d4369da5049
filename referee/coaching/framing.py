"""Says in plain words what is wrong with the camera's view."""

from dataclasses import dataclass
from enum import StrEnum
from operator import is_

import cv2
import numpy as np

from referee.capture.arrays import Array, Image, Quad
from referee.rules.cards import Pile, Player
from referee.rules.house import Game
from referee.tracking.layout import Layout
from referee.tracking.plane import flatten, lines_of_cards
from referee.vision.coding import Kind, straighten
from referee.vision.detections import Look
from referee.vision.geometry import CARD_LENGTH, centre_of, half_axes, project, width
from referee.vision.networks import Reading

_SMALLEST_PX = 48
_DIMMEST = 55  # grey levels, of a card's white
_STEEPEST = np.cos(np.radians(60))
_BLOWN = 244
_WASHED_OUT = 0.68  # the darkest ink, as a share of the card's white
_SETTLES_S = 0.5
_CARD = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.5, CARD_LENGTH / 2)
_LAY_OUT = {
    Game.SPIT: "Deal two rows that face each other, with their tops up and room between them.",
    Game.SPEED: "Lay the two centre cards in a line between the two side piles.",
    Game.CALIFORNIA: "Deal the face-up cards close together, in one line or two.",
}


class Trouble(StrEnum):
    DARK = "dark"
    NO_CARDS = "no_cards"
    FAR = "far"
    STEEP = "steep"
    GLARE = "glare"
    CUT_OFF = "cut_off"
    NOT_LAID_OUT = "not_laid_out"


@dataclass(frozen=True)
class Advice:
    trouble: Trouble | None
    headline: str
    detail: str


READY = Advice(None, "Ready", "I can read the whole table.")
_DARK = Advice(Trouble.DARK, "Too dark", "Turn on a light, and check that nothing covers the lens.")
_NO_CARDS = Advice(Trouble.NO_CARDS, "No cards in view", "Point the camera at the table, and deal.")
_FAR = Advice(Trouble.FAR, "Too far", "Bring the camera closer, until the cards fill the picture.")
_STEEP = Advice(
    Trouble.STEEP,
    "Too steep a slant",
    "From this low, hands hide the cards. Stand the camera on a box or some books, at least 30\xa0cm (1\xa0ft) up.",
)
_CUT_OFF = Advice(Trouble.CUT_OFF, "A row is out of view", "Aim the camera between the rows, or move it back.")


class Framing:
    """Advice must hold for a moment before it is given, or a passing hand would make it flicker."""

    def __init__(self, game: Game) -> None:
        self.advice = _NO_CARDS
        self.game, self._next, self._since = game, _NO_CARDS, 0.0
        self._weighed: tuple[Image, tuple[Reading, ...], bool] | None = None

    def watch(self, t: float, picture: Image, look: Look, layout: Layout | None) -> Advice:
        was, self._weighed = self._weighed, (picture, look.readings, layout is None)
        is_repeat = was and all(map(is_, was, self._weighed))
        if (advice := self._next if is_repeat else advise(self.game, picture, look, layout)) != self._next:
            self._next, self._since = advice, t
        elif t - self._since >= _SETTLES_S:
            self.advice = advice
        return self.advice


def advise(game: Game, picture: Image, look: Look, layout: Layout | None) -> Advice:
    cards = [reading for reading in look.readings if reading.is_card and reading.clear > 0.7]
    quads, faces = [card.quad for card in cards], [card.quad for card in cards if card.kind == Kind.FACE]
    levels = [_ink_and_white(picture, quad) for quad in faces]
    brightest = np.median([white for _, white in levels]) if levels else np.percentile(picture[::16, ::16], 99)
    if brightest < _DIMMEST:
        return _DARK
    if not cards:
        return _NO_CARDS
    if np.median([_foreshortening(quad) for quad in quads]) < _STEEPEST:
        return _STEEP
    if np.median([width(quad) for quad in quads]) < _SMALLEST_PX:
        return _FAR
    washed = [quad for quad, (ink, white) in zip(faces, levels, strict=True) if ink > white * _WASHED_OUT]
    if where := _glare(picture, layout, washed):
        return Advice(Trouble.GLARE, f"Glare on {where}", "Move the lamp or the camera a little.")
    if game == Game.SPIT and _row_is_cut_off(picture, look, quads, layout):
        return _CUT_OFF
    return READY if layout else Advice(Trouble.NOT_LAID_OUT, "I cannot find the layout yet", _LAY_OUT[game])


def _ink_and_white(picture: Image, quad: Quad) -> tuple[float, float]:
    blue, green, red = straighten(picture, quad)[0][16:-16:2, 14:-14:2].T
    darkest, lightest = np.minimum(np.minimum(blue, green), red), np.maximum(np.maximum(blue, green), red)
    return _level(darkest, 0.01), _level(lightest, 0.75)


def _level(greys: Image, share: float) -> float:
    """A percentile, by counting. Sorting the pixels is too slow in a browser."""
    return float(np.bincount(greys.ravel()).cumsum().searchsorted(share * greys.size))


def _foreshortening(quad: Quad) -> float:
    """The cosine of the angle at which the card is seen."""
    longest, shortest = np.linalg.svd(half_axes(quad) / (1, CARD_LENGTH), compute_uv=False)
    return float(shortest / max(longest, 1e-6))


def _glare(picture: Image, layout: Layout | None, washed: list[Quad]) -> str | None:
    """A centre pile's place is checked even when it is bare, since that is where it will matter."""
    if layout is None:
        return "the cards" if washed else None
    to_picture, spoiled = np.linalg.inv(layout.to_table), [centre_of(project(layout.to_table, q)) for q in washed]
    middle = len(layout.piles) // 2
    table_is_white = np.median(picture[::16, ::16]) > _BLOWN - 25
    for name, at in zip(Pile, layout.piles[middle - 1 : middle + 1], strict=True):
        blown = not table_is_white and _ink_and_white(picture, project(to_picture, _CARD + at))[0] > _BLOWN
        if len(layout.piles) <= 4 and (blown or any(np.hypot(*(spot - at)) < 0.8 for spot in spoiled)):
            return f"the {name} pile"
    return ("a row" if layout.rows else "the cards") if spoiled else None


def _row_is_cut_off(picture: Image, look: Look, quads: list[Quad], layout: Layout | None) -> bool:
    size = np.array(picture.shape[1::-1])
    # Fingers at the edge of the picture can pass for a face, but not for any one card.
    faces = [reading.quad for reading in look.readings if reading.kind == Kind.FACE and reading.confidence > 0.5]
    if any(np.minimum(quad, size - quad).min() < -width(quad) * 0.1 for quad in faces):
        return True
    if layout or len(quads) < 3 or (flat := flatten(quads)) is None:
        return False
    return sum(len(line) >= 3 for line in lines_of_cards(quads, flat)) == 1 and _lacks_room(picture, quads, flat)


def _lacks_room(picture: Image, quads: list[Quad], flat: Array) -> bool:
    """With one row down, the other may simply not be dealt yet. Is there nowhere in view for it to go?"""
    on_table = [project(flat, quad) for quad in quads]
    middle = np.median([centre_of(quad) for quad in on_table], axis=0)
    lengthwise = half_axes(on_table[0])[:, 1] / (CARD_LENGTH / 2)
    places = project(np.linalg.inv(flat), np.array([middle + side * lengthwise * 5 for side in (-1, 1)]))
    frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * picture.shape[1::-1]
    return all(cv2.pointPolygonTest(frame.astype(np.float32), place.tolist(), False) < 0 for place in places)


def seats(layout: Layout) -> dict[Player, tuple[float, float]]:
    """Where each player sits, in the picture: just beyond their row."""
    reach = max([abs(y) for y in layout.rows.values()], default=float(np.abs(layout.piles[:, 1]).max()) + 0.6) + 1.3
    (ax, ay), (bx, by) = project(np.linalg.inv(layout.to_table), np.array([(0, reach), (0, -reach)])).tolist()
    return {Player.A: (ax, ay), Player.B: (bx, by)}
