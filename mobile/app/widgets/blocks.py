"""The blocks that are only read."""

import time

from mobile.app import theme
from mobile.app.widgets.controls import RADIUS
from mobile.app.widgets.part import Part
from mobile.app.widgets.pen import Pen
from mobile.app.widgets.shapes import Mover, paint
from mobile.app.widgets.text import Paragraph, breadth
from mobile.app.widgets.textures import fitted
from mobile.pace import Pace
from referee.present.views import palette
from referee.present.views.blocks import Bar, Status, Table, Text
from referee.present.views.shapes import Drawing

_SIZES = {"small": (14, 13), "body": (17, 16), "heading": (22, 19), "large": (32, 26), "huge": (60, 42)}
_GROUNDS = {"good": palette.DEEP_GREEN, "plain": palette.SLATE, "bad": palette.RED}
_FRAMES_A_SECOND = 30  # of an animation


class TextPart(Part[Text]):
    def least_width(self) -> float:
        return min(breadth(self.block.text, bold=self._is_bold()) * self._size() + self._beside(), 150)

    def height_for(self, width: float) -> float:
        return max(self._words(width).height + self._above(), self._beside() - 10)

    def draw(self, pen: Pen, width: float, height: float) -> None:
        text, ink, words = self.block, theme.TONES[self.block.tone], self._words(width)
        if text.icon and text.centred:
            colour = palette.GOLD if text.icon == "win" else ink
            pen.icon(text.icon, (width / 2, self._above() / 2 - 4), self._above() - 8, colour)
        elif text.icon:
            pen.icon(text.icon, (self._beside() / 2 - 5, height / 2), self._beside() - 10, ink)
        pen.paragraph(words, self._beside(), (height + self._above() - words.height) / 2, ink)

    def _size(self) -> float:
        return theme.sized(*_SIZES[self.block.size])

    def _is_bold(self) -> bool:
        return self.block.size not in ("small", "body")

    def _above(self) -> float:
        return min(self._size() * 2.4, 80) + 8 if self.block.icon and self.block.centred else 0

    def _beside(self) -> float:
        return self._size() * 1.35 + 10 if self.block.icon and not self.block.centred else 0

    def _words(self, width: float) -> Paragraph:
        text, size, width = self.block.text, self._size(), width - self._beside()
        if self._is_bold():  # a heading shrinks rather than break a word
            size = max(min(size, width / max(map(breadth, text.split()), default=1)), 16)
        return Paragraph(text, size, width, bold=self._is_bold(), align="center" if self.block.centred else "left")


class StatusPart(Part[Status]):
    """It grows only for a long message, so that the picture beside it keeps still."""

    stretches = True

    def height_for(self, width: float) -> float:
        return max(sum(words.height for words in self._words(width)) + 12, theme.sized(64, 52))

    def draw(self, pen: Pen, width: float, height: float) -> None:
        pen.patch((0, 0, width, height), _GROUNDS[self.block.tone], RADIUS)
        left, (headline, detail) = theme.sized(60, 48), self._words(width)
        pen.icon(self.block.icon, (left / 2, height / 2), theme.sized(32, 26), palette.INK)
        top = pen.paragraph(headline, left, (height - headline.height - detail.height) / 2, palette.INK)
        pen.paragraph(detail, left, top, palette.INK)

    def _words(self, width: float) -> tuple[Paragraph, Paragraph]:
        width -= theme.sized(72, 56)
        headline = Paragraph(self.block.headline, theme.sized(19, 15), width, bold=True)
        return headline, Paragraph(self.block.detail, theme.sized(16, 13), width)


