"""Drawings that screens show: the fan on Home, a deal, where to put the camera, a QR code and a timeline."""

from collections.abc import Sequence
from itertools import groupby

from referee.judging.events import EventType
from referee.match.numbers import clock
from referee.match.state import Call
from referee.present.causes import dealt_as
from referee.present.views import palette
from referee.present.views.shapes import Disc, Drawing, Label, Outline, Patch, PlayingCard, Point, Shape, Symbol
from referee.rules.deal import Deal

_WOOD, _CARDBOARD = "#8c613d", "#c79e66"
_FOUL = "foul", palette.RED, palette.INK
_ON_TIMELINE = {
    EventType.ILLEGAL: _FOUL,
    EventType.FOUL: _FOUL,
    EventType.STALEMATE: ("stalemate", palette.GOLD, palette.DARK_INK),
    EventType.SLAP: ("slap", palette.DEEP_GREEN, palette.INK),
}


def fan() -> Drawing:
    cards = zip((-1.5, -0.5, 0.5, 1.5), ("7", "8", "9", "10"), "♣♦♠♥", strict=True)
    shapes = [
        PlayingCard((195 + lean * 76, 183 + lean**2 * 11), 100, rank, suit, suit in "♦♥", lean * 15)
        for lean, rank, suit in cards
    ]
    return Drawing(390, 390, (Disc((195, 195), 195, palette.FELT), *shapes), "A run of four cards", 200)


def deal_picture(deal: Deal) -> Drawing:
    """Every card of each stockpile shows, so that they can be counted."""
    shapes: list[Shape] = [Patch((0, 0, 860, 330), palette.FELT, 24)]
    for number, size in enumerate(deal.stockpiles):
        x = 95 + number * 122
        shapes += [PlayingCard((x, 100 + layer * 20), 100) for layer in range(size)]
        shapes.append(Label((x, 290), str(size), 50, palette.INK))
    shapes += [PlayingCard((755 - layer * 3, 140 - layer * 3), 100) for layer in range(min(deal.reserve, 4))]
    shapes.append(Label((755, 290), f"Reserve {deal.reserve}", 38, palette.INK, widest=190))
    return Drawing(860, 330, tuple(shapes), dealt_as(deal), 150)


def placement(*, overhead: bool) -> Drawing:
    """From the side. The numbers are centimetres from the middle of the table, and up from it."""

    def at(x: float, y: float) -> Point:
        return (x + 68) * 4, (84 - y) * 4

    def rod(colour: str, width: float, *points: Point) -> Outline:
        return Outline(tuple(at(*point) for point in points), colour, width * 4)

    middle, lens, (x, height) = (-8, (-8, 70), (30, 70)) if overhead else (16, (-26, 45), (50, 45))
    seen = at(*lens), at(middle - 28, 0), at(middle + 28, 0)
    shapes: list[Shape] = [
        Patch((0, 0, 544, 384), palette.NIGHT, 20),
        Outline(seen, fill=palette.faded(palette.GOLD, 0.2), closed=True),
        Patch((*at(-62, 0), 496, 20), _WOOD, 4),
        *(Patch((*at(middle + n * 9.5 - 3.75, 2), 30, 8), palette.PAPER, 2) for n in range(-2, 3)),
    ]
    if overhead:
        shapes += rod(palette.SOFT, 1.4, (-52, 1), (-52, 73), (-10, 73)), rod(palette.INK, 2.4, (-15, 71), (0, 71))
    else:
        shapes.append(Patch((*at(-59, 28), 104, 112), _CARDBOARD, 4))
        shapes += rod(palette.SOFT, 1.4, (-52, 29), (-34, 39)), rod(palette.INK, 2.6, (-41, 29.5), (-25, 47))
    shapes += [
        Disc(at(*lens), 8, palette.GOLD),
        Outline((at(lens[0] + 10, height), at(x, height)), palette.LINE, 2, dashed=True),
        *(Outline((at(x, height / 2), at(x, end)), palette.GOLD, 4, arrow=True) for end in (1, height)),
        Label(at(x, height / 2), "60-80 cm" if overhead else "45 cm", 24, palette.DARK_INK, palette.GOLD),
    ]
    return Drawing(544, 384, tuple(shapes), "A camera above the table" if overhead else "A camera on a box", 220)


def qr_code(modules: Sequence[Sequence[int]]) -> Drawing:
    size = len(modules)
    shapes = [Patch((0, 0, size, size), "#ffffff")]
    for y, row in enumerate(modules):
        for is_dark, run in groupby(range(size), key=row.__getitem__):
            if is_dark:
                xs = list(run)
                shapes.append(Patch((xs[0], y, len(xs), 1.04), "#000000"))  # rows overlap, so that no seam shows
    return Drawing(size, size, tuple(shapes), "The code to scan", 300)


def timeline(calls: Sequence[Call], start: float, length: float) -> Drawing:
    """Where in a video the calls that stand were made."""
    shapes: list[Shape] = [Patch((0, 17, 400, 6), palette.LINE, 3)]
    for call in calls:
        if call.stands and (look := _ON_TIMELINE.get(call.event.type)):
            at = 14 + 372 * min(max((call.event.t - start) / max(length, 1), 0), 1), 20
            shapes += Disc(at, 14, look[1]), Symbol(at, look[0], 18, look[2])
    shapes.append(Label((0, 48), clock(0), 13, palette.SOFT, anchor="start", bold=False))
    shapes.append(Label((400, 48), clock(length), 13, palette.SOFT, anchor="end", bold=False))
    return Drawing(400, 58, tuple(shapes), "When the calls were made", 80)
