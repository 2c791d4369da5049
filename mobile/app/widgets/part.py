"""What all the widgets have in common.

A part says how tall it is at a given width, and its parent then places it. Kivy's own layouts take several frames to
settle text that wraps, and a banner cannot wait for that.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from kivy.core.window import Window
from kivy.graphics import Canvas, PopMatrix, PushMatrix, Translate
from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.speaker import Speaker
from mobile.app.widgets.pen import Pen
from referee.present.companion import Companion
from referee.present.views.commands import Command
from referee.present.views.shapes import Area, Point

Shown = TypeVar("Shown")
SLOP = 10  # how far a finger may slip in a tap
SCROLLS = "scrolls"  # in a touch's notes, once it is moving a list


@dataclass(frozen=True)
class Link:
    """A part's way to the rest of the app."""

    send: Callable[[Command, object], object]  # with the control's value
    companion: Companion
    speaker: Speaker


class Part(Widget, Generic[Shown]):
    """It stays while its block changes, and is drawn again only if it would look different."""

    stretches = False  # to the height of its neighbours

    def __init__(self, block: Shown, link: Link) -> None:
        super().__init__(size_hint=(None, None))
        self.block, self.link = block, link
        self.area: Area = (0, 0, 0, 0)
        self.written: list[Any] = []
        self._drawn: tuple[object, ...] | None = None
        self._ink, self._corner = Canvas(), Translate()
        for instruction in (PushMatrix(), self._corner, self._ink, PopMatrix()):
            self.canvas.add(instruction)
        self.build()
        self.show(block)

    def build(self) -> None:
        """Before it is first shown."""

    def show(self, block: Shown) -> None:
        """It must then be placed."""
        self.block = block

    def least_width(self) -> float:
        """Any narrower, it would be squeezed."""
        return 240

    def height_for(self, width: float) -> float:
        return theme.TOUCH

    def arrange(self, area: Area) -> None:
        """Places its children."""

    def draw(self, pen: Pen, width: float, height: float) -> None:
        """From its own top left corner."""

    def state(self) -> object:
        """Whatever else its look depends on."""
        return None

    def tick(self, now: float) -> None:
        """Once a frame."""
        for part in self.parts():
            part.tick(now)

    def parts(self) -> Iterator["Part[Any]"]:
        return (child for child in self.children if isinstance(child, Part))

    def place(self, area: Area) -> None:
        self.area = left, top, width, height = area[0], area[1], max(area[2], 0), max(area[3], 0)
        self.pos, self.size = (dp(left), Window.height - dp(top + height)), (dp(width), dp(height))
        if (corner := (round(self.x), round(self.y + self.height))) != self._corner.xy:
            self._corner.xy = corner
        self.arrange(self.area)
        self.refresh()

    def refresh(self) -> None:
        width, height = self.area[2:]
        look = self.block, width, height, self.state(), theme.is_cramped(), dp(1)
        if look != self._drawn:
            self._drawn, pen = look, Pen(dp(1))
            self._ink.clear()
            if min(width, height) >= 1:
                with self._ink:
                    self.draw(pen, width, height)
            self.written = pen.written

    def forget(self) -> None:
        """Its textures may have been lost, so it is to be drawn again when it is next placed."""
        self._drawn = None

    def local(self, touch: Any) -> Point:
        return (touch.x - self.x) / dp(1), (self.y + self.height - touch.y) / dp(1)

    def is_touched(self, touch: Any) -> bool:
        """By a finger or a button of the mouse, and not by its wheel."""
        return bool(self.collide_point(*touch.pos)) and not touch.is_mouse_scrolling


class Tappable(Part[Shown]):
    """It sends what it offered when the finger came down, whatever has happened to the view since."""

    is_down = False

    def offer(self) -> tuple[Command, object] | None:
        raise NotImplementedError

    def state(self) -> object:
        return self.is_down

    def on_touch_down(self, touch: Any) -> bool:
        if super().on_touch_down(touch):
            return True
        if not self.is_touched(touch) or (offer := self.offer()) is None:
            return False
        touch.grab(self)
        touch.ud["pressed"] = self, offer, (touch.sx, touch.sy)  # which keeps it alive, if it leaves the view
        self._press(True)
        return True

    def on_touch_move(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return bool(super().on_touch_move(touch))
        self._press(self._is_held(touch))
        return True

    def on_touch_up(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return bool(super().on_touch_up(touch))
        touch.ungrab(self)
        self._press(False)
        if self._is_held(touch):
            self.link.send(*touch.ud["pressed"][1])
        return True

    def _is_held(self, touch: Any) -> bool:
        x, y = touch.ud["pressed"][2]
        slipped = math.hypot((touch.sx - x) * Window.width, (touch.sy - y) * Window.height)
        return SCROLLS not in touch.ud and (slipped < dp(SLOP) or self.collide_point(*touch.pos))

    def _press(self, is_down: bool) -> None:
        self.is_down = is_down
        self.refresh()


def inset(area: Area, across: float, down: float) -> Area:
    return area[0] + across, area[1] + down, area[2] - 2 * across, area[3] - 2 * down


def narrowed(area: Area, widest: float) -> Area:
    return inset(area, max(area[2] - widest, 0) / 2, 0)
