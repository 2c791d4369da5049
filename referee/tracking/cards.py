"""Joins the readings of successive looks into tracks. Positions are in pixels of the steadied picture."""

from collections.abc import Iterable
from itertools import count

import numpy as np

from referee._arrays import Array, Quad
from referee.tracking.bringing import Brought
from referee.tracking.observations import NEVER, SETTLED, STILL_THERE, Shows, by_rank_and_colour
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
_PARTIAL_WEIGHT, MOST_PARTIAL = 0.35, 2.0  # fingers over two pips turn an 8 into a 6 for as long as they stay
_MOST_WEIGHT = 10
_UNSEEN_S = 1.5  # a place that lies in the open this long without its card has lost it
_A_WHILE_S = 0.4
_ELSEWHERE_S = 0.6
_REMEMBERED = 70


class Placed:
    """One reading, placed in the steadied picture."""

    def __init__(self, reading: Reading, quad: Quad, under_arm: float) -> None:
        self.reading, self.quad, self.shows = reading, quad, SHOWS[reading.kind]
        self.at, self.size = complex(*centre_of(quad).tolist()), max(width(quad), 1e-6)
        self.odds = np.outer(reading.suits, reading.ranks).ravel()
        self.clear = 1.0 if self.shows == Shows.NOTHING else reading.clear
        self.is_whole = self.clear > CLEAR and under_arm < 0.25
        # The reader can take part of a back's own pattern for something lying on it, so the arm mask is asked.
        self.is_free = under_arm < 0.12 and self.clear > (0.8 if self.shows == Shows.FACE else 0.4)
        self.is_legible = (
            self.is_whole
            or (self.is_free and self.shows == Shows.BACK)
            or (self.clear > _HALF and (self.shows != Shows.FACE or reading.ranks.max() > 0.9))
        )


class Trace:
    """A track while it is being followed."""

    def __init__(self, number: int, first: Placed, t: float) -> None:
        self.id, self.shows, self.last = number, first.shows, first
        self.quad, self.at, self.size, self.odds = first.quad, first.at, first.size, first.odds
        self.since = self.seen = self.back_in_view = t
        self.on_top, self.gone, self.weight, self.let_go = NEVER, STILL_THERE, 0.0, False
        self._landed_at = first.at
        self.brought: Brought | None = None
        self.glimpsed: Brought | None = None  # the same, where the card was last seen on its way
        self.in_the_open = t  # since when neither it nor an arm has been seen here
        self._best, self._pooled, self._logits = 0.0, 0.0, np.zeros_like(first.reading.logits)
        self.add(first, t)

    def agreement(self, found: Placed) -> float:
        """From 0 to 1. Half of a card tells its suit poorly, so then only rank and colour are compared."""
        if self.shows != Shows.FACE:
            return 1.0
        ours, theirs = (odds if found.is_whole else by_rank_and_colour(odds) for odds in (self.odds, found.odds))
        return float(ours @ theirs / (ours.max() * theirs.max()))

    def add(self, found: Placed, t: float) -> None:
        is_new = found.reading is not self.last.reading or not self._pooled
        is_still = self.seen < t and (not is_new or shift(found.quad, self.last.quad) < _STILL)
        self.in_the_open, self.last = t, found
        if found.is_legible or found.reading.ranks.max() > 0.8:
            self.seen = t
        if not found.is_legible:
            return
        if is_new:
            # Readings of one card are far from independent, so they are averaged and not multiplied.
            share = found.clear**8
            self._logits, self._pooled = self._logits + found.reading.logits * share, self._pooled + share
            self.odds = _odds(self._logits / self._pooled)
        if self.weight < SETTLED and abs(found.at - self._landed_at) > _NUDGED * self.size:
            self.since, self._landed_at, self.weight = t, found.at, 0.0
        if self.weight < SETTLED or (is_still and found.is_free):
            self.quad, self.at, self.size = found.quad, found.at, found.size
        gain = (1 if found.is_whole else _PARTIAL_WEIGHT) * (1 if is_still else 0.5)
        self.weight = max(self.weight, min(self.weight + gain, _MOST_WEIGHT if found.is_whole else MOST_PARTIAL))
        self.let_go |= is_still and found.is_free
        self._best = max(self._best, found.clear)
        if found.clear > min(self._best - 0.06, CLEAR):
            self.back_in_view = t if t - self.on_top > _A_WHILE_S else self.back_in_view
            self.on_top = t


