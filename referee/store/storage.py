"""What takes the room in a store, how to free it, and moving matches between stores."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

from referee.errors import RefereeError
from referee.store import archive, h264
from referee.store.drafts import Draft, writing
from referee.store.exporting import Exported, export
from referee.store.importing import Import, Imported
from referee.store.pieces import Kind, Shelved
from referee.store.saved import SavedMatch, Store
from referee.store.shelf import MB, by_match, clips_among, size_of

_MOST_IN_MEMORY_MB = 1000


@dataclass(frozen=True)
class Usage:
    """Of one match. Its log is too small to count."""

    match: SavedMatch
    is_starred: bool
    shelved: tuple[Shelved, ...]
    lost: tuple[Shelved, ...]

    @property
    def size(self) -> int:
        return size_of(self.shelved)

    @property
    def clips(self) -> list[Shelved]:
        return [one for one in self.shelved if one.kind.is_clip]

    @property
    def unstarred(self) -> list[Shelved]:
        """What can be deleted with no star taken away."""
        return [] if self.is_starred else [one for one in self.shelved if not one.starred]

    def to_dict(self) -> dict[str, Any]:
        about = {"type": "match_storage", "match": self.match.number, "starred": self.is_starred, "bytes": self.size}
        counts = {"clips": len(self.clips), "starred_clips": sum(clip.starred for clip in self.clips)}
        stills = sum(clip.kind == Kind.STILLS for clip in self.clips)
        return about | counts | {"clips_of_stills": stills, "lost_clips": clips_among(self.lost)}


def usages(store: Store) -> list[Usage]:
    """The largest first, and then the latest."""
    matches, starred = store.matches(), store.starred()
    shelved, lost = by_match(store.shelf.everything()), by_match(store.shelf.lost())
    found = [Usage(one, one.number in starred, (*shelved[one.number],), (*lost[one.number],)) for one in matches]
    return sorted(found, key=lambda usage: usage.size)[::-1]


def usage(match: SavedMatch) -> Usage:
    shelf = match.shelf
    return Usage(match, match.starred, tuple(shelf.everything(match.number)), tuple(shelf.lost(match.number)))


def unstarred(some: Sequence[Usage]) -> list[Shelved]:
    return [one for usage in some for one in usage.unstarred]


def losers(store: Store, going: Sequence[Shelved]) -> list[tuple[SavedMatch, int]]:
    """The matches that would lose clips, the oldest first, with how many."""
    losing = by_match([one for one in going if one.kind.is_clip])
    return [(match, len(losing[match.number])) for match in store.matches() if match.number in losing]


def shrinkable(store: Store) -> list[Shelved]:
    """The clips of stills, if this device can turn them into video."""
    stills = [one for one in store.shelf.everything() if one.kind == Kind.STILLS]
    return stills if stills and h264.can_encode() else []


def archive_name(store: Store, numbers: Sequence[int]) -> str:
    day = f"matches-{date.today()}" if numbers[1:] else f"match-{store.match(numbers[0]).started:%Y-%m-%d-%H%M}"
    return f"spit-{day}{archive.SUFFIX}"


def export_to(path: Path, store: Store, numbers: Sequence[int], *, replays: bool = True) -> tuple[Path, Exported]:
    """One that lacks anything is written beside an existing file, since that may be the only copy of what it lacks."""
    with writing(path), Draft(path) as draft:
        with draft.path.open("wb") as file:
            exported = export(file, store.shelf, numbers, replays=replays)
        if not exported.is_whole:
            return draft.keep_beside(), exported
        draft.replace()
        return path, exported


def exported(store: Store, numbers: Sequence[int], *, replays: bool = True) -> tuple[bytes, Exported]:
    chosen = set(numbers)
    size = size_of(one for one in store.shelf.everything() if one.match in chosen) // MB if replays else 0
    if size > _MOST_IN_MEMORY_MB:
        raise RefereeError(
            f"With their replays these matches take {size} MB, and the app exports {_MOST_IN_MEMORY_MB} MB at most. "
            "Leave the replays out, or export one match at a time."
        )
    report = export(file := io.BytesIO(), store.shelf, numbers, replays=replays)
    return file.getvalue(), report


def begin_import(store: Store, path: Path, *, replays: bool = True) -> Import:
    """The file is checked, and nothing is changed yet."""
    return Import(path, store.shelf, replays=replays)


def take_replays(taking: Import) -> Imported:
    """As many as fit under the cap."""
    taking.keep_to_the_cap()
    while taking.waiting:
        taking.take_batch()
    return taking.result


def set_aside(store: Store) -> Path:
    """Moves a damaged store's files into a folder beside them, so that a new one can be begun. Nothing is deleted."""
    database, folder = store.database, store.folder / f"damaged-{datetime.now():%Y-%m-%d-%H%M%S}"
    with database.explained():
        folder.mkdir()
        # The database goes last, so that after a kill no new one finds the old one's files.
        beside = sorted(store.folder.glob(f"{database.path.stem}.*"), key=lambda path: path == database.path)
        for path in (*store.shelf.folder.glob("*"), *beside):
            path.rename(folder / path.name)
    return folder
