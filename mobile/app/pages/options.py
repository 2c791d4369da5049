"""What can be changed in the middle of a match."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Sheet
from mobile.app.pages.pairing import Pairing
from mobile.app.widgets.controls import PushButton, Toggle
from mobile.app.widgets.text import Text
from referee.present.words import who
from referee.rules.cards import Player
from referee.session.kinds import Refereeing

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp


class MatchOptions(Sheet):
    widest = 460

    def __init__(self, app: RefereeApp, session: Refereeing) -> None:
        super().__init__(app)
        self._session = session

    def build(self) -> Widget:
        app, session = self.app, self._session
        switches = [
            Toggle(f"Coach {who(session.names, p)}", p in session.coached, partial(self._coach, p)) for p in Player
        ]
        about = Text("Arrows show that player's moves, and each of their mistakes is explained.", colour=theme.SOFT)
        phone = PushButton("Add a phone", lambda: app.open_sheet(Pairing(app)), "phone")
        return self.carded("Coach mode", about, *switches, phone if app.device.can_serve_phones else None)

    def _coach(self, player: Player, on: bool) -> None:
        coached = self.app.settings.coached
        coached[player] = on
        self._session.coached = frozenset(one for one in Player if coached[one])
        self.app.save_settings()
