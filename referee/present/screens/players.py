"""Setting up, first step: names, the game, how long it lasts and house rules."""

from dataclasses import replace
from typing import Any

from referee.errors import RefereeError
from referee.match.aliases import identity
from referee.match.checks import LONGEST_NAME, checked_names
from referee.match.handicaps import Suggestion, suggest_handicap
from referee.match.profiles import profiles
from referee.present.outcome import about_format, first_deal, format_name, why_suggested
from referee.present.scoreboard import TONES
from referee.present.screens.camera_setup import CameraSetup
from referee.present.screens.options import COACHING
from referee.present.screens.reference import Reference
from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Block, Button, Choice, Field, Stepper, Text, Toggle, panel, some
from referee.present.views.commands import Value, command
from referee.present.views.window import View
from referee.present.words import who
from referee.rules.cards import Player
from referee.rules.formats import MOST_HANDICAP, MOST_MINUTES, MOST_ROUNDS, Format, has_handicap, has_rounds
from referee.rules.house import HOUSE_RULES, Game, ShortDeal, SlapRule
from referee.rules.spit.match import EVEN
from referee.session.plan import Plan

_GAMES = (Game.SPIT, "Spit"), (Game.SPEED, "Speed"), (Game.CALIFORNIA, "California")
_SLAPS = (
    (SlapRule.SMALLER, "The smaller pile"),
    (SlapRule.TOUCHED, "The pile touched"),
    (SlapRule.FINISHER_CHOOSES, "Finisher picks"),
)
# Each rule's name, what it means, and its values when off and on.
_SWITCHES: dict[str, tuple[str, str, Value, Value]] = {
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
_LIMITS = ("", "Last card"), ("rounds", "Rounds"), ("minutes", "Time")
_STEPS = {"rounds": (5, 1, MOST_ROUNDS), "minutes": (15, 5, MOST_MINUTES)}  # at first, each step, and at most
_OFFERED = 4  # of the people who have played lately


class Players(Screen):
    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self._settings = self.desk.settings
        self._typed = dict(self._settings.names)
        self._known: list[str] = []
        self._suggestion: Suggestion | None = None
        viewer.later(lambda: [one.name for one in profiles(self.desk.store)], self._known.extend)

    def enter(self) -> None:
        self._typed = dict(self._settings.names)
        self._look_up_record()

    def leave(self) -> None:
        self.desk.save_settings()

    def view(self) -> View:
        game = self._settings.rules.game
        people = some(*map(self._player, Player), self._handicap() if has_handicap(game) else None)
        terms = some(
            panel(Choice(_GAMES, game, command("rule", "game")), title="Game"),
            self._format() if has_rounds(game) else None,
            self._house_rules(),
        )
        go_on = Button("Next: the camera", command("next"), look="primary")
        return View(
            "Who is playing?", (people, terms), (go_on,), (Button("Rules", command("rules"), "book", "quiet", True),)
        )

    def do_name(self, player: str, text: str) -> None:
        self._typed[Player(player)] = text
        self._settings.names[Player(player)] = checked_names({Player(player): text}).get(Player(player), "")
        self._look_up_record()

    def do_coach(self, player: str, on: bool) -> None:
        self._settings.coached[Player(player)] = on

    def do_rule(self, rule: str, value: Any) -> None:
        self._settings.rules = replace(self._settings.rules, **{rule: value})

    def do_switch(self, rule: str, on: bool) -> None:
        self.do_rule(rule, _SWITCHES[rule][2 + on])

    def do_limit(self, limit: str) -> None:
        self._settings.format = Format(**{limit: _STEPS[limit][0]}) if limit else Format()

    def do_length(self, limit: str, length: int) -> None:
        self._settings.format = Format(**{limit: length})

    def do_handicap(self, handicap: int) -> None:
        self._settings.handicap = handicap

    def do_rules(self) -> None:
        self.viewer.open(Reference(self.viewer, self._settings.rules))

    def do_next(self) -> None:
        checked_names(self._typed)
        a, b = map(identity, self._settings.names.values())
        if a and a == b:
            raise RefereeError("You have the same name. Change one, so that my calls and your records tell you apart.")
        self.viewer.open(CameraSetup(self.viewer, Plan.as_set(self._settings)))

    def _look_up_record(self) -> None:
        names, self._suggestion = dict(self._settings.names), None

        def found(suggestion: Suggestion | None) -> None:
            if names == self._settings.names:
                self._suggestion = suggestion

        if all(names.values()):
            self.viewer.later(lambda: suggest_handicap(self.desk.store, names), found)

    def _player(self, player: Player) -> Block:
        names, typed = self._settings.names, self._typed[player]
        others = [name for name in self._known if identity(name) != identity(names[player.opponent])][:_OFFERED]
        return panel(
            Field(f"Player {player}", typed, LONGEST_NAME, command("name", player), TONES[player]),
            Choice(tuple((name, name) for name in others), names[player], command("name", player)) if others else None,
            Toggle(f"Coach {who(names, player)}", self._settings.coached[player], command("coach", player), COACHING),
        )

    def _handicap(self) -> Block:
        names, handicap, suggestion = self._settings.names, self._settings.handicap, self._suggestion
        less, more = (
            Button(f"One {word} for {who(names, Player.A)}", command("handicap", to), icon, icon_only=True)
            if abs(to) <= MOST_HANDICAP
            else None
            for word, icon, to in (("less", "less", handicap - 1), ("more", "add", handicap + 1))
        )
        offer: tuple[Block, ...] = ()
        if suggestion and suggestion.handicap != handicap:
            shares = f"{EVEN + suggestion.handicap} to {EVEN - suggestion.handicap}"
            offer = (
                Text(why_suggested(suggestion, names), "small", "warn"),
                Button(f"Try {shares}", command("handicap", suggestion.handicap)),
            )
        about = first_deal(handicap, names) + " Give the stronger player more, for a closer game." * (not handicap)
        return panel(
            Stepper("Handicap", f"{EVEN + handicap} to {EVEN - handicap}", less, more),
            Text(about, "small", "soft"),
            *offer,
        )

    def _format(self) -> Block:
        format, stepper = self._settings.format, None
        limit, length = ("rounds", format.rounds) if format.rounds else ("minutes", format.minutes)
        if length:
            _, step, most = _STEPS[limit]
            less, more = (
                Button(word, command("length", limit, to), icon, icon_only=True) if 0 < to <= most else None
                for word, icon, to in (("Shorter", "less", length - step), ("Longer", "add", length + step))
            )
            stepper = Stepper("Length", format_name(format), less, more)
        choice = Choice(_LIMITS, limit if length else "", command("limit"))
        return panel(choice, stepper, Text(about_format(format), "small", "soft"), title="The match ends by")

    def _house_rules(self) -> Block | None:
        rules = self._settings.rules
        switches = [
            Toggle(name, getattr(rules, rule) == on, command("switch", rule), about)
            for rule, (name, about, _, on) in _SWITCHES.items()
            if rule in HOUSE_RULES[rules.game]
        ]
        slap = Choice(_SLAPS, rules.slap, command("rule", "slap"), "The end of a round earns")
        return (
            panel(*switches, slap if "slap" in HOUSE_RULES[rules.game] else None, title="House rules")
            if switches
            else None
        )
