"""Set-up, first step: names, the game and house rules."""

from dataclasses import replace
from functools import partial
from typing import Any

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Page
from mobile.app.pages.camera import CameraSetup
from mobile.app.pages.reference import reference_button
from mobile.app.theme import Shape
from mobile.app.widgets.boxes import centred, column, panel, row, scrolling, side_by_side
from mobile.app.widgets.controls import Field, Look, PushButton, Toggle, choice
from mobile.app.widgets.tables import Avatar
from mobile.app.widgets.text import Text
from referee.match.checks import LONGEST_NAME
from referee.rules.cards import Player
from referee.rules.house import HOUSE_RULES, Game, ShortDeal, SlapRule

_GAMES = {Game.SPIT: "Spit", Game.SPEED: "Speed", Game.CALIFORNIA: "California"}
_SLAPS = {
    SlapRule.SMALLER: "The smaller pile",
    SlapRule.TOUCHED: "The pile touched",
    SlapRule.FINISHER_CHOOSES: "Finisher picks",
}
# Each rule's name, what it means, and its values when off and on.
_SWITCHES: dict[str, tuple[str, str, object, object]] = {
    "stockpiles": ("Four stockpiles", "A shorter row, for small hands and tables", 5, 4),
    "alternating_colours": ("Alternating colours", "Red on black, and black on red", False, True),
    "equal_rank_stacking": ("Stack equal ranks", "A 7 may go on a 7 in your own row", False, True),
    "ace_low": ("Ace low", "The ace does not join the king", False, True),
    "short_deal": (
        "Deal every card",
        "Keep no reserve when short. Matches end sooner",
        ShortDeal.WHOLE_PILES,
        ShortDeal.EVERYTHING,
    ),
    "same_rank": ("Same rank", "A 7 may be played on a 7", False, True),
}


class Players(Page):
    def build(self) -> Widget:
        rules = self.app.settings.rules
        game = panel(Text("Game", 18, bold=True), choice(_GAMES, rules.game, partial(self._choose, "game")))
        people = column(*map(self._player, Player), game)
        body = side_by_side(people, self._house_rules(), stacked=theme.shape() != Shape.WIDE)
        go_on = PushButton(
            "Next: the camera", lambda: self.app.show(CameraSetup(self.app, Players)), None, Look.PRIMARY, height=60
        )
        return self.framed("Who is playing?", centred(scrolling(body), 1100), go_on, corner=reference_button(self.app))

    def leave(self) -> None:
        self.app.save_settings()

    def _player(self, player: Player) -> Widget:
        settings = self.app.settings
        name = Field(
            f"Player {player}",
            settings.names[player],
            LONGEST_NAME,
            lambda text: settings.names.update({player: text.strip()}),
        )
        coach = Toggle(
            "Coach me",
            settings.coached[player],
            lambda on: settings.coached.update({player: on}),
            "Show my moves and explain my mistakes",
        )
        coach.name = f"Coach player {player}"
        return panel(row(Avatar(player, 44), name), coach, gap=6, pad=(16, 16, 16, 10))

    def _house_rules(self) -> Widget:
        rules, parts = self.app.settings.rules, list[Widget]()
        for rule in [rule for rule in HOUSE_RULES[rules.game] if rule in _SWITCHES]:
            name, about, *values = _SWITCHES[rule]
            parts.append(Toggle(name, getattr(rules, rule) == values[1], partial(self._switch, rule, values), about))
        if "slap" in HOUSE_RULES[rules.game]:
            across = 1 if theme.is_cramped() else 3
            parts += (
                Text("The end of a round earns", bold=True),
                choice(_SLAPS, rules.slap, partial(self._choose, "slap"), across),
            )
        return panel(
            Text("House rules", 18, bold=True), *parts or [Text("This game has none.", colour=theme.SOFT)], gap=10
        )

    def _switch(self, rule: str, values: list[object], on: bool) -> None:
        self._set(rule, values[on])

    def _choose(self, rule: str, value: object) -> None:
        self._set(rule, value)
        self.rebuild()

    def _set(self, rule: str, value: Any) -> None:
        self.app.settings.rules = replace(self.app.settings.rules, **{rule: value})
