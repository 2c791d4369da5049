"""Names the cards in one photo."""

from dataclasses import dataclass, replace

import cv2

from referee._arrays import Image
from referee.rules.cards import RANKS, SUITS
from referee.vision.coding import Kind
from referee.vision.geometry import area
from referee.vision.networks import Reading, confirm
from referee.vision.runtimes import Networks
from referee.vision.survey import THOROUGH, survey

_SURE = 0.75
_LEAST_CLEAR = 0.55
_USEFUL_SIDE = 4096


@dataclass(frozen=True)
class SeenCard:
    """A card in a photo. `card` is its name (``10H``), ``back``, or ``?`` for a face that cannot be read."""

    card: str
    confidence: float
    corners: tuple[tuple[int, int], ...]


def name_cards(picture: Image) -> list[SeenCard]:
    """From the top of the picture down."""
    networks, scale = Networks(), min(_USEFUL_SIDE / max(picture.shape), 1)
    if scale < 1:
        size = [max(round(side * scale), 1) for side in picture.shape[1::-1]]
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    readings = [networks.run(confirm(picture, reading)) for reading in networks.run(survey(picture, THOROUGH))]
    readings.sort(key=lambda reading: tuple(reading.quad.mean(axis=0)[::-1]))
    cards = [reading for reading in readings if reading.is_card and reading.clear > _LEAST_CLEAR]
    # A large diamond looks like a small red back, but in one photo all cards are of much the same size.
    least = min((area(card.quad) for card in cards if card.confidence >= _SURE), default=0) / 5
    return [named(replace(card, quad=card.quad / scale)) for card in cards if area(card.quad) > least]


def named(reading: Reading) -> SeenCard:
    name, confidence = "back", float(reading.kinds[reading.kind])
    if reading.kind == Kind.FACE:
        confidence = reading.confidence
        name = RANKS[reading.ranks.argmax()] + SUITS[reading.suits.argmax()] if confidence >= _SURE else "?"
    return SeenCard(name, round(confidence, 3), tuple((round(x), round(y)) for x, y in reading.quad.tolist()))