class TablePart(Part[Table]):
    def least_width(self) -> float:
        return min(sum(self._wanted()), 320)

    def height_for(self, width: float) -> float:
        return sum(_row_height(row) for row in self._cells(width))

    def draw(self, pen: Pen, width: float, height: float) -> None:
        table, top, widths = self.block, 0.0, self._widths(width)
        for number, row in enumerate(self._cells(width)):
            if number:
                pen.patch((0, top, width, 1), palette.faded(palette.LINE, 0.5))
            for column, cell in enumerate(row):
                ink = palette.INK if column else palette.SOFT
                if table.heads and not number:
                    ink = theme.TONES[table.tones[column]] if column < len(table.tones) else palette.SOFT
                pen.paragraph(cell, sum(widths[:column]), top + (_row_height(row) - cell.height) / 2, ink)
            top += _row_height(row)

    def _rows(self) -> list[tuple[str, ...]]:
        return [row for row in (self.block.heads, *self.block.rows) if row]

    def _wanted(self) -> list[float]:
        rows, size = self._rows(), theme.sized(16, 14)
        columns = range(max(map(len, rows), default=0))
        return [max(breadth(row[n], bold=n > 0) for row in rows if n < len(row)) * size + 10 for n in columns]

    def _widths(self, width: float) -> list[float]:
        """Spare room is shared evenly. If there is too little, the widest columns give way."""
        wanted = self._wanted()
        if sum(wanted) <= width:
            return [one + (width - sum(wanted)) / len(wanted) for one in wanted]
        ranked = sorted(wanted)
        most = max((width - sum(ranked[:n])) / (len(ranked) - n) for n in range(len(ranked)))
        return [min(one, most) for one in wanted]

    def _cells(self, width: float) -> list[list[Paragraph]]:
        widths, size = self._widths(width), theme.sized(16, 14)
        return [
            [
                Paragraph(cell, size, widths[n], bold=n > 0, align="center" if n else "left")
                for n, cell in enumerate(row)
            ]
            for row in self._rows()
        ]


def _row_height(row: list[Paragraph]) -> float:
    return max(cell.height for cell in row) + 12


class BarPart(Part[Bar]):
    _step = 0  # of its sweep, while it does not know how far things have got

    def state(self) -> object:
        return self._step

    def tick(self, now: float) -> None:
        if self.block.part is None:
            self._step = int(now * 15) % 30
            self.refresh()

    def height_for(self, width: float) -> float:
        return 12 + (Paragraph(self.block.label, 15, width).height + 6 if self.block.label else 0)

    def draw(self, pen: Pen, width: float, height: float) -> None:
        pen.paragraph(Paragraph(self.block.label, 15, width), 0, 0, palette.SOFT)
        pen.patch((0, height - 12, width, 12), palette.LINE, 6)
        if (part := self.block.part) is None:
            pen.patch((abs(self._step - 15) / 15 * width * 0.75, height - 12, width / 4, 12), palette.GOLD, 6)
        elif part > 0:
            pen.patch((0, height - 12, max(min(part, 1) * width, 12), 12), palette.GOLD, 6)


class DrawingPart(Part[Drawing]):
    def build(self) -> None:
        self._movers: list[Mover] = []
        self._began, self._frame, self._pace = time.monotonic(), 0, Pace()

    def show(self, block: Drawing) -> None:
        if block != self.block:
            self.block, self._began = block, time.monotonic()

    def least_width(self) -> float:
        return min(self.block.tallest * self.block.width / self.block.height, 240)

    def height_for(self, width: float) -> float:
        """It always fits in what can be seen of a list, as a QR code must."""
        tallest = self.block.tallest * (theme.sized(1.25, 1) if theme.is_upright() else 1)
        return min(self.whole_height(width), tallest, theme.room()[1] * 0.55)

    def whole_height(self, width: float) -> float:
        return width * self.block.height / self.block.width

    def tick(self, now: float) -> None:
        frame = int((now - self._began) * _FRAMES_A_SECOND)
        if self._movers and self._pace.is_due(now, is_new=frame != self._frame):
            self._frame = frame
            self._move(now)

    def draw(self, pen: Pen, width: float, height: float) -> None:
        drawing, media = self.block, self.link.companion.media
        area = fitted((drawing.width, drawing.height), width, height)
        own = pen.within(area[:2], area[2] / drawing.width)
        if drawing.seconds:  # its shapes may come in from beyond its edges
            with pen.clipped(area):
                self._movers = paint(own, drawing, media)
        else:
            self._movers = paint(own, drawing, media)
        self._move(time.monotonic())

    def _move(self, now: float) -> None:
        for mover in self._movers:
            mover.go_to(max(now - self._began, 0) % self.block.seconds if self.block.seconds else 0)
