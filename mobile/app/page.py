"""A whole screen, and a sheet that lies over one. Each is built again when the window changes shape."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from kivy.core.window import Window
from kivy.graphics import Color, Rectangle
from kivy.metrics import dp
from kivy.uix.anchorlayout import AnchorLayout
from kivy.uix.scrollview import ScrollView
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.widgets.boxes import Box, centred, column, row, scrolling
from mobile.app.widgets.controls import Action, Look, PushButton
from mobile.app.widgets.text import Text

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp


class Page(AnchorLayout):
    def __init__(self, app: RefereeApp) -> None:
        super().__init__(padding=0)
        self.app = app

    def build(self) -> Widget:
        raise NotImplementedError

    def enter(self) -> None:
        """Before it is first built."""

    def leave(self) -> None:
        pass

    def tick(self, seconds: float) -> None:
        """Once a frame."""

    def back(self) -> None:
        self.app.go_home()

    def rebuild(self) -> None:
        """Lists keep their place."""
        places = [view.scroll_y for view in self.walk(restrict=True) if isinstance(view, ScrollView)]
        self.clear_widgets()
        self.add_widget(self.build())
        views = [view for view in self.walk(restrict=True) if isinstance(view, ScrollView)]
        for view, place in zip(views, places, strict=False):
            view.scroll_y = place

    def framed(self, title: str, body: Widget, *footer: Widget | None, corner: Widget | None = None) -> Box:
        back = PushButton("Back", self.back, "back", Look.QUIET, height=theme.TOUCH, icon_only=True)
        heading = Text(title, 20 if theme.is_cramped() else 26, bold=True, one_line=True)
        buttons = centred(row(*footer, gap=8), 720) if any(footer) else None
        return column(row(back, heading, corner, gap=6), body, buttons, fills=True, **margins())


def margins() -> dict[str, Any]:
    return {"pad": 8, "gap": 8} if theme.is_cramped() else {"pad": (20, 14, 20, 18), "gap": 12}


class Sheet(Page):
    """A tap outside it closes it."""

    widest = 560

    def __init__(self, app: RefereeApp) -> None:
        super().__init__(app)
        with self.canvas.before:
            Color(0, 0, 0, 0.7)
            self._veil = Rectangle()
        self.bind(size=self._veil_size)

    def back(self) -> None:
        self.app.close_sheet()

    def carded(self, title: str, *content: Widget | None, footer: Widget | None = None) -> Box:
        close = PushButton("Close", self.back, "close", Look.QUIET, height=theme.TOUCH, icon_only=True)
        body, heading = column(*content, pad=(0, 0, 6, 0)), row(Text(title, 22, bold=True), close)
        card = column(heading, scrolling(body), footer, fills=True, pad=(18, 10, 12, 18), ground=theme.PANEL)
        card.size_hint, card.width = (None, None), min(dp(self.widest), Window.width - dp(16))

        def fit(*_: object) -> None:
            card.height = min(card.minimum_height + body.height + dp(1), Window.height - dp(24))

        body.bind(height=fit)
        card.bind(minimum_height=fit)
        return card

    def on_touch_down(self, touch: Any) -> bool:
        if self.children[0].collide_point(*touch.pos):
            super().on_touch_down(touch)
        else:
            self.back()
        return True

    def _veil_size(self, *_: object) -> None:
        self._veil.size = self.size


class Question(Sheet):
    widest = 440

    def __init__(
        self, app: RefereeApp, title: str, text: str, yes: str, action: Action, *, grave: bool = False
    ) -> None:
        super().__init__(app)
        self._title, self._text, self._yes, self._action, self._grave = title, text, yes, action, grave

    def build(self) -> Widget:
        yes = PushButton(self._yes, self._agree, look=Look.DANGER if self._grave else Look.PRIMARY)
        return self.carded(self._title, Text(self._text, 17), footer=row(PushButton("Cancel", self.back), yes))

    def _agree(self) -> None:
        self.back()
        self._action()
