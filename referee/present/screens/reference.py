"""The quick-reference card."""

from referee.present.reference import NAMES, in_full, quick_card
from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Group, Item, Text
from referee.present.views.window import View
from referee.rules.house import Rules


class Reference(Screen):
    is_sheet = True

    def __init__(self, viewer: Viewer, rules: Rules) -> None:
        super().__init__(viewer)
        self._rules = rules

    def view(self) -> View:
        card = tuple(Item(heading, text[0].upper() + text[1:]) for heading, text in quick_card(self._rules))
        full = [Group((Text(text, tone="soft"),), heading) for heading, text in in_full(self._rules)]
        return View(f"{NAMES[self._rules.game]} at a glance", ((Group(card, ground="felt"), *full),))
