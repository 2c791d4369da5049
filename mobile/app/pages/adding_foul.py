"""Asks what a missed foul was, and for a confirmation."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from mobile.app.page import Sheet
from mobile.app.widgets.boxes import row
from mobile.app.widgets.controls import Look, PushButton, choice

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp

_OTHER = "the players called it"
_REASONS = {
    "the card did not fit the pile": "Wrong card",
    "two cards were played at once": "Two at once",
    "both hands were used": "Both hands",
    "the move came too soon": "Too soon",
    _OTHER: "Something else",
}


class AddingFoul(Sheet):
    widest = 460

    def __init__(self, app: RefereeApp, name: str, add: Callable[[str], object]) -> None:
        super().__init__(app)
        self._name, self._add, self._reason = name, add, _OTHER

    def build(self) -> Widget:
        footer = row(PushButton("Cancel", self.back), PushButton("Add foul", self._confirm, look=Look.DANGER))
        return self.carded(f"A foul by {self._name}?", choice(_REASONS, self._reason, self._choose, 1), footer=footer)

    def _choose(self, reason: str) -> None:
        self._reason = reason
        self.rebuild()

    def _confirm(self) -> None:
        self.back()
        self._add(self._reason)
