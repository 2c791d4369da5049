"""The places where cards lie, and the rows that they make. One row is enough, which it is not for an umpire."""

import math
from dataclasses import dataclass
from itertools import combinations

from referee.capture.arrays import Array, Quad
from referee.coaching.cloth import Cloth
from referee.coaching.likeness import Likeness
from referee.coaching.surface import OPEN, PLAINLY_PAPER, UNTOUCHED, Surface, grown, is_face, uppermost
from referee.coaching.tally import Span, Tally
from referee.judging.scales import BEAT_S, IN_PLACE, LONG_S, MOMENT_S, PAUSE_S
from referee.tracking.observations import NEVER, Shows, Track
from referee.tracking.plane import flatten, lengthwise
from referee.vision.geometry import centre_of, project, width

# In card widths.
_ASTRAY, _SAME_PILE = 0.3, 0.7
_BESIDE = (0.85, 2.1)
_OUT_OF_SIZE = 0.22
_ASKEW = 0.62  # the sine of the angle by which a neighbour may lie off to the front or the back
_NEARLY_ALWAYS = _MOSTLY = 0.8
_UNDER_TWO_HANDS = 2  # piles
_SOME_PAPER = 0.3  # of what is in view
_MOST_COUNTED = 16  # two rows and what lies near them; a busy cloth can pass for many more


class Place:
    """A pile, from its first card until it is gone."""

    def __init__(self, first: Track, t: float) -> None:
        self.top, self.since, self.changed = first, t, t
        self.tally = Tally(first.quad, t)
        self.is_there = True  # or a hand is at work on it, or it has just gone
        self.is_down = False  # it has been seen with no finger near, so it is no pack in a hand
        self.turned_up = math.inf  # when a face first showed
        self._first, self._width = first.at, width(first.quad)
        self._lay, self._looks, self._handled = t, 0, 0  # the first is when it last may have
        self._drift = 0.0  # the furthest that it has been from where it was put down
        self.likeness: Likeness | None = None  # of a back that has lain for a while
        self._take(first, t)

    @property
    def quad(self) -> Quad:
        return self.top.quad

    @property
    def is_face_up(self) -> bool:
        return self.is_there and is_face(self.top)

    @property
    def is_turned(self) -> bool:
        """It has shown a face."""
        return self.turned_up < math.inf

    @property
    def backs(self) -> int:
        """How many cards were counted onto it before a face showed."""
        return sum(self.was_a_back(card) for card in self.tally.landed)

    @property
    def may_be_in_a_hand(self) -> bool:
        """The arm mask can lose the thumb on a pack, but the hand is nearly always beside it."""
        return not self.is_face_up and self._handled > _NEARLY_ALWAYS * self._looks

    @property
    def has_kept_still(self) -> bool:
        """As nothing in a hand does, whatever the arm mask makes of a dark back."""
        return self.likeness is not None and self._drift < IN_PLACE * self._width

    @property
    def is_dealt(self) -> bool:
        """The checks of a cloth or a shirt can pass for backs, but they do not change and then keep still."""
        return self.is_face_up or (self.backs > 1 and self.tally.seen > self.tally.landed[-1].end + BEAT_S)

    def was_a_back(self, landed: Span) -> bool:
        return landed.end < self.turned_up - MOMENT_S

    def holds(self, track: Track) -> bool:
        return abs(track.at - self.top.at) < _SAME_PILE * self._width and abs(track.at - self._first) < self._width

    def is_beside(self, other: "Place") -> bool:
        return abs(other.top.at - self.top.at) < _BESIDE[1] * self._width

    def watch(self, surface: Surface, here: list[Track]) -> bool:
        """False once it has gone for good."""
        now, self.is_there = surface.t, bool(here)
        # A back that is only passing must not draw the place along with it.
        if top := uppermost([one for one in here if is_face(one) or one.let_go or not self.is_down]):
            self._take(top, now)
        if top and not self.is_down and top.seen == now:
            if abs(top.at - self._first) > _ASTRAY * self._width:  # it was still on its way
                self._first, self.tally = top.at, Tally(top.quad, now)
            self.is_down = top.let_go and surface.covered(grown(top.quad, 1.1)) < UNTOUCHED
        if top and not is_face(top):
            self._looks += 1
            self._drift = max(self._drift, abs(top.at - self._first) if self.is_down else 0)
            self._handled += surface.covered(grown(top.quad, 1.4)) > UNTOUCHED
            is_due = now > (self.likeness.t if self.likeness else self.since) + PAUSE_S
            if is_due and top.seen == now and surface.covered(top.quad) < UNTOUCHED:
                self.likeness = Likeness.of(surface, top.quad)
        if any(one.seen == now for one in here) or self._may_lie_unread(surface):
            self._lay = now
        return now < self._lay + 3 * MOMENT_S

    def count(self, surface: Surface) -> None:
        self.tally.watch(surface, self.top.seen == surface.t or self._shows_paper(surface))

    def _may_lie_unread(self, surface: Surface) -> bool:
        """A dark back is read only now and then."""
        if surface.covered(self.quad) > (OPEN if self.is_down and not self.is_face_up else UNTOUCHED):
            return self.is_down or self.is_there
        is_plain = self.is_there or self.backs > 1 or (surface.paper(self.quad) or 0) > PLAINLY_PAPER
        is_unchanged = self.tally.seen > self._lay
        return (is_plain and is_unchanged) or (self.is_there and self._shows_paper(surface))

    def _shows_paper(self, surface: Surface) -> bool:
        return (surface.paper(self.quad) or 0) > _SOME_PAPER * (1 - surface.covered(self.quad))

    def _take(self, top: Track, t: float) -> None:
        self.turned_up = min(self.turned_up, top.since if is_face(top) else math.inf)
        self.changed = max(t if is_face(top) != is_face(self.top) else self.changed, self.tally.landed[-1].end)
        self.top = top


