"""The first screen."""

from referee.present.screens.reference import Reference
from referee.present.viewer import Screen
from referee.present.views.blocks import Button
from referee.present.views.commands import command
from referee.present.views.window import View


class Home(Screen):
    def view(self) -> View:
        return View("Spit Referee", ((Button("Rules", command("rules"), "book"),),))

    def do_rules(self) -> None:
        self.viewer.open(Reference(self.viewer, self.desk.settings.rules))
