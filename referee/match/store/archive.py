"""Matches as one file that another device can take in, with their clips, their stars and their players' profiles.

It is a ZIP of `archive.json`, and for each match its log and the files of its clips, just as the store keeps them.
"""

import json
import math
import re
import sqlite3
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

from referee.capture.frames import check_file
from referee.errors import RecordingWarning, RefereeError
from referee.match.aliases import Aliases, identity
from referee.match.checks import checked_text
from referee.match.fold import Fold
from referee.match.log import Entry, Setup, Sitting, codec, decode, kind_of
from referee.match.store import clips, logs
from referee.match.store.clips import UNREADABLE, Clip
from referee.match.store.database import Database
from referee.match.store.notebook import Page
from referee.match.store.shelf import MB, Kind, Shelf, Shelved

SUFFIX, MEDIA_TYPE = ".spit", "application/zip"
LARGEST_MB = 4000
_FORMAT = 1
_HEADING = "archive.json"
_LABEL = "Spit Referee matches.txt"  # it comes first, so that even a file that was cut off is known for one of these
_LARGEST_LOG, _LARGEST_LOGS = 20 * MB, 300 * MB  # unpacked; a long match's takes 1 MB
_UNCHANGED = "Nothing was imported."


@dataclass(frozen=True)
class _File:
    name: str
    kind: Kind
    start: float
    end: float
    starred: bool = False


@dataclass(frozen=True)
class _Match:
    uid: str
    setup: Setup
    log: tuple[tuple[str, str], ...]  # each entry's kind and JSON
    files: tuple[_File, ...] = ()
    starred: bool = False

    def entries(self) -> list[Entry]:
        return [_portable(decode(kind, body)) for kind, body in self.log]


@dataclass
class Imported:
    """The matches are given by their numbers in this store."""

    added: list[int] = field(default_factory=list)
    updated: list[int] = field(default_factory=list)  # with later calls, corrections, clips or stars
    unchanged: list[int] = field(default_factory=list)
    differing: list[int] = field(default_factory=list)  # changed on both devices, and left as they are here


