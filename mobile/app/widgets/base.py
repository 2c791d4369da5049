"""Kivy's layouts, label and button behaviour, as all the widgets use them. `style.kv` has their look.

A block's widget is as tall as its `size_hint_min_y`, so that it can also stretch to its neighbours' height.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from kivy.core.window import Window
from kivy.lang import Builder
from kivy.metrics import dp
from kivy.properties import ColorProperty, NumericProperty, ObjectProperty
from kivy.uix.behaviors import ButtonBehavior
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.gridlayout import GridLayout
from kivy.uix.label import Label
from kivy.uix.widget import Widget

from mobile.app.speaker import Speaker
from mobile.app.widgets.text import breadth, glyph
from referee.present.companion import Companion
from referee.present.views import palette
from referee.present.views.commands import Command

SLOP = 10  # how far a finger may slip in a tap
SCROLLS = "scrolls"  # in a touch's notes, once it is moving a list
CLEAR = "#00000000"
_Layout = TypeVar("_Layout", bound=Widget)


@dataclass(frozen=True)
class Link:
    """A widget's way to the rest of the app."""

    send: Callable[[Command, object], object]  # with the control's value
    companion: Companion
    speaker: Speaker
    panel: str = palette.PANEL  # the colour of panels here


class Part:
    least_width = NumericProperty("240dp")  # any narrower, it would be squeezed


class Grounded:
    ground = ColorProperty(CLEAR)
    radius = NumericProperty("14dp")


class Row(Part, BoxLayout):
    least_height = NumericProperty(0)

    def __init__(self, *children: Widget | None, **options: Any) -> None:
        super().__init__(**{"width": 0, **options})
        fill(self, *children)


class Column(Part, GridLayout):
    """Unlike a `BoxLayout`, it keeps its children at the top when it is stretched."""

    def __init__(self, *children: Widget | None, **options: Any) -> None:
        super().__init__(cols=1, width=0, **options)
        fill(self, *children)


class Card(Grounded, Row):
    """A row on a rounded ground."""


class Words(Part, Label):
    """Wrapped, and never read as markup. It shrinks, as far as 16 points, to keep `unbroken` on one line."""

    def __init__(self, text: str, font_size: float, color: str = palette.INK, unbroken: str = "", **more: Any) -> None:
        self._largest, self._unbroken = font_size, unbroken
        super().__init__(text=text, font_size=font_size, color=color, width=0, **more)

    def on_width(self, _: object, width: float) -> None:
        if self._unbroken:
            self.font_size = max(min(self._largest, width // max(breadth(self._unbroken), 1)), dp(16))

    def texture_update(self, *_: object) -> None:
        if self.width >= 1:  # setting text is slow, so it waits to be laid out
            super().texture_update()


class Icon(Widget):
    """Unlike a `Label`, it shares its texture with all that look the same."""

    glyph = ObjectProperty(rebind=True)
    color = ColorProperty()

    def __init__(self, name: str, size: float, color: str = palette.INK, **options: Any) -> None:
        super().__init__(glyph=glyph(name, size), color=color, size=(size, size), **{"size_hint_x": None, **options})


class Tappable(ButtonBehavior):
    """It sends its `offer` even if the view has moved it or dropped it since the finger came down."""

    def __init__(self, label: str, link: Link, offer: tuple[Command, object], **options: Any) -> None:
        self.label, self.link, self.offer = label, link, offer
        super().__init__(**options)

    def on_press(self) -> None:
        self.last_touch.ud["pressed"] = self, self.last_touch.spos

    def on_touch_move(self, touch: Any) -> bool:
        if touch.grab_current is self:
            self.state = "down" if self._is_held(touch) else "normal"
        return bool(super().on_touch_move(touch))

    def on_release(self) -> None:
        if self._is_held(self.last_touch):
            self.link.send(*self.offer)

    def _is_held(self, touch: Any) -> bool:
        x, y = touch.ud["pressed"][1]
        slipped = math.hypot((touch.sx - x) * Window.width, (touch.sy - y) * Window.height)
        return SCROLLS not in touch.ud and (slipped < dp(SLOP) or self.collide_point(*touch.pos))


def fill(layout: _Layout, *children: Widget | None) -> _Layout:
    """Makes those its children, from wherever they were, and returns it."""
    if (wanted := [child for child in children if child is not None]) != layout.children[::-1]:
        layout.clear_widgets()
        for child in wanted:
            if child.parent:
                child.parent.remove_widget(child)
            layout.add_widget(child)
    return layout


def words(text: str, font_size: float, color: str = palette.INK, **options: Any) -> Words | None:
    return Words(text, font_size, color, **options) if text.strip() else None


Builder.load_file(str(Path(__file__).with_name("style.kv")))
