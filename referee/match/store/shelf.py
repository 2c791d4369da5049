"""The clips on disk, kept under the user's cap. The oldest go first; logs and starred clips never do."""

import sqlite3
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from referee.errors import RefereeError
from referee.judging.events import counted
from referee.match.store import logs
from referee.match.store.clips import Clip
from referee.match.store.database import Database

MB = 1_000_000
_DEFAULT_CAP_MB = 2000


@dataclass(frozen=True)
class Shelved:
    number: int
    start: float
    end: float
    starred: bool


class Shelf:
    def __init__(self, database: Database) -> None:
        self._database = database

    def path(self, clip: int) -> Path:
        return self._database.path.parent / "clips" / f"{clip}.zip"

    def usage(self) -> tuple[int, int]:
        """Bytes used by logs and clips, and the cap."""
        with self._database.reading() as reader:
            return _used(reader), _cap(reader)

    def clips(self, match: int) -> list[Shelved]:
        with self._database.reading() as reader:
            rows = reader.execute("SELECT id, start, end, starred FROM clips WHERE match = ?", (match,)).fetchall()
            return [Shelved(n, start, end, bool(star)) for n, start, end, star in rows if self.path(n).exists()]

    def star(self, clip: int, starred: bool) -> None:
        with self._database.writing() as writer:
            writer.execute("UPDATE clips SET starred = ? WHERE id = ?", (starred, clip))

    def set_cap(self, megabytes: int) -> str | None:
        """Returns a notice if clips had to go."""
        with self._database.reading() as reader:
            oldest = _oldest(reader, _used(reader) - megabytes * MB)
        self.remove(oldest)  # first, since a full disk has no room even to note that they have gone
        with self._database.writing() as writer:
            writer.execute("REPLACE INTO settings VALUES ('disk_cap_mb', ?)", (megabytes,))
            oldest = _evict(writer, _used(writer) - megabytes * MB)
        return self._removed(oldest, megabytes * MB)

    def add(self, match: int, clip: Clip) -> str | None:
        """Returns a notice if clips had to go. Its row is written first, so no file is ever left unaccounted for."""
        packed = clip.packed()
        with self._database.writing() as writer:
            if not logs.exists(writer, match):
                return None
            cap = _cap(writer)
            oldest = _evict(writer, _used(writer) + len(packed) - cap)
            if _used(writer) + len(packed) > cap:
                raise RefereeError(
                    f"Beside the logs and starred clips there is no room for it under the cap of {cap // MB} MB. "
                    "Raise that with `spit-referee matches cap`."
                )
            row = (match, clip.times[0], clip.times[-1], len(packed))
            number = writer.execute("INSERT INTO clips VALUES (NULL, ?, ?, ?, ?, 0)", row).lastrowid or 0
        notice = self._removed(oldest, cap)
        with self._database.explained():
            self._write(number, packed)
        with self._database.reading() as reader:
            if not logs.exists(reader, match):  # it was deleted meanwhile
                self.remove([number])
            reader.execute("PRAGMA wal_checkpoint(PASSIVE)")
        return notice

    def remove(self, clips: Iterable[int]) -> None:
        with self._database.explained():
            for clip in clips:
                for path in (self.path(clip), self.path(clip).with_suffix(".part")):
                    path.unlink(missing_ok=True)

    def _write(self, clip: int, packed: bytes) -> None:
        part = self.path(clip).with_suffix(".part")
        try:
            part.parent.mkdir(exist_ok=True)
            part.write_bytes(packed)
            part.replace(self.path(clip))
        except OSError:
            with suppress(RefereeError):
                self.remove([clip])
            with self._database.writing() as writer:
                writer.execute("DELETE FROM clips WHERE id = ?", (clip,))
            raise

    def _removed(self, clips: list[int], cap: int) -> str | None:
        self.remove(clips)
        if not clips:
            return None
        return f"Deleted the oldest {counted(len(clips), 'clip')} to stay under {cap // MB} MB. Starred clips are kept."


def _cap(reader: sqlite3.Connection) -> int:
    row = reader.execute("SELECT value FROM settings WHERE name = 'disk_cap_mb'").fetchone()
    return int(row[0] if row else _DEFAULT_CAP_MB) * MB


def _used(reader: sqlite3.Connection) -> int:
    logs = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return int(reader.execute(f"SELECT ({logs}) + total(bytes) FROM clips").fetchone()[0])


def _oldest(reader: sqlite3.Connection, excess: int) -> list[int]:
    oldest = []
    for clip, size in reader.execute("SELECT id, bytes FROM clips WHERE NOT starred ORDER BY id").fetchall():
        if excess > 0:
            oldest.append(clip)
            excess -= size
    return oldest


def _evict(writer: sqlite3.Connection, excess: int) -> list[int]:
    oldest = _oldest(writer, excess)
    writer.executemany("DELETE FROM clips WHERE id = ?", [(clip,) for clip in oldest])
    return oldest
