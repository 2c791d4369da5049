"""The blocks that are only read."""

import time

from kivy.metrics import dp
from kivy.properties import NumericProperty
from kivy.uix.progressbar import ProgressBar

from mobile.app import theme
from mobile.app.widgets.base import Card, Column, Icon, Link, Part, Row, Words, words
from mobile.app.widgets.painted import Painted
from mobile.app.widgets.pen import Pen
from mobile.app.widgets.shapes import Mover, paint
from mobile.app.widgets.text import breadth
from mobile.app.widgets.textures import fitted
from mobile.pace import Pace
from referee.present.views import palette
from referee.present.views.blocks import Bar, Status, Table, Text
from referee.present.views.shapes import Drawing

_SIZES = {"small": (14, 13), "body": (17, 16), "heading": (22, 19), "large": (32, 26), "huge": (60, 42)}
_GROUNDS = {"good": palette.DEEP_GREEN, "plain": palette.SLATE, "bad": palette.RED}
_FRAMES_A_SECOND = 30  # of an animation


def text(block: Text, _: Link) -> Part:
    size, ink, bold = theme.sized(*_SIZES[block.size]), theme.TONES[block.tone], block.size not in ("small", "body")
    longest = max(block.text.split(), key=breadth, default="") if bold else ""
    shown: Part = Words(block.text, size, ink, longest, bold=bold, halign="center" if block.centred else "left")
    if block.icon and block.centred:
        icon = Icon(block.icon, min(size * 2.4, dp(80)), palette.GOLD if block.icon == "win" else ink, size_hint_x=1)
        shown = Column(icon, shown, spacing=dp(8))
    elif block.icon:
        shown = Row(Icon(block.icon, size * 1.35, ink), shown, spacing=dp(10))
    shown.least_width = min((breadth(block.text, bold=bold) + 2 * bool(block.icon)) * size, dp(150))
    return shown


def status(block: Status, _: Link) -> Card:
    """It grows only for a long message, so that the picture beside it keeps still."""
    icon = Icon(block.icon, theme.sized(32, 26))
    icon.size = theme.sized(60, 48), theme.sized(52, 40)
    headline, detail = words(block.headline, theme.sized(19, 15), bold=True), words(block.detail, theme.sized(16, 13))
    return Card(icon, Column(headline, detail), ground=_GROUNDS[block.tone], padding=(0, dp(6), dp(10), dp(6)))


class TablePart(Column):
    def __init__(self, block: Table, _: Link) -> None:
        rows, size = [row for row in (block.heads, *block.rows) if row], theme.sized(16, 14)
        columns = range(max(map(len, rows), default=0))
        self._wanted = [
            max(breadth(row[n], bold=n > 0) for row in rows if n < len(row)) * size + dp(10) for n in columns
        ]
        self._cells: list[tuple[int, Words]] = []
        super().__init__(least_width=min(sum(self._wanted), dp(320)))
        for number, row in enumerate(rows):
            inks = [palette.SOFT, *[palette.INK] * len(row)]
            if number:
                self.add_widget(Card(ground=palette.faded(palette.LINE, 0.5), radius=0, padding=(0, 1, 0, 0)))
            elif block.heads:
                inks = [*(theme.TONES[tone] for tone in block.tones), *[palette.SOFT] * len(row)]
            cells = [
                Words(cell, size, inks[n], bold=n > 0, halign="center" if n else "left", size_hint_x=None)
                for n, cell in enumerate(row)
            ]
            self._cells += enumerate(cells)
            self.add_widget(Row(*cells, padding=(0, dp(6))))

    def on_width(self, _: object, width: float) -> None:
        """Spare room is shared evenly. If there is too little, the widest columns give way."""
        ranked = sorted(self._wanted)
        spare = max(width - sum(ranked), 0) / max(len(ranked), 1)
        most = max(((width - sum(ranked[:n])) / (len(ranked) - n) for n in range(len(ranked))), default=0)
        for column, cell in self._cells:
            cell.width = self._wanted[column] + spare if spare else min(self._wanted[column], most)


class Gauge(ProgressBar):
    start = NumericProperty(0)
    sweeps = False  # while it is not known how far things have got

    def tick(self, now: float) -> None:
        if self.sweeps:
            self.start = abs(int(now * 15) % 30 - 15) / 20


def bar(block: Bar, _: Link) -> Column:
    gauge = Gauge(max=1)
    gauge.sweeps, gauge.value = block.part is None, 0.25 if block.part is None else block.part
    return Column(words(block.label, dp(15), palette.SOFT), gauge, spacing=dp(6))


class DrawingPart(Painted[Drawing]):
    def __init__(self, block: Drawing, link: Link) -> None:
        super().__init__(block, link, least_width=dp(min(block.tallest * block.width / block.height, 240)))
        self._movers: list[Mover] = []
        self._began, self._frame, self._pace = time.monotonic(), 0, Pace()

    def show(self, block: Drawing) -> None:
        if block != self.block:
            self._began = time.monotonic()
        super().show(block)

    def height_for(self, width: float) -> float:
        """It always fits in what can be seen of a list, as a QR code must."""
        tallest = self.block.tallest * (theme.sized(1.25, 1) if theme.is_upright() else dp(1))
        return float(min(self.stage_height(width), tallest, dp(theme.room()[1]) * 0.55))

    def stage_height(self, width: float) -> float:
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
