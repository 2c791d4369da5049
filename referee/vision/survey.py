"""Searches a whole picture for cards of any size."""

import numpy as np

from referee._arrays import Image
from referee.vision.coding import FINDER_SIZE, Kind
from referee.vision.geometry import area, overlap, project, width
from referee.vision.networks import Outline, Reading, find_cards, read_card
from referee.vision.steps import Steps, together
from referee.vision.window import Window

THOROUGH = (0.28, 0.42, 0.65, 1, 1.5, 2.3, 3.4)
QUICK = (0.55, 1, 1.7)
_TRAINED_PX = (14, 52)
_SMALLEST_PX = 24  # in the picture itself


def survey(picture: Image, zooms: tuple[float, ...]) -> Steps[list[Reading]]:
    """One reading for each card in view."""
    outlines: list[Outline] = []
    for zoom in zooms:
        for window in Window.tiles(picture, zoom):
            outlines += yield from _whole_cards(picture, window)
    tried: list[Outline] = []
    for outline in sorted(outlines, key=lambda o: -o.score)[:400]:
        if all(overlap(outline.quad, other.quad) < 0.6 for other in tried):
            tried.append(outline)
    readings = yield from together(read_card(picture, outline.quad) for outline in tried)
    cards: list[Reading] = []
    for reading in sorted(readings, key=lambda r: -_cardness(r) * r.clear):
        if _cardness(reading) > 0.7 and all(overlap(reading.quad, other.quad) < 0.4 for other in cards):
            cards.append(reading)
    # Two sizes may both claim to be cards: the parts of a real one, or a mat with real ones on it.
    return [card for card in cards if not any(_gives_way(card, other) for other in cards)]


def _gives_way(card: Reading, other: Reading) -> bool:
    small, large = sorted((area(card.quad), area(other.quad)))
    if small > large * 0.6 or overlap(card.quad, other.quad) < 0.6 * small / large:
        return False
    return _legibility(card) < _legibility(other)


def _legibility(reading: Reading) -> float:
    return float(reading.kinds[Kind.FACE] * reading.ranks.max() + reading.kinds[Kind.BACK] * 0.7) * reading.clear


def _cardness(reading: Reading) -> float:
    return float(reading.kinds[Kind.FACE] + reading.kinds[Kind.BACK])


def _whole_cards(picture: Image, window: Window) -> Steps[list[Outline]]:
    """Leaves out cards that the window cuts through, since a neighbouring window shows them whole."""
    found = []
    for outline in (yield from find_cards(window.cut(picture)))[0]:
        placed = window.placed(outline)
        in_view = project(window.from_picture, np.clip(placed.quad, 0, picture.shape[1::-1]))
        whole = (in_view > -3).all() and (in_view < np.add(FINDER_SIZE, 3)).all()
        sized = _TRAINED_PX[0] < width(outline.quad) < _TRAINED_PX[1] and width(placed.quad) > _SMALLEST_PX
        if whole and sized and outline.score > 0.3:
            found.append(placed)
    return found
