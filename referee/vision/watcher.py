"""Turns each frame of a video into a `Sight`, reading only what has changed."""

from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from referee._arrays import Array, Image, Quad
from referee.capture.frames import Frame
from referee.vision.coding import Kind
from referee.vision.geometry import overlap, project, share_covered, shift, spun
from referee.vision.hearing import Ear, Knock
from referee.vision.networks import Finder, Outline, Reader, Reading
from referee.vision.survey import QUICK, survey
from referee.vision.window import Window

_LOOK_EVERY_S = 0.06  # every second frame at 30 fps
_HURRIED_S = 0.25  # with frames waiting: cards can be read later, and a slap cannot
_SURVEY_EVERY_S = 1.0
_TURN_EVERY_S = 0.4
_TURNS = (-22, 22, -50, 50)  # degrees
_CHANGE = 20  # grey levels
_CLEAR = 0.85
_BLANK_S = 0.18


@dataclass(frozen=True)
class Look:
    readings: tuple[Reading, ...]  # cards, and bare table where a card used to lie
    arms: Image  # 0 to 255, a quarter of the window's size

    @property
    def shows_cards(self) -> bool:
        return any(
            reading.kind == Kind.FACE and reading.clear > _CLEAR and reading.ranks.max() > 0.9
            for reading in self.readings
        )


@dataclass(frozen=True)
class Sight:
    t: float
    window: Window
    picture: Image  # the window's
    knocks: tuple[Knock, ...]
    look: Look | None  # cards are not looked at in every frame
    deaf: bool = False  # the referee was making sounds of its own


@dataclass(eq=False)
class _Spot:
    """Somewhere a card has lain. It is watched even when the finder sees nothing, to tell empty from hidden."""

    reading: Reading
    picture: Image  # the window when it was read
    seen: float
    confirmed: bool = False
    blank: tuple[Image, float] | None = None  # the window, and the time, since it has shown neither card nor arm


