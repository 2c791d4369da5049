"""Names for the files that the user has not named."""

from __future__ import annotations

import re
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from referee.errors import RefereeError
from referee.rules.cards import Player

if TYPE_CHECKING:
    from referee.saved import SavedMatch

_NAME_BYTES = 60


def file_name(match: SavedMatch, call: int | None, kind: str) -> str:
    """Names keep their letters, in any script, and lose whatever a file system could take for more."""
    called = match._names_now()
    names = [
        re.sub(r'[\s\\/:*?"<>|.$`&;\'\u200e\u200f\u202a-\u202e\u2066-\u2069-]+', "-", called.get(p, "")) for p in Player
    ]
    short = [name.encode()[:_NAME_BYTES].decode(errors="ignore").strip("-") for name in names]
    players = "-v-".join(name or player for name, player in zip(short, Player, strict=True)) if any(short) else ""
    return "-".join(filter(None, (f"match-{match.number}", players, f"call-{call}" if call else ""))) + kind


def unused(path: Path) -> Path:
    """Only a name that the user gave is written over."""
    names = chain([path], (path.with_stem(f"{path.stem}-{copy}") for copy in count(2)))
    return next(name for name in names if not name.exists())


def target(out: Path | None, name: str) -> Path:
    """The file that the user named, or else a free name in that folder or the current one."""
    return out if out and not out.is_dir() else unused((out or Path()) / name)


def write_new(path: Path, contents: bytes) -> Path:
    """Under that name, or the next that is free."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with (free := unused(path)).open("xb") as file:
            try:
                file.write(contents)
                file.flush()
            except OSError:
                free.unlink()
                raise
    except OSError as error:
        raise RefereeError(f"It could not be saved in {path.parent} ({error.strerror}).") from None
    return free
