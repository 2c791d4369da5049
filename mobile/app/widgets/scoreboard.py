"""The scoreboard: a strip among other blocks, or the whole stage."""

import math
from dataclasses import replace

from kivy.metrics import dp

from mobile.app import theme
from mobile.app.widgets.painted import Painted
from mobile.app.widgets.pen import Pen
from mobile.app.widgets.text import breadth
from referee.present.views import palette
from referee.present.views.blocks import Scoreboard, Seat
from referee.present.views.shapes import Area

_GAP = 8
_ROOM_FOR_MIDDLE, _ROOM_FOR_TWO = 480, 170  # across, and down
_NOTE, _LEADING = 0.72, 1.22  # the size of a note beside that of a name, and the height of a line


class ScoreboardPart(Painted[Scoreboard]):
    """It is painted, because its lettering grows with the room that it is given, and a `Label`'s does not."""

    def height_for(self, width: float) -> float:
        return float(theme.sized(190 if theme.is_upright() else 124, 80) + dp(30) * (width < dp(_ROOM_FOR_MIDDLE)))

    def stage_height(self, width: float) -> float:
        return math.inf

    def draw(self, pen: Pen, width: float, height: float) -> None:
        board = self.block
        if not board.facing or height < _ROOM_FOR_TWO:
            _board(pen, board, (0, 0, width, height))
            return
        # Each player gets a whole board, since the other's 6 would be a 9 upside down.
        board, tall = replace(board, facing=False), (height - dp(_GAP)) / 2
        _board(pen, board, (0, height - tall, width, tall))
        with pen.turned((width / 2, height / 2), 180):
            _board(pen, board, (0, height - tall, width, tall))


def _board(pen: Pen, board: Scoreboard, area: Area) -> None:
    pen, (width, height) = pen.within(area[:2]), area[2:]
    first: Area
    second: Area
    if width < _ROOM_FOR_MIDDLE and height > width * 0.75:
        strip = min(max(height * 0.1, 30), width / 11)
        tall = (height - strip) / 2
        first, second = (0, 0, width, tall), (0, height - tall, width, tall)
        _in_a_line(pen, board, (0, tall, width, strip))
    elif height > width * 0.4 or width < _ROOM_FOR_MIDDLE:
        strip, wide = min(max(height * 0.13, 30), width / 11), (width - dp(_GAP)) / 2
        first, second = (0, 0, wide, height - strip), (width - wide, 0, wide, height - strip)
        _in_a_line(pen, board, (0, height - strip, width, strip))
    else:
        wide = width * 0.38
        first, second = (0, 0, wide, height), (width - wide, 0, wide, height)
        between = width - 2 * (wide + dp(_GAP))
        tall = min(height, between * 0.85)
        _in_a_stack(pen, board, (wide + dp(_GAP), (height - tall) / 2, between, tall))
    _seat(pen, board, board.seats[0], first)
    with pen.turned((second[0] + second[2] / 2, second[1] + second[3] / 2), 180 * board.facing):
        _seat(pen, board, board.seats[1], second)


def _in_a_line(pen: Pen, board: Scoreboard, area: Area) -> None:
    left, top, width, height = area
    piles = "   ".join(f"{name} {size}" for name, size in board.piles)
    size, y = min(height * 0.56, (width - 16) / (breadth(board.title) + breadth(piles) + 1)), top + height / 2
    if piles:
        pen.label(board.title, (left + 8, y), size, palette.INK, anchor="start")
        pen.label(piles, (left + width - 8, y), size, palette.SOFT, anchor="end")
    else:
        pen.label(board.title, (left + width / 2, y), size, palette.INK)


def _in_a_stack(pen: Pen, board: Scoreboard, area: Area) -> None:
    left, top, width, height = area
    y = top + height * (0.17 if board.piles else 0.5)
    pen.label(board.title, (left + width / 2, y), height * 0.2, palette.INK, widest=width)
    share = width / max(len(board.piles), 1)
    small = min([max(height * 0.13, 12), *((share - 6) / breadth(name, bold=False) for name, _ in board.piles)])
    for number, (name, size) in enumerate(board.piles):
        x = left + share * (number + 0.5)
        pen.label(size, (x, top + height * 0.55), height * 0.32, palette.INK, widest=share - 6)
        pen.label(name, (x, top + height * 0.84), small, palette.SOFT, bold=False)


def _seat(pen: Pen, board: Scoreboard, seat: Seat, area: Area) -> None:
    """Both seats are set in the same sizes."""
    pen.patch(area, palette.faded(theme.TONES[seat.tone], 0.16), 16)
    margin = min(area[2:]) * 0.07
    left, top, width, height = area[0] + margin + 4, area[1] + margin, area[2] - 2 * margin - 8, area[3] - 2 * margin
    notes = [seat.meaning, *seat.notes]
    lines = 1 + max(len(one.notes) for one in board.seats)
    figures = max(breadth("00"), *(breadth(one.number) for one in board.seats))
    longest = max(breadth(note, bold=False) for one in board.seats for note in (one.meaning, *one.notes))
    units = (1 + _NOTE * lines) * _LEADING  # the words' height, as a multiple of the name's size
    if width > height * 1.45:  # the number goes beside the words
        number = min(height * 1.05, width * 0.38 / figures)
        room = width - number * figures - margin - 4
        size = min(height / max(units, 3.4), room / 5)
        room = min(room, size * max(longest * _NOTE, *(breadth(one.name) for one in board.seats)))
        left += (width - room - number * figures - margin - 4) / 2 * (width > height * 3.5 or height > 130)
        pen.label(seat.number, (left + number * figures / 2, top + height / 2), number, palette.INK)
        x, anchor, y, between = left + number * figures + margin + 4, "start", top + (height - size * units) / 2, 0.0
    else:  # or under the name
        size, room = min(max(height * 0.42 / units, min(height * 0.55 / units, 18)), width / 6), width
        x, anchor, y, between = left + width / 2, "middle", top, height - size * units
        middle = x, top + size * _LEADING + between / 2
        pen.label(seat.number, middle, min(between * 1.05, width / figures), palette.INK)
    at = x, y + size * _LEADING / 2
    pen.label(seat.name, at, size, theme.TONES[seat.tone], anchor=anchor, widest=room + 1, least=size * 0.7)
    small = min(size * _NOTE, room / max(longest, 1))
    for line, note in enumerate(notes):
        at = x, y + between + size * _LEADING * (1 + _NOTE * (line + 0.5))
        pen.label(note, at, small, palette.INK if line else palette.SOFT, anchor=anchor, bold=False)
