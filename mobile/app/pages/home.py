"""The first screen."""

from functools import partial

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page
from mobile.app.pages.history import History
from mobile.app.pages.live import start_match
from mobile.app.pages.pairing import Pairing
from mobile.app.pages.players import Players
from mobile.app.pages.reference import Reference
from mobile.app.pages.tutorial import Tutorial
from mobile.app.theme import Shape
from mobile.app.widgets.boxes import centred, column, grid, row, sized
from mobile.app.widgets.controls import Look, PushButton
from mobile.app.widgets.tables import Fan
from mobile.app.widgets.text import FittedText, Text
from referee.bundled import DEMO_CLIP


class Home(Page):
    def build(self) -> Widget:
        app, cramped = self.app, theme.is_cramped()
        low = cramped and theme.shape() == Shape.WIDE
        small = partial(PushButton, height=48 if low else 56)
        more = [
            small("Watch a demo", self._demo, "movie"),
            small("History", lambda: app.show(History(app)), "history"),
            small("Rules", lambda: app.open_sheet(Reference(app, app.settings.rules)), "book"),
            small("Use a phone", self._phone, "phone") if app.device.can_serve_phones else None,
        ]
        menu = column(
            sized(FittedText("Spit Referee", 64), 48 if low else 60 if cramped else 80),
            None
            if low
            else Text(
                "Point a camera at the table. It calls the fouls, the stalemates and who slapped first.",
                18,
                theme.SOFT,
                align="center",
            ),
            None if low else sized(Widget(), 8),
            PushButton("Play", lambda: app.show(Players(app)), "play", Look.PRIMARY, height=62 if low else 76),
            PushButton("Learn to play", lambda: app.show(Tutorial(app)), "learn", height=48 if low else 64),
            grid(more, 2, 10),
            gap=10,
        )
        if theme.shape() == Shape.WIDE:
            menu.pos_hint = {"center_y": 0.5}
            return row(
                Fan(),
                centred(column(Widget(), menu, Widget(), fills=True), 480),
                fills=True,
                pad=20 if low else 56,
                gap=40,
            )
        return column(
            Fan(), centred(menu, 520), fills=True, pad=(20, 30, 20, 30) if cramped else (90, 110, 90, 130), gap=24
        )

    def _demo(self) -> None:
        self.app.sources.play_once(DEMO_CLIP)
        start_match(self.app)

    def _phone(self) -> None:
        self.app.open_sheet(Pairing(self.app, lambda: self.app.show(Players(self.app))))
