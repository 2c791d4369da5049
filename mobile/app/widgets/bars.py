"""The title with the buttons beside it, and the buttons at the foot."""

from dataclasses import replace

from mobile.app import theme
from mobile.app.theme import TOUCH
from mobile.app.widgets.controls import ButtonPart
from mobile.app.widgets.groups import Holder
from mobile.app.widgets.pen import Pen
from mobile.app.widgets.text import Paragraph, breadth
from referee.present.views import palette
from referee.present.views.blocks import Button, buttons
from referee.present.views.shapes import Area
from referee.present.views.window import View

_GAP = 6
_Row = list[tuple[ButtonPart, float, bool]]  # each button, its least width, and whether it is stacked


class Header(Holder[View]):
    """A sheet's way back is a cross at the far end."""

    is_sheets = False
    _span = 0.0, 0.0  # the title's left and width

    def show(self, block: View) -> None:
        self.block = View(block.title, corner=block.corner, back=block.back)

    def state(self) -> object:
        return self._span

    def height_for(self, width: float) -> float:
        return TOUCH if self.block.title or self.block.back or self.block.corner else 0

    def arrange(self, area: Area) -> None:
        view, (left, top, width, height) = self.block, area
        self.hold(buttons(*view.corner, view.back))
        if width - sum(part.least_width() + _GAP for part in self.held) < breadth(view.title) * self._size():
            self.hold([replace(one, icon_only=bool(one.icon)) for one in buttons(*view.corner, view.back)])
        parts, start, end = self.held, 0.0, width
        if view.back and not self.is_sheets:
            back = parts.pop()
            back.place((left, top, back.least_width(), height))
            start = back.least_width() + _GAP
        for part in reversed(parts):
            end -= part.least_width() + _GAP
            part.place((left + end + _GAP, top, part.least_width(), height))
        self._span = start or 4 * (not self.is_sheets), end - start

    def draw(self, pen: Pen, width: float, height: float) -> None:
        title, (left, room) = self.block.title, self._span
        if breadth(title) * 17 > room and (lines := Paragraph(title, 16, room, bold=True)).height <= height:
            pen.paragraph(lines, left, (height - lines.height) / 2, palette.INK)
        else:
            pen.label(title, (left, height / 2), self._size(), palette.INK, anchor="start", widest=room, least=16)

    def _size(self) -> float:
        return theme.sized(22 if self.is_sheets else 26, 20)


class Footer(Holder[tuple[Button, ...]]):
    """Short of room, icons go above their labels. After that the main button takes a row of its own."""

    def show(self, block: tuple[Button, ...]) -> None:
        self.block = block
        self.hold(block)

    def least_width(self) -> float:
        """For one row."""
        return float(sum(part.least_width() + 16 + _GAP for part in self.held))

    def height_for(self, width: float) -> float:
        return max(len(_rows(self.held, width)) * (_tall() + _GAP) - _GAP, 0)

    def arrange(self, area: Area) -> None:
        left, top, width, _ = area
        for number, row in enumerate(_rows(self.held, width)):
            x = left
            for (part, _, is_stacked), wide in zip(row, _shared(row, width), strict=True):
                part.is_stacked = is_stacked
                part.place((x, top + number * (_tall() + _GAP), wide, _tall()))
                x += wide + _GAP


def _tall() -> float:
    return theme.sized(60, 52)


def _rows(parts: list[ButtonPart], width: float) -> list[_Row]:
    if not parts:
        return []
    for stacks in (False, True):
        stacked = [stacks and not part.is_main for part in parts]
        row = [
            (part, part.stacked_width() if on else part.least_width(), on)
            for part, on in zip(parts, stacked, strict=True)
        ]
        if len(parts) == 1 or sum(least + _GAP for _, least, _ in row) - _GAP <= width:
            return [row]
    main, rest = [part for part in parts if part.is_main], [part for part in parts if not part.is_main]
    if not (main and rest):
        rest, main = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    return _rows(rest, width) + _rows(main, width)


def _shared(row: _Row, width: float) -> list[float]:
    """Evenly, as far as their labels allow, but with more for a main button among tools."""
    weights = [0.0 if part.block.icon_only else 2 if part.is_main and len(row) > 2 else 1 for part, _, _ in row]
    weights = weights if any(weights) else [1] * len(row)
    leasts = [_tall() if part.block.icon_only else least for part, least, _ in row]
    room, fixed = width - _GAP * (len(row) - 1), set[int]()
    while len(fixed) < len(row):
        free = [n for n in range(len(row)) if n not in fixed]
        unit = (room - sum(leasts[n] for n in fixed)) / sum(weights[n] for n in free)
        if not (squeezed := {n for n in free if weights[n] * unit < leasts[n]}):
            return [leasts[n] if n in fixed else weights[n] * unit for n in range(len(row))]
        fixed |= squeezed
    return [least * room / sum(leasts) for least in leasts]
