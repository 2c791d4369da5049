"""A live match's log. What the disk will not take is kept in memory, and saved when it can be."""

import sqlite3
from collections.abc import Callable, Sequence

from referee.errors import RefereeError
from referee.judging.events import Event
from referee.match.log import Entry, Setup
from referee.match.store import logs
from referee.match.store.database import Database, RefusedStoreError

_PATIENCE_MS = 200  # for another process to finish its own append


class Journal:
    def __init__(
        self,
        database: Database,
        warn: Callable[[str], None],
        setup: Setup,
        number: int | None = None,
        entries: Sequence[Entry] = (),
    ) -> None:
        self.setup, self.number, self.entries = setup, number, list(entries)
        self._database, self._warn = database, warn
        self._saved = len(entries)
        self._writer: sqlite3.Connection | None = None
        self._failing = self._given_up = self._is_deleted = False

    def append(self, *entries: Entry) -> bool:
        """Saves them before it returns, unless the disk is known to be failing. Otherwise as `sync`."""
        self.entries += entries
        return not self._failing and self.sync()

    def sync(self) -> bool:
        """True if another process has appended something, such as a correction."""
        if self._given_up:
            return False
        try:
            with self._database.explained():
                news = self._exchange()
        except RefereeError as error:
            self._given_up = isinstance(error, RefusedStoreError)
            if self._given_up or not self._failing:
                self._warn(f"This match is not being saved, but refereeing goes on. {error}")
            self._failing = True
            return False
        if self._failing and self._saved == len(self.entries) and self.number:
            self._failing = False
            self._warn("The match is being saved again, with every call so far.")
        return news

    def close(self) -> None:
        self.sync()
        self._given_up = True
        if self._writer:
            self._writer.close()

    def outcome(self) -> str | None:
        """How much of the match is on disk, in words. None if there was nothing to save."""
        made, kept = (sum(isinstance(e, Event) for e in some) for some in (self.entries, self.entries[: self._saved]))
        if self._is_deleted:
            return f"Nothing is saved: match {self.number} was deleted while it was being played."
        if self.number is None:
            return "This match could not be saved." if made else None
        saved = "Saved" if kept == made else f"Only {kept} of its {made} calls were saved,"
        return f"{saved} as match {self.number}. See it with `spit-referee matches show {self.number}`."

    def _exchange(self) -> bool:
        if self._writer is None:
            self._writer = self._database.connect()
            # A checkpoint waits for the disk, so it is left to the connections that save clips.
            self._writer.executescript(f"PRAGMA busy_timeout = {_PATIENCE_MS}; PRAGMA wal_autocheckpoint = 0")
        unsaved = self.entries[self._saved :]
        if self.number is None and not any(isinstance(entry, Event) for entry in unsaved):
            return False  # a match with no call is not worth keeping
        with self._writer as writer:
            writer.execute("BEGIN IMMEDIATE" if unsaved else "BEGIN")
            number = self.number or logs.add_match(writer, self.setup)
            news = logs.read_entries(writer, number, self._saved)
            if any(isinstance(entry, Event) for entry in news):
                raise RefusedStoreError(f"Another referee is recording match {number}.")
            if not logs.exists(writer, number):
                self._is_deleted = True
                raise RefusedStoreError(f"Match {number} has been deleted.")
            logs.add_entries(writer, number, unsaved)
        self.entries[self._saved : self._saved] = news
        self.number, self._saved = number, len(self.entries)
        return bool(news)
