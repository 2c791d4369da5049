"""The files that can be made of a match or of one call."""

import json
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2

from referee.present.json_lines import call_line
from referee.present.replay.replay import Replay
from referee.present.share import reels
from referee.present.share.captions import captioned
from referee.present.share.naming import check_target
from referee.present.share.result_card import result_card
from referee.present.views.shapes import Drawing
from referee.present.words import Names
from referee.store.drafts import replacing
from referee.store.saved import SavedMatch

MATCH_TYPES, MOMENT_TYPES = (".html", ".png", ".mp4", ".jsonl"), (".mp4", ".png", ".html")
MEDIA_TYPES = {".html": "text/html", ".png": "image/png", ".mp4": "video/mp4", ".jsonl": "application/jsonl"}
# Each is imported only when it is needed: a browser or a tablet may lack it, and it would slow every command's start.
_PACKAGES = {".html": ("jinja2",), ".png": ("PIL",), ".mp4": ("PIL", "av"), ".jsonl": ()}


def export(match: SavedMatch, path: Path, call: int | None = None) -> None:
    """In the form that its name asks for."""
    check_target(path, MATCH_TYPES if call is None else MOMENT_TYPES, [])
    replay = None if call is None else Replay(match.footage(call))
    with replacing(path) as draft:
        draft.write_bytes(contents(match, replay, path.suffix.lower()))


def can_make(kind: str) -> bool:
    return all(find_spec(package) for package in _PACKAGES[kind])


def contents(match: SavedMatch, replay: Replay | None, kind: str) -> bytes:
    """Of the call that `replay` shows, or else of the whole match."""
    if kind == ".jsonl":
        return json_lines(match).encode()
    if kind == ".html":
        from referee.present.share import pages

        return (pages.player(replay) if replay else pages.report(match)).encode()
    from referee.present.share.emoji import drawable

    names = drawable(match.names_now())
    if kind == ".png":
        return _png(picture(match, replay, names), [replay] if replay else [])
    return _mp4(reel(match, replay, names))


def picture(match: SavedMatch, replay: Replay | None, names: Names) -> Drawing:
    return captioned(replay, names) if replay else result_card(match, names)


def reel(match: SavedMatch, replay: Replay | None, names: Names) -> reels.Reel:
    return reels.of_call(replay, names) if replay else reels.reel(match, names)


def json_lines(match: SavedMatch) -> str:
    state, about, names = match.state(), match.to_dict(), dict(match.names_now())
    if names != match.names:
        about |= {"names": names, "names_as_typed": dict(match.names)}
    lines = [about, *map(call_line, state.calls), *(c.to_dict() for c in state.corrections)]
    return "".join(json.dumps(line) + "\n" for line in lines)


def _png(drawing: Drawing, replays: Sequence[Replay]) -> bytes:
    from referee.present.share.painter import paint

    return cv2.imencode(".png", paint(drawing, replays))[1].tobytes()


def _mp4(shots: reels.Reel) -> bytes:
    from referee.present.share.filming import film

    with TemporaryDirectory() as folder:
        film(shots, path := Path(folder, "reel.mp4"))
        return path.read_bytes()
