"""Searches a whole picture for cards of any size."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from referee.capture.arrays import Image, Quad
from referee.vision.coding import FINDER_SIZE, Kind
from referee.vision.geometry import area, centre_of, from_axes, half_axes, project, spun, width
from referee.vision.networks import Outline, Reading, by_its_index, find_cards, read_card
from referee.vision.steps import Steps, together
from referee.vision.tops import UNCOVERED, top_of
from referee.vision.window import Window

THOROUGH = (0.12, 0.16, 0.21, 0.27, 0.34, 0.42, 0.52, 0.65, 0.8, 1, 1.5, 2.3, 3.4)  # those up to 1 cost one window each
QUICK = (0.55, 1, 1.7)
_TRAINED_PX = (14, 52)
_SMALLEST_PX = 24  # in the picture itself
_MOST_PILES = 12


def survey(
    picture: Image, zooms: tuple[float, ...], hunches: Sequence[Quad] = (), *, digs: bool = False
) -> Steps[list[Reading]]:
    """One reading for each card in view.

    `hunches` are outlines to try besides the finder's. With `digs`, a pile that shows no whole card is searched.
    """
    outlines: list[Outline] = []
    for zoom in zooms:
        for window in Window.tiles(picture, zoom):
            outlines += yield from _whole_cards(picture, window)
    tried: list[Outline] = []
    for outline in sorted(outlines, key=lambda o: -o.score)[:400]:
        if not outline.shape.overlaps_any((other.shape for other in tried), 0.6):
            tried.append(outline)
    readings = yield from together(read_card(picture, quad) for quad in (*(one.quad for one in tried), *hunches))
    readings[: len(tried)] = [reading.outlined_at(one.score) for reading, one in zip(readings, tried, strict=False)]
    if digs:
        plain = [reading.quad for reading in readings if reading.is_plain]
        tops = yield from together(_dig(picture, pile, plain) for pile in _without_a_top(tried, readings))
        covered = [r for r in readings if r.kind == Kind.FACE and not r.is_whole_face and r.confidence > 0.5]
        grown = [quad for reading in covered[:_MOST_PILES] for quad in _at_full_size(reading.quad, plain)]
        readings += [*filter(None, tops), *(yield from together(read_card(picture, quad) for quad in grown))]
    cards: list[Reading] = []
    for reading in sorted((one for one in readings if _cardness(one) > 0.7), key=lambda r: -_legibility(r)):
        same = next((n for n, other in enumerate(cards) if _is_the_same(reading, other)), None)
        if same is None:
            cards.append(reading)
        elif _is_surer(reading, cards[same]):
            cards[same] = reading
    if digs:
        cards = yield from together(_checked_by_index(picture, card) for card in cards)
    # Two sizes may both claim to be cards: the parts of a real one, or a mat with real ones on it.
    return [card for card in cards if not any(_gives_way(card, other) for other in cards)]


def _checked_by_index(picture: Image, card: Reading) -> Steps[Reading]:
    if card.kind != Kind.FACE:
        return card
    named = yield from by_its_index(picture, card)
    return replace(card, is_named_by_index=named.is_named_by_index and named.is_like(card))


def _dig(picture: Image, pile: list[Quad], plain: list[Quad]) -> Steps[Reading | None]:
    """First in the shape of the nearest card that was read whole, and then in the finder's own."""
    for like in (*_nearest(pile[0], plain), pile[0], spun(pile[0], 22)):
        if top := (yield from top_of(picture, pile, like)):
            return top
    return None


def _at_full_size(part: Quad, plain: list[Quad]) -> Iterator[Quad]:
    """An outline round the part of a card that shows, grown to a neighbour's length at one end and at the other."""
    axes = half_axes(part)
    for whole in _nearest(part, plain):
        if (longer := float(np.hypot(*half_axes(whole)[:, 1]) / np.hypot(*axes[:, 1]))) > 1.1:
            yield from (
                from_axes(centre_of(part) + end * axes[:, 1] * (longer - 1), axes * (1, longer)) for end in (-1, 1)
            )


def _nearest(quad: Quad, others: list[Quad]) -> list[Quad]:
    """One, if there are any."""
    return sorted(others, key=lambda other: math.dist(centre_of(other), centre_of(quad)))[:1]


def _without_a_top(outlines: list[Outline], readings: list[Reading]) -> list[list[Quad]]:
    """The outlines on each pile of faces where no card was read whole."""
    whole = [r.shape for r in readings if (r.is_plain and r.clear > UNCOVERED) or r.kind == Kind.BACK]
    piles: list[list[Outline]] = []
    for outline, reading in zip(outlines, readings, strict=False):
        if reading.kind != Kind.TABLE and not outline.shape.overlaps_any(whole, 0.12):
            pile = next((pile for pile in piles if outline.shape.overlaps(pile[0].shape, 0.15)), [])
            if not pile:
                piles.append(pile)
            pile.append(outline)
    return [[outline.quad for outline in pile] for pile in piles[:_MOST_PILES]]


def _is_the_same(reading: Reading, card: Reading) -> bool:
    """Two outlines that overlap much are on one card, unless each surely shows a rank of its own, as in a fan."""
    two = min(reading.confidence, card.confidence) > 0.9 and reading.rank != card.rank
    return reading.shape.overlaps(card.shape, 0.5 if two else 0.4)


def _is_surer(reading: Reading, card: Reading) -> bool:
    """An outline round only the part of a card that shows makes it look less covered, and harder to read."""
    return reading.is_like(card) and not card.is_whole_face and reading.confidence > max(card.confidence, 0.5)


def _gives_way(card: Reading, other: Reading) -> bool:
    small, large = sorted((area(card.quad), area(other.quad)))
    if small > large * 0.6 or not card.shape.overlaps(other.shape, 0.6 * small / large):
        return False
    if card.is_named_by_index and other.is_named_by_index and not card.is_like(other):
        return False  # a pip has no index, so the smaller outline is round what shows of a second card
    # A diamond can pass for a small back, however much of its own card is covered.
    if Kind.BACK in (card.kind, other.kind) and (card.confidence > 0.9) != (other.confidence > 0.9):
        return other.confidence > 0.9
    return _legibility(card) < _legibility(other)


def _legibility(reading: Reading) -> float:
    return (reading.kinds[Kind.FACE] * reading.rank_chance + reading.kinds[Kind.BACK] * 0.7) * reading.clear


def _cardness(reading: Reading) -> float:
    return float(reading.kinds[Kind.FACE] + reading.kinds[Kind.BACK])


def _whole_cards(picture: Image, window: Window) -> Steps[list[Outline]]:
    """Leaves out cards that the window cuts through, since a neighbouring window shows them whole."""
    found, outlines = [], (yield from find_cards(window.cut(picture))).outlines
    for outline, placed in zip(outlines, window.placed(outlines), strict=True):
        in_view = project(window.from_picture, np.clip(placed.quad, 0, picture.shape[1::-1]))
        whole = (in_view > -3).all() and (in_view < np.add(FINDER_SIZE, 3)).all()
        sized = _TRAINED_PX[0] < width(outline.quad) < _TRAINED_PX[1] and width(placed.quad) > _SMALLEST_PX
        if whole and sized and outline.score > 0.3:
            found.append(placed)
    return found
