"""One call again, to uphold or overturn."""

from __future__ import annotations

from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page
from mobile.app.pages.adding_foul import AddingFoul
from mobile.app.pages.card_picker import CardPicker
from mobile.app.pages.exporting import Export
from mobile.app.theme import Shape
from mobile.app.widgets.boxes import column, panel, row, scrolling
from mobile.app.widgets.calls import call_entry
from mobile.app.widgets.controls import Look, PushButton
from mobile.app.widgets.player import ClipPlayer, Viewing
from mobile.app.widgets.text import Text
from referee.errors import RefereeError
from referee.judging.events import EventType
from referee.match.corrections import AddCall, ChangeCard, Correction, NameWinner, Overturn, Undo
from referee.match.piles import LAID
from referee.match.state import Call, MatchState
from referee.match.store.recorder import KEPT_S, is_clipped
from referee.present.words import line, spelled_out, who
from referee.rules.cards import Card, Player
from referee.session.case import Case

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp

_BLAMING = (EventType.ILLEGAL, EventType.FOUL, EventType.TOO_LATE, EventType.STALEMATE)
_LATEST_CARDS = 6
_NO_CLIP = "This moment was not kept. Fouls, stalemates, slaps and challenges are, while there is room."


class ReplayPage(Page):
    def __init__(self, app: RefereeApp, case: Case, number: int, came_from: Page) -> None:
        super().__init__(app)
        self.viewing: Viewing | None = None
        self._case, self._number, self._came_from = case, number, came_from
        self._note = "Fetching the clip…"
        self._player: ClipPlayer | None = None
        app.in_background(lambda: Viewing(case.replay(number)), self._fetched)

    def back(self) -> None:
        self.app.show(self._came_from)

    def build(self) -> Widget:
        state, names, cramped = self._case.state(), self._case.names, theme.is_cramped()
        call = state.call(self._number)
        is_challenge = call.event.type == EventType.CHALLENGE
        self._player = ClipPlayer(self.viewing) if self.viewing else None
        screen = self._player or panel(Widget(), Text(self._note, 18, theme.SOFT, align="center"), Widget(), fills=True)
        evidence = [
            Text(spelled_out(text, names), 15, theme.SOFT)
            for text in (self.viewing.replay.evidence if self.viewing else ())
        ]
        about = (
            self._disputable(state, call)
            if is_challenge
            else [Text(line(call, names), 18 if cramped else 22, bold=True), *evidence]
        )
        rulings = [button for button in self._rulings(state, call) if button is not None]
        in_pairs = [row(*rulings[n : n + 2], gap=8) for n in range(0, len(rulings), 2)]
        side = column(scrolling(column(*about, gap=8)), *in_pairs, fills=True, gap=8)
        export = PushButton("Export", self._export, "export", height=theme.TOUCH, width=112)
        if theme.shape() == Shape.WIDE:
            side.size_hint_x, side.width = None, dp(290 if cramped else 380)
            body = row(screen, side, fills=True, gap=12 if cramped else 20)
        else:
            side.size_hint_y = 0.95 if cramped else 0.55
            body = column(screen, side, fills=True)
        can_export = self.viewing and self.app.device.can_export
        return self.framed("Challenge" if is_challenge else "Replay", body, corner=export if can_export else None)

    def tick(self, seconds: float) -> None:
        if self._player:
            self._player.tick(seconds)

    def _fetched(self, job: Future[Viewing]) -> None:
        try:
            self.viewing = job.result()
        except RefereeError as error:
            self._note = str(error) if "damaged" in str(error) else _NO_CLIP
        if self.app.page is self:
            self.rebuild()

    def _disputable(self, state: MatchState, challenge: Call) -> list[Widget]:
        """The referee's own calls first, then the latest cards."""
        # Just after resuming, the last 30 s of the match's clock reach into the sitting before. The clip does not.
        since = self.viewing.replay.times[0] if self.viewing else challenge.event.t - KEPT_S
        recent = [c for c in reversed(state.calls) if c.number and since <= c.event.t <= challenge.event.t]
        laid = [call for call in recent if call.event.type in LAID and not is_clipped(call)]
        calls = [*filter(is_clipped, recent), *laid[:_LATEST_CARDS]]
        asking = "Tap the call that you dispute, or scrub to a foul that I missed."
        return [Text(asking, 17, bold=True), *(call_entry(call, self._case.names, self._open) for call in calls)]

    def _open(self, call: Call) -> None:
        self.app.show(ReplayPage(self.app, self._case, call.number or self._number, self._came_from))

    def _rulings(self, state: MatchState, call: Call) -> list[Widget | None]:
        event, number, name = call.event, self._number, partial(who, self._case.names)
        uphold = PushButton("Uphold", self.back, "check", Look.PRIMARY)
        made = [one for one in state.corrections if not one.undone and getattr(one.correction, "call", None) == number]
        if made:
            return [
                PushButton("Undo", partial(self._rule, Undo(made[-1].number)), "undo"),
                PushButton("Done", self.back, "check", Look.PRIMARY),
            ]
        if event.type == EventType.CHALLENGE:
            return [
                *(PushButton(f"Foul: {name(p)}", partial(self._add_foul, p), "foul") for p in Player),
                PushButton("Play on", self.back, "play", Look.PRIMARY),
            ]
        if event.type == EventType.SLAP:
            others = [player for player in Player if player != event.player]
            naming = [PushButton(f"{name(p)} won", partial(self._rule, NameWinner(number, p)), "slap") for p in others]
            return [*naming, uphold if event.player else None]
        overturn = PushButton("Overturn", partial(self._rule, Overturn(number)), "undo", Look.DANGER)
        card = event.card if event.type in LAID else None
        wrong = card and PushButton("Wrong card", partial(self._pick, card), "edit")
        return [overturn if event.type in (*_BLAMING, *LAID, EventType.WIN) else None, uphold, wrong]

    def _pick(self, card: Card) -> None:
        self.app.open_sheet(CardPicker(self.app, card, lambda right: self._rule(ChangeCard(self._number, right))))

    def _add_foul(self, player: Player) -> None:
        t = self.viewing.t if self.viewing else self._case.state().call(self._number).event.t

        def add(reason: str) -> None:
            if self.app.attempt(lambda: self._case.correct(AddCall(t, EventType.FOUL, player, reason=reason))):
                self.back()

        self.app.open_sheet(AddingFoul(self.app, who(self._case.names, player), add))

    def _rule(self, correction: Correction) -> None:
        if self.app.attempt(lambda: self._case.correct(correction)):
            self.rebuild()

    def _export(self) -> None:
        self.app.open_sheet(Export(self.app, self._case, self._number))
