"""What the app remembers, kept as one row of the store's `settings` table."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from referee.errors import RefereeError
from referee.match.checks import checked_format, checked_handicap, checked_text
from referee.rules.cards import Player
from referee.rules.formats import Format, has_handicap, has_rounds
from referee.rules.house import Game, Rules
from referee.store.saved import Store

_ROW = "app"
_SWITCHES = ("rear_camera", "microphone", "muted", "has_seen_guide", "lies_between")


@dataclass
class Settings:
    names: dict[Player, str] = field(default_factory=lambda: dict.fromkeys(Player, ""))
    coached: dict[Player, bool] = field(default_factory=lambda: dict.fromkeys(Player, False))
    rules: Rules = field(default_factory=Rules)
    rear_camera: bool = False
    microphone: bool = True
    muted: bool = False
    has_seen_guide: bool = False
    format: Format = field(default_factory=Format)
    handicap: int = 0  # how many more than 26 cards A starts with; negative for fewer
    lies_between: bool = False  # the screen does, so that one of the players sees it upside down

    @classmethod
    def load(cls, store: Store) -> "Settings":
        """A value that makes no sense falls back to its default, and the others are kept."""
        with store.database.reading() as reader:
            row = reader.execute("SELECT value FROM settings WHERE name = ?", (_ROW,)).fetchone()
        saved, settings = {}, cls()
        with suppress(ValueError, TypeError):
            saved = _as_table(json.loads(row[0])) if row else {}
        for name in _SWITCHES:
            if isinstance(saved.get(name), bool):
                setattr(settings, name, saved[name])
        for player in Player:
            settings.coached[player] = _as_table(saved.get("coached")).get(player) is True
            with suppress(RefereeError, TypeError):
                settings.names[player] = checked_text(_as_table(saved.get("names")).get(player, ""), "name")
        for rule, value in _as_table(saved.get("rules")).items():
            with suppress(ValueError, TypeError):
                settings.rules = replace(settings.rules, **{rule: value})
        with suppress(RefereeError, TypeError):
            settings.format = checked_format(Format(**_as_table(saved.get("format"))), Game.SPIT)
        with suppress(RefereeError):
            settings.handicap = checked_handicap(saved.get("handicap", 0), Game.SPIT)
        return settings

    def format_for(self, game: Game) -> Format:
        """The choice is remembered while a game that has no use for it is played."""
        return self.format if has_rounds(game) else Format()

    def handicap_for(self, game: Game) -> int:
        return self.handicap if has_handicap(game) else 0

    def save(self, store: Store) -> None:
        with store.database.writing() as writer:
            writer.execute("REPLACE INTO settings VALUES (?, ?)", (_ROW, json.dumps(asdict(self))))

    def swap_sides(self) -> None:
        self.names = {player: self.names[player.opponent] for player in Player}
        self.coached = {player: self.coached[player.opponent] for player in Player}
        self.handicap = -self.handicap


def _as_table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
