"""What the records need of each match. It is worked out from the log, and stored until the log changes."""

import sqlite3
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from referee.errors import RecordingWarning, RefereeError
from referee.match.fold import Fold
from referee.match.history import Summary
from referee.match.log import Entry, Setup, codec
from referee.match.state import MatchState
from referee.match.statistics import figures
from referee.store import logs
from referee.store.database import Database
from referee.store.videos import is_the_demo, stretches

EDITION = 2  # raise it whenever the same log would be summed up differently
_PATIENCE_S = 0.1  # what is not stored now is worked out again next time


def summary_of(setup: Setup, entries: Sequence[Entry], state: MatchState) -> Summary:
    about = datetime.fromisoformat(setup.started), setup.rules.game, setup.names, setup.handicap
    result = state.winner, state.end, state.estimate, bool(state.corrections)
    return Summary(*about, figures(state), *result, any(map(is_the_demo, entries[:1])), stretches(entries))


def summaries(database: Database, *, warns: bool = True) -> dict[int, Summary]:
    """By the matches' numbers, the oldest first. A damaged match is left out, with a `RecordingWarning`."""
    query = (
        "SELECT id, CAST(body AS BLOB) FROM matches LEFT JOIN summaries ON match = id AND edition = ?"
        " ORDER BY started, id"
    )
    found, fresh = dict[int, Summary](), list[tuple[int, int, Summary]]()
    with database.reading() as reader:
        for number, body in reader.execute(query, (EDITION,)).fetchall():
            try:
                if not (summary := body and parsed(body)):
                    summary, length = _summed_up(reader, number)
                    fresh.append((number, length, summary))
                found[number] = summary
            except logs.DamagedMatchError as error:
                if warns:
                    warnings.warn(RecordingWarning.of(error), stacklevel=2)
    if fresh:
        with suppress(RefereeError), database.writing(_PATIENCE_S) as writer:
            keep(writer, fresh)
    return found


def keep(writer: sqlite3.Connection, summed: Iterable[tuple[int, int, Summary]]) -> None:
    """Each is a match's number, the length of the log that was summed up, and its summary."""
    query = (
        "REPLACE INTO summaries SELECT id, ?, ? FROM matches"
        " WHERE id = ? AND ? = (SELECT count(*) FROM entries WHERE match = matches.id)"
    )
    writer.executemany(query, [(EDITION, codec.dumps(one), number, length) for number, length, one in summed])


def _summed_up(reader: sqlite3.Connection, number: int) -> tuple[Summary, int]:
    setup, entries = logs.read_setup(reader, number), logs.read_entries(reader, number)
    with logs.making_sense_of(number):
        return summary_of(setup, entries, Fold(setup, entries).state), len(entries)


@lru_cache(maxsize=20_000)
def parsed(body: bytes) -> Summary | None:
    try:
        return codec.loads(body, Summary)
    except logs.SENSELESS:
        return None
