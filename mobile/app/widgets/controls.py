"""Everything that is tapped, dragged or typed in. A state always shows by an icon as well as by colour.

Kivy styles a widget by the name of its class, so none may be called Button or Switch.
"""

from collections.abc import Callable, Mapping
from enum import Enum
from functools import partial
from typing import Any, TypeVar

from kivy.graphics import Color, SmoothEllipse, SmoothRoundedRectangle
from kivy.metrics import dp
from kivy.uix.behaviors import ButtonBehavior
from kivy.uix.label import Label
from kivy.uix.textinput import TextInput
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.widgets.boxes import Box, column, grid
from mobile.app.widgets.text import Icon, Text
from referee.present.views.icons import ICONS

Action = Callable[[], object]
_Value = TypeVar("_Value")


class Look(Enum):
    """The ground and the ink."""

    PRIMARY = theme.GOLD, theme.DARK_INK
    PLAIN = theme.RAISED, theme.INK
    QUIET = theme.CLEAR, theme.INK
    GOOD = theme.GREEN, theme.DARK_INK
    DANGER = theme.RED, theme.INK
    CHOSEN = theme.INK, theme.DARK_INK


class Tappable(ButtonBehavior, Box):
    """`name` says what it does, as its label would."""

    def __init__(self, name: str, action: Action, *children: Widget | None, **style: Any) -> None:
        self.name, self._action = name, action
        usual: dict[str, Any] = {"vertical": False, "radius": 14, "ground": theme.CLEAR}
        super().__init__(children=children, **(usual | style))
        self._rest = tuple(self.ground.rgba)

    def on_state(self, *_: object) -> None:
        self.paint(theme.faded(theme.SOFT, 0.6) if self.state == "down" else self._rest)

    def on_release(self) -> None:
        self._action()


class PushButton(Tappable):
    """`stacked` puts the icon above the words. With `icon_only`, `name` is not shown."""

    def __init__(
        self,
        name: str,
        action: Action,
        icon: str | None = None,
        look: Look = Look.PLAIN,
        *,
        height: float = 52,
        width: float | None = None,
        stacked: bool = False,
        icon_only: bool = False,
    ) -> None:
        ground, ink = look.value
        self.icon = Icon(icon, 26 if height > 56 or icon_only else 22, ink) if icon else None
        self.label = None if icon_only else _Caption(name, 12 if stacked else 20 if height > 60 else 16, ink)
        super().__init__(
            name, action, Widget(), self.icon, self.label, Widget(), vertical=stacked, ground=ground, fills=True, gap=0
        )
        if self.label and self.icon and not stacked:
            self.label.padding = (dp(7), 0, 0, 0)
        self.size_hint_y, self.height, self.pos_hint = None, dp(height), {"center_y": 0.5}
        if width or icon_only:
            self.size_hint_x, self.width = None, dp(width or height)
        self.bind(width=self._make_room)

    def show(self, name: str, icon: str | None = None, look: Look | None = None) -> None:
        self.name = name
        if self.label:
            self.label.text = name
        if self.icon and icon:
            self.icon.text = ICONS[icon]
        if look:
            self._rest = look.value[0]
            self.paint(self._rest)
            for part in self.children:
                part.color = look.value[1]

    def _make_room(self, *_: object) -> None:
        if self.label:
            beside = self.icon.width if self.icon and self.orientation == "horizontal" else 0
            self.label.limit(self.width - beside - dp(8))


class _Caption(Label):
    def __init__(self, text: str, size: float, ink: theme.Colour) -> None:
        super().__init__(text=text, font_size=dp(size), color=ink, bold=True)
        self.size_hint, self.pos_hint = (None, None), {"center_x": 0.5, "center_y": 0.5}
        self.shorten_from = "right"

    def on_texture_size(self, *_: object) -> None:
        self.size = self.texture_size

    def limit(self, width: float) -> None:
        """A long name is cut short."""
        self.text_size: tuple[float | None, None] = (None, None)
        self.shorten = False
        self.texture_update()
        if self.texture_size[0] > width > dp(30):
            self.shorten, self.text_size = True, (width, None)


