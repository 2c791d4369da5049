"""Asks before doing something."""

from collections.abc import Callable

from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Button, Text
from referee.present.views.commands import command
from referee.present.views.window import View


class Question(Screen):
    is_sheet = True

    def __init__(
        self, viewer: Viewer, title: str, text: str, yes: str, action: Callable[[], object], *, grave: bool = False
    ) -> None:
        super().__init__(viewer)
        self._title, self._text, self._yes, self._action, self._grave = title, text, yes, action, grave

    def view(self) -> View:
        yes = Button(self._yes, command("agree"), look="danger" if self._grave else "primary")
        return View(self._title, (tuple(map(Text, self._text.splitlines())),), (Button("Cancel", command("back")), yes))

    def do_agree(self) -> None:
        self.do_back()
        self._action()
