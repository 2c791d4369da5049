"""The match as it is played."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from kivy.clock import Clock
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page, Question, margins
from mobile.app.pages.card_picker import CardPicker
from mobile.app.pages.options import MatchOptions
from mobile.app.pages.reference import Reference
from mobile.app.pages.replay import ReplayPage
from mobile.app.pages.results import Results
from mobile.app.theme import Shape
from mobile.app.widgets.boxes import column, layered, row, scrolling
from mobile.app.widgets.calls import Score, call_entry
from mobile.app.widgets.controls import Look, PushButton
from mobile.app.widgets.picture import TablePicture
from mobile.app.widgets.status import StatusBar
from mobile.app.widgets.text import Text
from referee.judging.events import EventType, Notice
from referee.judging.view import Lying
from referee.match.state import Call
from referee.present.announcements import announce, ends_countdown
from referee.present.scoreboard import listed, scoreboard
from referee.present.status import while_playing
from referee.rules.cards import Card, Player
from referee.saved import SavedMatch
from referee.session.case import Case
from referee.session.kinds import Refereeing
from referee.session.snapshot import ShownCard
from referee.tracking.zones import Zones

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp

_IN_FEED = 14
_RESULTS_AFTER_S = 2.4  # for the slap's banner to be read


def start_match(
    app: RefereeApp,
    resumed: SavedMatch | None = None,
    zones: Zones | None = None,
    *,
    upside_down: bool = False,
    rematch: Case | None = None,
) -> None:
    def start() -> None:
        app.run_session(None)
        rules, names = (rematch or app).rules, (rematch or app.settings).names
        session = Refereeing(app.sources.origin(), rules, names, app.store, resumed=resumed, upside_down=upside_down)
        session.zones, session.coached = zones, frozenset(p for p in Player if app.settings.coached[p])
        page = Live(app, session, upside_down)
        app.run_session(session)
        app.show(page)

    app.attempt(start)


class Live(Page):
    """It goes on hearing calls while a replay or a result is shown in its place."""

    def __init__(self, app: RefereeApp, session: Refereeing, upside_down: bool) -> None:
        super().__init__(app)
        self.session, self.case = session, Case.of_session(session, app.store)
        self._upside_down, self._is_paused, self._is_stale = upside_down, False, True
        self._is_calling, self._in_feed = False, _IN_FEED
        self._entries: dict[tuple[object, ...], Widget] = {}
        self._show_results = Clock.create_trigger(lambda _: self._results(), _RESULTS_AFTER_S)
        session.listeners.append(lambda call: app.on_interface(partial(self._heard, call)))

    def enter(self) -> None:
        self.session.tap.is_paused = self._is_paused

    def back(self) -> None:
        text = "You can resume it from History." if self.session.live.number else "Nothing has been played yet."
        if self.session.snapshot.has_ended or self.case.state().winner:
            self.app.go_home()
        else:
            self.app.open_sheet(Question(self.app, "Leave this match?", text, "Leave", self.app.go_home))

    def build(self) -> Widget:
        names, cramped = self.case.names, theme.is_cramped()
        self._picture, self._status = TablePicture(names, self._tapped), StatusBar(*((52, 15) if cramped else (64, 18)))
        self._scores, self._round = (
            [Score(player, names) for player in Player],
            Text("", 20 if cramped else 26, bold=True, one_line=True),
        )
        self._feed, self._entries, self._is_stale = column(gap=4), {}, True
        leave = PushButton("Leave", self.back, "back", Look.QUIET, height=theme.TOUCH, icon_only=True)
        self._piles = Text("", 13 if cramped else 20, theme.SOFT, one_line=True)
        self._earlier = PushButton("Earlier calls", self._show_earlier, height=theme.TOUCH)
        title = column(self._round, self._piles, gap=0)
        heading, banner, feed = row(leave, title, gap=6), self.app.take_banner(), scrolling(self._feed)
        if theme.shape() == Shape.WIDE:
            side = column(
                heading, *self._scores, feed, fills=True, gap=6 if cramped else 10, width=200 if cramped else 320
            )
            table = column(
                layered(column(self._picture, self._status, fills=True, gap=8), banner),
                self._toolbar(),
                fills=True,
                gap=8 if cramped else 12,
            )
            return row(side, table, fills=True, **margins())
        self._picture.size_hint_y = 1.0 if cramped else 1.7
        table = layered(column(self._picture, self._status, feed, fills=True, gap=8), banner)
        return column(heading, row(*self._scores, gap=8), table, self._toolbar(), fills=True, **margins())

    def tick(self, seconds: float) -> None:
        snapshot = self.session.snapshot
        if self._is_calling:  # the banner has this frame to itself
            self._is_calling = False
            return
        self._picture.follow(snapshot)
        self._status.show(while_playing(snapshot, self.app.sources.trouble, paused=self._is_paused))
        if self._is_stale:
            self._is_stale = False
            self._refresh()

    def _toolbar(self) -> Widget:
        app, cramped = self.app, theme.is_cramped()
        tool = partial(PushButton, height=56 if cramped else 68, stacked=True)
        challenge = PushButton("Challenge", self._challenge, "challenge", Look.PRIMARY, height=56 if cramped else 68)
        challenge.size_hint_x = 2.6
        self._pause, self._mute = tool("Pause", self._toggle_pause, "pause"), tool("Mute", self._toggle_mute, "sound")
        self._show_toggles()
        rules = tool("Rules", lambda: app.open_sheet(Reference(app, self.case.rules)), "book")
        coach = tool("Coach", lambda: app.open_sheet(MatchOptions(app, self.session)), "coach")
        return row(challenge, self._pause, self._mute, coach, rules, gap=5 if cramped else 10)

    def _show_toggles(self) -> None:
        self._pause.show(*(("Resume", "play", Look.CHOSEN) if self._is_paused else ("Pause", "pause", Look.PLAIN)))
        muted = self.app.settings.muted
        self._mute.show(*(("Unmute", "muted", Look.CHOSEN) if muted else ("Mute", "sound", Look.PLAIN)))

    def _refresh(self) -> None:
        state = self.case.state()
        board, calls = scoreboard(state, self.case.rules), listed(state)
        self._round.text, self._piles.text = board.title, board.piles
        for player, score in zip(Player, self._scores, strict=True):
            score.show(board.seats[player])
        latest = {(call.number, call.event.t, str(call)): call for call in calls[: self._in_feed]}
        self._entries = {
            key: self._entries.get(key) or call_entry(call, self.case.names, self._open) for key, call in latest.items()
        }
        self._feed.replace(*self._entries.values(), *[self._earlier] * (len(calls) > self._in_feed))

    def _show_earlier(self) -> None:
        self._in_feed, self._is_stale = self._in_feed + _IN_FEED, True

    def _heard(self, call: Call) -> None:
        app, event = self.app, call.event
        if app.session is not self.session:
            return
        self._is_stale = True
        if ends_countdown(event) or event.type == EventType.ROUND_END:
            app.announcer.stop_counting()
        if said := announce(event, self.case.names, self.case.rules, coached=event.player in self.session.coached):
            app.announcer.announce(said)
            if event.type not in (EventType.COUNT, EventType.CHALLENGE):
                app.banner.show(said)
                self._is_calling = True
        if event.deals or event.type == EventType.WIN:
            self._show_results()
        elif event.type in (EventType.ROUND_START, EventType.SPIT) or event.kind == Notice.FOUND_TABLE:
            self._show_results.cancel()
            if isinstance(app.page, Results):
                app.show(self)

    def _results(self) -> None:
        if self.app.session is self.session and self.app.page is self:
            self.app.show(Results(self.app, self.case, self, self._rematch))

    def _rematch(self) -> None:
        start_match(self.app, None, self.session.zones, upside_down=self._upside_down, rematch=self.case)

    def _challenge(self) -> None:
        if self.session.snapshot.has_ended:
            self.app.toast("The video has ended. Tap any call in the list to see it again.", "info")
        else:
            self.app.attempt(lambda: self._open(self.session.challenge()))

    def _open(self, call: Call) -> None:
        if call.event.deals or call.event.type == EventType.WIN:
            self.app.show(Results(self.app, self.case, self, self._rematch))
        elif call.number:
            # A camera is still watched, since cards get taken back while people argue. A video can wait.
            self.session.tap.is_paused |= not self.app.sources.is_live
            self.app.show(ReplayPage(self.app, self.case, call.number, self))

    def _tapped(self, card: ShownCard) -> None:
        if (known := card.known) and known.card:
            self.app.open_sheet(CardPicker(self.app, known.card, lambda right: self._rename(known, right)))
        else:
            self.app.toast("A card can be corrected once the round has begun.", "info")

    def _rename(self, known: Lying, card: Card) -> None:
        self._is_stale = self.app.attempt(lambda: self.session.rename(known, card))

    def _toggle_pause(self) -> None:
        self.session.tap.is_paused = self._is_paused = not self._is_paused
        self.app.announcer.silence()
        self.app.banner.hide()
        self._show_toggles()

    def _toggle_mute(self) -> None:
        self.app.settings.muted = not self.app.settings.muted
        self.app.announcer.mute(self.app.settings.muted)
        self.app.save_settings()
        self._show_toggles()
