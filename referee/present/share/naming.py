"""Names for the files that the user has not named."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

from referee.match.spelling import characters
from referee.rules.cards import Player
from referee.store.drafts import unused
from referee.store.saved import SavedMatch

_NAME_BYTES = 60


def file_name(match: SavedMatch, call: int | None, kind: str) -> str:
    """Names keep their letters, in any script, and lose whatever a file system could take for more."""
    called = match.names_now()
    short = [_part_of_a_name(called.get(player, "")) for player in Player]
    players = "-v-".join(name or player for name, player in zip(short, Player, strict=True)) if any(short) else ""
    return "-".join(filter(None, (f"match-{match.number}", players, f"call-{call}" if call else ""))) + kind


def _part_of_a_name(name: str) -> str:
    parts = characters(re.sub(r'[\s\\/:*?"<>|.$`&;\'-]+', "-", name))
    ends = list(accumulate(len(part.encode()) for part in parts))
    return "".join(parts[: bisect_right(ends, _NAME_BYTES)]).strip("-")


def target(out: Path | None, name: str) -> Path:
    """The file that the user named, or else a free name in that folder or the current one."""
    return out if out and not out.is_dir() else unused((out or Path()) / name)
