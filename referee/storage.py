"""What takes the room in a store, how to free it, and moving matches between stores."""

import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import IO, Any

from referee.errors import RefereeError
from referee.match.store import archive, h264
from referee.match.store.archive import Imported
from referee.match.store.shelf import MB, Kind, Shelved
from referee.saved import SavedMatch, Store

_MOST_IN_MEMORY_MB = 1000


@dataclass(frozen=True)
class Usage:
    """Of one match. Its log is too small to count."""

    match: SavedMatch
    is_starred: bool
    shelved: tuple[Shelved, ...]

    @property
    def size(self) -> int:
        return size_of(self.shelved)

    @property
    def clips(self) -> list[Shelved]:
        return [one for one in self.shelved if one.kind != Kind.OBSERVATIONS]

    @property
    def unstarred(self) -> list[Shelved]:
        """What can be deleted with no star taken away."""
        return [] if self.is_starred else [one for one in self.shelved if not one.starred]

    def to_dict(self) -> dict[str, Any]:
        about = {"type": "match_storage", "match": self.match.number, "starred": self.is_starred, "bytes": self.size}
        counts = {"clips": len(self.clips), "starred_clips": sum(clip.starred for clip in self.clips)}
        return about | counts | {"clips_of_stills": sum(clip.kind == Kind.STILLS for clip in self.clips)}


def size_of(shelved: Sequence[Shelved]) -> int:
    return sum(one.size for one in shelved)


def usages(store: Store) -> list[Usage]:
    """The largest first, and then the latest."""
    shelved = defaultdict[int, list[Shelved]](list)
    for one in store._shelf.everything():
        shelved[one.match].append(one)
    with store._database.reading() as reader:
        starred = {number for (number,) in reader.execute("SELECT id FROM matches WHERE starred")}
    found = [Usage(match, match.number in starred, tuple(shelved[match.number])) for match in store.matches()]
    return sorted(found, key=lambda usage: usage.size)[::-1]


def usage(match: SavedMatch) -> Usage:
    return Usage(match, match.starred, tuple(match._shelf.everything(match.number)))


def delete_replays(store: Store, matches: Sequence[SavedMatch]) -> list[Shelved]:
    """Their calls stay, and so does whatever is starred. Returns what went."""
    if unstarred := [one for match in matches for one in usage(match).unstarred]:
        store._shelf.discard(unstarred)
    return unstarred


def shrinkable(store: Store) -> list[Shelved]:
    """The clips of stills, if this device can turn them into video."""
    stills = [one for one in store._shelf.everything() if one.kind == Kind.STILLS]
    return stills if stills and h264.can_encode() else []


def archive_name(matches: Sequence[SavedMatch]) -> str:
    day = f"match-{matches[0].started:%Y-%m-%d-%H%M}" if len(matches) == 1 else f"matches-{date.today()}"
    return f"spit-{day}{archive.SUFFIX}"


def export_matches(file: IO[bytes], store: Store, matches: Sequence[SavedMatch], *, replays: bool = True) -> int:
    return archive.write_archive(file, store._database, [match.number for match in matches], replays=replays)


def exported(store: Store, matches: Sequence[SavedMatch], *, replays: bool = True) -> bytes:
    size = sum(usage(match).size for match in matches) // MB if replays else 0
    if size > _MOST_IN_MEMORY_MB:
        raise RefereeError(
            f"With their replays these matches take {size} MB, and the app exports {_MOST_IN_MEMORY_MB} MB at most. "
            "Leave the replays out, or export one match at a time."
        )
    export_matches(file := io.BytesIO(), store, matches, replays=replays)
    return file.getvalue()


def import_matches(store: Store, path: Path) -> Imported:
    return archive.read_archive(path, store._database)
