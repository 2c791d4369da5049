"""Reads and appends to the logs in the database."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from referee.errors import RefereeError
from referee.match.log import Entry, Setup, codec, decode, kind_of
from referee.record.database import Database

_LARGEST_ID = 2**63 - 1


@contextmanager
def _decoding(database: Database, match: int) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError):
        raise database.damaged(f"the log of match {match} cannot be read") from None


def read_setup(database: Database, reader: sqlite3.Connection, match: int) -> Setup:
    row = abs(match) <= _LARGEST_ID and reader.execute("SELECT setup FROM matches WHERE id = ?", (match,)).fetchone()
    if not row:
        raise RefereeError(f"There is no match {match}. `spit-referee matches` lists them.")
    with _decoding(database, match):
        return codec.loads(row[0], Setup)


def read_entries(database: Database, reader: sqlite3.Connection, match: int, skip: int = 0) -> list[Entry]:
    query = "SELECT kind, body FROM entries WHERE match = ? ORDER BY id LIMIT -1 OFFSET ?"
    rows = reader.execute(query, (match, skip)).fetchall()
    with _decoding(database, match):
        return [decode(kind, body) for kind, body in rows]


def add_match(writer: sqlite3.Connection, setup: Setup) -> int:
    return writer.execute("INSERT INTO matches (setup) VALUES (?)", (codec.dumps(setup),)).lastrowid or 0


def add_entries(writer: sqlite3.Connection, match: int, entries: Iterable[Entry]) -> None:
    rows = [(match, kind_of(entry), codec.dumps(entry)) for entry in entries]
    writer.executemany("INSERT INTO entries (match, kind, body) VALUES (?, ?, ?)", rows)
