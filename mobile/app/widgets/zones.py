"""The preview with four zones to drag, for a table that the referee cannot find."""

import math
from collections.abc import Callable
from typing import Any

from kivy.graphics import Canvas
from kivy.metrics import dp

from mobile.app import theme
from mobile.app.widgets import drawing
from mobile.app.widgets.drawing import Point
from mobile.app.widgets.picture import TablePicture
from referee.present.words import Names
from referee.rules.cards import Pile, Player
from referee.session.snapshot import Snapshot
from referee.tracking.zones import Zones

_GRIP = 26  # dp, the radius of a handle
_AT_FIRST: dict[Player | Pile, Point] = {
    Player.A: (0.5, 0.8),
    Player.B: (0.5, 0.2),
    Pile.LEFT: (0.4, 0.5),
    Pile.RIGHT: (0.6, 0.5),
}


class ZonePicture(TablePicture):
    def __init__(self, names: Names, zones: Zones | None, moved: Callable[[Zones], object]) -> None:
        self.handles: dict[Player | Pile, Point] = dict([*zones.rows.items(), *zones.piles.items()]) if zones else {}
        self._moved, self._zones = moved, Canvas()
        super().__init__(names)
        self.canvas.add(self._zones)

    def follow(self, snapshot: Snapshot) -> None:
        super().follow(snapshot)
        if not self.handles and self.image is not None:
            height, width = self.image.shape[:2]
            self.handles = {name: (x * width, y * height) for name, (x, y) in _AT_FIRST.items()}
            self._report()

    def fit(self, *_: object) -> None:
        super().fit()
        self._draw_zones()

    def on_touch_down(self, touch: Any) -> bool:
        apart = {name: math.dist(self.on_screen(at), touch.pos) for name, at in self.handles.items()}
        if not apart or min(apart.values()) > dp(_GRIP * 1.6):
            return False
        touch.ud["zone"] = min(apart, key=apart.__getitem__)
        touch.grab(self)
        return True

    def on_touch_move(self, touch: Any) -> bool:
        if touch.grab_current is not self or self.image is None:
            return False
        (x, y), (height, width) = self.in_picture(touch.pos), self.image.shape[:2]
        self.handles[touch.ud["zone"]] = min(max(x, 0), width), min(max(y, 0), height)
        self._report()
        return True

    def _report(self) -> None:
        self._moved(Zones({p: self.handles[p] for p in Player}, {p: self.handles[p] for p in Pile}))
        self._draw_zones()

    def _draw_zones(self) -> None:
        self._zones.clear()
        if not self.handles:
            return
        at = {name: complex(*self.on_screen(point)) for name, point in self.handles.items()}
        unit = (at[Player.A] - at[Player.B]) / 4.4
        with self._zones:
            for name, middle in at.items():
                colour, half = (theme.PLAYERS[name], 3.4) if isinstance(name, Player) else (theme.GOLD, 0.7)
                box = [middle + unit * complex(y * 0.85, x * half) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
                drawing.dashes([(corner.real, corner.imag) for corner in box], colour)
            for name, middle in at.items():
                colour, text = (
                    (theme.PLAYERS[name], f"Row {name}") if isinstance(name, Player) else (theme.GOLD, "Pile")
                )
                drawing.disc((middle.real, middle.imag), dp(_GRIP), colour)
                drawing.icon("drag", (middle.real, middle.imag + dp(8)), dp(22), theme.DARK_INK)
                drawing.words(text, (middle.real, middle.imag - dp(10)), dp(11), theme.DARK_INK)