@dataclass(frozen=True)
class Row:
    places: tuple[Place, ...]  # in order, from either end
    flat: Array  # to the table's plane, in card widths

    def stockpiles(self, due: int) -> tuple[Place, ...]:
        """Without a pack that is in line with them. It changes with every card, and its top is not turned up."""
        places, are_up = self.places, sum(place.is_face_up for place in self.places) >= due
        while len(places) > due:
            first, last = (
                end.may_be_in_a_hand or end.backs > 2 * due or (are_up and not end.is_face_up)
                for end in (places[0], places[-1])
            )
            if not (first or last):
                break
            places = places[1:] if first else places[:-1]
        return places


class Places:
    def __init__(self) -> None:
        self.all: list[Place] = []
        self.lost: list[Place] = []  # backs that lay for long, and are no longer read
        self.carried = NEVER  # when a card was last seen on the move
        self.are_hidden = False  # most of them, and for a while, as by someone who leans over the table
        self._in_view = NEVER
        self._cloth = Cloth()
        self._rows: tuple[list[tuple[Place, bool, bool]], list[Row]] = [], []

    def watch(self, surface: Surface, *, is_dealing: bool = True) -> Surface:
        """Returns it without whatever only passes for a card."""
        surface = self._cloth.left_out_of(surface)
        self.carried = surface.t if surface.detections.look and surface.detections.look.passing else self.carried
        cards = [*surface.cards, *surface.stopped]
        for place in list(self.all):
            here = [card for card in cards if place.holds(card)]
            cards = [card for card in cards if card not in here]
            if not place.watch(surface, here):
                self.all.remove(place)
                if place.likeness and not place.is_turned:
                    self.lost = [*self.lost[-_MOST_COUNTED:], place]
        # A pile's count must start with its first card, even if a hand is still on it.
        backs = [one for one in surface.tracks if one.shows == Shows.BACK and one.seen > one.since and is_dealing]
        for card in (*(one for one in cards if one in surface.cards), *backs):
            if card.seen == surface.t and not any(place.holds(card) for place in self.all):
                self.all.append(Place(card, surface.t))
        if is_dealing:  # counting is too costly to do for nothing, and a pile is finished once it shows a face
            growing = [one for one in self.all if max(one.since, surface.t - 2 * BEAT_S) < one.turned_up]
            for place in growing[-_MOST_COUNTED:]:
                place.count(surface)
            _discount_jolts(growing, surface.t)
        piles = [one for one in self.all if one.is_down]
        hidden = sum(one.top.seen < surface.t and surface.covered(one.quad) > _MOSTLY for one in piles)
        self._in_view = self._in_view if hidden > max(len(piles) / 2, _UNDER_TWO_HANDS) else surface.t
        self.are_hidden = surface.t > self._in_view + LONG_S
        return surface

    def rows(self) -> list[Row]:
        """Piles that lie side by side, the longest row first. A lone pile is a row of one."""
        piles = [
            (place, place.is_face_up, bool(place.tally.landed[1:]))
            for place in self.all
            if place.is_down or place.is_face_up
        ]
        if piles != self._rows[0]:
            self._rows = piles, _in_rows([place for place, *_ in piles])
        return self._rows[1]


def _discount_jolts(places: list[Place], now: float) -> None:
    changed = [one for one in places if now < one.tally.landed[-1].end + MOMENT_S]
    pairs = (pair for pair in combinations(changed, 2) if pair[0].is_beside(pair[1]))
    for place in {place for one, other in pairs if one.tally.changed_with(other.tally) for place in (one, other)}:
        place.tally.discount()


def _in_rows(places: list[Place]) -> list[Row]:
    # A check on a cloth or a shirt can pass for a back, but it is no face, and nothing is dealt onto it.
    faces = [place for place in places if place.is_face_up]
    piles = [place for place in places if place.is_face_up or place.tally.landed[1:]]
    sure = faces if faces[2:] else piles if piles[2:] else places
    if not places or (flat := flatten([place.quad for place in sure])) is None:
        return []
    quads = {place: project(flat, place.quad) for place in places}
    places = [place for place in places if place in faces or abs(width(quads[place]) - 1) < _OUT_OF_SIZE]
    at = {place: complex(*centre_of(quad)) for place, quad in quads.items()}
    lies = {place: lengthwise([place.quad], flat) for place in places}
    groups = {place: [place] for place in places}
    for one, other in combinations(places, 2):
        step = at[other] - at[one]
        lie = (lies[one] + lies[other]) ** 0.5  # half way between the two, since either may be crooked
        is_beside = _BESIDE[0] < abs(step) < _BESIDE[1] and abs((step * lie.conjugate()).real) < _ASKEW * abs(
            step * lie
        )
        if is_beside and groups[one] is not groups[other]:
            joined = groups[one] + groups[other]
            groups |= dict.fromkeys(joined, joined)
    rows = []
    for group in {id(group): group for group in groups.values()}.values():
        end = max(group, key=lambda place: abs(at[place] - at[group[0]]))
        rows.append(Row(tuple(sorted(group, key=lambda place: abs(at[place] - at[end]))), flat))
    return sorted(rows, key=lambda row: -len(row.places))
