"""The clips and observations on disk, kept under the cap. The oldest go first, but never a log or what is starred."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from referee.errors import RefereeError
from referee.judging.events import counted
from referee.match.store import logs
from referee.match.store.clips import Clip
from referee.match.store.database import IN_BROWSER, Database
from referee.match.store.notebook import Page

MB = 1_000_000
_DEFAULT_CAP_MB = 500 if IN_BROWSER else 2000
# Joining writes the whole clip again. In a browser the referee waits for that, and never gets the memory back.
# Joining holds several copies of a clip, and a browser's are large and its memory is never given back.
_LONGEST_JOINED_S = 6.0 if IN_BROWSER else 75.0


class Kind(StrEnum):
    """These are stored, so none may change."""

    STILLS = "stills"
    VIDEO = "video"
    OBSERVATIONS = "observations"

    @classmethod
    def of(cls, clip: Clip) -> "Kind":
        return cls.VIDEO if clip.video else cls.STILLS


@dataclass(frozen=True)
class Shelved:
    number: int
    start: float
    end: float
    starred: bool = False
    kind: Kind = Kind.STILLS
    size: int = 0  # bytes
    match: int = 0


class Shelf:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.path.parent / "clips"

    def path(self, number: int, kind: Kind = Kind.STILLS) -> Path:
        return self._folder / f"{number}.{'obs' if kind == Kind.OBSERVATIONS else 'zip'}"

    def usage(self) -> tuple[int, int]:
        """Bytes used by logs and clips, and the cap."""
        with self._database.reading() as reader:
            return _used(reader), _cap(reader)

    def everything(self, match: int | None = None) -> list[Shelved]:
        """Of one match or of all, in the order in which it was filmed."""
        query = "SELECT id, start, end, starred, kind, bytes, match FROM clips WHERE ? IN (match, 0) ORDER BY start, id"
        with self._database.reading() as reader:
            rows = reader.execute(query, (match or 0,)).fetchall()
        with logs.making_sense_of(match or 0):
            found = [Shelved(n, start, end, bool(star), Kind(kind), *rest) for n, start, end, star, kind, *rest in rows]
        with self._database.explained():
            return [one for one in found if self.path(one.number, one.kind).exists()]

    def clips(self, match: int) -> list[Shelved]:
        return [one for one in self.everything(match) if one.kind != Kind.OBSERVATIONS]

    def read(self, shelved: Shelved) -> bytes:
        with self._database.explained():
            return self.path(shelved.number, shelved.kind).read_bytes()

    def star(self, clip: int, starred: bool) -> None:
        with self._database.writing() as writer:
            writer.execute("UPDATE clips SET starred = ? WHERE id = ?", (starred, clip))

    def would_go(self, megabytes: int) -> int:
        """How many clips that cap would delete."""
        with self._database.reading() as reader:
            return _clips_among(_oldest(reader, _used(reader) - megabytes * MB))

    def set_cap(self, megabytes: int) -> str | None:
        """Returns a notice if clips had to go."""
        with self._database.reading() as reader:
            oldest = _oldest(reader, _used(reader) - megabytes * MB)
        self.remove(oldest)  # first, since a full disk has no room even to note that they have gone
        with self._database.writing() as writer:
            writer.execute("REPLACE INTO settings VALUES ('disk_cap_mb', ?)", (megabytes,))
            _forget(writer, oldest := _oldest(writer, _used(writer) - megabytes * MB))
        return self._removed(oldest, megabytes * MB)

    def add(self, match: int, clip: Clip) -> str | None:
        """It is joined to any that it overlaps, so that no frame is kept twice. Returns a notice if clips had to go."""
        parts = []
        for other in self.clips(match):
            start, end = clip.times[0], clip.times[-1]
            overlaps = other.start <= end and start <= other.end
            if overlaps and max(end, other.end) - min(start, other.start) <= _LONGEST_JOINED_S:
                with suppress(RefereeError):  # a damaged one stays as it is
                    if joined := Clip.load(self.path(other.number)).joined(clip):
                        clip = joined
                        parts.append(other)
        return self._put(match, Page(clip.times[0], clip.times[-1], clip.packed()), Kind.of(clip), parts)

    def add_observations(self, match: int, page: Page) -> str | None:
        """A video that is watched again, to resume its match, shows nothing new."""
        pages = [one for one in self.everything(match) if one.kind == Kind.OBSERVATIONS]
        if any(one.start <= page.start and page.end <= one.end for one in pages):
            return None
        return self._put(match, page, Kind.OBSERVATIONS, ())

    def shrink(self, stills: Shelved) -> int:
        """Turns a clip of stills into a video, in its place. Returns the bytes saved."""
        clip = Clip.load(self.path(stills.number))
        packed = (clip if clip.video else clip.as_video()).packed()  # an earlier try may have got that far
        if len(packed) >= stills.size:
            return 0
        with self._database.writing() as writer:
            change = "UPDATE clips SET bytes = ?, kind = ? WHERE id = ?"
            if not writer.execute(change, (len(packed), Kind.VIDEO, stills.number)).rowcount:
                return 0
            self.write(stills.number, Kind.VIDEO, packed)
        return stills.size - len(packed)

    def discard(self, shelved: Sequence[Shelved]) -> None:
        self.remove(numbers := [one.number for one in shelved])
        with self._database.writing() as writer:
            _forget(writer, numbers)

    def remove(self, numbers: Iterable[int]) -> None:
        """The files alone."""
        with self._database.explained():
            for number in numbers:
                for suffix in (".zip", ".obs", ".part"):
                    self.path(number).with_suffix(suffix).unlink(missing_ok=True)

    def enter(self, writer: sqlite3.Connection, match: int, page: Page, kind: Kind, starred: bool) -> int:
        """Gives it a row and a number. It counts as kept only once its file has been written."""
        row = (match, page.start, page.end, len(page.packed), starred, kind)
        query = "INSERT INTO clips (match, start, end, bytes, starred, kind) VALUES (?, ?, ?, ?, ?, ?)"
        return writer.execute(query, row).lastrowid or 0

    def write(self, number: int, kind: Kind, packed: bytes) -> None:
        part = self.path(number).with_suffix(".part")
        try:
            part.parent.mkdir(exist_ok=True)
            with part.open("wb") as file:
                file.write(packed)
                if not IN_BROWSER:  # a power cut must not take both it and what it replaces
                    file.flush()
                    os.fsync(file.fileno())
            part.replace(self.path(number, kind))
        finally:
            with suppress(OSError):
                part.unlink()

    def _put(self, match: int, page: Page, kind: Kind, replaced: Sequence[Shelved]) -> str | None:
        """Its row is written first, so no file is ever left unaccounted for. What it replaces goes last."""
        spared = [one.number for one in replaced]
        growth = len(page.packed) - sum(one.size for one in replaced)
        with self._database.writing() as writer:
            if not logs.exists(writer, match):
                return None
            cap = _cap(writer)
            _forget(writer, oldest := _oldest(writer, _used(writer) + growth - cap, spared))
            if _used(writer) + growth > cap:
                raise RefereeError(
                    f"Beside the logs and what is starred there is no room for it under the cap of {cap // MB} MB. "
                    "Raise that in Storage, or with `spit-referee matches cap`."
                )
            number = self.enter(writer, match, page, kind, any(one.starred for one in replaced))
        notice = self._removed(oldest, cap)
        with self._database.explained():
            try:
                self.write(number, kind, page.packed)
            except OSError:
                with suppress(RefereeError):
                    self.discard([Shelved(number, page.start, page.end)])
                raise
        if replaced:
            self.discard(replaced)
        with self._database.reading() as reader:
            if not logs.exists(reader, match):  # it was deleted meanwhile
                self.remove([number])
            reader.execute("PRAGMA wal_checkpoint(PASSIVE)")
        return notice

    def _removed(self, oldest: dict[int, str], cap: int) -> str | None:
        self.remove(oldest)
        if not (clips := _clips_among(oldest)):
            return None
        return f"Deleted the oldest {counted(clips, 'clip')} to stay under {cap // MB} MB. Starred clips are kept."


def _cap(reader: sqlite3.Connection) -> int:
    row = reader.execute("SELECT value FROM settings WHERE name = 'disk_cap_mb'").fetchone()
    return int(row[0] if row else _DEFAULT_CAP_MB) * MB


def _used(reader: sqlite3.Connection) -> int:
    logs = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return int(reader.execute(f"SELECT ({logs}) + total(bytes) FROM clips").fetchone()[0])


def _oldest(reader: sqlite3.Connection, excess: int, spared: Sequence[int] = ()) -> dict[int, str]:
    """What must go to free that many bytes: the number and kind of each."""
    query = (
        "SELECT clips.id, kind, bytes FROM clips JOIN matches ON match = matches.id"
        " WHERE NOT clips.starred AND NOT matches.starred ORDER BY clips.id"
    )
    oldest = {}
    for number, kind, size in reader.execute(query).fetchall() if excess > 0 else ():
        if excess > 0 and number not in spared:
            oldest[number] = kind
            excess -= size
    return oldest


def _clips_among(oldest: dict[int, str]) -> int:
    return sum(kind != Kind.OBSERVATIONS for kind in oldest.values())


def _forget(writer: sqlite3.Connection, numbers: Iterable[int]) -> None:
    writer.executemany("DELETE FROM clips WHERE id = ?", [(number,) for number in numbers])
