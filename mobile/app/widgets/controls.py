"""What is tapped or typed in. A state always shows by an icon as well as by colour.

Kivy styles a widget by the name of its class, so none may be called Button, Label or Switch.
"""

from dataclasses import replace
from typing import Any

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.textinput import TextInput

from mobile.app import theme
from mobile.app.theme import TOUCH
from mobile.app.widgets.part import Part, Tappable
from mobile.app.widgets.pen import Pen, rgba
from mobile.app.widgets.text import Paragraph, breadth
from referee.present.views import palette
from referee.present.views.blocks import Button, Field, Item, Look, Stepper, Toggle
from referee.present.views.commands import Command
from referee.present.views.shapes import Area

RADIUS = 14
_LOOKS: dict[Look, tuple[str | None, str]] = {  # the ground and the ink
    "plain": (palette.RAISED, palette.INK),
    "primary": (palette.GOLD, palette.DARK_INK),
    "good": (palette.GREEN, palette.DARK_INK),
    "danger": (palette.RED, palette.INK),
    "quiet": (None, palette.INK),
    "chosen": (palette.INK, palette.DARK_INK),
}
_PRESSED = palette.faded(palette.SOFT, 0.35)
_WORDS, _SMALL, _BESIDE = 16, 12, 30  # a button's label, one under an icon, and the room for an icon before one
_FIELD, _CAPTION = 52, 24


def _ground(pen: Pen, width: float, height: float, colour: str | None, is_down: bool) -> None:
    for layer in filter(None, (colour, _PRESSED * is_down)):
        pen.patch((0, 0, width, height), layer, RADIUS)


class ButtonPart(Tappable[Button]):
    is_dimmed = False
    is_stacked = False  # its icon goes above its label
    stretches = True

    @property
    def is_main(self) -> bool:
        return self.block.look in ("primary", "good")

    def offer(self) -> tuple[Command, object] | None:
        return None if self.is_dimmed else (self.block.command, None)

    def state(self) -> object:
        return self.is_down, self.is_dimmed, self.is_stacked

    def least_width(self) -> float:
        if self.block.icon_only:
            return TOUCH
        return max(breadth(self.block.label) * _WORDS + _BESIDE * bool(self.block.icon) + 20, TOUCH)

    def stacked_width(self) -> float:
        if self.block.icon_only or not self.block.icon:
            return self.least_width()
        return max(breadth(self.block.label) * _SMALL + 10, TOUCH)

    def height_for(self, width: float) -> float:
        return theme.sized(64, 56) if self.is_main else theme.sized(52, TOUCH)

    def draw(self, pen: Pen, width: float, height: float) -> None:
        (ground, ink), label, icon = _LOOKS[self.block.look], self.block.label, self.block.icon
        if self.is_dimmed:
            ground, ink = palette.faded(palette.RAISED, 0.4), palette.faded(palette.SOFT, 0.4)
        _ground(pen, width, height, ground, self.is_down)
        x, y = width / 2, height / 2
        if icon and self.block.icon_only:
            pen.icon(icon, (x, y), 26, ink)
        elif icon and self.is_stacked:
            pen.icon(icon, (x, y - 9), 24, ink)
            pen.label(label, (x, y + 14), _SMALL, ink, widest=width - 6, least=10)
        elif width >= self.least_width() - 8:
            size = 20 if self.is_main and height >= 56 and width > self.least_width() * 1.3 else _WORDS
            beside = _BESIDE * size / _WORDS if icon else 0
            if icon:
                pen.icon(icon, (x - (breadth(label) * size + beside) / 2 + size * 0.7, y), size * 1.4, ink)
            pen.label(label, (x + beside / 2, y), size, ink)
        elif breadth(label) * 14 > width - 12 and " " in label and self._wrapped(width).height <= height:
            pen.paragraph(self._wrapped(width), 6, y - self._wrapped(width).height / 2, ink)
        else:
            pen.label(label, (x, y), _WORDS, ink, widest=width - 12, least=13)

    def _wrapped(self, width: float) -> Paragraph:
        return Paragraph(self.block.label, 14, width - 12, bold=True, align="center")


class TogglePart(Tappable[Toggle]):
    def offer(self) -> tuple[Command, object]:
        return self.block.command, not self.block.on

    def height_for(self, width: float) -> float:
        return max(sum(words.height for words in self._words(width)) + 8, TOUCH)

    def draw(self, pen: Pen, width: float, height: float) -> None:
        _ground(pen, width, height, None, self.is_down)
        icon, colour = ("on", palette.GOLD) if self.block.on else ("off", palette.SOFT)
        pen.icon(icon, (18, height / 2), 28, colour)
        label, about = self._words(width)
        top = pen.paragraph(label, 44, (height - label.height - about.height) / 2, palette.INK)
        pen.paragraph(about, 44, top, palette.SOFT)

    def _words(self, width: float) -> tuple[Paragraph, Paragraph]:
        return Paragraph(self.block.label, 16, width - 48, bold=True), Paragraph(self.block.about, 14, width - 48)


