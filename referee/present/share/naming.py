"""Names for the files that the user has not named, and a check of those that they have."""

import re
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

from referee.errors import RefereeError
from referee.match.spelling import characters
from referee.rules.cards import Player
from referee.store.drafts import unused, writing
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


def check_target(path: Path, types: tuple[str, ...], sources: list[Path]) -> None:
    """Refuses a bad `--out` before any work is done."""
    if path.suffix.lower() not in types:
        endings = " or ".join(filter(None, (", ".join(types[:-1]), types[-1])))
        raise RefereeError(f"Cannot write {path.name}. End its name in {endings}.")
    with writing(path):
        if not path.parent.is_dir():
            raise RefereeError(
                f"Cannot write {path.name}: there is no folder {path.parent.name}. Create it first.",
                in_terminal=f"Cannot write {path}: there is no folder {path.parent}. Create it first.",
            )
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
            raise RefereeError(
                f"Writing {path.name} would destroy the original. Choose another name.",
                in_terminal=f"Writing {path} would destroy the original. Give --out another name.",
            )
