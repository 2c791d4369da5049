"""The vision stage: turns each frame into `Detections`, reading only what has changed."""

from dataclasses import dataclass
from functools import cache, partial
from itertools import cycle, product
from typing import NamedTuple

import cv2
import numpy as np

from referee._arrays import Image, Quad
from referee.capture.frames import Frame
from referee.vision.coding import Kind
from referee.vision.detections import Detections, Look
from referee.vision.geometry import Shape, centre_of, project, share_covered, shift, spun
from referee.vision.hearing import Ear
from referee.vision.networks import CLEAR, Outline, Reading, confirm, find_cards, read_card
from referee.vision.steps import Steps, together
from referee.vision.survey import QUICK, survey
from referee.vision.window import Window

_LOOK_EVERY_S = 0.06  # every second frame at 30 fps
_HURRIED_S = 0.25  # with frames waiting: cards can be read later, and a slap cannot
_SURVEY_EVERY_S = 1.0
_TURN_EVERY_S = 0.3
_TURNS = ((-28, 28, -62, 62, 90), (-14, 14, -45, 45, -76, 76))  # degrees; searches take turns with these
_CHANGE = 20  # grey levels
_INNER = 0.75
_BLANK_S = 0.18
_HIDDEN = 0.5  # a card with more of it under an arm is not read


class _Patch:
    """The pixels of the window in the middle of a card, at one moment. A hand or a shadow beside it changes none."""

    def __init__(self, quad: Quad, window: Window, small: Image) -> None:
        self._window, corners = window, project(window.from_picture, quad)
        middle = corners * _INNER + centre_of(corners) * (1 - _INNER)
        x, y, across, down = cv2.boundingRect(np.maximum(middle, 0).astype(np.float32))
        self._box = np.s_[y : y + down, x : x + across]
        self._pixels = small[self._box].copy()

    def is_unchanged(self, window: Window, small: Image) -> bool:
        return window is self._window and self._pixels.size > 300 and not _differs(small[self._box], self._pixels)


@dataclass(eq=False)
class _Spot:
    """Somewhere a card has lain. It is watched even when the finder sees nothing, to tell empty from hidden."""

    reading: Reading
    patch: _Patch  # as it was when it was read
    seen: float
    confirmed: bool = False
    blank: tuple[_Patch, float] | None = None  # the pixels, and the time, since it has shown neither card nor arm


class _Asked(NamedTuple):
    outline: Shape
    patch: _Patch
    reading: Reading


