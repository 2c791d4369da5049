"""Brings an older store up to date, and keeps a copy of it until the new one has been checked."""

import sqlite3
from contextlib import closing, suppress
from itertools import zip_longest
from pathlib import Path

from referee.store.formats import STEPS, TABLES, VERSION


def copy_of(path: Path) -> Path:
    return path.with_suffix(".before-update")


def first_fault(reader: sqlite3.Connection) -> str | None:
    """It reads every page."""
    found: str = reader.execute("PRAGMA quick_check(1)").fetchone()[0]
    return None if found == "ok" else found.splitlines()[-1]


def brought_up_to_date(writer: sqlite3.Connection, path: Path | None = None) -> sqlite3.Connection:
    """In one transaction, so that an interruption leaves the old format whole. A store in memory has no `path`."""
    with writer:
        writer.execute("BEGIN IMMEDIATE")
        version = writer.execute("PRAGMA user_version").fetchone()[0]  # another process may have got here first
        copy = _copied(path) if path and 0 < version < VERSION else None
        for reached, step in enumerate(STEPS[version:], version + 1):
            step(writer)
            writer.execute(f"PRAGMA user_version = {reached}")
        if copy:
            _compare(writer, copy)
    if copy and not first_fault(writer):
        copy.unlink(missing_ok=True)
    return writer


def _copied(path: Path) -> Path:
    copy = copy_of(path)
    copy.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(path)) as old, closing(sqlite3.connect(copy)) as kept:
            kept.execute("PRAGMA journal_mode = OFF")
            old.backup(kept)
    except sqlite3.Error:
        with suppress(OSError):
            copy.unlink()
        raise
    return copy


def _compare(writer: sqlite3.Connection, copy: Path) -> None:
    """A step may add to the tables, but every value that they held must still be there."""
    with closing(sqlite3.connect(f"{copy.resolve().as_uri()}?immutable=1", uri=True)) as old:
        for table in TABLES:
            columns = ", ".join(f'CAST("{row[1]}" AS BLOB)' for row in old.execute(f"PRAGMA table_info({table})"))
            query = f"SELECT {columns} FROM {table} ORDER BY rowid"
            if any(was != now for was, now in zip_longest(old.execute(query), writer.execute(query))):
                raise sqlite3.OperationalError(f"updating it would have changed its {table}, so it is left as it was")
