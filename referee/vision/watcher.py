"""The vision stage: turns each frame into `Detections`, reading only what has changed."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from referee.capture.arrays import Image, Quad
from referee.capture.frames import Frame
from referee.vision.answers import Answers, Sight
from referee.vision.coding import Kind
from referee.vision.detections import Detections, Look
from referee.vision.geometry import project, share_covered, shift
from referee.vision.hearing import Ear
from referee.vision.networks import CLEAR, Found, Outline, Reading, confirm, find_cards
from referee.vision.passing import Passing
from referee.vision.patches import CHANGE, Patch, differs
from referee.vision.steps import Steps, together
from referee.vision.survey import QUICK, survey
from referee.vision.window import Window

_LOOK_EVERY_S = 0.06  # every second frame at 30 fps
_HURRIED_S = 0.25  # with frames waiting: cards can be read later, and a slap cannot
_SURVEY_EVERY_S = 1.0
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


class Watcher:
    def __init__(self) -> None:
        self._ear, self._answers, self._flying = Ear(), Answers(), Passing()
        self._window: Window | None = None
        self._shape: tuple[int, ...] = ()
        self._spots: list[_Spot] = []
        self._passing: list[Reading] = []  # read at the last look
        self._found: tuple[Image, list[Outline], list[Outline], Found] | None = None
        self._looked = self._aimed = -np.inf

    def see(self, frame: Frame) -> Steps[Detections]:
        if frame.picture.shape != self._shape:  # the phone has been turned, or its quality changed
            self._shape, self._window, self._spots, self._passing, self._found = frame.picture.shape, None, [], [], None
        if self._window is None or frame.t - self._aimed > _SURVEY_EVERY_S:
            yield from self._aim(frame)
        assert self._window
        cut, look = cache(partial(self._window.cut, frame.picture)), None
        if frame.t - self._looked >= (_HURRIED_S if frame.waiting > 1 else _LOOK_EVERY_S):
            self._looked, look = frame.t, (yield from self._look(frame, self._window, cut()))
        elif frame.waiting <= 1:
            self._flying.keep(frame.t, self._window, cut)
        knocks = tuple(knock for sound in frame.sound for knock in self._ear.hear(sound))
        is_deaf, (height, width) = any(sound.ours for sound in frame.sound), frame.picture.shape[:2]
        return Detections(frame.t, self._window, cut, knocks, look, is_deaf, (width, height))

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
        if self._found is None or differs(small, self._found[0]):
            found = yield from find_cards(small)
            upper, lower = _in_layers(found.outlines)
            self._found = small, list(map(window.placed, upper)), lower, found
        _, outlines, lower, (_, arms, paper) = self._found
        if small.max() < 2 * CHANGE:  # cards can still be read, but a new one would pass for no change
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
        fresh = [
            (outline, share) for outline, share in fresh if share <= (_ALL_BUT_AN_INDEX if outline.on_top else _HIDDEN)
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
            for spot in changed
            if (share := covered(spot.reading.quad)) <= (_HIDDEN if spot.reading.is_card else 0.15)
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
        passing, skipped = yield from self._flying.look(frame.t, outlines, lying, arms, paper)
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
