"""Asks a phone that has joined a computer what it is to be."""

from collections.abc import Callable

from referee.present.screens.pairing import Pairing
from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Button, Text, Toggle, some
from referee.present.views.commands import command
from referee.present.views.window import View


class Role(Screen):
    is_sheet = True

    def __init__(self, viewer: Viewer, chosen: Callable[[], object] = lambda: None) -> None:
        super().__init__(viewer)
        self._chosen = chosen

    def view(self) -> View:
        blocks = some(
            Button("Be the camera", command("be", True), "camera", "primary"),
            Text("Fix this phone above the table. It sends its pictures to the computer.", "small", "soft"),
            Toggle("Use the front camera", not self.viewer.uses_rear_camera, command("front")),
            Button("Be a scoreboard", command("be", False), "scoreboard"),
            Text("Lay it where both players can see it. It shows and speaks the calls.", "small", "soft"),
            Button("Invite a guest", command("invite"), "phone", "quiet") if self.desk.sources.phones else None,
        )
        return View("What is this phone for?", (blocks,))

    def do_back(self) -> None:
        self.viewer.has_role = True
        super().do_back()

    def do_invite(self) -> None:
        self.viewer.open(Pairing(self.viewer))

    def do_front(self, on: bool) -> None:
        self.viewer.uses_rear_camera = not on

    def do_be(self, is_camera: bool) -> None:
        self.viewer.is_camera = is_camera
        self.do_back()
        self._chosen()
