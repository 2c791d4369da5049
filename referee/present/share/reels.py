"""Short films, as shots: the highlights of a match, and one call."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from referee.errors import RefereeError
from referee.judging.events import EventType
from referee.match import highlights
from referee.match.numbers import counted
from referee.match.state import Call, MatchState
from referee.present.replay.glance import glance
from referee.present.replay.photo_finish import WIDTH, photo_finish
from referee.present.replay.replay import Replay
from referee.present.share.captions import HEADING, MARGIN, heading
from referee.present.share.layout import LEADING, name_lines, paragraph, within
from referee.present.share.result_card import occasion, result_card
from referee.present.views import palette
from referee.present.views.blocks import Shot
from referee.present.views.shapes import Drawing, Label, Patch, Shape
from referee.present.words import Names, card_text, line, sentence, who
from referee.rules.cards import Player
from referee.store.saved import SavedMatch

HEIGHT, _CAPTION_TOP = 960, 770
_STAGE = (0, HEADING, WIDTH, _CAPTION_TOP - HEADING)
_SLOWER, _SLAP_SLOWER = 4, 6
_SLOW_S, _SLOW_CHALLENGE_S = 0.6, 3.0
_TITLE_S, _STILL_S, _RESULT_S = 1.8, 3.0, 4.0
_LAST_CARDS = 6  # of a run, that its caption lists


@dataclass(frozen=True)
class Reel:
    shots: tuple[Shot, ...]
    replays: tuple[Replay, ...]  # all that the shots show


@dataclass(frozen=True)
class _Scene:
    """A replay under a title and over a caption."""

    replay: Replay
    names: Names
    title: str
    caption: str

    def played(
        self, span: highlights.Span, slower: int = 1, *, whole_table: bool = False, marked: bool = False
    ) -> Iterator[Shot]:
        """It has sound at normal speed. A new shot starts whenever the marks change."""
        replay, times = self.replay, self.replay.times
        framing = replay.framing(_STAGE, whole_table=whole_table)
        ends = (*times[1:], times[-1] + ((times[-1] - times[0]) / max(len(times) - 1, 1) or 1 / 30))
        page = self._page(f"{slower}x slower" if slower > 1 else "")
        frames = range(replay.frame_at(span[0]), replay.frame_at(span[1]) + 1)
        for marks, alike in groupby(frames, lambda n: replay.marks(n, framing, 32, self.names) if marked else ()):
            shown = list(alike)
            start = times[shown[0]]
            yield Shot(
                (ends[shown[-1]] - start) * slower,
                Drawing(WIDTH, HEIGHT, (*page, *marks)),
                replay.key,
                tuple(((times[n] - start) * slower, n) for n in shown),
                framing.crop,
                framing.area,
                start - times[0] if slower == 1 and replay.clip.sound else None,
            )

    def still(self, drawing: Drawing, note: str) -> Shot:
        return Shot(_STILL_S, Drawing(WIDTH, HEIGHT, (*self._page(note), *within(drawing, _STAGE))))

    def _page(self, note: str) -> list[Shape]:
        room = HEIGHT - _CAPTION_TOP - 16
        lines = partial(paragraph, self.caption, room=(MARGIN, WIDTH - MARGIN), colour=palette.INK, bold=True)
        size = next((size for size in (40, 36, 32, 28, 24) if len(lines(0, size=size)) * size * LEADING <= room), 20)
        top = _CAPTION_TOP + 8 + max(room - len(lines(0, size=size)) * size * LEADING, 0) / 2
        return [*heading(self.title, note, self.names), *lines(top, size=size)]


def reel(match: SavedMatch, names: Names) -> Reel:
    """A title, whichever of the closest slap, the best run and the finish have clips, and the result."""
    state = match.state()
    parts = [part for find in (_slap, _run, _finish) if (part := find(match, state, names))]
    if not parts:
        raise RefereeError(
            f"Match {match.number} has no clip of a slap, a run of cards or a finish, so there is nothing to put in a "
            "reel. You can still share its result card."
        )
    card = within(result_card(match, names, with_chart=False), (0, 0, WIDTH, HEIGHT))
    result = Shot(_RESULT_S, Drawing(WIDTH, HEIGHT, tuple(card)))
    shots = (_title(match, names), *(shot for part in parts for shot in part.shots), result)
    return Reel(shots, tuple(replay for part in parts for replay in part.replays))


def of_call(replay: Replay, names: Names) -> Reel:
    """At normal speed with its sound; then close up and slow; then the picture that settles it."""
    event, scene = replay.call.event, _Scene(replay, names, "Replay", line(replay.call, names))
    before = _SLOW_CHALLENGE_S if event.type == EventType.CHALLENGE else _SLOW_S
    shots = (
        *scene.played((replay.times[0], replay.times[-1]), whole_table=True),
        *scene.played((event.t - before, event.t + _SLOW_S), _SLOWER, marked=True),
        scene.still(glance(replay, names), "Photo finish" if replay.called.evidence.contacts else ""),
    )
    return Reel(shots, (replay,))


def _title(match: SavedMatch, names: Names) -> Shot:
    middle, width = WIDTH / 2, WIDTH - 2 * MARGIN
    shapes: tuple[Shape, ...] = (
        Patch((0, 0, WIDTH, HEIGHT), palette.FELT),
        Label((middle, 150), "Highlights", 52, palette.GOLD),
        *name_lines(who(names, Player.A), (middle, 350), 104, palette.PLAYERS[Player.A], width),
        Label((middle, 476), "v", 52, palette.INK, bold=False),
        *name_lines(who(names, Player.B), (middle, 610), 104, palette.PLAYERS[Player.B], width),
        Label((middle, 810), occasion(match), 34, palette.INK, bold=False, widest=width),
    )
    return Shot(_TITLE_S, Drawing(WIDTH, HEIGHT, shapes))


def _slap(match: SavedMatch, state: MatchState, names: Names) -> Reel | None:
    slaps = highlights.slaps(state)
    spans = ((call, (call.event.t - 1.2, call.event.t + 0.8)) for call in slaps)
    for place, replay in _clipped(match, spans):
        title = "The slap" if len(slaps) == 1 else "A slap" if place else "The closest slap"
        scene, times = _Scene(replay, names, title, line(replay.call, names)), replay.times
        down = [contact.t for contact in replay.called.evidence.contacts] or [replay.call.event.t]
        shots = [
            *scene.played((times[0], times[-1]), whole_table=True),
            *scene.played((min(down) - 0.25, min(max(down), min(down) + 0.3) + 0.15), _SLAP_SLOWER, marked=True),
        ]
        if finish := photo_finish(replay, names):
            shots.append(scene.still(finish, "Photo finish"))
        return Reel(tuple(shots), (replay,))
    return None


def _run(match: SavedMatch, state: MatchState, names: Names) -> Reel | None:
    runs = highlights.runs(state)
    for place, replay in _clipped(match, ((run.calls[-1], run.span) for run in runs)):
        run, title = runs[place], "The best run" if len(runs[place].calls) == len(runs[0].calls) else "A run"
        name = who(names, run.calls[0].event.player or Player.A)
        cards = [card_text(call.event.card) for call in run.calls if call.event.card]
        listed = "\u00a0".join(["…", *cards[-_LAST_CARDS:]] if len(cards) > _LAST_CARDS else cards)
        caption = f"{name} plays {counted(len(run.calls), 'card')} in {run.seconds:.1f}\u00a0s: {listed}"
        return Reel(tuple(_Scene(replay, names, title, caption).played(run.span, whole_table=True)), (replay,))
    return None


def _finish(match: SavedMatch, state: MatchState, names: Names) -> Reel | None:
    """The last card of the match, or else of the last round that was played out."""
    calls = [call for call in state.calls if call.stands]
    cards = [call for call in calls if call.event.type == EventType.PLAY]
    endings = [call for call in calls if call.event.type == EventType.ROUND_END]
    win = next((call for call in calls if call.event.type == EventType.WIN), None)
    if endings and not (win and cards and cards[-1].event.t > endings[-1].event.t):
        last, told = endings[-1], endings[-1]
    elif win and cards:
        last, told = cards[-1], win
    else:
        return None
    is_last = state.is_over and not any(call.event.t > last.event.t for call in cards)
    title = "The finish" if is_last else "The end of the round"
    span = highlights.finish_span(last.event)
    for _, replay in _clipped(match, [(last, span)]):
        scene = _Scene(replay, names, title, sentence(told.event, names))
        return Reel(tuple(scene.played(span, whole_table=True)), (replay,))
    return None


def _clipped(match: SavedMatch, moments: Iterable[tuple[Call, highlights.Span]]) -> Iterator[tuple[int, Replay]]:
    """Those that a clip shows most of, each with its place among them all."""
    for place, (call, (start, end)) in enumerate(moments):
        replay = None
        with suppress(RefereeError):  # its clip made way for newer ones, or is damaged
            replay = Replay(match.footage_between(call, start, end))
        if replay and replay.times[-1] - replay.times[0] >= (end - start) * 0.6:
            yield place, replay
