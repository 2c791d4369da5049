"""Set-up, second step: a live preview that coaches the camera into place."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page
from mobile.app.pages.choosing import SourceChooser
from mobile.app.pages.guide import Guide
from mobile.app.pages.live import start_match
from mobile.app.pages.pairing import Pairing
from mobile.app.sources import Own
from mobile.app.theme import Shape
from mobile.app.widgets.boxes import centred, column, grid, row, scrolling
from mobile.app.widgets.controls import Look, PushButton
from mobile.app.widgets.picture import TablePicture
from mobile.app.widgets.status import StatusBar
from mobile.app.widgets.text import Icon, Text
from mobile.app.widgets.zones import ZonePicture
from referee.bundled import DEMO_CLIP
from referee.judging.events import counted
from referee.present.status import while_setting_up
from referee.present.words import who
from referee.rules.cards import Player
from referee.rules.house import Game
from referee.saved import SavedMatch
from referee.session.case import Case
from referee.session.kinds import Preview
from referee.session.snapshot import Snapshot
from referee.tracking.zones import Zones

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp


class CameraSetup(Page):
    def __init__(
        self,
        app: RefereeApp,
        came_from: Callable[[RefereeApp], Page],
        resumed: SavedMatch | None = None,
        *,
        rematch: Case | None = None,
    ) -> None:
        super().__init__(app)
        self._came_from, self._resumed, self._rematch = came_from, resumed, rematch
        self._split = _how_to_split(resumed) if resumed else None
        self._zones: Zones | None = None
        self._by_hand = self._upside_down = False
        self._lacks_camera: str | None = None  # why

    def enter(self) -> None:
        app, rules = self.app, (self._resumed or self._rematch or self.app).rules
        app.run_session(None)
        app.attempt(lambda: app.run_session(Preview(app.sources.origin(), rules, upside_down=self._upside_down)))

    def back(self) -> None:
        self.app.run_session(None)
        self.app.sources.put_away()
        self.app.show(self._came_from(self.app))

    def build(self) -> Widget:
        app, names = self.app, (self._resumed or self._rematch or self.app.settings).names
        source = PushButton(app.sources.name, lambda: app.open_sheet(SourceChooser(app, self._restart)), "switch")
        source.name = "Source"
        guide = PushButton("Placement", lambda: app.open_sheet(Guide(app)), "help")
        if self._lacks_camera:
            return self.framed("Point the camera", self._no_camera(), source, guide)
        self._picture = ZonePicture(names, self._zones, self._dragged) if self._by_hand else TablePicture(names)
        self._status = StatusBar(*((76, 17) if theme.is_cramped() else (112, 21)))
        self._start = PushButton("Resume" if self._resumed else "Start", self._go, "play", Look.PRIMARY, height=64)
        zones = PushButton("Auto zones" if self._by_hand else "Drag zones", self._toggle_zones, "drag")
        tools = [source, guide, PushButton("Swap sides", self._swap, "swap"), zones]
        split = (
            Text(self._split, 15 if theme.is_cramped() else 19, theme.GOLD, bold=True)
            if self._split and app.sources.is_live
            else None
        )
        if theme.shape() == Shape.WIDE:
            side = column(
                scrolling(column(split, self._status, *tools, gap=10)),
                self._start,
                fills=True,
                width=250 if theme.is_cramped() else 330,
            )
            return self.framed("Point the camera", row(self._picture, side, fills=True, gap=16))
        return self.framed(
            "Point the camera",
            column(split, self._picture, self._status, grid(tools, 2), self._start, fills=True, gap=10),
        )

    def tick(self, seconds: float) -> None:
        snapshot, trouble = self.app.session.snapshot if self.app.session else Snapshot(), self.app.sources.trouble
        if (lacks_camera := trouble if snapshot.picture is None else None) != self._lacks_camera:
            self._lacks_camera = lacks_camera
            self.rebuild()
        if snapshot.picture is not None and self.app.sources.is_live and not self.app.settings.has_seen_guide:
            self.app.open_sheet(Guide(self.app))
        if not lacks_camera:
            self._picture.follow(snapshot)
            before, status = self._status.status, while_setting_up(snapshot, trouble)
            if status != before:
                self._status.show(status)
                self._start.show(self._start.name, look=Look.GOOD if status.icon == "ready" else Look.PRIMARY)

    def _no_camera(self) -> Widget:
        app, waiting = self.app, self.app.sources.chosen == Own.PHONE
        phone = PushButton("Use a phone", lambda: app.open_sheet(Pairing(app, self._restart)), "phone")
        offer = column(
            Icon("no_camera", 72, theme.SOFT),
            Text("Waiting for the phone" if waiting else "No picture", 26, bold=True, align="center"),
            Text(app.sources.trouble or "", 17, theme.SOFT, align="center"),
            PushButton("Watch the demo", self._demo, "movie", Look.PRIMARY, height=64),
            phone if app.device.can_serve_phones else None,
            pad=(0, 10 if theme.shape() == Shape.WIDE and theme.is_cramped() else 110, 0, 0),
        )
        return centred(scrolling(offer), 440)

    def _restart(self) -> None:
        self._zones, self._by_hand, self._lacks_camera = None, False, None
        self.enter()
        self.rebuild()

    def _demo(self) -> None:
        self.app.sources.play_once(DEMO_CLIP)
        start_match(self.app)

    def _swap(self) -> None:
        """A saved match knows its players by their seats, so for that it is the picture that turns."""
        if self._resumed:
            self._upside_down = not self._upside_down
            self._restart()
        else:
            if case := self._rematch:
                self._rematch = replace(case, names={p: case.names.get(p.opponent, "") for p in Player})
            self.app.settings.swap_sides()
            self.app.save_settings()
            self.rebuild()

    def _toggle_zones(self) -> None:
        self._by_hand = not self._by_hand
        self._dragged(None)
        self.rebuild()

    def _dragged(self, zones: Zones | None) -> None:
        self._zones = zones
        if self.app.session:
            self.app.session.zones = zones

    def _go(self) -> None:
        start_match(self.app, self._resumed, self._zones, upside_down=self._upside_down, rematch=self._rematch)


def _how_to_split(match: SavedMatch) -> str:
    state = match.state()
    shares = " and ".join(
        f"{'about ' * state.estimate}{counted(state.cards[p], 'card')} for {who(match.names, p)}" for p in Player
    )
    if match.rules.game == Game.SPIT:
        return f"Split the deck for round {state.round}: {shares}."
    return f"Still to play: {shares}."
