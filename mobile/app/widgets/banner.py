"""A call, twice over: one way up for each of two players who sit opposite each other."""

from typing import Any

from kivy.clock import Clock
from kivy.graphics import PopMatrix, PushMatrix, Rotate, Scale
from kivy.metrics import dp
from kivy.uix.floatlayout import FloatLayout
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.widgets.boxes import Box, column, row
from mobile.app.widgets.text import FittedText, Icon, Text
from referee.present.announcements import Announcement, Kind
from referee.present.views.icons import ICONS

_SECONDS = {Kind.FOUL: 4.0, Kind.PUT_RIGHT: 1.2, Kind.ROUND_END: 3.0}


class _Half(Box):
    def __init__(self, *, upside_down: bool) -> None:
        cramped = theme.is_cramped()
        self.icon = Icon("info", 36 if cramped else 84)
        self.headline = FittedText("", 56 if cramped else 104)
        self.detail = Text("", 17 if cramped else 30, bold=True, align="center")
        parts = [row(self.icon, self.headline, fills=True, gap=8), self.detail]
        super().__init__(
            parts, vertical=True, gap=0, pad=10 if cramped else (28, 10, 28, 16), ground=theme.RED, fills=True
        )
        if upside_down:
            self._turn = Rotate(angle=180)
            self.canvas.before.insert(0, self._turn)
            self.canvas.before.insert(0, PushMatrix())
            self.canvas.after.add(PopMatrix())
            self.bind(center=lambda *_: setattr(self._turn, "origin", self.center))


class Banner(FloatLayout):
    """Made once and filled in for each call, since building it would cost frames just when they matter."""

    def __init__(self) -> None:
        super().__init__()
        self.showing: Announcement | None = None
        self._halves = _Half(upside_down=True), _Half(upside_down=False)
        for half in self._halves:
            half.size_hint_y, half.size_hint_max_y = 1000, dp(170 if theme.is_cramped() else 240)
        self._both = column(self._halves[0], Widget(size_hint_y=0.001), self._halves[1], fills=True, gap=4)
        self._both.pos_hint = {"x": 0, "y": 0}
        self._scale = Scale(1, 1, 1)  # opacity alone would leave every pixel to be painted in each frame
        self.canvas.before.add(PushMatrix())
        self.canvas.before.add(self._scale)
        self.canvas.after.add(PopMatrix())
        self.hide()
        self.add_widget(self._both)
        self._timer = Clock.create_trigger(lambda _: self.hide())

    def show(self, announcement: Announcement) -> None:
        self.showing, self._both.opacity, self._scale.x = announcement, 1, 1
        icon, ground, ink = theme.BANNERS[announcement.kind]
        for half in self._halves:
            half.paint(ground)
            half.icon.text = ICONS[icon]
            half.headline.text, half.detail.text = announcement.headline, announcement.detail
            half.icon.color = half.headline.color = half.detail.color = ink
        self._timer.cancel()
        self._timer.timeout = _SECONDS.get(announcement.kind, 2.2) + max(len(announcement.detail) - 40, 0) / 25
        self._timer()

    def beat(self, word: str) -> None:
        self.show(Announcement(Kind.READY, word, "", ""))
        self._timer.cancel()
        self._timer.timeout = 0.9
        self._timer()

    def hide(self) -> None:
        self.showing, self._both.opacity, self._scale.x = None, 0, 0

    def on_touch_down(self, touch: Any) -> bool:
        if not self.showing or not any(half.collide_point(*touch.pos) for half in self._halves):
            return False
        self.hide()
        return True
