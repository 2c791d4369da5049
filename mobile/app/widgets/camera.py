"""The live picture, under its overlay and its handles."""

import math
from typing import Any

from kivy.metrics import dp

from mobile.app import theme
from mobile.app.widgets.controls import RADIUS
from mobile.app.widgets.part import Part
from mobile.app.widgets.pen import Pen
from mobile.app.widgets.shapes import paint
from mobile.app.widgets.textures import fitted, uploaded
from mobile.pace import Pace
from referee.capture.arrays import Image
from referee.present.views import palette
from referee.present.views.blocks import Camera
from referee.present.views.shapes import Area, Overlay, Point

_GRIP = 26  # the radius of a handle
_LEAST_TEXT = 11


class CameraPart(Part[Camera]):
    def build(self) -> None:
        self._image: Image | None = None
        self._overlay: Overlay | None = None
        self._texture: Any = None
        self._followed: object = None
        self._pace = Pace()

    def show(self, block: Camera) -> None:
        self.block, self._followed = block, self  # the overlay may have changed, though the picture has not

    @property
    def shape(self) -> tuple[int, int]:
        return (16, 9) if self._image is None else (self._image.shape[1], self._image.shape[0])

    def state(self) -> object:
        return self.shape, self._overlay

    def height_for(self, width: float) -> float:
        return width * self.shape[1] / self.shape[0]

    def tick(self, now: float) -> None:
        session = self.link.companion.desk.session
        snapshot = session.snapshot if session else None
        if not self._pace.is_due(now, is_new=snapshot is not self._followed):
            return
        self._followed, before, texture = snapshot, self._image, self._texture
        self._image, self._overlay = snapshot.picture if snapshot else None, self.link.companion.overlay()
        if self._image is not before:
            self._upload()
        if self._texture is not texture:
            self._drawn = None
        self.refresh()

    def arrange(self, area: Area) -> None:
        if self._drawn is None or area[2:] != self._drawn[1:3]:
            self._upload()

    def draw(self, pen: Pen, width: float, height: float) -> None:
        area = self._frame()
        if self._texture is None:
            pen.patch(area, palette.PANEL, RADIUS)
            pen.icon("camera", (width / 2, height / 2), min(area[3] / 3, 72), palette.LINE)
            return
        pen.picture(self._texture, area)
        if self._overlay:
            drawing = self._overlay.drawing
            paint(pen.within(area[:2], area[2] / drawing.width), drawing, self.link.companion.media, dp(_LEAST_TEXT))
        for handle in self.block.handles:
            x, y = self.point(handle.at)
            pen.disc((x, y), _GRIP, handle.colour)
            pen.icon("drag", (x, y - 8), 22, palette.DARK_INK)
            pen.label(handle.label, (x, y + 10), 11, palette.DARK_INK, widest=_GRIP * 1.7, least=9)

    def point(self, parts: Point) -> Point:
        """Of the picture's width and height."""
        left, top, width, height = self._frame()
        return left + parts[0] * width, top + parts[1] * height

    def on_touch_down(self, touch: Any) -> bool:
        if self._image is None or not self.is_touched(touch):
            return False
        at = self.local(touch)
        handle = min(self.block.handles, key=lambda one: math.dist(self.point(one.at), at), default=None)
        if handle and math.dist(self.point(handle.at), at) <= _GRIP * 1.6:
            touch.ud["handle"] = handle.command
            touch.grab(self)
            return True
        if not self._overlay or not self._overlay.targets:
            return False
        left, top, width, _ = self._frame()
        scale = width / self._overlay.drawing.width
        tapped = (at[0] - left) / scale, (at[1] - top) / scale
        middle, radius, command = min(self._overlay.targets, key=lambda target: math.dist(target[0], tapped))
        if math.dist(middle, tapped) <= max(radius, theme.TOUCH / 2 / scale):
            self.link.send(command, None)  # at once: by the time the finger lifts, the card may have gone
        return True

    def on_touch_move(self, touch: Any) -> bool:
        if touch.grab_current is not self:
            return False
        (x, y), (left, top, width, height) = self.local(touch), self._frame()
        self.link.send(touch.ud["handle"], [(x - left) / width, (y - top) / height])
        return True

    def _frame(self) -> Area:
        return fitted(self.shape, *self.area[2:])

    def _upload(self) -> None:
        image = self._image
        self._texture = None if image is None else uploaded(image, dp(self._frame()[2]), self._texture)
        self.canvas.ask_update()
