"""Self-contained HTML: a match's report, and a player for one call. They fetch nothing."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from statistics import median
from typing import TYPE_CHECKING

import cv2
from jinja2 import Environment, PackageLoader, StrictUndefined

from referee._arrays import Image
from referee.errors import RefereeError
from referee.judging.events import EventType, clock
from referee.match.state import Call
from referee.match.statistics import figures
from referee.match.store.clips import as_wav
from referee.match.store.recorder import is_clipped
from referee.present.replay.evidence import margin
from referee.present.replay.glance import glance
from referee.present.replay.replay import Replay
from referee.present.share.counts import labelled_counts
from referee.present.share.painter import paint
from referee.present.words import Names, spelled_out
from referee.rules.cards import Player
from referee.rules.house import Game
from referee.rules.reference import NAMES, house_rules

if TYPE_CHECKING:
    from referee.saved import SavedMatch

_ROUTINE = (EventType.PLAY, EventType.SPIT, EventType.MOVE)
_PICTURE_PX = 900

_pages = Environment(
    loader=PackageLoader("referee.present.share"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _named(text: object, names: Names) -> str:
    """Each name is isolated, so that one written from the right does not reorder the sentence."""
    return spelled_out(str(text), {player: f"\u2068{name}\u2069" for player, name in names.items() if name})


_pages.filters |= {"clock": clock, "median": median, "named": _named}
_pages.globals["Player"] = Player


def report(match: SavedMatch) -> str:
    state = match.state()
    return _pages.get_template("report.html").render(
        match=match,
        names=match.names,
        game=NAMES[match.rules.game],
        step="round" if match.rules.game == Game.SPIT else "count",
        has_slaps=match.rules.game == Game.SPIT,
        house=house_rules(match.rules),
        state=state,
        figures=figures(state),
        counts=labelled_counts(state),
        pictures=list(_pictures(match, state.calls)),
        routine=_ROUTINE,
    )


def player(replay: Replay) -> str:
    clip, finish = replay._clip, replay.photo_finish()
    frames = [
        {"t": t, "picture": _address("image/jpeg", jpeg), "marks": [asdict(mark) for mark in replay._marks(number)]}
        for number, (t, jpeg) in enumerate(zip(clip.times, clip.jpegs, strict=True))
    ]
    sound = clip.sound and _address("audio/wav", as_wav(clip.sound.samples))
    data = {
        "frames": frames,
        "key": replay.key_frame,
        "t": replay.call.event.t,
        "zoom": replay._zoom,
        "size": replay._size,
    }
    return _pages.get_template("player.html").render(
        replay=replay,
        names=replay._setup.names,
        data=data,
        sound=sound,
        finish=None if finish is None else _jpeg(finish),
    )


def _pictures(match: SavedMatch, calls: tuple[Call, ...]) -> Iterator[tuple[Call, str, list[str]]]:
    shelved = match._shelf.clips(match.number)
    for call in calls:
        if is_clipped(call):
            with suppress(RefereeError):  # a call whose clip has gone is still in the timeline
                replay = match._replay(call, shelved)
                picture = paint(glance(replay, replay._setup.names), [replay], 1.5)
                scale = min(_PICTURE_PX / picture.shape[1], 1)
                small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
                yield call, _jpeg(small), [margin(call.original or call.event, match.names) or ""]


def _jpeg(picture: Image) -> str:
    return _address("image/jpeg", cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes())


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
