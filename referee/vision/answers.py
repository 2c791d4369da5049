"""Reads the outlines of one look. It keeps the answers for the next, and searches piles that show no whole card."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from referee.capture.arrays import Image
from referee.capture.frames import Frame
from referee.vision.coding import Kind
from referee.vision.geometry import Shape
from referee.vision.networks import CLEAR, Outline, Reading, by_its_index, confirm, read_card
from referee.vision.patches import Patch
from referee.vision.steps import Steps, together
from referee.vision.tops import top_of
from referee.vision.window import Window

_SEARCH_EVERY_S = 0.3  # at one place


class Sight(NamedTuple):
    """One look, before anything in it is read."""

    frame: Frame
    window: Window
    small: Image  # the window's picture
    lower: Sequence[Outline]  # the finder's outlines of covered cards, in the window
    unchanged: Sequence[Reading]  # what lay at rest, and still looks the same
    changed: Sequence[Reading]  # what lay at rest, and does not
    passing: Sequence[Reading]  # what was read at the last look


@dataclass(eq=False)
class _Answer:
    outline: Shape
    patch: Patch
    reading: Reading
    is_open: bool  # no arm lies over it
    was_searched: bool = False


class Answers:
    def __init__(self) -> None:
        self._now: list[_Answer] = []
        self._before: list[_Answer] = []
        self._good: list[_Answer] = []  # those of the last look whose pixels are the same
        self._searched: list[tuple[Shape, float]] = []  # where the top of a pile was lately looked for, and when

    def begin(self, sight: Sight) -> None:
        self._before, self._now = self._now, []
        self._good = [one for one in self._before if one.patch.is_unchanged(sight.window, sight.small)]
        self._searched = [(place, t) for place, t in self._searched if sight.frame.t - t < _SEARCH_EVERY_S]

    def read(self, sight: Sight, outlines: Iterable[tuple[Shape, bool]]) -> Steps[list[Reading]]:
        """Each outline comes with whether it lies in the open."""
        answers = yield from together(self._answer(sight, outline, is_open) for outline, is_open in outlines)
        self._now += answers
        for one in answers:
            if self._needs_a_search(sight, one):
                self._searched.append((one.outline, sight.frame.t))
                near = [o.quad for o in sight.window.placed(sight.lower) if o.shape.overlaps(one.outline, 0.1)]
                last = [r.quad for r in sight.changed if r.is_whole_face and r.shape.overlaps(one.outline, 0.05)]
                top = yield from top_of(sight.frame.picture, [one.outline.quad, *near], [one.outline.quad, *last][-1])
                one.reading, one.was_searched = top or one.reading, True
        return [one.reading for one in answers]

    def _answer(self, sight: Sight, outline: Shape, is_open: bool) -> Steps[_Answer]:
        """The same outline round the same pixels has the same answer."""
        if earlier := next((one for one in self._good if one.outline.overlaps(outline, 0.85)), None):
            return replace(earlier, is_open=is_open)
        picture = sight.frame.picture
        there = (r for r in (*sight.unchanged, *sight.changed) if r.is_card and r.shape.overlaps(outline, 0.7))
        reading = yield from read_card(picture, outline.quad, next((r for r in there if r.shape is not outline), None))
        if reading.kind == Kind.FACE and not reading.is_whole_face and not is_open and not _is_known(sight, reading):
            reading = yield from by_its_index(picture, reading)
        if reading.kind == Kind.FACE and not reading.is_whole_face and is_open:
            # A shadow's edge can pass for the card's. A new card lies much as the last one did.
            before = (r for r in (*sight.changed, *sight.passing) if r.clear > CLEAR or not r.is_card)
            last = [r.quad for r in before if r.shape.overlaps(reading.shape, 0.3)][-1:]
            retried = yield from together(read_card(picture, quad) for quad in last)
            reading = next((r for r in retried if r.is_plain), reading)
        if reading.is_whole_face and reading.confidence < 0.7:
            reading = yield from confirm(picture, reading)  # in plain view, and yet hard to read
        return _Answer(outline, Patch(outline.quad, sight.window, sight.small), reading, is_open)

    def _needs_a_search(self, sight: Sight, one: _Answer) -> bool:
        """It lies on a pile of faces that has come to rest, and no card there reads as whole."""
        if one.reading.is_whole_face or one.reading.kind in (Kind.TABLE, Kind.BACK) or one.was_searched:
            return False
        known, outline = [*sight.unchanged, *(other.reading for other in self._now)], one.outline
        return (
            one.is_open
            and outline.overlaps_any((before.outline for before in self._before), 0.7)
            and outline.overlaps_any((r.shape for r in (*known, *sight.changed) if r.kind == Kind.FACE), 0.15)
            and not outline.overlaps_any((r.shape for r in known if r.is_whole_face), 0.1)
            and not outline.overlaps_any((place for place, _ in self._searched), 0.3)
        )


def _is_known(sight: Sight, reading: Reading) -> bool:
    """A hand is only crossing a card that lay there, or one that another lies on."""
    lay = (*sight.unchanged, *sight.changed)
    return any(one.is_like(reading) and one.shape.overlaps(reading.shape, 0.5) for one in lay)
