"""Everyone who has played under a name: head-to-head records, personal bests and charts."""

from __future__ import annotations

from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page
from mobile.app.theme import Shape
from mobile.app.widgets.boxes import centred, column, panel, scrolling, side_by_side
from mobile.app.widgets.charts import Bars
from mobile.app.widgets.controls import PushButton, choice, item
from mobile.app.widgets.text import Icon, Text
from referee.errors import RefereeError
from referee.match.records import Record, identity, records
from referee.present.records import NOBODY, bests, charted, head_to_head, occasion, results, trends
from referee.rules.house import Game
from referee.rules.reference import NAMES

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp

_AT_A_TIME = 25


class Rivals(Page):
    def __init__(self, app: RefereeApp, came_from: Page) -> None:
        super().__init__(app)
        self._came_from, self._note, self._shown = came_from, "Loading…", _AT_A_TIME
        self._records: dict[str, Record] = {}
        # Every log is read for this, so it is not done again on the way back from a player.
        app.in_background(lambda: records(app.store.matches()), self._loaded)

    def back(self) -> None:
        self.app.show(self._came_from)

    def build(self) -> Widget:
        entries = [
            item(record.name, results(record.tally), partial(self.open, record.name))
            for record in list(self._records.values())[: self._shown]
        ]
        empty = column(Icon("win", 72, theme.SOFT), Text(self._note, 18, theme.SOFT, align="center"), pad=(20, 110))
        more = PushButton("Show more", self._more) if len(self._records) > self._shown else None
        return self.framed("Players", centred(scrolling(column(*entries or [empty], more, gap=8)), 760))

    def open(self, name: str) -> None:
        self.app.show(RecordPage(self.app, self._records[identity(name)], self))

    def _loaded(self, job: Future[list[Record]]) -> None:
        try:
            self._records, self._note = {identity(record.name): record for record in job.result()}, NOBODY
        except RefereeError as error:
            self._note = str(error)
        self.rebuild()

    def _more(self) -> None:
        self._shown += _AT_A_TIME
        self.rebuild()


class RecordPage(Page):
    def __init__(self, app: RefereeApp, record: Record, everyone: Rivals) -> None:
        super().__init__(app)
        self._record, self._everyone, self._game = record, everyone, record.games[0]

    def back(self) -> None:
        self.app.show(self._everyone)

    def build(self) -> Widget:
        record = self._record
        best = [
            column(Text(what, 14, theme.SOFT), Text(value, 20, bold=True), Text(occasion(when), 14, theme.SOFT), gap=0)
            for what, value, when in bests(record)
        ]
        rivals = [
            item(f"Against {name}", head_to_head(record.name, name, tally), partial(self._everyone.open, name))
            for name, tally in record.rivals().items()
        ]
        summary = column(
            panel(Text(results(record.tally), 22, bold=True), ground=theme.FELT),
            panel(Text("Personal bests", bold=True), *best) if best else None,
            *rivals,
            gap=8,
        )
        both = side_by_side(summary, self._charts(), stacked=theme.shape() != Shape.WIDE, gap=20)
        return self.framed(record.name, centred(scrolling(both), 1100))

    def _charts(self) -> Widget:
        games = {game: NAMES[game] for game in Game if game in self._record.games}
        found = trends(self._record, self._game)
        heading = charted(self._game, len(found[0].values)) if found else "No cards played yet"
        columns = 2 if theme.is_cramped() else 0
        return column(
            choice(games, self._game, self._choose, columns) if len(games) > 1 else None,
            Text(heading, bold=True),
            *(panel(Text(trend.title, 15, theme.SOFT), Bars(trend), gap=4, pad=12) for trend in found),
            gap=8,
        )

    def _choose(self, game: Game) -> None:
        self._game = game
        self.rebuild()
