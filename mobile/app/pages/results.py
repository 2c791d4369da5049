"""The end of a round, or of the match."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page
from mobile.app.pages.replay import ReplayPage
from mobile.app.theme import Shape
from mobile.app.widgets.boxes import centred, column, panel, row, scrolling, side_by_side, sized
from mobile.app.widgets.controls import Action, Look, PushButton
from mobile.app.widgets.figures import figures_table
from mobile.app.widgets.tables import Avatar, DealPicture
from mobile.app.widgets.text import FittedText, Icon, Text
from referee.coaching.lessons import between_rounds, pile_taken, slapped_first
from referee.judging.events import Event, EventType, counted
from referee.match.corrections import Correction, FixCount, NameWinner
from referee.match.state import Call, MatchState
from referee.present.scoreboard import cards
from referee.present.words import who
from referee.rules.cards import Player
from referee.session.case import Case

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp


class Results(Page):
    def __init__(self, app: RefereeApp, case: Case, match: Page, rematch: Action) -> None:
        super().__init__(app)
        self._case, self._match, self._rematch = case, match, rematch

    def back(self) -> None:
        self.app.show(self._match)

    def build(self) -> Widget:
        state, case = self._case.state(), self._case
        count = next((call for call in reversed(state.calls) if call.event.deals or call.event.evidence.finish), None)
        slap = _slap_before(state, count)
        replay = slap and PushButton("Replay slap", partial(self._replay, slap), "replay", height=60)
        table = figures_table(state, case.names, case.rules.game)
        if state.winner:
            again = PushButton("Rematch", self._rematch, "play", Look.PRIMARY, height=60)
            body = centred(scrolling(column(self._trophy(state, state.winner), self._tie_break(slap), table)), 720)
            home = PushButton("Home", self.app.go_home, height=theme.TOUCH, width=96)
            return self.framed("Match over", body, replay, again, corner=home)
        go_on = PushButton("Next round", self.back, "play", Look.PRIMARY, height=60)
        if count is None or not count.event.deals:
            return self.framed("So far", centred(scrolling(table), 720), go_on)
        shares = side_by_side(
            *(self._share(count.event, player) for player in Player), stacked=theme.shape() != Shape.WIDE
        )
        unsure = Text(
            "These counts are estimates. Count your cards, and put them right with + and -.", colour=theme.GOLD
        )
        body = column(
            self._tie_break(slap) or self._slap_line(slap),
            self._steps(),
            shares,
            unsure if count.event.estimate else None,
            table,
        )
        return self.framed(f"Round {count.event.round} is over", centred(scrolling(body), 1100), replay, go_on)

    def _trophy(self, state: MatchState, winner: Player) -> Widget:
        verb, cramped = "seems to have won" if state.estimate else "wins!", theme.is_cramped()
        headline = FittedText(f"{who(self._case.names, winner)} {verb}", 64)
        parts = Icon("win", 88 if cramped else 140, theme.GOLD), sized(headline, 56 if cramped else 84)
        return panel(
            *parts, Text(f"After {counted(state.round, 'round')}", 18, align="center"), ground=theme.FELT, pad=24, gap=4
        )

    def _slap_line(self, slap: Call | None) -> Widget | None:
        if slap is None or slap.event.player is None:
            return None
        text = Text(
            slapped_first(who(self._case.names, slap.event.player), slap.event),
            18 if theme.is_cramped() else 24,
            bold=True,
        )
        return row(Icon("slap", 28), text, pad=12, ground=theme.DEEP_GREEN)

    def _steps(self) -> Widget:
        is_wide, cramped = theme.shape() == Shape.WIDE, theme.is_cramped()
        steps = [
            column(
                Text(f"{number}. {title}", 15 if cramped else 18, bold=True),
                Text(text, 13 if cramped else 15, theme.SOFT),
                gap=0,
            )
            for number, (title, text) in enumerate(between_rounds(self._case.rules).values(), start=1)
        ]
        return panel(side_by_side(*steps, stacked=not is_wide, gap=16 if is_wide else 4), pad=12)

    def _tie_break(self, slap: Call | None) -> Widget | None:
        if slap is None or slap.number is None or slap.event.player:
            return None
        naming = [
            PushButton(who(self._case.names, p), partial(self._correct, NameWinner(slap.number, p)), "slap")
            for p in Player
        ]
        return panel(Text("Too close to call. Who was first?", 20, theme.GOLD, bold=True), row(*naming))

    def _share(self, count: Event, player: Player) -> Widget:
        assert count.cards and count.deals
        held = count.cards[player]
        name = Text(who(self._case.names, player), 20, theme.PLAYERS[player], bold=True, one_line=True)
        less, more = (
            PushButton(
                f"One {word} for {player}",
                partial(self._correct, FixCount(player, held + step)),
                icon,
                height=theme.TOUCH,
                icon_only=True,
            )
            for word, step, icon in (("less", -1, "less"), ("more", 1, "add"))
        )
        total = Text(cards(held, bool(count.estimate)), 20, bold=True, one_line=True)
        return panel(
            row(Avatar(player), column(name, total, gap=0), less, more, gap=8),
            Text(f"Takes {pile_taken(count, player)}. Deals this:", colour=theme.SOFT),
            sized(DealPicture(count.deals[player]), 120 if theme.is_cramped() else 170),
            gap=8,
        )

    def _replay(self, slap: Call) -> None:
        self.app.show(ReplayPage(self.app, self._case, slap.number or 0, self))

    def _correct(self, correction: Correction) -> None:
        if self.app.attempt(lambda: self._case.correct(correction)):
            self.rebuild()


def _slap_before(state: MatchState, count: Call | None) -> Call | None:
    earlier = state.calls[: state.calls.index(count)] if count else ()
    last = next((call for call in reversed(earlier) if call.event.type in (EventType.SLAP, EventType.ROUND_END)), None)
    return last if last and last.event.type == EventType.SLAP else None
