"""The first screen."""

import warnings
from contextlib import suppress
from functools import partial

from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page
from mobile.app.pages.camera import CameraSetup
from mobile.app.pages.choosing import VideoChooser
from mobile.app.pages.history import History
from mobile.app.pages.judging import judge_video
from mobile.app.pages.live import start_match
from mobile.app.pages.pairing import Pairing
from mobile.app.pages.players import Players
from mobile.app.pages.reference import Reference
from mobile.app.pages.tutorial import Tutorial
from mobile.app.widgets.boxes import centred, column, row, sized
from mobile.app.widgets.controls import Look, PushButton
from mobile.app.widgets.tables import Fan
from mobile.app.widgets.text import FittedText, Text
from referee.bundled import DEMO_CLIP
from referee.errors import RecordingWarning, RefereeError
from referee.present.words import who
from referee.rules.cards import Player
from referee.rules.reference import NAMES
from referee.saved import SavedMatch, Store
from referee.session.case import Case

_TAGLINE = "Point a camera at the table. It calls the fouls, the stalemates and who slapped first."
_ROOM_FOR_FAN = 700  # dp, along the window's longer side


class Home(Page):
    _is_lying = False

    def enter(self) -> None:
        self._latest, self._is_unfinished = _latest_match(self.app.store)

    def tick(self, seconds: float) -> None:
        if self._is_lying != (Window.width > Window.height):  # the smallest phones keep one `Shape` when turned
            self.rebuild()

    def build(self) -> Widget:
        self._is_lying, cramped = Window.width > Window.height, theme.is_cramped()
        menu = self._menu(cramped, low=cramped and self._is_lying)
        fan = Fan() if max(Window.size) >= dp(_ROOM_FOR_FAN) else None
        if fan and not self._is_lying:
            return column(fan, centred(menu, 520), fills=True, pad=(16, 30) if cramped else (90, 70, 90, 90), gap=24)
        middle = centred(column(Widget(), menu, Widget(), fills=True, gap=0), 480)
        if cramped:
            middle.size_hint_min_x = min(dp(440), Window.width - dp(24))
        return row(fan, middle, fills=True, pad=(12, 0) if cramped else (56, 0), gap=20 if cramped else 40)

    def _menu(self, cramped: bool, *, low: bool) -> Widget:
        app, gap = self.app, 8 if cramped else 10
        small = partial(PushButton, height=48 if cramped else 56)
        height = 56 if low else 62 if cramped else 76
        play = PushButton("Play", lambda: app.show(Players(app)), "play", Look.PRIMARY, height=height)
        learn = small("Learn to play", lambda: app.show(Tutorial(app)), "learn")
        offered = [
            learn,
            small("Watch a demo", self._demo, "movie"),
            small("History", lambda: app.show(History(app)), "history"),
            small("Rules", lambda: app.open_sheet(Reference(app, app.settings.rules)), "book"),
            small("Judge a video", self._judge, "folder") if app.device.can_open_videos else None,
            small("Use a phone", self._phone, "phone") if app.device.can_serve_phones else None,
        ]
        more = [button for button in offered if button is not None]
        again, caption = list[Widget](), None
        if match := self._latest:
            if self._is_unfinished:
                again.append(PushButton("Continue", partial(self._continue, match), "right", Look.GOOD, height=56))
            again.append(PushButton("Rematch", partial(self._rematch, match), "replay", height=56))
            players = " v ".join(who(match.names, player) for player in Player)
            about = f"Last match: {players}, {NAMES[match.rules.game]}"
            caption = Text(about, 14, theme.SOFT, align="center", one_line=True)
        return column(
            sized(FittedText("Spit Referee", 64), 40 if low else 56 if cramped else 80),
            None if low else Text(_TAGLINE, 15 if cramped else 18, theme.SOFT, align="center"),
            None if low else sized(Widget(), 4),
            *([row(play, *again, gap=gap)] if low else [play, row(*again, gap=gap) if again else None]),
            caption,
            *(row(*more[n : n + 2], gap=gap) for n in range(0, len(more), 2)),
            gap=gap,
        )

    def _continue(self, match: SavedMatch) -> None:
        """From the video that it was left in, if that is still there."""
        if (video := match._video()) and video.is_file():
            self.app.attempt(lambda: self.app.sources.play_once(video))
        self.app.show(CameraSetup(self.app, Home, match))

    def _rematch(self, match: SavedMatch) -> None:
        self.app.show(CameraSetup(self.app, Home, rematch=Case.of_saved(match)))

    def _judge(self) -> None:
        self.app.open_sheet(VideoChooser(self.app, lambda: judge_video(self.app), once=True))

    def _demo(self) -> None:
        self.app.sources.play_once(DEMO_CLIP)
        start_match(self.app)

    def _phone(self) -> None:
        self.app.open_sheet(Pairing(self.app, lambda: self.app.show(Players(self.app))))


def _latest_match(store: Store) -> tuple[SavedMatch | None, bool]:
    """And whether it is unfinished. The demo is nobody's match, and damage is for History to report."""
    with suppress(RefereeError), warnings.catch_warnings():
        warnings.simplefilter("ignore", RecordingWarning)
        for match in reversed(store.matches()):
            if match._video() != DEMO_CLIP.resolve():
                return match, match.state().winner is None
    return None, False
