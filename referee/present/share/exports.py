"""Writes a match or a moment to a file, in the form that its name asks for."""

from __future__ import annotations

import json
from pathlib import Path
from typing import TYPE_CHECKING

from referee.errors import RefereeError
from referee.present.replay.replay import Replay
from referee.present.share.files import check_target, replacing, save_picture

if TYPE_CHECKING:
    from referee.saved import SavedMatch

MATCH_TYPES, MOMENT_TYPES = (".html", ".png", ".jsonl"), (".mp4", ".png", ".html")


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


def json_lines(match: SavedMatch) -> str:
    state = match.state()
    lines = [match.to_dict(), *(call.to_dict() for call in state.calls), *(c.to_dict() for c in state.corrections)]
    return "".join(json.dumps(line) + "\n" for line in lines)
