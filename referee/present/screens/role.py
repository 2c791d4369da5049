"""Asks a phone that has joined a computer what it is to be."""

from referee.present.viewer import Screen
from referee.present.views.blocks import Button, Text
from referee.present.views.commands import command
from referee.present.views.window import View


class Role(Screen):
    is_sheet = True

    def view(self) -> View:
        blocks = (
            Button("Be the camera", command("be", True), "camera", "primary"),
            Text("Fix this phone above the table. It sends its pictures to the computer.", "small", "soft"),
            Button("Be a scoreboard", command("be", False), "scoreboard"),
            Text("Lay it where both players can see it. It shows and speaks the calls.", "small", "soft"),
        )
        return View("What is this phone for?", (blocks,))

    def leave(self) -> None:
        self.viewer.has_role = True

    def do_be(self, is_camera: bool) -> None:
        self.viewer.is_camera = is_camera
        self.do_back()
