"""The database's tables, and the steps that bring an older format up to date.

A new store is made by the same steps, so it cannot differ from one that was migrated. Never change a released step.
"""

import json
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from hashlib import sha256

APPLICATION = 0x53504954  # "SPIT"
TABLES = {
    "matches": "id INTEGER PRIMARY KEY AUTOINCREMENT, setup TEXT NOT NULL",
    "entries": "id INTEGER PRIMARY KEY, match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,"
    " kind TEXT NOT NULL, body TEXT NOT NULL",
    "clips": "id INTEGER PRIMARY KEY AUTOINCREMENT, match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,"
    " start REAL NOT NULL, end REAL NOT NULL, bytes INTEGER NOT NULL, starred INTEGER NOT NULL DEFAULT 0",
    "settings": "name TEXT PRIMARY KEY, value NOT NULL",
}


def _to_format_1(writer: sqlite3.Connection) -> None:
    for name, columns in TABLES.items():
        writer.execute(f"CREATE TABLE {name} ({columns})")
    writer.execute("CREATE INDEX entries_by_match ON entries (match)")
    writer.execute(f"PRAGMA application_id = {APPLICATION}")


def _to_format_2(writer: sqlite3.Connection) -> None:
    """No clip is touched: stills are still read as they are."""
    writer.execute("ALTER TABLE clips ADD kind TEXT NOT NULL DEFAULT 'stills'")
    writer.execute("ALTER TABLE matches ADD starred INTEGER NOT NULL DEFAULT 0")
    writer.execute("ALTER TABLE matches ADD uid TEXT NOT NULL DEFAULT ''")  # by which another device knows it again
    # It is not random, so that two copies of one old store agree on it.
    for number, setup in writer.execute("SELECT id, CAST(setup AS BLOB) FROM matches").fetchall():
        uid = sha256(b"%d %s" % (number, setup)).hexdigest()[:32]
        writer.execute("UPDATE matches SET uid = ? WHERE id = ?", (uid, number))


def _to_format_3(writer: sqlite3.Connection) -> None:
    """All that it adds can be worked out from the logs."""
    writer.execute("ALTER TABLE matches ADD started REAL NOT NULL DEFAULT 0")
    for number, setup in writer.execute("SELECT id, CAST(setup AS BLOB) FROM matches").fetchall():
        with suppress(ValueError, LookupError, TypeError, ArithmeticError, OSError):  # a damaged one counts as oldest
            started = datetime.fromisoformat(json.loads(setup)["started"]).timestamp()
            writer.execute("UPDATE matches SET started = ? WHERE id = ?", (started, number))
    writer.execute("CREATE INDEX matches_by_uid ON matches (uid)")
    writer.execute("CREATE INDEX clips_by_match ON clips (match)")
    writer.execute("CREATE INDEX sittings ON entries (match) WHERE kind = 'sitting'")
    writer.execute(
        "CREATE TABLE summaries (match INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,"
        " edition INTEGER NOT NULL, body TEXT NOT NULL)"
    )
    outdating = {
        "entry_added": ("INSERT ON entries", "NEW.match"),
        "entry_changed": ("UPDATE ON entries", "OLD.match"),
        "entry_removed": ("DELETE ON entries", "OLD.match"),
        "setup_changed": ("UPDATE OF setup ON matches", "OLD.id"),
    }
    for name, (change, match) in outdating.items():
        writer.execute(f"CREATE TRIGGER {name} AFTER {change} BEGIN DELETE FROM summaries WHERE match = {match}; END")


STEPS: tuple[Callable[[sqlite3.Connection], None], ...] = (_to_format_1, _to_format_2, _to_format_3)
VERSION = len(STEPS)