class Watcher:
    def __init__(self) -> None:
        self._finder, self._reader, self._ear = Finder(), Reader(), Ear()
        self._window: Window | None = None
        self._shape: tuple[int, ...] = ()
        self._spots: list[_Spot] = []
        self._passing: list[Reading] = []
        self._found: tuple[Image, list[Outline], Image] | None = None
        self._looked = self._aimed = self._turned = -np.inf

    def see(self, frame: Frame) -> Sight:
        if frame.picture.shape != self._shape:  # the phone has been turned, or its quality changed
            self._shape, self._window, self._spots, self._passing, self._found = frame.picture.shape, None, [], [], None
        if self._window is None or frame.t - self._aimed > _SURVEY_EVERY_S:
            self._aim(frame)
        assert self._window
        small, look = self._window.cut(frame.picture), None
        if frame.t - self._looked >= (_HURRIED_S if frame.waiting > 1 else _LOOK_EVERY_S):
            self._looked, look = frame.t, self._look(frame, self._window, small)
        knocks = tuple(knock for sound in frame.sound for knock in self._ear.hear(sound))
        return Sight(frame.t, self._window, small, knocks, look, any(sound.ours for sound in frame.sound))

    def _aim(self, frame: Frame) -> None:
        self._aimed = frame.t
        recent = [spot.reading for spot in self._spots if frame.t - spot.seen < 3]
        quads = [reading.quad for reading in recent]
        if sum(reading.is_card for reading in recent) < 3:
            quads = [reading.quad for reading in survey(frame.picture, self._finder, self._reader, QUICK)]
        if quads and not (self._window and self._window.suits(quads, frame.picture)):
            self._window = Window.around(quads, frame.picture)
        self._window = self._window or Window.tiles(frame.picture, 1)[0]

    def _look(self, frame: Frame, window: Window, small: Image) -> Look:
        if self._found is None or _differs(small, self._found[0]):
            outlines, arms = self._finder.find(small)
            self._found = small, [window.placed(o) for o in _uppermost(outlines)], arms
        _, outlines, arms = self._found
        if small.max() < 2 * _CHANGE:  # cards can still be read, but a new one would pass for no change
            return Look((), arms)

        def hidden(quad: Quad, share: float = 0.55) -> bool:
            return share_covered(arms, project(window.from_picture, quad) / 4) > share

        same = [spot for spot in self._spots if _is_unchanged(spot, spot.picture, small, window.from_picture)]
        for spot in same:
            spot.seen = frame.t
            if not spot.confirmed and spot.reading.is_card:
                spot.reading, spot.confirmed = self._reader.confirm(frame.picture, spot.reading), True
        cards = [spot.reading.quad for spot in same if spot.reading.is_card]
        fresh = [o.quad for o in outlines if all(overlap(o.quad, quad) < 0.4 for quad in cards) and not hidden(o.quad)]
        readings = [r for quad in fresh if (r := self._reader.read(frame.picture, quad)).is_card]
        readings = [r if hidden(r.quad, 0.1) else self._outlined_anew(frame, r, same) for r in readings]
        for spot in self._spots:
            quad = spot.reading.quad
            if spot not in same and not hidden(quad) and all(overlap(quad, r.quad) < 0.3 for r in readings):
                reading = self._reader.read(frame.picture, quad)
                uncovered = not hidden(quad, 0.15) and all(overlap(quad, o.quad) < 0.3 for o in outlines)
                if _stays_blank(spot, reading if uncovered else None, small, window.from_picture, frame.t):
                    reading = reading.as_bare()
                if reading.kind == Kind.TABLE or (
                    reading.is_card and all(overlap(reading.quad, q) < 0.3 for q in cards)
                ):
                    readings.append(reading)
        readings = [self._settled(frame.picture, reading) for reading in readings]
        self._remember(readings, small, frame.t)
        return Look((*(spot.reading for spot in same), *readings), arms)

    def _outlined_anew(self, frame: Frame, reading: Reading, unchanged: list[_Spot]) -> Reading:
        """A shadow's edge, or a lower card's, can pass for this one's.

        A new card lies much as the last one did, so that outline is tried too, and now and then other angles.
        """
        if reading.kind != Kind.FACE or reading.clear > _CLEAR:
            return reading
        before = [*(spot.reading for spot in self._spots if spot not in unchanged), *self._passing]
        there = [r.quad for r in before if overlap(r.quad, reading.quad) > 0.3 and (r.clear > _CLEAR or not r.is_card)]
        retried = [self._reader.read(frame.picture, quad) for quad in there[-1:]]
        at_rest = any(overlap(r.quad, reading.quad) > 0.7 for r in self._passing)  # a wrong outline is never steady
        if at_rest and not any(map(_is_plain, retried)) and not 0 < frame.t - self._turned < _TURN_EVERY_S:
            self._turned = frame.t
            turned = (self._reader.read(frame.picture, spun(reading.quad, angle)) for angle in _TURNS)
            retried += islice(filter(_is_plain, turned), 1)
        return max(filter(_is_plain, retried), key=lambda r: r.confidence * r.clear, default=reading)

    def _settled(self, picture: Image, reading: Reading) -> Reading:
        """A card in plain view that is hard to read gets its second opinion at once."""
        doubtful = reading.kind == Kind.FACE and reading.clear > _CLEAR and reading.confidence < 0.7
        return self._reader.confirm(picture, reading) if doubtful else reading

    def _remember(self, readings: list[Reading], small: Image, t: float) -> None:
        earlier = [*self._passing, *(spot.reading for spot in self._spots)]
        for reading in readings:
            near = [other for other in earlier if overlap(reading.quad, other.quad) > 0.7]
            at_rest = reading.clear > _CLEAR and any(shift(reading.quad, other.quad) < 0.08 for other in near)
            if at_rest or reading.kind == Kind.TABLE:
                self._spots = [spot for spot in self._spots if overlap(spot.reading.quad, reading.quad) < 0.3]
                self._spots.append(_Spot(reading, small, t))
        self._spots = [spot for spot in self._spots if t - spot.seen < 10][-40:]
        self._passing = readings


def _is_plain(reading: Reading) -> bool:
    return reading.clear > _CLEAR and reading.confidence > 0.8


def _uppermost(outlines: list[Outline]) -> list[Outline]:
    kept: list[Outline] = []
    for outline in sorted(outlines, key=lambda o: not o.on_top):
        if all(overlap(outline.quad, other.quad) < (0.45 if outline.on_top else 0.12) for other in kept):
            kept.append(outline)
    return kept


def _differs(now: Image, before: Image) -> bool:
    return int(np.count_nonzero(cv2.absdiff(now, before) > _CHANGE)) > 12


def _stays_blank(spot: _Spot, reading: Reading | None, small: Image, to_window: Array, t: float) -> bool:
    """A busy tablecloth does not look like bare table to the reader, but unlike a sleeve it keeps quite still.

    `reading` is None if the finder sees an arm or a card there. With neither, a half-hidden card is cloth too.
    """
    if reading is None or (reading.is_card and (reading.clear > _CLEAR or reading.confidence > 0.8)):
        spot.blank = None
    elif spot.blank is None or not _is_unchanged(spot, spot.blank[0], small, to_window):
        spot.blank = small, t
    return spot.blank is not None and t - spot.blank[1] >= _BLANK_S


def _is_unchanged(spot: _Spot, before: Image, small: Image, to_window: Array) -> bool:
    quad = project(to_window, spot.reading.quad)
    x, y, across, down = cv2.boundingRect(np.maximum(quad, 0).astype(np.float32))
    box = np.s_[y : y + down, x : x + across]
    return small[box].size > 300 and not _differs(small[box], before[box])
