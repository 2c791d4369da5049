"""Parts that hold others, and keep them from one view to the next."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from mobile.app import theme
from mobile.app.widgets.blocks import BarPart, DrawingPart, StatusPart, TablePart, TextPart
from mobile.app.widgets.controls import ButtonPart, FieldPart, ItemPart, StepperPart, TogglePart
from mobile.app.widgets.part import Part, Shown, inset
from mobile.app.widgets.pen import Pen
from mobile.app.widgets.scoreboard import ScoreboardPart
from mobile.app.widgets.text import Paragraph
from referee.present.views import blocks, palette
from referee.present.views.blocks import Block, Button, Choice, Field, Group, Item
from referee.present.views.commands import Command, command
from referee.present.views.shapes import Area, Drawing

_GROUNDS = {"panel": palette.PANEL, "felt": palette.FELT}
_ACROSS = 8  # between blocks that are side by side
Placed = list[tuple[Part[Any], Area]]


class Holder(Part[Shown]):
    def build(self) -> None:
        self._held: dict[object, Part[Any]] = {}

    @property
    def held(self) -> list[Any]:
        return list(self._held.values())

    def hold(self, shown: Sequence[Block]) -> None:
        before, self._held, seen = self._held, {}, Counter[object]()
        for block in filter(_can_be_shown, shown):
            seen[identity := _identity(block)] += 1
            if (part := before.pop((identity, seen[identity]), None)) is None:
                self.add_widget(part := _PARTS[type(block)](block, self.link))
            else:
                part.show(block)
            self._held[identity, seen[identity]] = part
        for part in before.values():
            for one in part.walk(restrict=True):
                if isinstance(one, FieldPart):
                    one.input.focus = False
            self.remove_widget(part)


def _can_be_shown(block: Block) -> bool:
    """The rest are for a browser."""
    return type(block) in _PARTS and not getattr(block, "picks", None)


def _identity(block: Block) -> object:
    """What stays the same about a block, wherever it moves to."""
    return type(block), tuple(_fields(block)) if isinstance(block, Group) else getattr(block, "command", None)


def _fields(group: Group) -> Iterator[Command]:
    """The first, if it has any."""
    for block in group.blocks:
        found = [block.command] if isinstance(block, Field) else _fields(block) if isinstance(block, Group) else []
        for one in found:
            yield one
            return


class GroupPart(Holder[Group]):
    stretches = True
    _laid: tuple[object, Placed, float] = None, [], 0  # the latest layout, after what it was made for

    def show(self, block: Group) -> None:
        if block != self.block or not self._held:
            self.block, self._laid = block, (None, [], 0)
            self.hold(block.blocks)

    def least_width(self) -> float:
        widths = [part.least_width() for part in self.held] or [0]
        in_a_row = min(max(widths) * len(widths) + _ACROSS * (len(widths) - 1), 300) if self.block.across else 0
        return float(max(*widths, in_a_row) + 2 * self._padding())

    def height_for(self, width: float) -> float:
        return self._layout(width)[1]

    def arrange(self, area: Area) -> None:
        for part, (left, top, width, height) in self._layout(area[2])[0]:
            part.place((area[0] + left, area[1] + top, width, height))

    def draw(self, pen: Pen, width: float, height: float) -> None:
        if ground := _GROUNDS.get(self.block.ground):
            # In a sheet, which is itself a panel, it needs another colour.
            pen.patch((0, 0, width, height), palette.NIGHT if self._is_on_panel(ground) else ground, 18)
        pen.paragraph(self._title(width), self._padding(), self._padding(), palette.INK)

    def columns(self, width: float) -> int:
        count = len(self._held)
        if not self.block.across or not count:
            return 1
        fitting = max(int((width + _ACROSS) / (max(part.least_width() for part in self.held) + _ACROSS)), 1)
        return math.ceil(count / math.ceil(count / fitting))

    def gap(self) -> float:
        return _ACROSS if all(isinstance(part, ButtonPart) for part in self.held) else theme.sized(12, 10)

    def _is_on_panel(self, ground: str) -> bool:
        above = self.parent
        while isinstance(above, Part) and getattr(above, "ground", None) is None:
            above = above.parent
        return bool(getattr(above, "ground", None) == ground)

    def _padding(self) -> float:
        return theme.sized(16, 12) if self.block.ground in _GROUNDS else 0

    def _title(self, width: float) -> Paragraph:
        return Paragraph(self.block.title, theme.sized(18, 17), width - 2 * self._padding(), bold=True)

    def _layout(self, width: float) -> tuple[Placed, float]:
        if self._laid[0] != (made_for := (width, theme.room())):
            self._laid = made_for, *self._lay_out(width)
        return self._laid[1:]

    def _lay_out(self, whole: float) -> tuple[Placed, float]:
        left, top, width, _ = inset((0, 0, whole, 0), self._padding(), self._padding())
        parts, columns, gap, placed = self.held, self.columns(width), self.gap(), Placed()
        top += self._title(whole).height
        for first in range(0, len(parts), columns):
            row = parts[first : first + columns]
            top += _gap_above(parts[first - 1].block, row[0].block, gap) if first else 6 * bool(self.block.title)
            shares = len(row) if columns <= 3 and isinstance(row[0], ButtonPart) else columns
            wide = (width - gap * (shares - 1)) / shares
            heights = [part.height_for(wide) for part in row]
            for number, (part, own) in enumerate(zip(row, heights, strict=True)):
                tall = min(max(heights), 64 if isinstance(part, ButtonPart) else math.inf) if part.stretches else own
                placed.append((part, (left + number * (wide + gap), top + (max(heights) - tall) / 2, wide, tall)))
            top += max(heights)
        return placed, top + self._padding()


def _gap_above(before: Block, block: Block, usual: float) -> float:
    if isinstance(before, Item) and isinstance(block, Item):
        return 6
    if isinstance(before, blocks.Text) and isinstance(block, blocks.Text):
        return 6
    return usual + 6 if isinstance(block, Group) and block.title and block.ground == "none" else usual


class ChoicePart(Holder[Choice]):
    """A row of buttons, each of which sends the choice's command with its own value."""

    def build(self) -> None:
        self._outer = self.link
        self.link = replace(self.link, send=lambda chosen, _: self._outer.send(self.block.command, chosen.args[0]))
        super().build()

    def show(self, block: Choice) -> None:
        self.block = block
        self._options(ticked=False)

    def least_width(self) -> float:
        return float(self.held[0].least_width())

    def height_for(self, width: float) -> float:
        self._options(ticked=False)
        return self._label(width) + float(self.held[0].height_for(width))

    def arrange(self, area: Area) -> None:
        left, top, width, height = area
        self._options(ticked=False)
        columns = self.held[0].columns(width)
        self._options(ticked=True)
        if self.held[0].columns(width) != columns:  # or the buttons would move about as the choice changed
            self._options(ticked=False)
        self.held[0].place((left, top + self._label(width), width, height - self._label(width)))

    def draw(self, pen: Pen, width: float, height: float) -> None:
        pen.paragraph(Paragraph(self.block.label, 15, width, bold=True), 0, 0, palette.SOFT)

    def _label(self, width: float) -> float:
        return Paragraph(self.block.label, 15, width, bold=True).height + 6 * bool(self.block.label)

    def _options(self, *, ticked: bool) -> None:
        options = [Button(label, command("choose", value)) for value, label in self.block.options]
        chosen = [
            replace(one, icon="check" if ticked else None, look="chosen")
            if one.command.args[0] == self.block.chosen
            else one
            for one in options
        ]
        self.hold([Group(tuple(chosen), across=True)])


_PARTS: dict[type, type[Part[Any]]] = {
    blocks.Text: TextPart,
    Button: ButtonPart,
    blocks.Toggle: TogglePart,
    Choice: ChoicePart,
    Field: FieldPart,
    blocks.Stepper: StepperPart,
    Item: ItemPart,
    blocks.Status: StatusPart,
    blocks.Table: TablePart,
    blocks.Bar: BarPart,
    blocks.Scoreboard: ScoreboardPart,
    Drawing: DrawingPart,
    Group: GroupPart,
}
