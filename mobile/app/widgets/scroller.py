"""A view's columns, which scroll."""

from typing import Any

from kivy.effects.scroll import ScrollEffect
from kivy.metrics import dp
from kivy.uix.scrollview import ScrollView

from mobile.app import theme
from mobile.app.widgets.base import SCROLLS, SLOP, Link
from mobile.app.widgets.groups import Flow, Keeper
from referee.present.views.blocks import Block, Group

_LEAST_COLUMN = 340
_NEVER_MS = 3_600_000


class _Columns(Flow):
    def columns_at(self, width: float) -> int:
        return len(self.parts) if width >= len(self.parts) * dp(_LEAST_COLUMN) and not theme.is_upright() else 1


class Scroller(ScrollView):
    """A plain `ScrollView` holds a tap back for a fifth of a second, and loses its place when its content grows."""

    def __init__(self, link: Link) -> None:
        super().__init__(effect_cls=ScrollEffect, scroll_distance=dp(SLOP), scroll_timeout=_NEVER_MS, width=0)
        self.content, self._keeper, self._place = _Columns(), Keeper(link), 0.0
        self.add_widget(self.content)
        self.fbind("viewport_size", self._keep_place)
        self.fbind("height", self._keep_place)

    def show(self, columns: tuple[tuple[Block, ...], ...], *, centred: bool = False) -> None:
        """`centred` columns are level at their middles, and the others at their tops."""
        if self.content.parts:
            self._place = self.offset
        self.content.spacing, self.content.is_level = theme.sized(20, 12), not centred
        self.content.arrange(self._keeper.widgets([Group(column) for column in columns if column]))

    @property
    def offset(self) -> int:
        """From the top, in pixels."""
        return round(float(1 - self.scroll_y) * self._most)

    @property
    def _most(self) -> float:
        return float(max(self.content.height - self.height, 0))

    def go_to(self, offset: float) -> None:
        self.effect_y.velocity, self._place = 0, max(offset, 0)
        self._keep_place()

    def update_from_scroll(self, *_: object) -> None:
        super().update_from_scroll()
        self.g_translate.xy = tuple(map(round, self.g_translate.xy))  # or the text would be blurred

    def on_touch_down(self, touch: Any) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        if abs(self.effect_y.velocity) < dp(200):  # or the tap only stops the list
            super().simulate_touch_down(touch)
        super().on_touch_down(touch)
        return True

    def simulate_touch_down(self, touch: Any) -> bool:
        return False  # the content has had it already

    def on_scroll_move(self, touch: Any) -> object:
        if self._most and abs(touch.y - touch.oy) > dp(SLOP):
            touch.ud[SCROLLS] = True
        return super().on_scroll_move(touch)

    def _keep_place(self, *_: object) -> None:
        self.scroll_y = 1 - min(self._place / self._most, 1) if self._most else 1
        self.effect_y.value = self.effect_y.max * self.scroll_y
