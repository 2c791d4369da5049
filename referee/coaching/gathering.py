"""What becomes of the cards between two rounds: the piles are taken, the rest is gathered, and a new deal begins."""

from collections.abc import Sequence

from referee.capture.arrays import Quad
from referee.coaching.places import Place, Places, Row
from referee.coaching.shuffling import Shuffling
from referee.coaching.surface import OPEN, PLAINLY_PAPER, Surface, grown, is_face
from referee.judging.scales import BEAT_S, MOMENT_S, PAUSE_S, SAME_PLACE, TRIP_S
from referee.vision.geometry import centre_of, width

_HALF_OPEN, _NO_PAPER = 0.5, 0.1  # shares of a place
_OUT_OF_SIZE = 0.3
_AROUND = 4  # times a card's size
_NEAR, _SHOVED = 1.0, 1.5  # card widths


class Gathering:
    def __init__(
        self, t: float, places: Places, piles: Sequence[Quad], slots: Sequence[Quad], dealt: float, *, is_cleared: bool
    ) -> None:
        """`piles` are the centre piles as the round ended, and `slots` the places of the rows, as `dealt`.

        Nothing is left over in a lone row that `is_cleared`, whatever was last seen there.
        """
        self._piles, self._slots, self._began = piles, slots, t
        self._left = [one for one in places.all if self._is_left_over(one, dealt, is_cleared)]
        # A plain reserve can go unread, and still lie there.
        lost = [one for one in places.lost if one.since > dealt and self._is_left_over(one, dealt, True)]
        left = self._left or lost[-1:]
        self._backs = [one.likeness for one in left if one.likeness and not one.is_turned]
        self._lain = [one.quad for one in left]
        self._shuffling = Shuffling()
        self._lay = [t] * len(piles)  # when each pile last may have
        self._now = t
        self.emptied: float | None = None  # when the last card left the table
        self.dealing: float | None = None  # since when

    @property
    def piles_taken(self) -> int:
        return sum(self._now > lay + TRIP_S for lay in self._lay)

    @property
    def was_shuffled(self) -> bool:
        """Not every way of shuffling can be seen, so it will do that all the cards were in hand for long enough."""
        was_held = self.emptied is not None and self.dealing is not None and self.dealing > self.emptied + PAUSE_S * 0.8
        return self._shuffling.is_over or was_held

    def new_rows(self, places: Places) -> list[Row]:
        return [row for row in places.rows() if sum(map(self._is_new, row.places)) * 2 > len(row.places)]

    def watch(self, surface: Surface, places: Places) -> None:
        self._now = surface.t
        if self.emptied is None:
            self._watch_what_is_left(surface, places)
        if self.dealing is None and self.piles_taken:
            self.dealing = min(filter(None, map(self._dealt_from, self.new_rows(places))), default=None)
        if self.dealing is None and self.piles_taken == len(self._piles) and not self._shuffling.is_over:
            self._shuffling.watch(surface)

    def _watch_what_is_left(self, surface: Surface, places: Places) -> None:
        shown = {self._pile_of(one.quad) for one in surface.tracks if is_face(one) and one.seen == surface.t}
        for n, quad in enumerate(self._piles):
            if surface.t < self._lay[n] + BEAT_S and (n in shown or not _looks_bare(surface, quad)):
                self._lay[n] = surface.t
        if not self.piles_taken:  # a reserve that was lost sight of may show again
            found = (one for one in places.all if one.is_down and not (one.is_turned or one in self._left))
            self._left += [one for one in found if any(_apart(quad, one.quad) < SAME_PLACE for quad in self._lain)]
        self._left = [one for one in self._left if one in places.all and not _is_lifted(surface, one)]
        self._backs = [one for one in self._backs if surface.covered(one.quad) > OPEN or one.shows_on(surface)]
        if self.piles_taken == len(self._piles) and not self._left and not self._backs:
            self.emptied = surface.t
            places.all.clear()  # of any that were last seen under an arm

    def _dealt_from(self, row: Row) -> float | None:
        """The checks of a shirt can make a row too, but seldom of the size of cards."""
        laid = [one.since for one in row.places if one.is_down and not one.may_be_in_a_hand and self._is_sized(one)]
        return min(laid) if laid[2:] else None

    def _pile_of(self, face: Quad) -> int | None:
        """A slap can shove a pile well out of its place."""
        apart = [_apart(pile, face) for pile in self._piles]
        return apart.index(min(apart)) if apart and min(apart) < _SHOVED else None

    def _is_left_over(self, place: Place, dealt: float, is_cleared: bool) -> bool:
        """A mug or a patch of cloth can pass for a reserve, but seldom has its size, and was there before the deal."""
        is_held = place.may_be_in_a_hand and not place.has_kept_still
        if is_held or (place.is_face_up and self._pile_of(place.quad) is not None):
            return False
        if place.is_face_up or any(_apart(place.quad, slot) < _NEAR for slot in self._slots):
            return not is_cleared
        return self._is_sized(place) and place.is_down and (place.backs > 1 or place.since > dealt - BEAT_S)

    def _is_sized(self, place: Place) -> bool:
        return any(abs(width(place.quad) / width(card) - 1) < _OUT_OF_SIZE for card in (*self._piles, *self._slots))

    def _is_new(self, place: Place) -> bool:
        return place.since > (self.emptied or self._began)


def _is_lifted(surface: Surface, place: Place) -> bool:
    is_gone = surface.t > place.top.seen + MOMENT_S and (not place.is_there or _shows_no_paper(surface, place.quad))
    return is_gone and _looks_bare(surface, place.quad)


def _looks_bare(surface: Surface, quad: Quad) -> bool:
    """Given that no card is read there."""
    is_open = surface.covered(quad) < (_HALF_OPEN if _shows_no_paper(surface, quad) else OPEN)
    return is_open and not _stands_out(surface, quad)


def _stands_out(surface: Surface, quad: Quad) -> bool:
    """As a pile does whose top card cannot be read. On a busy cloth the finder sees paper everywhere."""
    here = surface.paper(quad) or 0
    return here > PLAINLY_PAPER and (surface.paper(grown(quad, _AROUND)) or 0) < here / 2


def _shows_no_paper(surface: Surface, quad: Quad) -> bool:
    return (paper := surface.paper(quad)) is not None and paper < _NO_PAPER


def _apart(quad: Quad, other: Quad) -> float:
    return abs(complex(*(centre_of(other) - centre_of(quad)))) / width(quad)
