"""Opens the SQLite file, and refuses one that is damaged or too new before anything can write to it."""

import os
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from referee.errors import RefereeError
from referee.match.store.formats import APPLICATION, TABLES, VERSION, brought_up_to_date

IN_BROWSER = sys.platform == "emscripten"
_NO_ROOM = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN)
_NEARLY_FULL = 100_000  # bytes free


class RefusedStoreError(RefereeError):
    """Trying again will not help."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._vetted = False

    def damaged(self, how: object) -> RefusedStoreError:
        return RefusedStoreError(
            f"{self.path} is damaged ({how}), and has been left as it is. "
            "Restore it from a backup, or move its folder aside to start afresh."
        )

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self.damaged(error) from None
            if _code(error) in _NO_ROOM and self._is_full():
                raise self._unusable("the disk is full") from None
            raise self._unusable(error) from None
        except OSError as error:
            raise self._unusable(error.strerror) from None

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Creates nothing: a store that does not exist yet reads as an empty one."""
        with self.explained(), closing(self._reader()) as reader:
            yield reader

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        with self.explained(), closing(self.connect()) as writer, writer:
            writer.execute("BEGIN IMMEDIATE")
            yield writer

    def connect(self) -> sqlite3.Connection:
        version = self._vet()
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        writer = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        try:
            # With a write-ahead log a commit waits for no disk, and still outlives the process.
            mode = "DELETE" if IN_BROWSER else "WAL"  # a browser's files cannot share the memory that it needs
            writer.executescript(f"PRAGMA journal_mode = {mode}; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")
            return writer if version == VERSION else brought_up_to_date(writer)
        except BaseException:
            writer.close()
            raise

    def _reader(self) -> sqlite3.Connection:
        if (version := self._vet()) == VERSION:
            return self._peek()
        if version:
            with suppress(sqlite3.OperationalError):
                return self.connect()
        # An older store on a full or read-only disk is brought up to date in memory alone.
        copy = sqlite3.connect(":memory:", isolation_level=None)
        if version:
            with closing(self._peek()) as original:
                original.backup(copy)
        return brought_up_to_date(copy)

    def _unusable(self, cause: object) -> RefereeError:
        return RefereeError(f"Cannot use {self.path.parent} ({cause}). Check its free space and permissions.")

    def _is_full(self) -> bool:
        return self.path.parent.is_dir() and shutil.disk_usage(self.path.parent).free < _NEARLY_FULL

    def _peek(self, *, vetting: bool = False) -> sqlite3.Connection:
        """Even a reader makes files beside the database, unless it is told that nothing else is writing."""
        at_rest = not any(Path(f"{self.path}-{side}").exists() for side in ("wal", "journal"))
        writable = os.access(self.path.parent, os.W_OK, effective_ids=os.access in os.supports_effective_ids)
        if at_rest and (vetting or not writable):
            return self._opened("immutable=1")
        mode = "ro" if vetting and not Path(f"{self.path}-journal").exists() else "rw"
        try:
            return self._opened(f"mode={mode}", "PRAGMA schema_version")
        except sqlite3.Error as error:
            if _code(error) not in _NO_ROOM:
                raise
        # There is no room for the index that connections share. One that has the file to itself needs none.
        return self._opened("immutable=1") if at_rest else self._opened("mode=rw", "PRAGMA locking_mode = EXCLUSIVE")

    def _opened(self, how: str, first: str = "") -> sqlite3.Connection:
        reader = sqlite3.connect(f"{self.path.resolve().as_uri()}?{how}", uri=True)
        try:
            reader.execute(first).fetchall()
        except BaseException:
            reader.close()
            raise
        return reader

    def _vet(self) -> int:
        """The store's format, or 0 if there is none yet."""
        if not self.path.exists():
            return 0
        if self._vetted:
            return VERSION
        with closing(self._peek(vetting=True)) as reader:
            version, application = (
                reader.execute(f"PRAGMA {p}").fetchone()[0] for p in ("user_version", "application_id")
            )
            if application == APPLICATION and version > VERSION:
                raise RefusedStoreError(
                    f"{self.path} was written by a newer spit-referee (format {version}; this one reads {VERSION}), "
                    "and has been left as it is. Upgrade to open it."
                )
            tables = {name for (name,) in reader.execute("SELECT name FROM sqlite_master")}
            if not tables and not application:
                return 0  # its making was cut short
            if application != APPLICATION or version < 1 or not tables >= TABLES.keys():
                raise self.damaged("it is not a store of matches")
            if (fault := reader.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise self.damaged(fault.splitlines()[-1])
        self._vetted = version == VERSION
        return int(version)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
