"""Places text and drawings within a larger drawing."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from referee.match.spelling import characters
from referee.present.replay.lettering import ems, shortened, wrapped
from referee.present.views import palette
from referee.present.views.shapes import Area, Disc, Drawing, Label, Outline, Patch, Point, Shape, Still
from referee.present.words import Names, who
from referee.rules.cards import Player

LEADING = 1.28


def within(drawing: Drawing, room: Area) -> Iterator[Shape]:
    """As large as it can be, in the middle of the room."""
    scale = min(room[2] / drawing.width, room[3] / drawing.height)
    left, top = room[0] + (room[2] - drawing.width * scale) / 2, room[1] + (room[3] - drawing.height * scale) / 2

    def point(at: Point) -> Point:
        return left + at[0] * scale, top + at[1] * scale

    def area(box: Area) -> Area:
        return *point(box[:2]), box[2] * scale, box[3] * scale

    for shape in drawing.shapes:
        match shape:
            case Patch():
                yield Patch(area(shape.area), shape.fill, shape.radius * scale)
            case Still():
                yield replace(shape, area=area(shape.area))
            case Disc():
                yield Disc(point(shape.at), shape.radius * scale, shape.fill)
            case Outline():
                yield replace(shape, points=tuple(map(point, shape.points)), width=shape.width * scale)
            case Label(widest=widest):
                yield replace(shape, at=point(shape.at), size=shape.size * scale, widest=widest and widest * scale)
            case _:
                raise ValueError(f"Only a screen can draw {shape}.")


def paragraph(text: str, top: float, room: tuple[float, float], size: float, colour: str, bold: bool) -> list[Label]:
    """Centred between the two edges of its `room`."""
    width = room[1] - room[0]
    lines = wrapped(text, width / size)
    for part in (0.9, 0.8, 0.7, 0.6):  # as narrow as it can be with no more lines, so that no word is left alone
        if len(narrower := wrapped(text, part * width / size)) == len(lines) and " ".join(narrower) == text:
            lines = narrower
    return [
        Label((sum(room) / 2, top + size * LEADING * (number + 0.5)), line, size, colour, bold=bold, widest=width)
        for number, line in enumerate(lines)
    ]


def name_lines(name: str, at: Point, size: float, colour: str, width: float) -> list[Label]:
    """A long one shrinks, and takes two lines sooner than become too small."""
    if ems(name) * size * 0.66 <= width:
        return [Label(at, name, size, colour, widest=width)]
    halves = _halves(name)
    size = min(size * 0.66, width / max(map(ems, halves)))
    return [
        Label((at[0], at[1] + size * step), half, size, colour, widest=width)
        for half, step in zip(halves, (-0.58, 0.58), strict=True)
    ]


def versus(names: Names, at: Point, size: float, width: float) -> Iterator[Label]:
    """Each name is a label of its own, so that one written from the right keeps its side."""
    room = width / 2 - size
    yield Label(at, "v", size, palette.SOFT, bold=False)
    for player, side in zip(Player, (-1, 1), strict=True):
        name, colour = shortened(who(names, player), room / size), palette.PLAYERS[player]
        anchor: Literal["start", "end"] = "end" if side < 0 else "start"
        yield Label((at[0] + side * size * 0.7, at[1]), name, size, colour, anchor=anchor, widest=room)


def _halves(name: str) -> list[str]:
    """Parted after a space or a hyphen, if there is one near the middle."""
    parts = characters(name)
    half = len(parts) // 2
    breaks = [at + 1 for at, part in enumerate(parts) if part[0] in " -" and abs(at - half) <= half // 2]
    cut = min(breaks, key=lambda at: abs(at - half), default=half)
    return ["".join(parts[:cut]).strip(), "".join(parts[cut:]).strip()]
