"""Joins the readings of successive looks into tracks. Positions are in pixels of the steadied picture."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import count, groupby
from typing import NamedTuple

import numpy as np

from referee.capture.arrays import Array, Quad
from referee.tracking.flight import Flight, Flights, Sighting
from referee.tracking.grip import Grip, is_aloft
from referee.tracking.observations import NEVER, PLAIN_JOKER, SETTLED, STILL_THERE, Shows, by_rank_and_colour
from referee.tracking.whose import Brought
from referee.vision import coding
from referee.vision.coding import Kind
from referee.vision.geometry import centre_of, overlap, shift, width
from referee.vision.networks import CLEAR, Reading, softmax

SHOWS = {Kind.FACE: Shows.FACE, Kind.BACK: Shows.BACK, Kind.TABLE: Shows.NOTHING}
# Distances are in card widths.
_STILL = 0.09
_NUDGED = 0.55
_SLIDES = 1.0  # a tossed card, from one look to the next
_HALF = 0.55  # with less in view, a reading can only keep a track alive
_A_THIRD = 0.3  # unless it is a hand that hides the rest, and the name is beyond doubt
_PARTIAL_WEIGHT, MOST_PARTIAL = 0.35, 2.0  # fingers over two pips turn an 8 into a 6 for as long as they stay
_MOST_WEIGHT = 10
_UNSEEN_S = 1.5  # a place that lies in the open this long without its card has lost it
_A_WHILE_S = 0.4
_ELSEWHERE_S = 0.6
_LATELY_S = 6.0  # less than it takes to gather the cards and deal them again
_NAMED, _SURE_OF_ITS_SUIT = 0.7, 0.97
_REMEMBERED = 70


class Read(NamedTuple):
    t: float
    at: complex
    is_legible: bool


class Placed:
    """One reading, placed in the steadied picture."""

    def __init__(self, reading: Reading, quad: Quad, under_arm: float, touch: Array) -> None:
        """`touch` is as `grip.contacts` gives it."""
        self.touch, self.is_touched = touch, np.count_nonzero(touch) > 0
        self.reading, self.quad, self.shows = reading, quad, SHOWS[reading.kind]
        self.at, self.size = complex(*centre_of(quad).tolist()), max(width(quad), 1e-6)
        self.odds = _odds_of(reading)
        self.name = reading.suit * len(reading.ranks) + reading.rank  # the likeliest
        self.name_chance = max(reading.suits) * reading.rank_chance
        self.clear = 1.0 if self.shows == Shows.NOTHING else reading.clear
        self.is_whole = self.clear > CLEAR and under_arm < 0.25
        # The reader can take part of a back's own pattern for something lying on it, so the arm mask is asked.
        self.is_free = under_arm < 0.12 and self.clear > (0.8 if self.shows == Shows.FACE else 0.4)
        self.is_legible = (
            self.is_whole
            or (self.is_free and self.shows == Shows.BACK)
            or reading.is_named_by_index
            or (under_arm > 0.25 and self.clear > _A_THIRD and reading.rank_chance > 0.99)
            or (self.clear > _HALF and (self.shows != Shows.FACE or max(reading.rank_chance, reading.joker) > 0.9))
        )


class Trace:
    """A track while it is being followed."""

    def __init__(self, number: int, first: Placed, t: float, beneath: Quad | None = None) -> None:
        """`beneath` is the outline of a card that lies flat at the same place."""
        self.grip, self._beneath = Grip(first.quad, first.touch, t), beneath
        self.id, self.shows, self.last = number, first.shows, first
        self.quad, self.at, self.size, self.odds = first.quad, first.at, first.size, first.odds
        self.since = self.seen = self.back_in_view = t
        self.on_top, self.gone, self.weight, self.let_go = NEVER, STILL_THERE, 0.0, False
        self.rests = False  # it has lain still with nothing on it, though a hand may be beside it
        self._landed_at = first.at
        self.flight: Flight | None = None
        self.brought: Brought | None = None
        self.in_the_open = t  # since when neither it nor an arm has been seen here
        self.joker = 0.0
        self._best, self._pooled, self._logits = 0.0, 0.0, np.zeros_like(first.reading.logits)
        self.add(first, t)

    @property
    def is_lying(self) -> bool:
        return self.gone == STILL_THERE and self.weight >= SETTLED and not self.grip.is_held

    def agreement(self, found: Placed) -> float:
        """From 0 to 1. Half of a card tells its suit poorly, so then only rank and colour are compared."""
        if self.shows != Shows.FACE:
            return 1.0
        if abs(self.joker - found.reading.joker) > PLAIN_JOKER:  # a joker's odds agree with any card's
            return 0.0
        ours, theirs = (odds if found.is_whole else by_rank_and_colour(odds) for odds in (self.odds, found.odds))
        return float(ours @ theirs / (ours.max() * theirs.max()))

    def add(self, found: Placed, t: float) -> None:
        is_new = found.reading is not self.last.reading or not self._pooled
        is_still = self.seen < t and (not is_new or shift(found.quad, self.last.quad) < _STILL)
        if self.grip.is_touched and self.since < t:
            aloft = found.is_whole and self._beneath is not None and is_aloft(found.quad, self._beneath)
            self.grip.watch(found.quad, found.touch, t, aloft=aloft)
        self.in_the_open, self.last = t, found
        if found.is_legible or found.reading.rank_chance > 0.8 or found.reading.joker > PLAIN_JOKER:
            self.seen = t
        if not found.is_legible:
            return
        if is_new:
            # Readings of one card are far from independent, so they are averaged and not multiplied.
            share = found.clear**8
            self._logits, self._pooled = self._logits + found.reading.logits * share, self._pooled + share
            self.odds = _odds(self._logits / self._pooled)
            self.joker = round(self.joker + (found.reading.joker - self.joker) * share / self._pooled, 3)
        if self.weight < SETTLED and abs(found.at - self._landed_at) > _NUDGED * self.size:
            self.since, self._landed_at, self.weight = t, found.at, 0.0
        if self.weight < SETTLED or self.grip.is_held or (is_still and found.is_free):
            self.quad, self.at, self.size = found.quad, found.at, found.size
        gain = (1 if found.is_whole else _PARTIAL_WEIGHT) * (1 if is_still else 0.5)
        self.weight = max(self.weight, min(self.weight + gain, _MOST_WEIGHT if found.is_whole else MOST_PARTIAL))
        self.rests |= is_still and found.is_free and not self.grip.is_held
        self.let_go |= self.rests and found.is_free and (self.shows != Shows.FACE or not self.grip.is_touched)
        self._best = max(self._best, found.clear)
        if found.clear > min(self._best - 0.06, CLEAR):
            self.back_in_view = t if t - self.on_top > _A_WHILE_S else self.back_in_view
            self.on_top = t


class CardTracks:
    def __init__(self) -> None:
        self.traces: list[Trace] = []
        self._flights, self._has_looked = Flights(), False
        self._read = defaultdict[int, deque[Read]](lambda: deque(maxlen=24))  # by the card
        self._numbers = count()

    @property
    def lying(self) -> list[Trace]:
        """The cards that are on top, in view or not."""
        return [one for one in self.traces if one.is_lying and one.shows != Shows.NOTHING]

    def follow(self, detections: list[Placed], passing: Sequence[Sighting], t: float) -> list[Trace]:
        """`passing` holds the outlines on the move since the last look. Returns the traces that have changed."""
        cards = [found for found in detections if found.shows != Shows.NOTHING]
        # The reader can take the rim of a pile for bare table.
        bare = [
            d for d in detections if d.shows == Shows.NOTHING and all(abs(d.at - c.at) > c.size * 0.8 for c in cards)
        ]
        read: dict[Trace, Placed] = {}
        there = [trace for trace in self.traces if trace.gone == STILL_THERE]
        again = {trace.last: trace for trace in there}  # vision gives the same reading while nothing changes
        for found in sorted(cards, key=lambda found: -found.clear) + bare:
            same = again.get(found)
            if trace := same if same and same.last is found else self._match(found, there, read):
                if trace not in read:
                    read[trace] = found
                    trace.add(found, t)
            elif found.is_legible and not self._is_buried(found, detections):
                read[trace := Trace(next(self._numbers), found, t, self._flat_at(found))] = found
                self.traces.append(trace)
                there.append(trace)
                if not self._has_looked:
                    trace.grip.was_there_already()
        self._has_looked = True
        self._fly([found for found in cards if found.shows == Shows.FACE], read, passing, t)
        ended = [trace for top in read for trace in self._displaced(top, there, read, t)]
        if len(self.traces) > _REMEMBERED:
            self.traces.remove(min(self.traces, key=lambda one: (one.gone == STILL_THERE, one.seen)))
        return [*read, *ended]

    def expire(self, unseen: Iterable[tuple[Trace, bool]], t: float) -> list[Trace]:
        """Takes each trace that was not read in this look, and whether it is hidden. Returns those that end."""
        ended = []
        for trace, is_hidden in unseen:
            trace.in_the_open = t if is_hidden else trace.in_the_open
            if t - trace.in_the_open > _UNSEEN_S or (trace.weight < SETTLED and t - trace.seen > _ELSEWHERE_S):
                trace.gone = t
                ended.append(trace)
            elif trace.shows == Shows.FACE and t - trace.seen > _ELSEWHERE_S and (twin := self._twin(trace, t)):
                trace.gone = twin.since
                ended.append(trace)
        return ended

    def was_clear(self, trace: Trace) -> float:
        """When whatever lay in its place before was last seen with nothing on it."""
        near = (other for other in self.traces if other is not trace and abs(other.at - trace.at) < trace.size)
        lay = (one for one in near if one.weight >= SETTLED or one.odds @ trace.odds < 0.1)  # not itself, on its way
        return max((one.on_top for one in lay if one.on_top < trace.since), default=NEVER)

    def read_before(self, trace: Trace) -> list[Read]:
        """Everywhere that a card of its name was lately read, whole or in part."""
        is_named = trace.odds.max() > _NAMED
        return [one for one in self._read[int(trace.odds.argmax())] if is_named and one.t > trace.since - _LATELY_S]

    def _fly(self, faces: list[Placed], read: dict[Trace, Placed], passing: Sequence[Sighting], t: float) -> None:
        for _, frame in groupby((one for one in passing if one.t < t), lambda one: one.t):
            self._flights.follow(list(frame))
        for one in (one for one in faces if one.name_chance > _NAMED):
            self._read[one.name].append(Read(t, one.at, one.is_legible))
        traces = {id(found): trace for trace, found in read.items()}
        loose = [one for one in faces if id(one) not in traces or not traces[id(one)].is_lying]
        unread = [
            one for one in passing if one.t == t and all(abs(one.at - face.at) > one.size * 0.7 for face in faces)
        ]
        flights = self._flights.follow(
            [*(Sighting(t, one.at, one.size, one.odds if one.is_legible else None) for one in loose), *unread]
        )
        for found, flight in zip(loose, flights, strict=False):
            if (trace := traces.get(id(found))) and trace.since == t:
                trace.flight = flight
        for trace in read:
            if trace.flight and trace.is_lying and not trace.grip.is_touched:
                trace.flight.has_landed = True

    def _flat_at(self, found: Placed) -> Quad | None:
        sure = (one for one in self.lying if one.let_go and one.weight > 4 and one.shows == Shows.FACE)
        return next((one.quad for one in sure if abs(one.at - found.at) < _NUDGED * one.size), None)

    def _match(self, found: Placed, there: list[Trace], read: dict[Trace, Placed]) -> Trace | None:
        best, least = None, _SLIDES
        for trace in there:
            if (apart := abs(trace.at - found.at) / found.size) >= least or trace.shows != found.shows:
                continue
            slides = trace.weight < SETTLED and trace.shows == Shows.FACE and trace not in read
            is_near = slides or apart < _NUDGED
            if is_near and trace.agreement(found) > 0.2 and not self._is_outlived(trace, found):
                best, least = trace, apart
        return best

    def _is_outlived(self, trace: Trace, found: Placed) -> bool:
        """Once another card has been seen in its place, only a sure likeness shows that it is still there.

        A poor glimpse looks like any card, and a card's twin may be laid on the one that covers it.
        """
        likeness = max(float(trace.odds @ found.odds), trace.joker * found.reading.joker)
        if trace.shows != Shows.FACE or likeness > _NAMED:
            return False
        return any(
            other.shows == Shows.FACE
            and other.since > trace.seen
            and (other.weight >= SETTLED or (trace.weight < SETTLED and trace.odds.max() < _NAMED))
            and abs(other.at - trace.at) < _NUDGED * trace.size
            for other in self.traces
        )

    def _is_buried(self, found: Placed, detections: list[Placed]) -> bool:
        """Part of an old card shows from under newer ones."""
        near = (other for other in detections if other is not found and abs(other.at - found.at) < found.size)
        covers = [
            other for other in near if other.shows == Shows.FACE and (other.clear > found.clear or not found.is_whole)
        ]
        if found.shows != Shows.FACE:
            return bool(covers) and not found.is_whole
        if not covers and (found.is_free or found.is_whole):
            return False
        return any(
            trace.shows == Shows.FACE
            and trace.let_go
            and abs(trace.at - found.at) < (_NUDGED / 2 if found.is_whole else _NUDGED) * found.size
            and trace.agreement(found) > 0.5
            and (found.reading.confidence < _SURE_OF_ITS_SUIT or trace.odds @ found.odds > 0.05)
            for trace in self.traces
        )

    def _displaced(self, top: Trace, there: list[Trace], read: dict[Trace, Placed], t: float) -> list[Trace]:
        """Ends the traces whose place `top` has taken."""
        if top.weight < SETTLED or top.grip.is_held or not read[top].is_whole:
            return []
        ended = []
        for trace in there:
            if abs(trace.at - top.at) > top.size or trace is top or trace.gone != STILL_THERE:
                continue
            is_older = trace.since < top.since
            if trace in read and (read[trace].is_whole or not is_older):
                continue
            if overlap(trace.quad, top.quad) > 0.2:
                trace.gone = top.since if is_older and trace.on_top <= top.since else t
                ended.append(trace)
        return ended

    def _twin(self, trace: Trace, t: float) -> Trace | None:
        """The same card, come to rest somewhere else."""
        for other in self.traces:
            is_later = trace.seen < other.since < t - _ELSEWHERE_S
            if is_later and other.let_go and other.shows == Shows.FACE and float(other.odds @ trace.odds) > 0.6:
                return other
        return None


def name_in_flight(reading: Reading) -> Array | None:
    """The chance of each card, if a card on the move was read well enough to tell it from others."""
    is_legible = reading.kind == Kind.FACE and reading.clear > _HALF and reading.rank_chance > 0.9
    return _odds_of(reading) if is_legible else None


def _odds_of(reading: Reading) -> Array:
    return np.multiply.outer(reading.suits, reading.ranks).ravel()


def _odds(logits: Array) -> Array:
    return softmax(np.add.outer(logits[coding.SUIT], logits[coding.RANK]).ravel())
