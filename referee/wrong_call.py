"""The file that "The referee got this wrong" saves, from which the call can be judged again.

It is a ZIP of `call.json`, the call's `clip.zip` if it has one, and the observations. It holds no names.
"""

from __future__ import annotations

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from referee.capture.frames import check_file
from referee.errors import RefereeError
from referee.judging.events import Event, EventType
from referee.match.corrections import AddCall
from referee.match.log import Entry, Setup, Sitting, codec, decode, kind_of
from referee.match.state import Call, MatchState
from referee.match.store.clips import LARGEST, UNREADABLE, Clip
from referee.match.store.recorder import span_of
from referee.match.store.shelf import Kind, Shelved
from referee.observations_file import unpacked_observations
from referee.saved import SavedMatch
from referee.tracking.observations import Observation

SUFFIX, MEDIA_TYPE = ".zip", "application/zip"
_FORMAT = 1
_AFTER_S = 8.0  # in which a better referee might make the call, or withdraw it
Line = dict[str, Any]  # a call as JSON


@dataclass(frozen=True)
class WrongCall:
    setup: Setup
    call: Line
    corrections: list[Line]
    wrong: list[Line]  # what should not have been called
    right: list[Line]  # what should have been
    log: list[tuple[str, str]]  # each entry's kind and JSON, up to the call
    since: float | None  # the sitting began after this
    until: float

    def entries(self) -> list[Entry]:
        return [decode(kind, body) for kind, body in self.log]


def file_name(match: SavedMatch, number: int) -> str:
    return f"wrong-call-{match.started:%Y-%m-%d-%H%M}-{number}{SUFFIX}"


def packed(match: SavedMatch, number: int, clip: Clip | None) -> bytes:
    """The observations start with the call's sitting, since a judge carries the count and the deck between rounds."""
    entries = match._entries()
    state = match._folded(entries)
    call = state.call(number)
    at = [n for n, entry in enumerate(entries) if isinstance(entry, Event)][number - 1]
    log = [replace(one, file=None, size=0) if isinstance(one, Sitting) else one for one in entries[:at]]
    sitting = max((n for n, entry in enumerate(log) if isinstance(entry, Sitting)), default=0)
    disputed = _disputed(state, call)
    report = WrongCall(
        replace(match._setup, names={}),
        call.to_dict(),
        _corrections(state, disputed),
        [one.original.to_dict() for one in disputed if one.original],
        [one.event.to_dict() for one in disputed if one.stands and one.is_changed],
        [(kind_of(entry), codec.dumps(entry)) for entry in log],
        max((entry.called_at for entry in log[:sitting] if isinstance(entry, Event)), default=None),
        call.event.called_at + _AFTER_S,
    )
    with ZipFile(file := io.BytesIO(), "w") as archive:
        heading = {"spit_referee_wrong_call": _FORMAT} | codec.unstructure(report)
        archive.writestr("call.json", json.dumps(heading, indent=1), ZIP_DEFLATED)
        if clip:
            archive.writestr("clip.zip", clip.packed())
        for order, page in enumerate(_pages(match, report) if was_observed(match, call) else ()):
            archive.writestr(f"observations/{order:04}.obs", match._shelf.read(page))
    return file.getvalue()


def was_observed(match: SavedMatch, call: Call) -> bool:
    """Observations make way for newer ones as clips do, and format 1 kept none."""
    pages = [one for one in match._shelf.everything(match.number) if one.kind == Kind.OBSERVATIONS]
    return any(page.start - 1 <= call.event.called_at <= page.end + 1 for page in pages)


def is_corrected(state: MatchState, call: Call) -> bool:
    return any(one.is_changed for one in _disputed(state, call))


def unpacked(path: Path) -> tuple[WrongCall, Iterator[Observation]]:
    check_file(path, "file")
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST:
                raise RefereeError(f"{path} is too large to hold one call.")
            heading = json.loads(archive.read("call.json"))
            if heading.pop("spit_referee_wrong_call") > _FORMAT:
                raise RefereeError(f"{path} was made by a newer version. Update spit-referee.")
            report = codec.structure(heading, WrongCall)
            report.entries()
            pages = [archive.read(name) for name in sorted(archive.namelist()) if name.startswith("observations/")]
    except (OSError, AttributeError, *UNREADABLE):
        raise RefereeError(f"{path} is damaged, or is not a wrong call that the app saved.") from None
    return report, _observations(pages, report, str(path))


def _disputed(state: MatchState, call: Call) -> list[Call]:
    """A challenge is about whatever the players changed or added in its clip."""
    if call.event.type != EventType.CHALLENGE:
        return [call]
    start, end = span_of(call.event)
    changed = [one for one in state.calls if one.is_changed and start <= one.event.t <= end]
    return [one for one in changed if one.original is None or _corrections(state, [one])]


def _corrections(state: MatchState, calls: list[Call]) -> list[Line]:
    numbers, added = {call.number for call in calls} - {None}, {call.event.t for call in calls if not call.number}
    return [
        one.to_dict()
        for one in state.corrections
        if not one.undone
        and (
            one.correction.t in added
            if isinstance(one.correction, AddCall)
            else getattr(one.correction, "call", None) in numbers
        )
    ]


def _pages(match: SavedMatch, report: WrongCall) -> list[Shelved]:
    pages = [one for one in match._shelf.everything(match.number) if one.kind == Kind.OBSERVATIONS]
    return [one for one in pages if one.start <= report.until and (report.since is None or one.start > report.since)]


def _observations(pages: list[bytes], report: WrongCall, name: str) -> Iterator[Observation]:
    """Pages may overlap, where a video was watched again to resume its match."""
    latest = float("-inf")
    for page in pages:
        for observation in unpacked_observations(io.BytesIO(page), report.setup.rules.game, name):
            if latest < observation.t <= report.until:
                latest = observation.t
                yield observation
