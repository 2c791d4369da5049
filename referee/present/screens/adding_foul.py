"""Asks what a missed foul was, and for a confirmation."""

from collections.abc import Callable

from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Button, Choice, Field, some
from referee.present.views.commands import command
from referee.present.views.window import View

_OTHER = "the players called it"
_REASONS = (
    ("the card did not fit the pile", "Wrong card"),
    ("two cards were played at once", "Two at once"),
    ("both hands were used", "Both hands"),
    ("the move came too soon", "Too soon"),
    (_OTHER, "Something else"),
)
_LONGEST = 80


class AddingFoul(Screen):
    is_sheet = True

    def __init__(self, viewer: Viewer, name: str, add: Callable[[str], object]) -> None:
        super().__init__(viewer)
        self._name, self._add, self._reason, self._typed = name, add, _REASONS[0][0], ""

    def view(self) -> View:
        typed = Field("What happened?", self._typed, _LONGEST, command("type")) if self._reason == _OTHER else None
        footer = Button("Cancel", command("back")), Button("Add foul", command("confirm"), look="danger")
        return View(f"A foul by {self._name}?", (some(Choice(_REASONS, self._reason, command("why")), typed),), footer)

    def do_why(self, reason: str) -> None:
        self._reason = reason

    def do_type(self, text: str) -> None:
        self._typed = text

    def do_confirm(self) -> None:
        self._add((self._reason == _OTHER and self._typed.strip()) or self._reason)
        self.do_back()
