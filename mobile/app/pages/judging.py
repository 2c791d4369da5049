"""A video refereed as fast as the machine can, in silence, and the verdict on it."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page
from mobile.app.pages.exporting import Export
from mobile.app.pages.replay import ReplayPage
from mobile.app.theme import Shape
from mobile.app.widgets.boxes import centred, column, panel, row, scrolling, side_by_side
from mobile.app.widgets.calls import call_entry
from mobile.app.widgets.controls import Look, PushButton
from mobile.app.widgets.figures import figures_table
from mobile.app.widgets.picture import TablePicture
from mobile.app.widgets.progress import Meter, Timeline
from mobile.app.widgets.text import Icon, Text
from referee.capture.playback import Playback
from referee.judging.events import EventType, clock
from referee.match.state import Call, MatchState
from referee.match.store.recorder import is_clipped
from referee.present.scoreboard import cards
from referee.present.words import Names, who
from referee.rules.cards import Player
from referee.rules.reference import NAMES
from referee.session.case import Case
from referee.session.kinds import Refereeing

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp

_SHOWS_EVERY_S = 0.25  # drawing takes time from the referee
_AT_A_TIME = 25


def judge_video(app: RefereeApp) -> None:
    """The one that has just been chosen. Nobody has said who is in it, so they go by their letters."""

    def start() -> None:
        playback = app.sources.origin()
        assert isinstance(playback, Playback)
        playback.speed = math.inf
        session = Refereeing(playback, app.rules, {}, app.store)
        page = Judging(app, session, playback)
        app.run_session(session)
        app.show(page)

    if not app.attempt(start):
        app.sources.put_away()


class Judging(Page):
    def __init__(self, app: RefereeApp, session: Refereeing, playback: Playback) -> None:
        super().__init__(app)
        self._session, self._playback = session, playback
        self._numbers: list[int | None] = []  # of the matches, since a deal after a win starts another
        self._unshown_s = math.inf
        session.listeners.append(self._heard)

    def build(self) -> Widget:
        self._picture, self._meter = TablePicture(self._session.names), Meter()
        self._words = Text("", 17, bold=True, one_line=True)
        body = column(self._picture, self._meter if self._playback.video.duration else None, self._words, fills=True)
        # The page changes once the referee has saved its clips, so the window never waits for that.
        stop = PushButton("Stop", self._session.tap.stopped.set, "close")
        return self.framed(f"Judging {self.app.sources.name}", centred(body, 1000), stop)

    def tick(self, seconds: float) -> None:
        snapshot, played, length = self._session.snapshot, self._playback.played, self._playback.video.duration
        self._unshown_s += seconds
        if snapshot.has_ended or snapshot.failure:
            if not self.app.attempt(self._give_verdict):
                self.app.go_home()
        elif self._unshown_s >= _SHOWS_EVERY_S:
            self._unshown_s = 0
            self._picture.follow(snapshot)
            self._meter.show(min(played / length, 1) if length else 0)
            watched = f"Watched {clock(played)}" + (f" of {clock(length)}" if length else "")
            self._words.text = "Stopping…" if self._session.tap.stopped.is_set() else watched

    def _heard(self, call: Call) -> None:
        if call.event.type != EventType.NOTICE and self._session.live.number not in self._numbers:
            self._numbers.append(self._session.live.number)

    def _give_verdict(self) -> None:
        app, session = self.app, self._session
        failure, stopped = session.snapshot.failure, session.tap.stopped.is_set()
        app.run_session(None)
        cases = [Case.of_saved(app.store.match(number)) for number in self._numbers if number]
        if self._numbers and not cases:  # it could not be saved
            cases = [Case.of_session(session, app.store)]
        app.show(Verdict(app, cases, self._playback, failure, stopped=stopped))


class Verdict(Page):
    def __init__(
        self, app: RefereeApp, cases: list[Case], playback: Playback, failure: str | None, *, stopped: bool
    ) -> None:
        super().__init__(app)
        self._cases, self._playback, self._failure, self._stopped = cases, playback, failure, stopped
        self._at, self._shown = 0, _AT_A_TIME

    def build(self) -> Widget:
        app, count = self.app, len(self._cases)
        home = PushButton("Home", self.back, look=Look.PRIMARY)
        if not count:
            return self.framed("No verdict", self._nothing(), home)
        case = self._cases[self._at]
        state, watched = case.state(), clock(self._playback.played)
        cut_short = f"{self._failure} " if self._failure else "Stopped early. " if self._stopped else None
        heading = panel(
            Text(_outcome(state, case.names), 22, bold=True),
            Text(", ".join(f"{who(case.names, p)}: {cards(state.cards[p], state.estimate)}" for p in Player)),
            Text(f"{NAMES[case.rules.game]}, {app.sources.name}", 15, theme.SOFT),
            Text(f"{cut_short}This covers only the first {watched}.", 15, theme.GOLD) if cut_short else None,
            gap=4,
            ground=theme.FELT,
        )
        summary = column(heading, figures_table(state, case.names, case.rules.game))
        body = side_by_side(summary, self._timeline(case, state), stacked=theme.shape() != Shape.WIDE, gap=20)
        export = PushButton("Export", lambda: app.open_sheet(Export(app, case)), "export")
        return self.framed(
            f"Verdict {self._at + 1} of {count}" if count > 1 else "Verdict",
            centred(scrolling(body), 1100),
            export if app.device.can_export else None,
            PushButton("Next", self._next, "right") if count > 1 else None,
            home,
        )

    def _timeline(self, case: Case, state: MatchState) -> Widget:
        calls, played = [call for call in state.calls if is_clipped(call)], self._playback.played
        if not calls:
            return column(Text("No fouls, stalemates or slaps", bold=True))
        return column(
            Text("Tap a call to see it again", bold=True),
            Timeline(calls, self._playback.video.start, played, partial(self._replay, case)),
            row(Text(clock(0), 12, theme.SOFT), Text(clock(played), 12, theme.SOFT, align="right")),
            *(call_entry(call, case.names, partial(self._replay, case), timed=True) for call in calls[: self._shown]),
            PushButton("Show more", self._more) if len(calls) > self._shown else None,
            gap=6,
        )

    def _nothing(self) -> Widget:
        if self._failure:
            icon, headline, detail = "warning", "I could not judge this video", self._failure
        elif self._stopped:
            icon, headline, detail = "info", "Stopped early", "I had seen no play by then."
        else:
            icon, headline = "unseen", "I found no game in this video"
            detail = (
                f"I looked for {NAMES[self.app.rules.game]}, the game last chosen under Play. "
                "The whole table must be in view, from above, with the cards dealt."
            )
        words = Text(headline, 24, bold=True, align="center"), Text(detail, 17, theme.SOFT, align="center")
        top = 10 if theme.is_cramped() else 110
        return centred(scrolling(column(Icon(icon, 72, theme.SOFT), *words, pad=(0, top, 0, 0))), 520)

    def _replay(self, case: Case, call: Call) -> None:
        if call.number:
            self.app.show(ReplayPage(self.app, case, call.number, self))

    def _more(self) -> None:
        self._shown += _AT_A_TIME
        self.rebuild()

    def _next(self) -> None:
        self._at, self._shown = (self._at + 1) % len(self._cases), _AT_A_TIME
        self.clear_widgets()
        self.rebuild()


def _outcome(state: MatchState, names: Names) -> str:
    if state.winner:
        return f"{who(names, state.winner)} {'seems to have won' if state.estimate else 'won'}"
    if state.cards[Player.A] == state.cards[Player.B]:
        return "No winner yet"
    return f"No winner yet: {who(names, min(Player, key=lambda player: state.cards[player]))} leads"
