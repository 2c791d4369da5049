"""A slap on one sheet: for each hand the frame before and the frame after it came down, and the sound beneath."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from referee.capture.frames import SAMPLE_RATE
from referee.judging.evidence import Contact
from referee.present.replay.framing import Framing
from referee.present.replay.lettering import shortened
from referee.present.replay.marks import hand_marks
from referee.present.replay.replay import Replay
from referee.present.views import palette
from referee.present.views.shapes import Drawing, Label, Outline, Patch, Plain, Still
from referee.present.words import Names, who

WIDTH, TEXT = 720, 26  # the text is 14 points high on a phone
_PANEL_HEIGHT, _TRACE_HEIGHT, _GAP = 226, 168, 6
_AROUND_S, _COLUMNS, _NAME_EMS = 0.14, 240, 11


def photo_finish(replay: Replay, names: Names) -> Drawing | None:
    """None for any call but a slap in which a hand was timed."""
    if not (contacts := replay.called.evidence.contacts):
        return None
    top = len(contacts) * (_PANEL_HEIGHT + _GAP)
    shapes: list[Plain] = [Patch((0, 0, WIDTH, top + _TRACE_HEIGHT), palette.NIGHT)]
    for row, contact in enumerate(contacts):
        shapes += _panels(replay, contact, row * (_PANEL_HEIGHT + _GAP), who(names, contact.player))
    shapes += _trace(replay, top, names)
    about = "The frames either side of each hand coming down, over the sound"
    return Drawing(WIDTH, top + _TRACE_HEIGHT, tuple(shapes), about, tallest=480)


def _panels(replay: Replay, contact: Contact, top: float, name: str) -> Iterator[Plain]:
    times, across, colour = replay.times, (WIDTH - _GAP) / 2, palette.PLAYERS[contact.player]
    after = min(max(bisect_left(times, contact.t), 1), len(times) - 1)
    hands = replay.called.evidence.contacts
    points = [((hand.wrist[0] + hand.pile[0]) / 2, (hand.wrist[1] + hand.pile[1]) / 2) for hand in hands]
    points += [*replay.centre, *(hand.pile for hand in hands)]
    for column, frame in enumerate((max(after - 1, 0), after)):
        left, ms = column * (across + _GAP), round((times[frame] - contact.t) * 1000)
        framing = Framing.around(points, replay.size, (left, top, across, _PANEL_HEIGHT))
        yield Still(framing.area, replay.key, frame, framing.crop)
        yield from hand_marks([contact], times[frame], framing, TEXT, None)
        when = f"{abs(ms)} ms {'before' if times[frame] < contact.t else 'after'}"
        at = left + across - 16, top + _PANEL_HEIGHT - 24
        yield Label(at, when, TEXT, palette.INK, palette.faded(palette.NIGHT, 0.85), "end")
    name = shortened(name, _NAME_EMS)
    yield Label((16, top + 24), name, TEXT, palette.DARK_INK, colour, "start", widest=across - 32)


def _trace(replay: Replay, top: float, names: Names) -> Iterator[Plain]:
    slap, sound = replay.called, replay.clip.sound
    contacts, knocks = slap.evidence.contacts, slap.evidence.knocks
    moments = [*(contact.t for contact in contacts), *knocks]
    start, end = min(moments) - _AROUND_S, max(moments) + _AROUND_S
    high, middle, low = top + 38, top + 80, top + 122

    def x(t: float) -> float:
        return round(min(max((t - start) / (end - start), 0), 1) * WIDTH, 1)

    yield Patch((0, high, WIDTH, low - high), palette.PANEL)
    yield from (Outline(((x(t), high), (x(t), low)), palette.LINE, 2) for t in replay.times if start < t < end)
    # Sound and picture may be out of step, so a race that was timed by sound is marked on the sound.
    for contact, t, side in zip(contacts, knocks or moments, (-1, 1), strict=False):
        colour, blur = palette.PLAYERS[contact.player], (slap.uncertainty_ms or 0) / 2000
        yield Patch((x(t - blur), high, x(t + blur) - x(t - blur), low - high), palette.faded(colour, 0.4))
        yield Outline(((x(t), top + 6), (x(t), low)), colour, 4)
        room = max((x(t) if side < 0 else WIDTH - x(t)) - 20, 3 * TEXT)
        name = shortened(who(names, contact.player), room / TEXT)
        yield Label((x(t) + side * 10, top + 18), name, TEXT, colour, None, "end" if side < 0 else "start", True, room)
    if sound:
        edges = np.linspace(start - sound.t, end - sound.t, _COLUMNS + 1) * SAMPLE_RATE
        columns = np.split(sound.samples, np.maximum(edges, 0).astype(int))[1:-1]
        peaks = np.array([np.abs(column).max(initial=0) for column in columns])
        swings = (peaks / max(peaks.max(), 0.01) * 38 * (-1) ** np.arange(_COLUMNS)).tolist()
        points = tuple((n * WIDTH / _COLUMNS, round(middle + swing, 1)) for n, swing in enumerate(swings))
        yield Outline(points, palette.INK, 2)
    legend = "The sound. Grey lines are frames." if sound else "No sound was recorded. Grey lines are frames."
    yield Label((WIDTH / 2, low + 23), legend, TEXT - 2, palette.SOFT, bold=False, widest=WIDTH - 20)
