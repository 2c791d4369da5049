"""Opens the SQLite file, and refuses one that is damaged or too new before anything can write to it."""

import os
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from referee.errors import RefereeError
from referee.store.formats import APPLICATION, TABLES, VERSION
from referee.store.migration import brought_up_to_date, first_fault

IN_BROWSER = sys.platform == "emscripten"
PATIENCE_S = 5.0  # for another process to finish writing
_NO_ROOM = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN)
_NEARLY_FULL = 100_000  # bytes free
_QUICKLY_CHECKED = 20_000_000  # bytes. A larger store has its pages checked only before it is written


class RefusedStoreError(RefereeError):
    """Trying again will not help."""


class DamagedStoreError(RefusedStoreError):
    """The whole database is."""


class BusyError(RefereeError):
    """Another process holds the lock."""


class NoRoomError(RefereeError):
    """A write failed as it does on a full disk."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._is_current = self._is_checked = False

    def damaged(self, how: object) -> DamagedStoreError:
        said = f"is damaged ({how}), and has been left as it is."
        return DamagedStoreError(
            f"The store of matches {said} To restore a backup, open Storage and choose Import matches.",
            in_terminal=f"{self.path} {said} Restore a backup with `spit-referee storage import`, "
            "or move its folder aside to start afresh.",
        )

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self.damaged(error) from None
            if _code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                advice = "Close that, or wait until it has finished."
                raise BusyError(
                    f"Another program has locked the store of matches. {advice}",
                    in_terminal=f"Another program has locked {self.path}. {advice}",
                ) from None
            if _code(error) in _NO_ROOM and self._is_writable():
                raise self._unusable("the disk is full" if self._is_full() else error, NoRoomError) from None
            raise self._unusable(error) from None
        except OSError as error:
            raise self._unusable(error.strerror) from None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Creates nothing: a store that does not exist yet reads as an empty one."""
        with self.explained(), closing(self._reader()) as reader:
            yield reader

    @contextmanager
    def writing(self, patience_s: float = PATIENCE_S) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        with self.explained(), closing(self.connect(patience_s)) as writer, writer:
            writer.execute("BEGIN IMMEDIATE")
            yield writer

    def connect(self, patience_s: float = PATIENCE_S) -> sqlite3.Connection:
        version = self._vet(patience_s, for_writing=True)
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        writer = sqlite3.connect(self.path, patience_s, isolation_level=None, check_same_thread=False)
        try:
            # With a write-ahead log a commit waits for no disk, and still outlives the process.
            mode = "DELETE" if IN_BROWSER else "WAL"  # a browser's files cannot share the memory that it needs
            writer.executescript(f"PRAGMA journal_mode = {mode}; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
            return writer if version == VERSION else brought_up_to_date(writer, self.path)
        except BaseException:
            writer.close()
            raise

    def _reader(self) -> sqlite3.Connection:
        if (version := self._vet(PATIENCE_S)) == VERSION:
            return self._peek(PATIENCE_S)
        if version:
            with suppress(sqlite3.OperationalError):
                return self.connect()
        # An older store on a full or read-only disk is brought up to date in memory alone.
        copy = sqlite3.connect(":memory:", isolation_level=None)
        if version:
            with closing(self._peek(PATIENCE_S)) as original:
                original.backup(copy)
        return brought_up_to_date(copy)

    def _unusable(self, cause: object, kind: type[RefereeError] = RefereeError) -> RefereeError:
        return kind(
            f"Cannot use the store of matches ({cause}). Check this device's free space and permissions.",
            in_terminal=f"Cannot use {self.path.parent} ({cause}). Check its free space and permissions.",
        )

    def _is_full(self) -> bool:
        return shutil.disk_usage(self.path.parent).free < _NEARLY_FULL

    def _is_writable(self) -> bool:
        return os.access(self.path.parent, os.W_OK, effective_ids=os.access in os.supports_effective_ids)

    def _peek(self, patience_s: float, *, vetting: bool = False) -> sqlite3.Connection:
        """Even a reader makes files beside the database, unless it is told that nothing else is writing."""
        name = quote(os.fsencode(self.path.resolve()))  # `as_uri` imports a whole HTTP client, from Python 3.14 on

        def opened(how: str, first: str = "") -> sqlite3.Connection:
            reader = sqlite3.connect(f"file:{name}?{how}", patience_s, uri=True)
            try:
                reader.execute(first).fetchall()
            except BaseException:
                reader.close()
                raise
            return reader

        at_rest = not any(Path(f"{self.path}-{side}").exists() for side in ("wal", "journal"))
        if at_rest and (vetting or not self._is_writable()):
            return opened("immutable=1")
        mode = "ro" if vetting and not Path(f"{self.path}-journal").exists() else "rw"
        try:
            return opened(f"mode={mode}", "PRAGMA schema_version")
        except sqlite3.Error as error:
            if _code(error) not in _NO_ROOM:
                raise
        # There is no room for the index that connections share. One that has the file to itself needs none.
        return opened("immutable=1") if at_rest else opened("mode=rw", "PRAGMA locking_mode = EXCLUSIVE")

    def _vet(self, patience_s: float, *, for_writing: bool = False) -> int:
        """The store's format, or 0 if there is none yet."""
        if not self.path.exists():
            return 0
        if self._is_current and (self._is_checked or not for_writing):
            return VERSION
        with closing(self._peek(patience_s, vetting=True)) as reader:
            version, application = (
                reader.execute(f"PRAGMA {p}").fetchone()[0] for p in ("user_version", "application_id")
            )
            if application == APPLICATION and version > VERSION:
                said = (
                    f"was written by a newer spit-referee (format {version}; this one reads {VERSION}), "
                    "and has been left as it is. Upgrade to open it."
                )
                raise RefusedStoreError(f"The store of matches {said}", in_terminal=f"{self.path} {said}")
            tables = {name for (name,) in reader.execute("SELECT name FROM sqlite_master")}
            if not tables and not application:
                return 0  # its making was cut short
            if application != APPLICATION or version < 1 or not tables >= TABLES.keys():
                raise self.damaged("it is not a store of matches")
            if for_writing or self.path.stat().st_size <= _QUICKLY_CHECKED:
                if fault := first_fault(reader):
                    raise self.damaged(fault)
                self._is_checked = True
        self._is_current = version == VERSION
        return int(version)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
