"""Reads and appends to the logs in the database."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import PureWindowsPath

from referee.bundled import DEMO_CLIP
from referee.errors import RefereeError
from referee.match.log import Entry, Setup, Sitting, codec, decode, kind_of
from referee.match.store.database import RefusedStoreError

_LARGEST_ID = 2**63 - 1


class DamagedMatchError(RefusedStoreError):
    """The rest of the store can still be used."""


@contextmanager
def making_sense_of(match: int) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, AssertionError) as error:
        raise DamagedMatchError(
            f"The log of match {match} cannot be read: it is damaged, and has been left as it is. "
            f"Restore a backup, or remove it with `spit-referee matches delete {match}`."
        ) from error


def exists(reader: sqlite3.Connection, match: int) -> bool:
    return bool(reader.execute("SELECT 1 FROM matches WHERE id = ?", (match,)).fetchone())


def read_setup(reader: sqlite3.Connection, match: int) -> Setup:
    query = "SELECT CAST(setup AS BLOB) FROM matches WHERE id = ?"  # broken text would pass for a fault of the disk
    row = abs(match) <= _LARGEST_ID and reader.execute(query, (match,)).fetchone()
    if not row:
        raise RefereeError(f"There is no match {match}. `spit-referee matches` lists them.")
    with making_sense_of(match):
        setup = codec.loads(row[0], Setup)
        datetime.fromisoformat(setup.started)
    return setup


def read_entries(reader: sqlite3.Connection, match: int, skip: int = 0) -> list[Entry]:
    query = "SELECT CAST(kind AS BLOB), CAST(body AS BLOB) FROM entries WHERE match = ? ORDER BY id LIMIT -1 OFFSET ?"
    rows = reader.execute(query, (match, skip)).fetchall()
    with making_sense_of(match):
        return [decode(kind.decode(), body.decode()) for kind, body in rows]


def at_camera(reader: sqlite3.Connection) -> list[int]:
    """The matches that were not last refereed from a file, the latest first."""
    sitting = "SELECT body FROM entries WHERE match = matches.id AND kind = 'sitting' ORDER BY id DESC LIMIT 1"
    query = f"SELECT id FROM matches WHERE ifnull(instr(({sitting}), ?), 1) ORDER BY id DESC"
    return [number for (number,) in reader.execute(query, ('"file": null',))]


def demos(reader: sqlite3.Connection) -> set[int]:
    """The matches that began with the bundled clip, wherever that was installed. An import has only its name."""
    first = "SELECT min(id) FROM entries WHERE match = matches.id"
    query = (
        f"SELECT matches.id, CAST(body AS BLOB) FROM matches JOIN entries ON entries.id = ({first})"
        " WHERE kind = 'sitting' AND instr(body, ?)"
    )
    found = set()
    for match, body in reader.execute(query, (DEMO_CLIP.name,)).fetchall():
        with suppress(DamagedMatchError), making_sense_of(match):
            if _is_demo(codec.loads(body, Sitting)):
                found.add(match)
    return found


def _is_demo(sitting: Sitting) -> bool:
    path = PureWindowsPath(sitting.file or "")  # it takes either kind of slash
    is_same_size = DEMO_CLIP.exists() and sitting.size == DEMO_CLIP.stat().st_size
    return path.name == DEMO_CLIP.name and (is_same_size or path.parent.name == DEMO_CLIP.parent.name)


def add_match(writer: sqlite3.Connection, setup: Setup, uid: str = "") -> int:
    row = codec.dumps(setup), uid or secrets.token_hex(16)
    return writer.execute("INSERT INTO matches (setup, uid) VALUES (?, ?)", row).lastrowid or 0


def add_entries(writer: sqlite3.Connection, match: int, entries: Iterable[Entry]) -> None:
    rows = [(match, kind_of(entry), codec.dumps(entry)) for entry in entries]
    writer.executemany("INSERT INTO entries (match, kind, body) VALUES (?, ?, ?)", rows)
