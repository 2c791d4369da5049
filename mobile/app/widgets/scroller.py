"""A view's columns, which scroll.

Kivy's `ScrollView` holds a tap back for a fifth of a second, and loses its place when what it holds grows.
"""

from typing import Any

from kivy import graphics
from kivy.effects.scroll import ScrollEffect
from kivy.metrics import dp

from mobile.app import theme
from mobile.app.widgets.groups import GroupPart
from mobile.app.widgets.part import SCROLLS, SLOP, Part
from mobile.app.widgets.pen import rgba
from referee.present.views import palette
from referee.present.views.blocks import Block, Group
from referee.present.views.shapes import Area

_LEAST_COLUMN, _NOTCH = 340, 64
Columns = tuple[tuple[Block, ...], ...]


class _Columns(GroupPart):
    def columns(self, width: float) -> int:
        count = len(self.held)
        return count if count and width >= count * _LEAST_COLUMN and not theme.is_upright() else 1

    def gap(self) -> float:
        return theme.sized(20, 12)


class Scroller(Part[Columns]):
    def build(self) -> None:
        self._content = _Columns(Group(()), self.link)
        self._motion = ScrollEffect(min=0, max=0)
        with self.canvas.before:
            graphics.StencilPush()
            self._masks = [graphics.Rectangle()]
            graphics.StencilUse()
            graphics.PushMatrix()
            self._shift = graphics.Translate()
        with self.canvas.after:
            graphics.PopMatrix()
            graphics.StencilUnUse()
            self._masks.append(graphics.Rectangle())
            graphics.StencilPop()
            self._thumb_ink = graphics.Color(*rgba(palette.SOFT))
            self._thumb = graphics.RoundedRectangle(size=(0, 0), radius=[dp(2)])
        self._motion.bind(scroll=self._scrolled)
        self.add_widget(self._content)

    def show(self, block: Columns, *, centred: bool = False) -> None:
        """`centred` columns are level at their middles, and the others at their tops."""
        self.block = block
        self._content.show(Group(tuple(Group(column) for column in block if column)))
        for column in self._content.held:
            column.stretches = not centred

    @property
    def offset(self) -> float:
        """From the top, in pixels."""
        return float(round(self._motion.scroll))

    def scroll_to(self, offset: float) -> None:
        self._motion.velocity, self._motion.value = 0, min(max(offset, 0), self._motion.max)

    def height_for(self, width: float) -> float:
        return self._content.height_for(width)

    def arrange(self, area: Area) -> None:
        self._content.place((*area[:3], self.height_for(area[2])))
        self._motion.max = max(self._content.height - self.height, 0)
        if self._motion.value > self._motion.max:
            self.scroll_to(self._motion.max)
        for mask in self._masks:
            mask.pos, mask.size = (self.x - 1, self.y - 1), (self.width + 2, self.height + 2)
        self._scrolled()

    def to_local(self, x: float, y: float, **_: object) -> tuple[float, float]:
        return x, y - self.offset

    def to_parent(self, x: float, y: float, **_: object) -> tuple[float, float]:
        return x, y + self.offset

    def on_touch_down(self, touch: Any) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        if touch.is_mouse_scrolling:
            self.scroll_to(self.offset + dp(_NOTCH) * {"scrollup": 1, "scrolldown": -1}.get(touch.button, 0))
            return True
        is_gliding = abs(self._motion.velocity) > dp(200)
        touch.grab(self)
        self.scroll_to(self.offset)
        if not is_gliding:  # or the tap only stops it
            self._pass_on("on_touch_down", touch)
        return True

    def on_touch_move(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return False
        if SCROLLS in touch.ud:
            self._motion.update(touch.y)
        elif self._motion.max and abs(touch.y - touch.oy) > dp(SLOP):
            touch.ud[SCROLLS] = True
            self._motion.start(touch.y)
        return True

    def on_touch_up(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return False
        touch.ungrab(self)
        if SCROLLS in touch.ud:
            self._motion.stop(touch.y)
        return True

    def _pass_on(self, event: str, touch: Any) -> None:
        touch.push()
        touch.apply_transform_2d(self.to_local)
        self._content.dispatch(event, touch)
        touch.pop()

    def _scrolled(self, *_: object) -> None:
        self._shift.y, most = self.offset, self._motion.max
        length = max(self.height**2 / (self.height + most), dp(24)) if most > 1 and self.height > dp(24) else 0
        down = (self.height - length) * self.offset / max(most, 1)
        self._thumb.pos = self.x + self.width + dp(2), self.y + self.height - down - length
        self._thumb.size = dp(4), length
        self._thumb_ink.a = 0.5 if length else 0  # Kivy goes on drawing a rounded shape that has shrunk to nothing
