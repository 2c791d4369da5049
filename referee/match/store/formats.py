"""The database's tables, and the steps that bring an older format up to date.

A new store is made by the same steps, so it cannot differ from one that was migrated. Never change a released step.
"""

import sqlite3
from collections.abc import Callable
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


_STEPS: tuple[Callable[[sqlite3.Connection], None], ...] = (_to_format_1, _to_format_2)
VERSION = len(_STEPS)


def brought_up_to_date(writer: sqlite3.Connection) -> sqlite3.Connection:
    """In one transaction, so that an interruption leaves the old format whole."""
    with writer:
        writer.execute("BEGIN IMMEDIATE")
        version = writer.execute("PRAGMA user_version").fetchone()[0]  # another process may have got here first
        for reached, step in enumerate(_STEPS[version:], version + 1):
            step(writer)
            writer.execute(f"PRAGMA user_version = {reached}")
    return writer
