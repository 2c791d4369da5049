"""Which names belong to which player. A log keeps the names as they were typed, so renaming rewrites none."""

import json
import sqlite3
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from referee.errors import RefereeError
from referee.match.checks import checked_text
from referee.rules.cards import Player

_ROW = "players"  # of the store's `settings` table


def identity(name: str) -> str:
    """The same for all spellings that differ only in case, Unicode form or spacing."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).split())


@dataclass
class Aliases:
    profiles: dict[str, str] = field(default_factory=dict)  # from a name's identity to its player's chosen name

    @classmethod
    def read(cls, reader: sqlite3.Connection) -> "Aliases":
        """An alias that makes no sense is left out, and its matches go by their own names."""
        row = reader.execute("SELECT CAST(value AS BLOB) FROM settings WHERE name = ?", (_ROW,)).fetchone()
        saved, aliases = None, cls()
        with suppress(ValueError):
            saved = row and json.loads(row[0])
        for key, name in saved.items() if isinstance(saved, dict) else ():
            with suppress(RefereeError, TypeError):
                if key and (checked := checked_text(name, "name")):
                    aliases.profiles[key] = checked
        return aliases

    def write(self, writer: sqlite3.Connection) -> None:
        writer.execute("REPLACE INTO settings VALUES (?, ?)", (_ROW, json.dumps(self.profiles)))

    def name(self, typed: str) -> str:
        return self.profiles.get(identity(typed), typed.strip())

    def names(self, typed: Mapping[Player, str]) -> dict[Player, str]:
        return {player: self.name(name) for player, name in typed.items()}

    def adopt(self, imported: "Aliases") -> None:
        """Where the two disagree, these stand."""
        self.profiles = {key: self.name(name) for key, name in imported.profiles.items()} | self.profiles