def write_archive(file: IO[bytes], database: Database, numbers: Sequence[int], *, replays: bool = True) -> int:
    """Returns how many matches it holds. Anything damaged is left out, with a `RecordingWarning`."""
    shelf, names, players = Shelf(database), list[str](), set[str]()
    with database.reading() as reader:
        aliases = Aliases.read(reader)
    shelved = {number: shelf.everything(number) if replays else [] for number in numbers}
    if (size := sum(one.size for some in shelved.values() for one in some) // MB) > LARGEST_MB * 0.95:
        raise RefereeError(f"That would take {size} MB, which is too much for one file. Export fewer matches.")
    with ZipFile(file, "w") as archive:
        archive.writestr(_LABEL, "To see these matches, open Storage in Spit Referee and choose Import matches.\n")
        for number in numbers:
            try:
                match = _stored(database, number)
            except logs.DamagedMatchError as error:
                warnings.warn(str(error), RecordingWarning, stacklevel=2)
                continue
            files = tuple(filter(None, (_copied(archive, shelf, one) for one in shelved[number])))
            players |= {identity(aliases.name(name)) for name in match.setup.names.values()}
            names.append(f"{number}/match.json")
            archive.writestr(names[-1], codec.dumps(replace(match, files=files)), ZIP_DEFLATED)
        profiles = {alias: name for alias, name in aliases.profiles.items() if identity(name) in players}
        heading = {"spit_referee_archive": _FORMAT, "matches": names, "profiles": profiles}
        archive.writestr(_HEADING, json.dumps(heading))
    return len(names)


def read_archive(path: Path, database: Database) -> Imported:
    """Takes in what this store lacks. All of the file is checked first, and a failure changes nothing."""
    check_file(path, "file of matches")
    if path.stat().st_size > LARGEST_MB * MB:
        raise RefereeError(f"{path.name} is larger than {LARGEST_MB} MB. Export fewer matches at a time. {_UNCHANGED}")
    with _opened(path) as archive:
        with _blaming(path):
            matches, profiles = _checked(archive, path)
        shelf, imported, written = Shelf(database), Imported(), list[int]()
        with database.reading() as reader:
            known = dict(reader.execute("SELECT uid, id FROM matches").fetchall())
        held = {match.uid: shelf.everything(known[match.uid]) if match.uid in known else [] for match in matches}
        _check_room(shelf, sum(archive.getinfo(f.name).file_size for m in matches for f in _lacking(m, held[m.uid])))
        try:
            with database.writing() as writer:
                aliases = Aliases.read(writer)
                aliases.adopt(profiles)
                aliases.write(writer)
                for match in matches:
                    number, outcome = _merged(writer, match, held[match.uid], imported)
                    outcome.append(number)
                    for one in _lacking(match, held[match.uid]) if outcome is not imported.differing else ():
                        with _blaming(path):
                            page = Page(one.start, one.end, archive.read(one.name))
                        written.append(shelf.enter(writer, number, page, one.kind, one.starred))
                        shelf.write(written[-1], one.kind, page.packed)
        except BaseException:
            shelf.remove(written)
            raise
    return imported


def _stored(database: Database, number: int) -> _Match:
    with database.reading() as reader:
        setup, entries = logs.read_setup(reader, number), logs.read_entries(reader, number)
        uid, starred = reader.execute("SELECT uid, starred FROM matches WHERE id = ?", (number,)).fetchone()
    match = _Match(uid, setup, tuple((kind_of(e), codec.dumps(_portable(e))) for e in entries), starred=bool(starred))
    with logs.making_sense_of(number):
        _check_log(match)
    return match


def _portable(entry: Entry) -> Entry:
    """Where a video lay is nobody else's business, and means nothing on another device."""
    return replace(entry, file=PureWindowsPath(entry.file).name) if isinstance(entry, Sitting) and entry.file else entry


def _copied(archive: ZipFile, shelf: Shelf, shelved: Shelved) -> _File | None:
    name = f"{shelved.match}/{shelf.path(shelved.number, shelved.kind).name}"
    file = _File(name, shelved.kind, shelved.start, shelved.end, shelved.starred)
    try:
        _check_contents(file, packed := shelf.read(shelved))
    except (RefereeError, *UNREADABLE):
        warnings.warn(f"A clip of match {shelved.match} is damaged, and was left out.", RecordingWarning, stacklevel=2)
        return None
    archive.writestr(name, packed)
    return file


def _opened(path: Path) -> ZipFile:
    with _blaming(path):
        with path.open("rb") as file:
            is_labelled = _LABEL.encode() in file.read(100)
        if not is_labelled and not (is_zipfile(path) and _HEADING in _names_in(path)):
            raise _foreign(path)
        return ZipFile(path)


def _names_in(path: Path) -> list[str]:
    with ZipFile(path) as archive:
        return archive.namelist()


def _foreign(path: Path) -> RefereeError:
    return RefereeError(f"{path.name} is not a file of matches. Choose a {SUFFIX} file made by Export. {_UNCHANGED}")


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, AttributeError, AssertionError, *UNREADABLE):
        raise RefereeError(f"{path.name} is damaged or cut off. Export it, or copy it, again. {_UNCHANGED}") from None


