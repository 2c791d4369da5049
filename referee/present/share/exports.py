"""Writes a match or a moment to a file, in the form that its name asks for."""

from __future__ import annotations

import json
import re
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from referee.errors import RefereeError
from referee.present.replay.replay import Replay
from referee.present.share.files import check_target, replacing, save_picture
from referee.rules.cards import Player

if TYPE_CHECKING:
    from referee.saved import SavedMatch

MATCH_TYPES, MOMENT_TYPES = (".html", ".png", ".jsonl"), (".mp4", ".png", ".html")
_NAME_BYTES = 60


def export(match: SavedMatch, path: Path, call: int | None) -> None:
    from referee.present.share import pages, result_card  # Pillow and Jinja would slow the start of every command

    kind = path.suffix.lower()
    if call is None and kind in MOMENT_TYPES and kind not in MATCH_TYPES:
        raise RefereeError(f"A {kind} shows one call. Give the call's number too.")
    check_target(path, MATCH_TYPES if call is None else MOMENT_TYPES, [])
    if call is not None:
        export_moment(match.replay(call), path)
        return
    with replacing(path) as draft:
        if kind == ".png":
            save_picture(draft, result_card.result_card(match))
        else:
            draft.write_text(pages.report(match) if kind == ".html" else json_lines(match), "utf-8")


def export_moment(replay: Replay, path: Path) -> None:
    from referee.present.share import moments, pages

    with replacing(path) as draft:
        if path.suffix.lower() == ".mp4":
            moments.write_video(replay, draft)
        elif path.suffix.lower() == ".png":
            save_picture(draft, moments.still(replay))
        else:
            draft.write_text(pages.player(replay), "utf-8")


def unused(path: Path) -> Path:
    """Only a name that the user gave is written over."""
    names = chain([path], (path.with_stem(f"{path.stem}-{copy}") for copy in count(2)))
    return next(name for name in names if not name.exists())


def json_lines(match: SavedMatch) -> str:
    state = match.state()
    lines = [match.to_dict(), *(call.to_dict() for call in state.calls), *(c.to_dict() for c in state.corrections)]
    return "".join(json.dumps(line) + "\n" for line in lines)


def file_name(match: SavedMatch, call: int | None, kind: str) -> str:
    """Names keep their letters, in any script, and lose whatever a file system could take for more."""
    names = [
        re.sub(r'[\s\\/:*?"<>|.$`&;\'\u200e\u200f\u202a-\u202e\u2066-\u2069-]+', "-", match.names.get(p, ""))
        for p in Player
    ]
    short = [name.encode()[:_NAME_BYTES].decode(errors="ignore").strip("-") for name in names]
    players = "-v-".join(name or player for name, player in zip(short, Player, strict=True)) if any(short) else ""
    return "-".join(filter(None, (f"match-{match.number}", players, f"call-{call}" if call else ""))) + kind
