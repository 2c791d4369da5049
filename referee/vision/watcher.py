"""The vision stage: turns each frame into `Detections`, reading only what has changed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

from referee.capture.arrays import Array, Image, Quad
from referee.capture.frames import Frame
from referee.vision.aiming import Aim
from referee.vision.answers import Answers, Sight
from referee.vision.coding import Kind
from referee.vision.detections import Detections, Look
from referee.vision.geometry import project_each, shares_covered, shift
from referee.vision.hearing import Ear
from referee.vision.networks import CLEAR, Outline, Reading, confirm, find_cards, found_in
from referee.vision.passing import Passing
from referee.vision.patches import CHANGE, Patch, differs
from referee.vision.schedule import PATIENCE, Rest, Schedule
from referee.vision.scout import Scouted
from referee.vision.steps import Steps, together
from referee.vision.window import Window

_BLANK_S = 0.18
_HIDDEN = 0.5  # a card with more of it under an arm is not read
_ALL_BUT_AN_INDEX = 0.8  # unless the finder outlines it
_OPEN = 0.1


@dataclass(eq=False)
class _Spot:
    """Somewhere a card has lain. It is watched even when the finder sees nothing, to tell empty from hidden."""

    reading: Reading
    patch: Patch  # as it was when it was read
    seen: float
    confirmed: bool = False
    blank: tuple[Patch, float] | None = None  # the pixels, and the time, since it has shown neither card nor arm


class _Swept(NamedTuple):
    """The finder's latest answer."""

    window: Window
    small: Image
    upper: list[Outline]  # in the picture
    lower: list[Outline]  # in the window
    arms: Image
    paper: Image