class CardTracks:
    def __init__(self) -> None:
        self.traces: list[Trace] = []
        self.loose: list[Placed] = []  # the faces of the latest look that had not come to rest
        self._numbers = count()

    @property
    def lying(self) -> list[Trace]:
        """The cards that are on top, in view or not."""
        return [t for t in self.traces if t.gone == STILL_THERE and t.weight >= SETTLED and t.shows != Shows.NOTHING]

    def follow(self, detections: list[Placed], t: float) -> list[Trace]:
        """Returns the traces that have changed."""
        cards = [found for found in detections if found.shows != Shows.NOTHING]
        # The reader can take the rim of a pile for bare table.
        bare = [
            d for d in detections if d.shows == Shows.NOTHING and all(abs(d.at - c.at) > c.size * 0.8 for c in cards)
        ]
        read: dict[Trace, Placed] = {}
        for found in sorted(cards, key=lambda found: -found.clear) + bare:
            if trace := self._match(found, read):
                if trace not in read:
                    read[trace] = found
                    trace.add(found, t)
            elif found.is_legible and not self._is_buried(found, detections):
                read[trace := Trace(next(self._numbers), found, t)] = found
                self.traces.append(trace)
        resting = [trace for trace in read if trace.let_go]
        self.loose = [d for d in cards if d.shows == Shows.FACE and all(read[one] is not d for one in resting)]
        ended = [trace for top in read for trace in self._displaced(top, read, t)]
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

    def before(self, trace: Trace) -> tuple[float, float]:
        """When the card that lay in its place before was last seen with nothing on it, and when that one came."""
        near = (other for other in self.traces if other is not trace and abs(other.at - trace.at) < trace.size)
        return max(((one.on_top, one.since) for one in near if one.on_top < trace.since), default=(NEVER, NEVER))

    def on_its_way(self, trace: Trace) -> Trace | None:
        """The last glimpse of the same card before it came there."""
        lately = [one for one in self.traces if 0 < trace.since - one.since < _ELSEWHERE_S and not one.let_go]
        same = (one for one in reversed(lately) if one.shows == Shows.FACE and float(one.odds @ trace.odds) > 0.3)
        return next(same, None)

    def _match(self, found: Placed, read: dict[Trace, Placed]) -> Trace | None:
        best, least = None, _SLIDES
        for trace in self.traces:
            if trace.gone != STILL_THERE or trace.shows != found.shows:
                continue
            if trace.last is found:
                return trace
            apart = abs(trace.at - found.at) / found.size
            slides = trace.weight < SETTLED and trace.shows == Shows.FACE and trace not in read
            is_near = apart < min(least, _SLIDES if slides else _NUDGED)
            if is_near and trace.agreement(found) > 0.2 and not self._is_outlived(trace):
                best, least = trace, apart
        return best

    def _is_outlived(self, trace: Trace) -> bool:
        """A poor glimpse looks like any card, so it must not claim one that lands there after another has."""
        return (
            trace.weight < SETTLED
            and trace.odds.max() < 0.7
            and any(
                other.shows == Shows.FACE
                and other.since > trace.seen
                and abs(other.at - trace.at) < _NUDGED * trace.size
                for other in self.traces
            )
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
            for trace in self.traces
        )

    def _displaced(self, top: Trace, read: dict[Trace, Placed], t: float) -> list[Trace]:
        """Ends the traces whose place `top` has taken."""
        if top.weight < SETTLED or not read[top].is_whole:
            return []
        ended = []
        for trace in self.traces:
            if trace is top or trace.gone != STILL_THERE or abs(trace.at - top.at) > top.size:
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


def _odds(logits: Array) -> Array:
    return softmax(np.add.outer(logits[coding.SUIT], logits[coding.RANK]).ravel())