def _checked(archive: ZipFile, path: Path) -> tuple[list[_Match], Aliases]:
    def read(name: str, largest: int) -> bytes:
        if archive.getinfo(name).file_size > largest:
            raise RefereeError(f"{path.name} holds a match or a clip that is too large to be real. {_UNCHANGED}")
        with archive.open(name) as member:
            return member.read(largest + 1)

    heading = json.loads(read(_HEADING, _LARGEST_LOG))
    if not isinstance(heading, dict) or "spit_referee_archive" not in heading:
        raise _foreign(path)
    if heading["spit_referee_archive"] > _FORMAT:
        raise RefereeError(f"{path.name} was made by a newer Spit Referee. Update this one to open it. {_UNCHANGED}")
    unpacked = sum(member.file_size for member in archive.infolist())
    if (
        unpacked > LARGEST_MB * MB
        or sum(archive.getinfo(name).file_size for name in heading["matches"]) > _LARGEST_LOGS
    ):
        raise RefereeError(f"{path.name} holds too much to take in at once. Export fewer matches. {_UNCHANGED}")
    matches = [codec.loads(read(name, _LARGEST_LOG), _Match) for name in heading["matches"]]
    names = [file.name for match in matches for file in match.files]
    if len({match.uid for match in matches}) < len(matches) or len(set(names)) < len(names):
        raise ValueError("something is listed twice")
    for match in matches:
        _check_log(match)
        for file in match.files:
            _check_contents(file, read(file.name, clips.LARGEST))
    return matches, Aliases({identity(alias): _checked_name(name) for alias, name in heading["profiles"].items()})


def _checked_name(name: str) -> str:
    try:
        return checked_text(name, "name")
    except RefereeError as error:
        raise ValueError(error) from None


def _check_log(match: _Match) -> None:
    """What is taken in must open on every screen, and print nothing that would act on a terminal."""
    datetime.fromisoformat(match.setup.started).timestamp()
    entries = match.entries()
    state = Fold(match.setup, entries).state
    shown = [call.to_dict() for call in state.calls] + [one.to_dict() for one in state.corrections]
    json.dumps(shown, allow_nan=False)
    shown += [codec.unstructure(entry) for entry in entries if not isinstance(entry, Sitting)]
    for name in match.setup.names.values():
        _checked_name(name)
    is_named = re.fullmatch("[0-9a-f]{32}", match.uid) and any(isinstance(entry, Sitting) for entry in entries)
    if not is_named or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in set("".join(_texts(shown)))):
        raise ValueError("no referee wrote this log")


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _check_contents(file: _File, packed: bytes) -> None:
    if not math.isfinite(file.end - file.start):
        raise ValueError("no clip has such times")
    if file.kind != Kind.OBSERVATIONS:
        Clip.unpacked(packed)


def _lacking(match: _Match, held: list[Shelved]) -> list[_File]:
    return [file for file in match.files if not _covering(file, held)]


def _covering(file: _File, held: list[Shelved]) -> Shelved | None:
    alike = (one for one in held if (one.kind == Kind.OBSERVATIONS) == (file.kind == Kind.OBSERVATIONS))
    return next((one for one in alike if one.start <= file.start and file.end <= one.end), None)


def _check_room(shelf: Shelf, needed: int) -> None:
    """No clip that is here makes way for one that is imported."""
    used, cap = shelf.usage()
    if needed and used + needed > cap:
        raise RefereeError(
            f"Its replays need {math.ceil(needed / MB)} MB, and only {max(cap - used, 0) // MB} MB is free under the "
            f"limit. Raise the limit, delete some replays, or export the matches without theirs. {_UNCHANGED}"
        )


def _merged(writer: sqlite3.Connection, match: _Match, held: list[Shelved], tally: Imported) -> tuple[int, list[int]]:
    """The match's number here, and the list in which it belongs. A log only grows, so the longer is the later."""
    row = writer.execute("SELECT id FROM matches WHERE uid = ?", (match.uid,)).fetchone()
    number, theirs = row[0] if row else logs.add_match(writer, match.setup, match.uid), match.entries()
    ours = [_portable(entry) for entry in logs.read_entries(writer, number)]
    if ours[: len(theirs)] != theirs[: len(ours)]:
        return number, tally.differing
    before = writer.total_changes
    logs.add_entries(writer, number, theirs[len(ours) :])
    writer.execute("UPDATE matches SET starred = 1 WHERE id = ? AND ? AND NOT starred", (number, match.starred))
    for one in filter(None, (_covering(file, held) for file in match.files if file.starred)):
        writer.execute("UPDATE clips SET starred = 1 WHERE id = ? AND NOT starred", (one.number,))
    is_updated = writer.total_changes > before or _lacking(match, held)
    return number, tally.added if not row else tally.updated if is_updated else tally.unchanged
