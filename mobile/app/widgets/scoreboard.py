"""The scoreboard: a strip among other blocks, or the whole stage."""

from mobile.app import theme
from mobile.app.widgets.part import Part, inset
from mobile.app.widgets.pen import Pen
from mobile.app.widgets.text import breadth
from referee.present.views import palette
from referee.present.views.blocks import Scoreboard, Seat
from referee.present.views.shapes import Area

_GAP = 8
_ROOM_FOR_MIDDLE = 500


class ScoreboardPart(Part[Scoreboard]):
    """Its lettering grows with the room that it is given."""

    def least_width(self) -> float:
        return 320

    def height_for(self, width: float) -> float:
        return theme.sized(124, 80) + 30 * (width < _ROOM_FOR_MIDDLE)

    def draw(self, pen: Pen, width: float, height: float) -> None:
        board, is_large = self.block, height > 200
        first: Area
        if is_large and (board.facing or height > width * 0.9):
            strip = min(max(height * 0.1, 30), width / 11)
            tall = (height - strip) / 2
            first, second = (0, 0, width, tall), (0, height - tall, width, tall)
            first, second = (second, first) if board.facing else (first, second)
            _in_a_line(pen, board, (0, tall, width, strip))
        elif is_large or width < _ROOM_FOR_MIDDLE:
            strip, wide = min(max(height * 0.13, 30), width / 11), (width - _GAP) / 2
            first, second = (0, 0, wide, height - strip), (width - wide, 0, wide, height - strip)
            _in_a_line(pen, board, (0, height - strip, width, strip))
        else:
            wide = width * 0.39
            first, second = (0, 0, wide, height), (width - wide, 0, wide, height)
            _in_a_stack(pen, board, (wide + _GAP, 0, width - 2 * (wide + _GAP), height))
        _seat(pen, board.seats[0], first)
        with pen.turned((second[0] + second[2] / 2, second[1] + second[3] / 2), 180 * board.facing):
            _seat(pen, board.seats[1], second)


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
    for number, (name, size) in enumerate(board.piles):
        share = width / len(board.piles)
        x = left + share * (number + 0.5)
        pen.label(size, (x, top + height * 0.55), height * 0.32, palette.INK, widest=share - 6)
        pen.label(name, (x, top + height * 0.84), max(height * 0.13, 12), palette.SOFT, bold=False, widest=share - 4)


def _seat(pen: Pen, seat: Seat, area: Area) -> None:
    pen.patch(area, palette.PANEL, 16)
    margin = min(area[2:]) * 0.07
    left, top, width, height = inset(area, margin + 4, margin)
    lines = [(seat.name, 1.0), (seat.meaning, 0.7), *((note, 0.7) for note in seat.notes)]
    units = max(sum(share for _, share in lines) * 1.22, 3.4)
    if width > height * 1.45:  # the number goes beside the words
        beside = min(height * 1.3, width * 0.42)
        pen.label(seat.number, (left + beside / 2, top + height / 2), height * 1.05, palette.INK, widest=beside)
        size, x, anchor, width = min(height / units, width / 8), left + beside + margin + 4, "start", width - beside
        y, width = top + (height - size * sum(share for _, share in lines) * 1.22) / 2, width - margin - 4
    else:  # or under the name
        size, x, anchor, y = min(height * 0.5 / units, width / 6), left + width / 2, "middle", top
        lines.insert(1, (seat.number, (height / size - sum(share for _, share in lines) * 1.22) / 1.22))
    for number, (text, share) in enumerate(lines):
        ink = theme.TONES[seat.tone] if number == 0 else palette.SOFT if share == 0.7 else palette.INK
        at, least = (x, y + size * share * 0.61), size * 0.6 if number == 0 else 0
        grown = 1.25 if share > 1 else 1  # figures have no tails, and need less room than letters
        pen.label(text, at, size * share * grown, ink, anchor=anchor, bold=share != 0.7, widest=width, least=least)
        y += size * share * 1.22
