"""The quick-reference card."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Sheet
from mobile.app.widgets.boxes import column, panel, row
from mobile.app.widgets.controls import Look, PushButton
from mobile.app.widgets.text import Text
from referee.rules.house import Rules
from referee.rules.reference import NAMES, in_full, quick_card

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp


class Reference(Sheet):
    widest = 640

    def __init__(self, app: RefereeApp, rules: Rules) -> None:
        super().__init__(app)
        self._rules = rules

    def build(self) -> Widget:
        lines = []
        for heading, text in quick_card(self._rules):
            label = Text(heading, 17, theme.RED, bold=True)
            label.size_hint_x, label.width, label.pos_hint = None, dp(56), {"top": 1}
            lines.append(row(label, Text(text[0].upper() + text[1:], 17, theme.DARK_INK)))
        full = [
            column(Text(heading, bold=True), Text(text, 15, theme.SOFT), gap=2)
            for heading, text in in_full(self._rules)
        ]
        return self.carded(f"{NAMES[self._rules.game]} at a glance", panel(*lines, ground=theme.PAPER, gap=8), *full)


def reference_button(app: RefereeApp) -> PushButton:
    def show() -> None:
        app.open_sheet(Reference(app, app.session.rules if app.session else app.settings.rules))

    return PushButton("Rules", show, "book", Look.PLAIN, height=theme.TOUCH, width=104)
