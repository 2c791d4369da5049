"""Names the cards in one photo."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from referee.capture.arrays import Image, Quad
from referee.rules.cards import RANKS, SUITS
from referee.vision.coding import Kind
from referee.vision.geometry import area, from_axes
from referee.vision.networks import Reading, confirm
from referee.vision.runtimes import Networks
from referee.vision.survey import THOROUGH, survey

_SURE = 0.75
_SURE_IF_COVERED = 0.95  # the pips that show of a ten look like a whole seven
_COVERED = 0.75  # with less than this share in view
_LEAST_CLEAR = 0.55
_LEAST_CLEAR_IF_SURE = 0.4
_USEFUL_SIDE = 4096


@dataclass(frozen=True)
class SeenCard:
    """A card in a photo. `card` is its name (``10H``), ``joker``, ``back``, or ``?`` for a face that cannot be read."""

    card: str
    confidence: float
    corners: tuple[tuple[int, int], ...]


def name_cards(picture: Image) -> list[SeenCard]:
    """From the top of the picture down."""
    networks, scale = Networks(), min(_USEFUL_SIDE / max(picture.shape), 1)
    if scale < 1:
        size = [max(round(side * scale), 1) for side in picture.shape[1::-1]]
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    found = networks.run(survey(picture, THOROUGH, [_whole(picture)], digs=True))
    readings = [networks.run(confirm(picture, reading)) for reading in found]
    readings.sort(key=lambda reading: tuple(reading.quad.mean(axis=0)[::-1]))
    cards = [reading for reading in readings if _is_worth_listing(reading)]
    cards = [card for card in cards if not any(_is_part_of(card, other) for other in cards)]
    # A large diamond looks like a small red back, but in one photo all cards are of much the same size.
    least = min((area(card.quad) for card in cards if card.confidence >= _SURE), default=0) / 5
    return [named(replace(card, quad=card.quad / scale)) for card in cards if area(card.quad) > least]


def _is_worth_listing(reading: Reading) -> bool:
    """Of a card that is half hidden, only a sure name is of any use."""
    if reading.kind == Kind.BACK and reading.kinds[Kind.BACK] < _SURE:
        return False
    sure = reading.confidence >= _SURE_IF_COVERED
    return reading.is_card and reading.clear > (_LEAST_CLEAR_IF_SURE if sure else _LEAST_CLEAR)


def _is_part_of(card: Reading, other: Reading) -> bool:
    """Two outlines that each take in the same index are on one card."""
    is_same = card.kind == Kind.FACE and named(card).card == named(other).card != "?"
    return is_same and card.confidence < other.confidence and card.shape.overlaps(other.shape, 0.15)


def _whole(picture: Image) -> Quad:
    """A card that fills the picture has no table round it for the finder to see."""
    size = np.array(picture.shape[1::-1])
    return np.roll(from_axes(size / 2, np.diag(size * 0.47)), int(size[0] > size[1]), axis=0)


def named(reading: Reading) -> SeenCard:
    name, confidence = "back", float(reading.kinds[reading.kind])
    if reading.joker >= _SURE:
        name, confidence = "joker", reading.joker
    elif reading.kind == Kind.FACE:
        confidence, sure = reading.confidence, _SURE_IF_COVERED if reading.clear < _COVERED else _SURE
        name = RANKS[reading.rank] + SUITS[reading.suit] if confidence >= sure else "?"
    return SeenCard(name, round(confidence, 3), tuple((round(x), round(y)) for x, y in reading.quad.tolist()))
