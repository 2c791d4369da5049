"""A widget that is one picture: a drawing, the camera, a replay's frame or the scoreboard."""

from typing import Any, Generic, TypeVar

from kivy.clock import Clock
from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile.app.widgets.base import Link, Part
from mobile.app.widgets.pen import Pen

Shown = TypeVar("Shown")


class Painted(Part, Widget, Generic[Shown]):
    def __init__(self, block: Shown, link: Link, **options: Any) -> None:
        super().__init__(width=0, **options)
        self.block, self.link = block, link
        self.written: list[Any] = []
        self.repaint = Clock.create_trigger(self._paint, -1)
        self.bind(size=self.repaint)

    def show(self, block: Shown) -> None:
        if block != self.block:
            self.block = block
            self.repaint()

    def draw(self, pen: Pen, width: float, height: float) -> None:
        """In points, from its top left corner."""
        raise NotImplementedError

    def _paint(self, _: float) -> None:
        pen = Pen(dp(1), (0, round(self.height)))
        self.canvas.clear()
        if min(self.size) >= 1:
            with self.canvas:
                self.draw(pen, self.width / dp(1), self.height / dp(1))
        self.written = pen.written
