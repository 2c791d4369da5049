"""Joins the sightings of cards on the move into flights, so that one can be traced back from its pile.

Positions are in pixels of the steadied picture, and distances in card widths.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from referee.capture.arrays import Array
from referee.tracking.observations import by_rank, by_rank_and_colour

_FASTEST = 34.0  # card widths a second, which is 2 m/s
_SWERVES = 14.0  # how much a known speed may change from one sighting to the next
_SLACK = 0.2
_LOST_S = 0.11  # with no sight of it for longer, only its name can pick a flight up again
_HIDDEN_S = 1.2  # the longest that a hand hides a card between its flight and its pile
_NAMELESS = 0.88  # the trust that is kept at each step along outlines that could not be read
_A_LEAP = 1.7
_PICKED_UP = 0.65  # and across a gap, since a card in the other fan may have been misread as this one
_PLAIN = 0.8


class Sighting(NamedTuple):
    t: float
    at: complex
    size: float
    odds: Array | None  # None if it was only outlined


class Waypoint(NamedTuple):
    t: float
    at: complex
    trust: float  # that it was this card


class Flight:
    def __init__(self, first: Sighting) -> None:
        self.sightings = [first]
        self.odds = first.odds  # of its surest reading
        self.has_landed = False

    def add(self, sighting: Sighting) -> None:
        self.sightings = [*self.sightings[-40:], sighting]
        if sighting.odds is not None and (self.odds is None or sighting.odds.max() > self.odds.max()):
            self.odds = sighting.odds

    def misfit(self, sighting: Sighting) -> float:
        """From 0, if it is just where this card was going, to 1 and over if it cannot be this card."""
        last = self.sightings[-1]
        since, step = sighting.t - last.t, (sighting.at - last.at) / sighting.size
        alike = _likeness(self.odds, sighting.odds, by_suit=self._is_still() or since > _LOST_S)
        if alike == 0 or since <= 0 or (since > _LOST_S and alike != 1):
            return 1
        stride = abs(step) / (_FASTEST * since + _SLACK)
        if alike == 1 and since <= _LOST_S:  # a name that has just been read goes before any guess from a course
            return stride / 1.4
        if len(self.sightings) == 1 or alike == 1:
            return (0.3 if alike else 0.55) + stride / 2
        before = self.sightings[-2]
        ahead = (last.at - before.at) / sighting.size * since / (last.t - before.t)
        along = min(max((step / ahead).real, 0), 1) if ahead else 0  # it may have stopped on the way
        return 0.1 + abs(step - along * ahead) / (_SWERVES * since + _SLACK) + 0.3 * (abs(ahead) < _SLACK)

    def _is_still(self) -> bool:
        last = self.sightings[-1]
        return len(self.sightings) > 1 and abs(last.at - self.sightings[-2].at) < _SLACK * last.size


class Flights:
    def __init__(self) -> None:
        self._flights: list[Flight] = []

    def follow(self, sightings: Sequence[Sighting]) -> list[Flight]:
        """Takes those of one frame, and gives the flight of each. No two are of one flight."""
        if not sightings:
            return []
        self._flights = [one for one in self._flights if one.sightings[-1].t > sightings[0].t - _HIDDEN_S]
        open_flights = [flight for flight in self._flights if not flight.has_landed]
        pairs = [(flight.misfit(one), n, flight) for n, one in enumerate(sightings) for flight in open_flights]
        joined: dict[int, Flight] = {}
        for misfit, n, flight in sorted(pairs, key=lambda pair: pair[0]):
            if misfit < 1 and n not in joined and flight not in joined.values():
                joined[n] = flight
                flight.add(sightings[n])
        fresh = {n: Flight(one) for n, one in enumerate(sightings) if n not in joined}
        self._flights += fresh.values()
        return [joined.get(n) or fresh[n] for n in range(len(sightings))]


def traced_back(flight: Flight, odds: Array, since: float) -> list[Waypoint]:
    """The way of the card that landed then, the latest first."""
    path, most, trust = list[Waypoint](), 1.0, 1.0
    for one, later in reversed(list(pairwise(flight.sightings))):
        if one.t >= since:
            continue
        if (alike := _likeness(one.odds, odds, by_suit=False)) == 0:
            break
        most *= _PICKED_UP if later.t - one.t > _LOST_S * 0.8 else 1
        # The longer the step to an outline with no name, the likelier it is that it was another card's.
        trust = min(alike or trust * _NAMELESS / (1 + (abs(later.at - one.at) / one.size / _A_LEAP) ** 4), most)
        path.append(Waypoint(one.t, one.at, trust))
    return path


def _likeness(one: Array | None, other: Array | None, *, by_suit: bool) -> int | None:
    """1 for the same card, 0 for another, and None if it cannot be told. Blur takes the suit first."""
    if one is None or other is None:
        return None
    if (same := float(one @ other if by_suit else by_rank_and_colour(one) @ by_rank_and_colour(other))) > 0.5:
        return 1
    ranks, others = by_rank(one), by_rank(other)
    is_other_rank = min(ranks.max(), others.max()) > _PLAIN and ranks @ others < 0.1
    return 0 if is_other_rank or (by_suit and min(one.max(), other.max()) > 0.9 and same < 0.05) else None
