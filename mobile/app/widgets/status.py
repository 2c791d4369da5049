"""The bar that says whether the referee can see."""

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.widgets.boxes import Box, column
from mobile.app.widgets.text import Icon, Text
from referee.present.views.blocks import Status
from referee.present.views.icons import ICONS

_GROUNDS = {"good": theme.DEEP_GREEN, "plain": theme.SLATE, "bad": theme.RED}


class StatusBar(Box):
    """It grows only for a long message, so that the picture beside it keeps still."""

    def __init__(self, height: float, size: float = 17) -> None:
        self.status: Status | None = None
        self._icon, self._headline, self._detail = (
            Icon("info", size * 1.8),
            Text("", size, bold=True),
            Text("", size * 0.8),
        )
        words = column(Widget(), self._headline, self._detail, Widget(), gap=0, fills=True)
        super().__init__([self._icon, words], vertical=False, pad=(12, 2), ground=theme.SLATE, radius=14, fills=True)
        self.size_hint_y, self._least = None, dp(height)
        self.height = self._least
        words.bind(minimum_height=lambda _, needed: setattr(self, "height", max(self._least, needed + dp(10))))

    def show(self, status: Status) -> None:
        if status != self.status:
            self.status, self._icon.text = status, ICONS[status.icon]
            self.paint(_GROUNDS[status.tone])
            self._headline.text, self._detail.text = status.headline, status.detail
