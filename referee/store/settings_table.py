"""The store's `settings` table. Each row is a JSON object: the app's settings, or the players' aliases."""

import json
import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from referee.errors import RefereeError
from referee.match.aliases import Aliases
from referee.match.checks import checked_text

APP, _PLAYERS = "app", "players"


def read(reader: sqlite3.Connection, name: str) -> dict[str, Any]:
    """Empty if the row is missing or makes no sense."""
    row = reader.execute("SELECT CAST(value AS BLOB) FROM settings WHERE name = ?", (name,)).fetchone()
    with suppress(ValueError, TypeError):
        if row and isinstance(saved := json.loads(row[0]), dict):
            return saved
    return {}


def write(writer: sqlite3.Connection, name: str, values: Mapping[str, object]) -> None:
    writer.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(values)))


def read_aliases(reader: sqlite3.Connection) -> Aliases:
    """An alias that makes no sense is left out, and its matches go by their own names."""
    profiles = {}
    for key, name in read(reader, _PLAYERS).items():
        with suppress(RefereeError, TypeError):
            profiles[key] = checked_text(name, "name")
    return Aliases(profiles)


def write_aliases(writer: sqlite3.Connection, aliases: Aliases) -> None:
    write(writer, _PLAYERS, aliases.profiles)
