"""What the table showed over time: the tops of the rows and of the centre, and the backs and slots left waiting."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from referee.capture.arrays import Array, Quad
from referee.judging.openings import Do, Opening
from referee.judging.scales import APART, LONG_S, SAME_PLACE, SURE, TRIP_S
from referee.judging.view import Lying, TableView
from referee.match.highlights import Span
from referee.match.lapses import Spot
from referee.rules.cards import Card, Pile, Player
from referee.vision.geometry import centre_of, project

_ASKS_EVERY_S = 0.25  # for the openings, which take a while to work out
_BRIEFLY_S = TRIP_S + _ASKS_EVERY_S  # hidden for longer, a back may have been turned up and played
_Key = tuple[int, int]  # a layout's serial, and a track's id


@dataclass(frozen=True)
class Place:
    quad: Quad  # on the table
    to_picture: Array

    @cached_property
    def at(self) -> complex:
        return complex(*centre_of(self.quad).tolist())

    def is_at(self, other: "Place") -> bool:
        return abs(self.at - other.at) < SAME_PLACE

    def spot(self, card: Card | None = None) -> Spot:
        a, b, c, d = ((round(x), round(y)) for x, y in project(self.to_picture, self.quad).tolist())
        return Spot((a, b, c, d), card)


@dataclass(frozen=True)
class Stay:
    """One card lying face up on top, in a player's row or on a centre pile."""

    where: Player | Pile | int
    card: Card
    is_sure: bool  # of its name
    since: float
    let_go: float  # when it was first seen at rest, with no hand on it
    seen: float  # when it was last seen with nothing on it
    until: float  # when it was last taken to be there, in view or not
    hidden: tuple[Span, ...]  # for long enough to have been picked up and put back
    place: Place

    @property
    def spot(self) -> Spot:
        return self.place.spot(self.card)

    def untouched_since(self, t: float) -> float:
        """From when until that time it plainly lay there."""
        return max((end for start, end in self.hidden if start < t), default=self.since)


@dataclass(frozen=True)
class Chore:
    """A back that waits to be turned up, or a card that would uncover one if it went `to` an empty slot."""

    player: Player
    since: float
    seen: float
    place: Place
    to: Place | None = None

    def is_like(self, other: "Chore") -> bool:
        goes_alike = self.to.is_at(other.to) if self.to and other.to else self.to is other.to
        return self.player == other.player and self.place.is_at(other.place) and goes_alike


class Record:
    def __init__(self) -> None:
        self.blind: set[float] = set()  # when the table was out of sight, or the camera was moved
        self._looks: dict[_Key, tuple[Lying, TableView]] = {}  # the latest at each track
        self._hidden = defaultdict[_Key, list[Span]](list)
        self._let_go: dict[_Key, float] = {}
        self._waiting: list[Chore] = []
        self._done: list[Chore] = []
        self._looked = self._asked = -inf

    def watch(self, view: TableView, openings: Callable[[], Iterable[Opening]]) -> None:
        if view.t == self._looked:
            return
        self._looked = view.t
        self.blind.add(view.blind)
        for lying in [lying for lying in view.cards if lying.card]:
            key = view.layout.serial, lying.track.id
            if (last := self._looks.get(key)) and lying.track.on_top - last[0].track.on_top > TRIP_S:
                self._hidden[key].append((last[0].track.on_top, lying.track.on_top))
            if lying.track.let_go:
                self._let_go.setdefault(key, view.t)
            self._looks[key] = lying, view
        if view.layout.rows and view.t - self._asked >= _ASKS_EVERY_S:
            self._asked = view.t
            self._note_chores(view, openings())

    def stays(self) -> list[Stay]:
        """In the order in which they began."""
        found = []
        for key, (lying, view) in self._looks.items():
            track, place = lying.track, Place(lying.track.quad, view.to_picture)
            rows = [player for player, y in view.layout.rows.items() if abs(track.at.imag - y) < APART]
            if lying.card and (where := lying.place or next(iter(rows), None)):
                times = track.since, self._let_go.get(key, inf), track.on_top, view.t, tuple(self._hidden.get(key, ()))
                found.append(Stay(where, lying.card, lying.sureness > SURE, *times, place))
        return sorted(found, key=lambda stay: stay.since)

    def chores(self) -> list[Chore]:
        return self._done + self._waiting

    def forget_before(self, t: float) -> None:
        self._looks = {key: look for key, look in self._looks.items() if look[1].t >= t}
        self._done = [chore for chore in self._done if chore.seen >= t]
        self.blind = {when for when in self.blind if when >= t}

    def _note_chores(self, view: TableView, openings: Iterable[Opening]) -> None:
        """Each lasts while its card is in plain view and still waits, and while a hand hides that for a moment."""
        t, plain = view.t, [lying for lying in view.cards if lying.track.on_top == view.t]

        def showing(place: Place) -> list[Lying]:
            return [lying for lying in plain if abs(lying.track.at - place.at) < SAME_PLACE]

        before, self._waiting = self._waiting, []
        for opening in openings:
            place = Place(opening.at, view.to_picture)
            shown = {Do.MOVE if lying.card else Do.TURN_UP for lying in showing(place)}
            if opening.player and shown == {opening.do}:
                to = None if opening.to is None else Place(opening.to, view.to_picture)
                chore = Chore(opening.player, t, t, place, to)
                since = min(
                    (one.since for one in before if one.is_like(chore) and t - one.seen < _BRIEFLY_S), default=t
                )
                self._waiting.append(replace(chore, since=since))
        for chore in [one for one in before if not any(map(one.is_like, self._waiting))]:
            if t - chore.seen < _BRIEFLY_S and not showing(chore.place):
                self._waiting.append(chore)
            elif chore.seen - chore.since > LONG_S:
                self._done.append(chore)