class Watcher:
    def __init__(self) -> None:
        self._ear, self._answers, self._flying = Ear(), Answers(), Passing()
        self._aim, self._schedule, self._rest = Aim(), Schedule(), Rest()
        self.is_laid_out = False  # the game's cards have all been found
        self._shape: tuple[int, ...] = ()
        self._spots: list[_Spot] = []
        self._passing: list[Reading] = []  # read at the last look
        self._swept: _Swept | None = None
        self._last: tuple[Look, Image] | None = None

    @property
    def window(self) -> Window | None:
        return self._aim.window

    def see(self, frame: Frame, scouted: Scouted | None = None) -> Steps[Detections]:
        if frame.picture.shape != self._shape:  # the phone has been turned, or its quality changed
            self._shape, self._aim, self._spots, self._passing = frame.picture.shape, Aim(), [], []
        if (window := self.window) is None or self._aim.is_due(frame.t):
            recent = [spot.reading for spot in self._spots if frame.t - spot.seen < 3]
            window = yield from self._aim.renew(frame, recent, is_laid_out=self.is_laid_out)
        scouted = scouted if scouted and scouted.window is window else None
        cut: Callable[[], Image] = scouted.small.view if scouted else cache(partial(window.cut, frame.picture))
        is_due, look = self._schedule.is_due(frame), None
        if self._last and self._rest.holds(frame, window):
            look, cut = self._last[0] if is_due else None, self._last[1].view
        elif is_due:
            has_moved = yield from self._sweep(window, small := cut(), scouted.maps if scouted else None)
            look = yield from self._look(frame, small)
            self._rest.note_look(frame, window, has_moved=has_moved)
            self._last = Look(look.readings, look.arms, look.paper), small
        elif frame.waiting <= PATIENCE:
            self._flying.keep(frame, window, cut)
        knocks = tuple(knock for sound in frame.sound for knock in self._ear.hear(sound))
        is_deaf, (height, width) = any(sound.ours for sound in frame.sound), frame.picture.shape[:2]
        return Detections(frame.t, window, cut, knocks, look, is_deaf, (width, height))

    def _sweep(self, window: Window, small: Image, maps: Array | None) -> Steps[bool]:
        """Asks the finder, unless its last answer still holds or it has given `maps` already. True if that is new."""
        if self._swept and self._swept.window is window and not differs(small, self._swept.small):
            return False
        found = (yield from find_cards(small)) if maps is None else found_in(maps)
        upper, lower = _in_layers(found.outlines)
        self._swept = _Swept(window, small, window.placed(upper), lower, found.arms, found.paper)
        return True

    def _look(self, frame: Frame, small: Image) -> Steps[Look]:
        assert self._swept
        window, _, outlines, lower, arms, paper = self._swept
        if small[::4].max() < 2 * CHANGE:  # cards can still be read, but a new one would pass for no change
            return Look((), arms)

        def covered(quads: list[Quad]) -> list[float]:
            return shares_covered(arms, project_each(window.to_mask, quads))

        same = [spot for spot in self._spots if spot.patch.is_unchanged(window, small)]
        unconfirmed = [spot for spot in same if not spot.confirmed and _could_be_surer(spot.reading)]
        second_opinions = yield from together(confirm(frame.picture, spot.reading) for spot in unconfirmed)
        for spot, reading in zip(unconfirmed, second_opinions, strict=True):
            spot.reading, spot.confirmed = reading, True
        for spot in same:
            spot.seen = frame.t
        cards = [spot.reading.shape for spot in same if spot.reading.is_card]
        unknown = [outline for outline in outlines if not outline.shape.overlaps_any(cards, 0.4)]
        fresh = [
            (outline, share)
            for outline, share in zip(unknown, covered([outline.quad for outline in unknown]), strict=True)
            if share <= (_ALL_BUT_AN_INDEX if outline.on_top else _HIDDEN)
        ]
        changed = [spot for spot in self._spots if spot not in same]
        as_it_was, otherwise = [spot.reading for spot in same], [spot.reading for spot in changed]
        sight = Sight(frame, window, small, lower, as_it_was, otherwise, self._passing)
        self._answers.begin(sight)
        read = yield from self._answers.read(sight, ((o.shape, share <= _OPEN) for o, share in fresh))
        read = [r.outlined_at(o.score) if share <= _OPEN else r for r, (o, share) in zip(read, fresh, strict=True)]
        readings = [reading for reading in read if reading.is_card]
        shapes = [reading.shape for reading in readings]
        changed = [spot for spot in changed if not spot.reading.shape.overlaps_any(shapes, 0.3)]
        exposed = [
            (spot, share)
            for spot, share in zip(changed, covered([spot.reading.quad for spot in changed]), strict=True)
            if share <= (_HIDDEN if spot.reading.is_card else 0.15)
        ]
        read = yield from self._answers.read(sight, ((spot.reading.shape, share <= _OPEN) for spot, share in exposed))
        for (spot, share), reading in zip(exposed, read, strict=True):
            uncovered = share <= 0.15 and not spot.reading.shape.overlaps_any((o.shape for o in outlines), 0.3)
            if _stays_blank(spot, reading if uncovered else None, window, small, frame.t):
                reading = reading.as_bare()
            others = [*cards, *(other.shape for other in readings if other.is_card)]
            if reading.kind == Kind.TABLE or (reading.is_card and not reading.shape.overlaps_any(others, 0.3)):
                readings.append(reading)
        lying = [spot.reading.shape for spot in self._spots if spot.reading.is_card]
        passing, skipped = yield from self._flying.look(frame.t, unknown, lying, arms, paper)
        self._remember(readings, window, small, frame.t)
        return Look((*(spot.reading for spot in same), *readings), arms, paper, passing, skipped)

    def _remember(self, readings: list[Reading], window: Window, small: Image, t: float) -> None:
        earlier = [*self._passing, *(spot.reading for spot in self._spots)]
        for reading in readings:
            near = (other for other in earlier if reading.shape.overlaps(other.shape, 0.7))
            at_rest = reading.clear > CLEAR and any(shift(reading.quad, other.quad) < 0.08 for other in near)
            if at_rest or reading.kind == Kind.TABLE:
                self._spots = [spot for spot in self._spots if not spot.reading.shape.overlaps(reading.shape, 0.3)]
                self._spots.append(_Spot(reading, Patch(reading.quad, window, small), t))
        self._spots = [spot for spot in self._spots if t - spot.seen < 10][-40:]
        self._passing = readings


def _could_be_surer(reading: Reading) -> bool:
    return reading.kind == Kind.FACE and reading.confidence < 0.985


def _in_layers(outlines: list[Outline]) -> tuple[list[Outline], list[Outline]]:
    """Those of the uppermost cards, and the rest."""
    kept: list[Outline] = []
    for outline in sorted(outlines, key=lambda o: not o.on_top):
        if not outline.shape.overlaps_any([other.shape for other in kept], 0.45 if outline.on_top else 0.12):
            kept.append(outline)
    chosen = set(map(id, kept))
    return kept, [outline for outline in outlines if id(outline) not in chosen]


def _stays_blank(spot: _Spot, reading: Reading | None, window: Window, small: Image, t: float) -> bool:
    """A busy tablecloth does not look like bare table to the reader, but unlike a sleeve it keeps quite still.

    `reading` is None if the finder sees an arm or a card there. With neither, a half-hidden card is cloth too.
    """
    if reading is None or (reading.is_card and (reading.clear > CLEAR or reading.confidence > 0.8)):
        spot.blank = None
    elif spot.blank is None or not spot.blank[0].is_unchanged(window, small):
        spot.blank = Patch(spot.reading.quad, window, small), t
    return spot.blank is not None and t - spot.blank[1] >= _BLANK_S
