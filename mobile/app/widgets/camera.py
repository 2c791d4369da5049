"""The live picture, under its overlay and its handles."""

import math
from typing import Any

from kivy.metrics import dp
from kivy.properties import ObjectProperty

from mobile.app import theme
from mobile.app.widgets.base import Link
from mobile.app.widgets.painted import Painted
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


class CameraPart(Painted[Camera]):
    shape = ObjectProperty((16, 9))

    def __init__(self, block: Camera, link: Link) -> None:
        super().__init__(block, link)
        self._image: Image | None = None
        self._overlay: Overlay | None = None
        self._texture: Any = None
        self._followed: object = None
        self._pace = Pace()

    def show(self, block: Camera) -> None:
        super().show(block)
        self._followed = self  # the overlay may have changed, though the picture has not

    def stage_height(self, width: float) -> float:
        return float(width * self.shape[1] / self.shape[0])

    def tick(self, now: float) -> None:
        session = self.link.companion.desk.session
        snapshot = session.snapshot if session else None
        if not self._pace.is_due(now, is_new=snapshot is not self._followed):
            return
        before, marks = self._image, self._overlay
        self._followed, self._overlay = snapshot, self.link.companion.overlay()
        self._image = image = snapshot.picture if snapshot else None
        self.shape = (16, 9) if image is None else image.shape[1::-1]
        if self._overlay is not marks or (image is not before and not self._swap_picture()):
            self.repaint()

    def _swap_picture(self) -> bool:
        """Under the marks that are painted already. False if it does not fit there."""
        self.canvas.ask_update()
        return self._image is not None and uploaded(self._image, dp(self._frame()[2]), self._texture) is self._texture

    def draw(self, pen: Pen, width: float, height: float) -> None:
        area = self._frame()
        if self._image is None:
            self._texture = None
            pen.patch(area, palette.PANEL, 14)
            pen.icon("camera", (width / 2, height / 2), min(area[3] / 3, 72), palette.LINE)
            return
        self._texture = uploaded(self._image, dp(area[2]), self._texture)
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
        if self._image is None or touch.is_mouse_scrolling or not self.collide_point(*touch.pos):
            return False
        at = self._local(touch)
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
        (x, y), (left, top, width, height) = self._local(touch), self._frame()
        self.link.send(touch.ud["handle"], [(x - left) / width, (y - top) / height])
        return True

    def _frame(self) -> Area:
        return fitted(self.shape, self.width / dp(1), self.height / dp(1))

    def _local(self, touch: Any) -> Point:
        return (touch.x - self.x) / dp(1), (self.top - touch.y) / dp(1)
