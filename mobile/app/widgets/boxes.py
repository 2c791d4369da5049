"""Rows, columns and panels."""

from collections.abc import Sequence
from typing import Any

from kivy.effects.scroll import ScrollEffect
from kivy.graphics import Color, SmoothRoundedRectangle
from kivy.metrics import dp
from kivy.uix.boxlayout import BoxLayout
from kivy.uix.floatlayout import FloatLayout
from kivy.uix.gridlayout import GridLayout
from kivy.uix.scrollview import ScrollView
from kivy.uix.widget import Widget

from mobile.app import theme


class Box(BoxLayout):
    """As tall as its children, unless it `fills` its parent. Children that are None are left out."""

    def __init__(
        self,
        children: Sequence[Widget | None],
        *,
        vertical: bool,
        gap: float = 12,
        pad: float | tuple[float, ...] = 0,
        ground: theme.Colour | None = None,
        radius: float = 18,
        fills: bool = False,
        width: float | None = None,
    ) -> None:
        padding = [dp(side) for side in pad] if isinstance(pad, tuple) else dp(pad)
        super().__init__(orientation="vertical" if vertical else "horizontal", spacing=dp(gap), padding=padding)
        self.size_hint_x: float | None = 1
        self.size_hint_y: float | None = 1 if fills else None
        if not fills:
            self.bind(minimum_height=self.setter("height"))
        if width:
            self.size_hint_x, self.width = None, dp(width)
        if ground:
            with self.canvas.before:
                self.ground = Color(*ground)
                self._shape = SmoothRoundedRectangle(radius=[dp(radius)])
            self.bind(pos=self._follow, size=self._follow)
        self.replace(*children)

    def replace(self, *children: Widget | None) -> None:
        self.clear_widgets()
        for child in children:
            if child is not None:
                self.add_widget(child)

    def paint(self, ground: theme.Colour) -> None:
        self.ground.rgba = ground
        self._follow()

    def _follow(self, *_: object) -> None:
        # A clear ground would take as long to draw as any other.
        self._shape.pos, self._shape.size = self.pos, self.size if self.ground.a else (0, 0)


def column(*children: Widget | None, **style: Any) -> Box:
    return Box(children, vertical=True, **style)


def row(*children: Widget | None, **style: Any) -> Box:
    return Box(children, vertical=False, **style)


def panel(*children: Widget | None, **style: Any) -> Box:
    return column(*children, **({"pad": 16, "ground": theme.PANEL} | style))


def side_by_side(*children: Widget, stacked: bool, gap: float = 12) -> Box:
    """With their tops in line."""
    for child in children:
        child.pos_hint = {"top": 1}
    return Box(children, vertical=stacked, gap=gap)


def grid(children: Sequence[Widget | None], columns: int, gap: float = 8) -> GridLayout:
    made = GridLayout(cols=columns, spacing=dp(gap), size_hint_y=None)
    made.bind(minimum_height=made.setter("height"))
    for child in children:
        if child is not None:
            made.add_widget(child)
    return made


def scrolling(content: Widget) -> ScrollView:
    view = ScrollView(do_scroll_x=False, bar_width=dp(4), bar_color=theme.SOFT, effect_cls=ScrollEffect)
    view.bar_inactive_color = theme.faded(theme.SOFT, 0.5)
    view.always_overscroll = False
    # Kivy would let content that is shorter than the view sink to the bottom.
    holder = column(content, Widget(), gap=0, fills=True)
    content.bind(height=holder.setter("size_hint_min_y"))
    holder.size_hint_min_y = content.height
    view.add_widget(holder)
    return view


def centred(content: Widget, widest: float) -> Box:
    """No wider than that, with the spare room shared either side."""
    content.size_hint_x, content.size_hint_max_x = 1000, dp(widest)
    return row(Widget(size_hint_x=0.001), content, Widget(size_hint_x=0.001), gap=0, fills=bool(content.size_hint_y))


def sized(widget: Widget, height: float) -> Any:
    widget.size_hint_y, widget.height = None, dp(height)
    return widget


def layered(*layers: Widget) -> FloatLayout:
    """The first lowest."""
    stack = FloatLayout()
    for layer in layers:
        layer.pos_hint = layer.pos_hint or {"x": 0, "y": 0}
        stack.add_widget(layer)
    return stack
