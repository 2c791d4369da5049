"""Saved matches: open, resume, export and delete."""

from __future__ import annotations

from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page, Question
from mobile.app.pages.camera import CameraSetup
from mobile.app.pages.exporting import Export
from mobile.app.pages.replay import ReplayPage
from mobile.app.pages.rivals import Rivals
from mobile.app.theme import Shape
from mobile.app.widgets.boxes import centred, column, panel, scrolling, side_by_side
from mobile.app.widgets.calls import call_entry
from mobile.app.widgets.controls import Look, PushButton, item
from mobile.app.widgets.figures import figures_table
from mobile.app.widgets.text import Icon, Text
from referee.errors import RefereeError
from referee.judging.events import EventType
from referee.match.state import Call, MatchState
from referee.match.store.recorder import is_clipped
from referee.present.words import who
from referee.rules.cards import Player
from referee.rules.reference import NAMES
from referee.saved import SavedMatch
from referee.session.case import Case

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp

_AT_A_TIME = 25


def _players(match: SavedMatch) -> str:
    return " v ".join(who(match.names, player) for player in Player)


def _standing(match: SavedMatch, state: MatchState) -> str:
    if state.winner:
        return f"{who(match.names, state.winner)} {'seems to have won' if state.estimate else 'won'}"
    return f"Unfinished, {'about ' * state.estimate}{state.cards[Player.A]} cards to {state.cards[Player.B]}"


def _when(match: SavedMatch) -> str:
    return f"{NAMES[match.rules.game]}, {match.started.day} {match.started:%b %Y, %H:%M}"


class History(Page):
    def enter(self) -> None:
        self._listed: list[tuple[SavedMatch, MatchState | None]] = []
        self._note, self._has_more = "Loading…", False
        self._load()

    def build(self) -> Widget:
        entries = [
            item(
                _players(match),
                f"{_standing(match, state) if state else 'Damaged'}\n{_when(match)}",
                partial(self._open, match),
                Icon("win" if state and state.winner else "pause", 30, theme.GOLD),
            )
            for match, state in self._listed
        ]
        empty = column(Icon("history", 72, theme.SOFT), Text(self._note, 18, theme.SOFT, align="center"), pad=(20, 110))
        more = PushButton("Show more", self._load) if self._has_more else None
        players = PushButton("Players", lambda: self.app.show(Rivals(self.app, History(self.app))), "win", width=132)
        return self.framed("History", centred(scrolling(column(*entries or [empty], more, gap=8)), 760), corner=players)

    def _load(self) -> None:
        def read() -> tuple[list[tuple[SavedMatch, MatchState | None]], bool]:
            left = self.app.store.matches()[::-1][len(self._listed) :]
            return [(match, _state_of(match)) for match in left[:_AT_A_TIME]], len(left) > _AT_A_TIME

        self._has_more = False
        self.app.in_background(read, self._loaded)

    def _loaded(self, job: Future[tuple[list[tuple[SavedMatch, MatchState | None]], bool]]) -> None:
        try:
            found, self._has_more = job.result()
            self._listed, self._note = self._listed + found, "No matches yet. Each one that I referee is kept here."
        except RefereeError as error:
            self._note = str(error)
        self.rebuild()

    def _open(self, match: SavedMatch) -> None:
        if self.app.attempt(match.state):
            self.app.show(MatchPage(self.app, match))


def _state_of(match: SavedMatch) -> MatchState | None:
    try:
        return match.state()
    except RefereeError:
        return None


class MatchPage(Page):
    def __init__(self, app: RefereeApp, match: SavedMatch) -> None:
        super().__init__(app)
        self._match, self._case, self._shown = match, Case.of_saved(match), _AT_A_TIME

    def back(self) -> None:
        self.app.show(History(self.app))

    def build(self) -> Widget:
        app, match, state = self.app, self._match, self._match.state()
        heading = panel(
            Text(_standing(match, state), 22, bold=True),
            Text(_when(match), colour=theme.SOFT),
            gap=2,
            ground=theme.FELT,
        )
        calls = [c for c in state.calls if is_clipped(c) or c.is_changed or c.event.type == EventType.CHALLENGE]
        entries = [call_entry(call, match.names, self._replay, timed=True) for call in calls[: self._shown]]
        more = PushButton("Show more", self._more) if len(calls) > self._shown else None
        listed = column(
            Text("Tap a call to see it again" if calls else "No fouls, stalemates or slaps", bold=True),
            *entries,
            more,
            gap=6,
        )
        summary = column(heading, figures_table(state, match.names, match.rules.game))
        body = centred(scrolling(side_by_side(summary, listed, stacked=theme.shape() != Shape.WIDE, gap=20)), 1100)
        asking = Question(
            app, "Delete this match?", "Its calls and clips will be gone for good.", "Delete", self._delete, grave=True
        )
        return self.framed(
            _players(match),
            body,
            PushButton("Delete", lambda: app.open_sheet(asking), "delete"),
            PushButton("Export", lambda: app.open_sheet(Export(app, self._case)), "export")
            if app.device.can_export
            else None,
            None if state.winner else PushButton("Resume", self._resume, "play", Look.PRIMARY),
        )

    def _more(self) -> None:
        self._shown += _AT_A_TIME
        self.rebuild()

    def _replay(self, call: Call) -> None:
        if call.number:
            self.app.show(ReplayPage(self.app, self._case, call.number, self))

    def _resume(self) -> None:
        """From the video that it was left in, if that is still there."""
        if (video := self._match._video()) and video.is_file():
            self.app.attempt(lambda: self.app.sources.play_once(video))
        self.app.show(CameraSetup(self.app, lambda _: self, self._match))

    def _delete(self) -> None:
        if self.app.attempt(self._match.delete):
            self.back()