class ItemPart(Tappable[Item]):
    """A soft one has no ground, so that the others stand out."""

    stretches = True

    def build(self) -> None:
        self._extra: ButtonPart | None = None

    def show(self, block: Item) -> None:
        self.block = block
        if self._extra and block.extra:
            self._extra.show(block.extra)
        elif self._extra or block.extra:
            self.clear_widgets()
            self._extra = ButtonPart(block.extra, self.link) if block.extra else None
            if self._extra:
                self.add_widget(self._extra)

    def offer(self) -> tuple[Command, object] | None:
        return (self.block.command, None) if self.block.command else None

    def least_width(self) -> float:
        return 260

    def height_for(self, width: float) -> float:
        words = sum(words.height for words in self._words(width))
        return (
            max(words + 18, TOUCH + 8 * bool(self._extra)) if self.block.command or self._extra else max(words + 6, 30)
        )

    def arrange(self, area: Area) -> None:
        if self._extra:
            width = self._extra.least_width()
            self._extra.place((area[0] + area[2] - width - 4, area[1] + (area[3] - TOUCH) / 2, width, TOUCH))

    def draw(self, pen: Pen, width: float, height: float) -> None:
        item, ink = self.block, theme.TONES[self.block.tone]
        _ground(pen, width, height, palette.RAISED if item.command and item.tone != "soft" else None, self.is_down)
        if item.icon:
            pen.icon(item.icon, (self._left() - 24, height / 2), 24, palette.GOLD if item.tone == "plain" else ink)
        if item.command and not item.extra:
            pen.icon("right", (width - 18, height / 2), 24, palette.SOFT)
        title, detail = self._words(width)
        top = pen.paragraph(title, self._left(), (height - title.height - detail.height) / 2, ink)
        pen.paragraph(detail, self._left(), top, palette.SOFT)

    def _left(self) -> float:
        return 12 * bool(self.block.command) + 36 * bool(self.block.icon)

    def _words(self, width: float) -> tuple[Paragraph, Paragraph]:
        item = self.block
        width -= self._left() + (self._extra.least_width() + 10 if self._extra else 32 * bool(item.command))
        return Paragraph(item.title, 16, width, bold=item.tone != "soft"), Paragraph(item.detail, 14, width)


class StepperPart(Part[Stepper]):
    def build(self) -> None:
        self._buttons = [
            ButtonPart(Button("", Command(""), icon, icon_only=True), self.link) for icon in ("less", "add")
        ]
        for button in self._buttons:
            self.add_widget(button)

    def show(self, block: Stepper) -> None:
        self.block = block
        for part, button in zip(self._buttons, (block.less, block.more), strict=True):
            part.is_dimmed = button is None
            if button:
                part.show(replace(button, icon=part.block.icon, icon_only=True))

    def least_width(self) -> float:
        return self._span() + min(breadth(self.block.label) * 16 + 8, 120)

    def height_for(self, width: float) -> float:
        return max(self._label(width).height, TOUCH)

    def arrange(self, area: Area) -> None:
        left, top, width, height = area
        for button, x in zip(self._buttons, (width - self._span(width), width - TOUCH), strict=True):
            button.place((left + x, top + (height - TOUCH) / 2, TOUCH, TOUCH))

    def draw(self, pen: Pen, width: float, height: float) -> None:
        label, span = self._label(width), self._span(width)
        pen.paragraph(label, 0, (height - label.height) / 2, theme.TONES[self.block.tone])
        pen.label(self.block.text, (width - span / 2, height / 2), 18, palette.INK, widest=span - 2 * TOUCH - 8)

    def _span(self, width: float | None = None) -> float:
        """Of the buttons and the value. It grows in steps, so that the minus keeps still under a finger."""
        wanted = 2 * TOUCH + (104 if breadth(self.block.text) * 18 < 112 else 160)
        return wanted if width is None else min(wanted, width - 70) if self.block.label else width

    def _label(self, width: float) -> Paragraph:
        size = theme.sized(22, 18) if self.block.tone in ("A", "B") else 16
        return Paragraph(self.block.label, size, width - self._span(width) - 8, bold=True)


class FieldPart(Part[Field]):
    def build(self) -> None:
        self.input = box = TextInput(multiline=False, write_tab=False, size_hint=(None, None))
        box.background_normal = box.background_active = ""
        box.background_color, box.foreground_color = (0, 0, 0, 0), rgba(palette.INK)
        box.cursor_color, box.input_filter = rgba(palette.GOLD), self._allowed
        box.bind(text=self._typed, focus=self._focused)
        self.add_widget(box)

    def show(self, block: Field) -> None:
        self.block = block
        if not self.input.focus and self.input.text != block.text:
            self.input.text = block.text

    def state(self) -> object:
        return self.input.focus

    def least_width(self) -> float:
        return 200

    def height_for(self, width: float) -> float:
        return _FIELD + _CAPTION * bool(self.block.label)

    def arrange(self, area: Area) -> None:
        self.input.font_size, self.input.padding = dp(20), (dp(14), dp(14), dp(14), 0)
        self.input.pos, self.input.size = (dp(area[0]), Window.height - dp(area[1] + area[3])), (self.width, dp(_FIELD))

    def draw(self, pen: Pen, width: float, height: float) -> None:
        ink, top = theme.TONES[self.block.tone], height - _FIELD
        pen.label(self.block.label, (2, top - 14), 15, ink, anchor="start", widest=width, least=13)
        pen.patch((0, top, width, _FIELD), palette.GOLD if self.input.focus else palette.LINE, 12)
        pen.patch((1.5, top + 1.5, width - 3, _FIELD - 3), palette.NIGHT, 10.5)

    def _allowed(self, typed: str, _: bool) -> str:
        return "".join(filter(str.isprintable, typed))[: max(self.block.longest - len(self.input.text), 0)]

    def _typed(self, _: Any, text: str) -> None:
        if self.input.focus:
            self.link.send(self.block.command, text)

    def _focused(self, *_: object) -> None:
        self.show(self.block)
        self.refresh()
