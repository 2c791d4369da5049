"""Names for the files that the user has not named."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from referee.drafts import unused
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


def target(out: Path | None, name: str) -> Path:
    """The file that the user named, or else a free name in that folder or the current one."""
    return out if out and not out.is_dir() else unused((out or Path()) / name)
