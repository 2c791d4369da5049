"""Self-contained HTML: a match's report, and a player for one call. They fetch nothing."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from jinja2 import Environment, PackageLoader, StrictUndefined

from referee.errors import RefereeError
from referee.judging.events import EventType
from referee.match.numbers import clock
from referee.match.state import Call
from referee.match.statistics import figures
from referee.present.figures import figures_table, seconds
from referee.present.outcome import headline, how_it_ended
from referee.present.reference import NAMES, house_rules
from referee.present.replay.evidence import in_words, margin
from referee.present.replay.glance import glance
from referee.present.replay.photo_finish import photo_finish
from referee.present.replay.replay import Replay
from referee.present.share.counts import labelled_counts
from referee.present.share.result_card import chart
from referee.present.share.svg import address, element, svg
from referee.present.views.shapes import Shape
from referee.present.words import Names, called, in_full, written
from referee.rules.cards import Player
from referee.rules.house import Game
from referee.store.clips import as_wav
from referee.store.recorder import is_clipped
from referee.store.saved import SavedMatch

_ROUTINE = (EventType.PLAY, EventType.SPIT, EventType.MOVE)

_pages = Environment(
    loader=PackageLoader("referee.present.share"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_pages.filters |= {"clock": clock, "in_full": in_full}
_pages.globals["Player"] = Player
_pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def report(match: SavedMatch) -> str:
    state, game, names = match.state(), match.rules.game, match.names_now()
    counts = labelled_counts(state)
    fastest = [seconds(min(one.reactions_ms, default=None)) for one in figures(state).values()]
    return _rendered(
        "report.html",
        names,
        match=match,
        game=NAMES[game],
        house=house_rules(match.rules),
        state=state,
        result=f"{headline(state, names)}. {how_it_ended(state)}.",
        figures=[*figures_table(state, names).rows, *[("Fastest slap", *fastest)] * (game == Game.SPIT)],
        chart=svg(chart(counts, game)) if counts else None,
        pictures=list(_pictures(match, state.calls, names)),
        routine=_ROUTINE,
    )


def player(replay: Replay) -> str:
    """A clip that is kept as video goes in as it is."""
    clip, names = replay.clip, replay.setup.names
    voice, finish = written(names), photo_finish(replay, names)
    shapes: dict[Shape, int] = {}  # most marks are the same from frame to frame, so each is written once

    def marks(frame: int) -> Iterator[list[int]]:
        for evidence, zoomed in product((False, True), repeat=2):
            drawing = replay.overlay(frame, zoomed=zoomed, evidence=evidence)
            yield [shapes.setdefault(shape, len(shapes)) for shape in drawing.shapes]

    sources: list[dict[str, object]] = [{"seek": round(t, 4)} for t in clip.video_times] or [
        {"picture": address("image/jpeg", clip.jpeg(frame))} for frame in range(len(clip.times))
    ]
    data = {
        "frames": [{"t": t, "marks": list(marks(frame))} | sources[frame] for frame, t in enumerate(clip.times)],
        "shapes": list(map(element, shapes)),
        "video": b64encode(clip.video).decode() if clip.video else None,
        "key": replay.key_frame,
        "t": replay.call.event.t,
        "zoom": replay.close.crop,
        "size": clip.size,
    }
    return _rendered(
        "player.html",
        names,
        replay=replay,
        data=data,
        width=clip.size[0],
        height=clip.size[1],
        sound=clip.sound and address("audio/wav", as_wav(clip.sound.samples)),
        evidence=in_words(replay.call, replay.setup.rules, voice),
        finish=svg(finish, replay) if finish and clip.has_jpegs else None,
        margin=margin(replay.called, voice),
    )


def _rendered(template: str, names: Names, **values: object) -> str:
    return _pages.get_template(template).render(values, name=partial(called, names), voice=written(names))


def _pictures(match: SavedMatch, calls: tuple[Call, ...], names: Names) -> Iterator[tuple[Call, str, str | None]]:
    shelved, voice = match.shelf.clips(match.number), written(names)
    for call in filter(is_clipped, calls):
        with suppress(RefereeError):  # a call whose clip has gone is still in the timeline
            replay = Replay(match.footage_among(call, shelved))
            yield call, svg(glance(replay, names), replay), margin(replay.called, voice)