class Watcher:
    def __init__(self) -> None:
        self._ear, self._turns = Ear(), cycle(_TURNS)
        self._window: Window | None = None
        self._shape: tuple[int, ...] = ()
        self._spots: list[_Spot] = []
        self._passing: list[Reading] = []  # read at the last look
        self._asked: list[_Asked] = []  # the outlines that were read then
        self._found: tuple[Image, list[Outline], list[Outline], Image] | None = None
        self._looked = self._aimed = self._turned = -np.inf

    def see(self, frame: Frame) -> Steps[Detections]:
        if frame.picture.shape != self._shape:  # the phone has been turned, or its quality changed
            self._shape, self._window, self._spots, self._passing, self._found = frame.picture.shape, None, [], [], None
        if self._window is None or frame.t - self._aimed > _SURVEY_EVERY_S:
            yield from self._aim(frame)
        assert self._window
        cut, look = cache(partial(self._window.cut, frame.picture)), None
        if frame.t - self._looked >= (_HURRIED_S if frame.waiting > 1 else _LOOK_EVERY_S):
            self._looked, look = frame.t, (yield from self._look(frame, self._window, cut()))
        knocks = tuple(knock for sound in frame.sound for knock in self._ear.hear(sound))
        return Detections(frame.t, self._window, cut, knocks, look, any(sound.ours for sound in frame.sound))

    def _aim(self, frame: Frame) -> Steps[None]:
        self._aimed = frame.t
        recent = [spot.reading for spot in self._spots if frame.t - spot.seen < 3]
        quads = [reading.quad for reading in recent]
        if sum(reading.is_card for reading in recent) < 3:
            quads = [reading.quad for reading in (yield from survey(frame.picture, QUICK))]
        if quads and not (self._window and self._window.suits(quads, frame.picture)):
            self._window, self._found = Window.around(quads, frame.picture), None
        self._window = self._window or Window.tiles(frame.picture, 1)[0]

    def _look(self, frame: Frame, window: Window, small: Image) -> Steps[Look]:
        if self._found is None or _differs(small, self._found[0]):
            found, arms = yield from find_cards(small)
            upper, lower = _in_layers(found)
            self._found = small, list(map(window.placed, upper)), lower, arms
        _, outlines, _, arms = self._found
        if small.max() < 2 * _CHANGE:  # cards can still be read, but a new one would pass for no change
            return Look((), arms)

        def covered(quad: Quad) -> float:
            return share_covered(arms, project(window.from_picture, quad) / 4)

        same = [spot for spot in self._spots if spot.patch.is_unchanged(window, small)]
        unconfirmed = [spot for spot in same if not spot.confirmed and _could_be_surer(spot.reading)]
        second_opinions = yield from together(confirm(frame.picture, spot.reading) for spot in unconfirmed)
        for spot, reading in zip(unconfirmed, second_opinions, strict=True):
            spot.reading, spot.confirmed = reading, True
        for spot in same:
            spot.seen = frame.t
        cards = [spot.reading.shape for spot in same if spot.reading.is_card]
        fresh = [(o, covered(o.quad)) for o in outlines if not o.shape.overlaps_any(cards, 0.4)]
        fresh = [(outline, share) for outline, share in fresh if share <= _HIDDEN]
        asked, self._asked = [one for one in self._asked if one.patch.is_unchanged(window, small)], []
        read = yield from together(
            self._read(frame, window, small, o.shape, asked, same if share <= 0.1 else None) for o, share in fresh
        )
        read = [r.outlined_at(o.score) if share <= 0.1 else r for r, (o, share) in zip(read, fresh, strict=True)]
        readings = [reading for reading in read if reading.is_card]
        shapes = [reading.shape for reading in readings]
        changed = [s for s in self._spots if s not in same and not s.reading.shape.overlaps_any(shapes, 0.3)]
        exposed = [
            (spot, share)
            for spot in changed
            if (share := covered(spot.reading.quad)) <= (_HIDDEN if spot.reading.is_card else 0.15)
        ]
        read = yield from together(
            self._read(frame, window, small, spot.reading.shape, asked, same if share <= 0.1 else None)
            for spot, share in exposed
        )
        for (spot, share), reading in zip(exposed, read, strict=True):
            uncovered = share <= 0.15 and not spot.reading.shape.overlaps_any((o.shape for o in outlines), 0.3)
            if _stays_blank(spot, reading if uncovered else None, window, small, frame.t):
                reading = reading.as_bare()
            others = [*cards, *(other.shape for other in readings if other.is_card)]
            if reading.kind == Kind.TABLE or (reading.is_card and not reading.shape.overlaps_any(others, 0.3)):
                readings.append(reading)
        self._remember(readings, window, small, frame.t)
        return Look((*(spot.reading for spot in same), *readings), arms)

    def _read(
        self, frame: Frame, window: Window, small: Image, outline: Shape, asked: list[_Asked], same: list[_Spot] | None
    ) -> Steps[Reading]:
        """The same outline round the same pixels has the same answer. With `same`, a poor one is tried again."""
        quad, earlier = outline.quad, next((one for one in asked if one.outline.overlaps(outline, 0.85)), None)
        there = (s.reading for s in self._spots if s.reading.is_card and s.reading.shape.overlaps(outline, 0.7))
        known = next((reading for reading in there if reading.shape is not outline), None)
        reading = earlier.reading if earlier else (yield from read_card(frame.picture, quad, known))
        if same is not None and reading.kind == Kind.FACE and reading.clear <= CLEAR:
            reading = yield from self._outlined_anew(frame, window, quad, reading, same, is_new=earlier is None)
        if not earlier and reading.kind == Kind.FACE and reading.clear > CLEAR and reading.confidence < 0.7:
            reading = yield from confirm(frame.picture, reading)  # in plain view, and yet hard to read
        self._asked.append(_Asked(*(earlier[:2] if earlier else (outline, _Patch(quad, window, small))), reading))
        return reading

    def _outlined_anew(
        self, frame: Frame, window: Window, outline: Quad, reading: Reading, unchanged: list[_Spot], is_new: bool
    ) -> Steps[Reading]:
        """A shadow's edge, or a lower card's, can pass for this one's.

        A new card lies much as the last one did, so that outline is tried too. Now and then, so are other angles and
        the outlines that the finder took for lower cards. While that fails, the last card's outline is turned as well.
        """
        before = [*(spot.reading for spot in self._spots if spot not in unchanged), *self._passing]
        there = [r.quad for r in before if r.shape.overlaps(reading.shape, 0.3) and (r.clear > CLEAR or not r.is_card)]
        retried = yield from together(read_card(frame.picture, quad) for quad in there[-1:] if is_new)
        at_rest = any(r.shape.overlaps(reading.shape, 0.7) for r in self._passing)  # a wrong outline is never steady
        is_under = any(s.reading.kind == Kind.FACE and s.reading.shape.overlaps(reading.shape, 0.1) for s in unchanged)
        if (
            at_rest
            and not is_under
            and not any(r.is_plain for r in retried)
            and not 0 < frame.t - self._turned < _TURN_EVERY_S
        ):
            assert self._found
            self._turned = frame.t
            lower = [o.quad for o in map(window.placed, self._found[2]) if o.shape.overlaps(reading.shape, 0.1)]
            last = [r.quad for r in before if not is_new and r.clear > CLEAR and r.shape.overlaps(reading.shape, 0.1)]
            for quad in (*lower[:3], *(spun(*turn) for turn in product((outline, *last[-1:]), next(self._turns)))):
                if (other := (yield from read_card(frame.picture, quad))).is_plain:
                    return other
        return max((r for r in retried if r.is_plain), key=lambda r: r.confidence * r.clear, default=reading)

    def _remember(self, readings: list[Reading], window: Window, small: Image, t: float) -> None:
        earlier = [*self._passing, *(spot.reading for spot in self._spots)]
        for reading in readings:
            near = (other for other in earlier if reading.shape.overlaps(other.shape, 0.7))
            at_rest = reading.clear > CLEAR and any(shift(reading.quad, other.quad) < 0.08 for other in near)
            if at_rest or reading.kind == Kind.TABLE:
                self._spots = [spot for spot in self._spots if not spot.reading.shape.overlaps(reading.shape, 0.3)]
                self._spots.append(_Spot(reading, _Patch(reading.quad, window, small), t))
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


def _differs(now: Image, before: Image) -> bool:
    return int(np.count_nonzero(cv2.absdiff(now, before) > _CHANGE)) > 12


def _stays_blank(spot: _Spot, reading: Reading | None, window: Window, small: Image, t: float) -> bool:
    """A busy tablecloth does not look like bare table to the reader, but unlike a sleeve it keeps quite still.

    `reading` is None if the finder sees an arm or a card there. With neither, a half-hidden card is cloth too.
    """
    if reading is None or (reading.is_card and (reading.clear > CLEAR or reading.confidence > 0.8)):
        spot.blank = None
    elif spot.blank is None or not spot.blank[0].is_unchanged(window, small):
        spot.blank = _Patch(spot.reading.quad, window, small), t
    return spot.blank is not None and t - spot.blank[1] >= _BLANK_S