class Toggle(Tappable):
    def __init__(self, name: str, is_on: bool, changed: Callable[[bool], object], about: str = "") -> None:
        self.is_on, self._changed, self._icon = is_on, changed, Icon("off", 28)
        words = column(Text(name, bold=True), Text(about, 14, theme.SOFT) if about else None, gap=2)
        words.pos_hint = {"center_y": 0.5}
        strut = Widget(size_hint=(None, None), size=(0, dp(theme.TOUCH - 8)))
        super().__init__(name, self._flip, self._icon, words, strut, pad=(4, 4, 0, 4))
        self._draw()

    def _flip(self) -> None:
        self.is_on = not self.is_on
        self._draw()
        self._changed(self.is_on)

    def _draw(self) -> None:
        self._icon.text, self._icon.color = (ICONS["on"], theme.GOLD) if self.is_on else (ICONS["off"], theme.SOFT)


def choice(options: Mapping[_Value, str], chosen: object, choose: Callable[[_Value], object], columns: int = 0) -> Any:
    buttons = [
        PushButton(
            name, partial(choose, value), *(("check", Look.CHOSEN) if value == chosen else ()), height=theme.TOUCH
        )
        for value, name in options.items()
    ]
    return grid(buttons, columns or len(buttons))


def item(title: str, about: str, action: Action, icon: Widget | None = None) -> Tappable:
    """One entry of a list."""
    words = column(Text(title, bold=True), Text(about, 14, theme.SOFT) if about else None, gap=2)
    words.pos_hint = {"center_y": 0.5}
    return Tappable(title, action, icon, words, Icon("right", 26, theme.SOFT), pad=12, ground=theme.RAISED)


class Field(TextInput):
    def __init__(self, name: str, text: str, longest: int, changed: Callable[[str], object]) -> None:
        super().__init__(multiline=False, write_tab=False, font_size=dp(20), size_hint_y=None, height=dp(52))
        self.name = self.hint_text = name
        self.background_normal = self.background_active = ""
        self.background_color, self.foreground_color, self.cursor_color = theme.NIGHT, theme.INK, theme.GOLD
        self.hint_text_color, self.padding = theme.faded(theme.SOFT, 0.8), (dp(14), dp(14), dp(14), 0)
        self.input_filter = lambda typed, _: "".join(filter(str.isprintable, typed))[: max(longest - len(self.text), 0)]
        self.text: str = text
        self.bind(text=lambda _, typed: changed(typed))


class Scrubber(Widget):
    """A slider from 0 to 1, with a notch at `mark`."""

    name = "Scrub"

    def __init__(self, mark: float, moved: Callable[[float], object]) -> None:
        super().__init__(size_hint_y=None, height=dp(theme.TOUCH))
        self._mark, self._moved, self._part = mark, moved, 0.0
        self.bind(pos=self._draw, size=self._draw)

    def show(self, part: float) -> None:
        self._part = part
        self._draw()

    def on_touch_down(self, touch: Any) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        touch.grab(self)
        self._seek(touch.x)
        return True

    def on_touch_move(self, touch: Any) -> bool:
        if touch.grab_current is self:
            self._seek(touch.x)
        return touch.grab_current is self

    def _seek(self, x: float) -> None:
        self._moved(min(max((x - self.x - dp(14)) / (self.width - dp(28)), 0), 1))

    def _draw(self, *_: object) -> None:
        left, length, y = self.x + dp(14), self.width - dp(28), self.y + self.height / 2
        self.canvas.clear()
        with self.canvas:
            for colour, part in ((theme.LINE, 1), (theme.GOLD, self._part)):
                Color(*colour)
                SmoothRoundedRectangle(pos=(left, y - dp(3)), size=(max(length * part, dp(6)), dp(6)), radius=[dp(3)])
            Color(*theme.INK)
            SmoothRoundedRectangle(
                pos=(left + length * self._mark - dp(2), y - dp(18)), size=(dp(4), dp(36)), radius=[dp(2)]
            )
            Color(*theme.GOLD)
            SmoothEllipse(pos=(left + length * self._part - dp(13), y - dp(13)), size=(dp(26), dp(26)))
