"""One row and two centre piles, as far as the camera knows them. Lengths are card widths, with the row along y = 0."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np

from referee.capture.arrays import Array, Quad
from referee.coaching.surface import is_well_read, name_of
from referee.judging.events import Event, EventType
from referee.judging.openings import Do, Opening
from referee.judging.scales import LANDS_BEFORE_SEEN_S, LOOK_S
from referee.rules.cards import Card, Pile, Player
from referee.rules.causes import Cause
from referee.rules.house import Rules
from referee.rules.spit.actions import Move, Play, TurnUp
from referee.rules.spit.stalemate import useful_actions
from referee.rules.spit.table import Stockpile, Table
from referee.tracking.observations import NEVER, Track

LEARNER = Player.A


@dataclass(eq=False)
class Slot:
    last: Track  # that lay there, which gives its place
    sizes: tuple[int, int] = (1, 1)  # as it was dealt, if the row grew from its first slot, and if from its last
    face: Track | None = None
    under: list[Track] = field(default_factory=list)  # faces that others were stacked on
    shows_a_back: bool = False  # or did, and that card is being turned over
    bare_since: float | None = None
    turned: int = 1  # cards of the deal that have been face up
    is_spent: bool = False  # it has been seen empty
    read: float = NEVER  # a track that has not been seen since then is out of date

    @property
    def quad(self) -> Quad:
        return self.last.quad

    @property
    def at(self) -> complex:
        return self.last.at

    @property
    def is_known(self) -> bool:
        return is_well_read(self.face) if self.face else self.shows_a_back or self.bare_since is not None


@dataclass(eq=False)
class Laid:
    track: Track
    t: float  # when it landed
    is_played: bool = False  # it came from the row
    is_wrong: bool = False


@dataclass
class LoneTable:
    to_table: Array  # from the steadied picture
    slots: list[Slot]
    piles: dict[Pile, list[Laid]] = field(default_factory=dict)  # each with its top last
    is_whole: bool = True  # or a stockpile of the deal was out of sight
    grows_backwards: bool = False  # as far as the deal showed
    lifted: list[tuple[Track, float]] = field(default_factory=list)  # faces that left the row, unseen since, and when
    replaced: list[tuple[Track, float]] = field(default_factory=list)  # those whose slots show another, and since when
    turned_up: list[float] = field(default_factory=list)  # when each card was
    spat: tuple[Pile, Cause | None] | None = None  # the first card of a spit, and any move that was open
    lost: float = NEVER  # when the last of the lifted was given up
    changed: float = NEVER
    is_stuck: bool = False  # and that has been called

    @cached_property
    def to_steady(self) -> Array:
        return np.linalg.inv(self.to_table)

    @property
    def dealt(self) -> int:
        return sum(slot.sizes[0] for slot in self.slots)

    @property
    def played(self) -> int:
        """How many of the row's cards lie in the centre."""
        return sum(one.is_played for pile in self.piles.values() for one in pile)

    @property
    def has_a_wrong_card(self) -> bool:
        return any(pile[-1].is_wrong for pile in self.piles.values() if pile)

    @property
    def is_plain(self) -> bool:
        """Both piles have been begun, and nothing is in doubt or has to go back."""
        tops = [pile[-1].track for pile in self.piles.values() if pile]
        is_read = self.is_whole and len(tops) == len(Pile) and all(map(is_well_read, tops))
        return is_read and all(slot.is_known for slot in self.slots) and not self.has_a_wrong_card

    @property
    def may_have_played(self) -> bool:
        """A card may have left the row without being named."""
        open_slots = (one for one in self.slots if not one.face and (one.bare_since or not one.shows_a_back))
        return not self.is_stuck and bool(self.lifted or any(map(self.face_down, open_slots)))

    def is_stalled(self, rules: Rules) -> bool:
        is_at_rest = not self.spat and not self.lifted and any(slot.face for slot in self.slots)
        return is_at_rest and self.is_plain and not self.actions(rules)

    def source(self, track: Track) -> Track | None:
        """The same card where it last lay in the row, unless it has been seen there since."""
        faces = [face for face, _ in self.lifted] + [slot.face for slot in self.slots if slot.face]
        return next((one for one in faces if is_alike(one, track) and one.on_top < track.since + LOOK_S), None)

    def leave(self, slot: Slot, now: float) -> None:
        """Its face has gone, nobody knows where."""
        if slot.face:
            self.lifted.append((slot.face, now))
            slot.face = None

    def lift(self, face: Track) -> None:
        """That face of the row has shown somewhere else."""
        self.lifted = [one for one in self.lifted if not is_alike(one[0], face)]
        self.turned_up += [t for one, t in self.replaced if one is face]
        self.replaced = [(one, t) for one, t in self.replaced if one is not face]
        for slot in self.slots:
            if slot.face is face:
                slot.face, slot.read = None, face.seen + LOOK_S / 2

    def pick_up(self, pile: Pile, laid: Laid, now: float) -> None:
        self.piles[pile].remove(laid)
        if laid.is_played:
            self.lifted.append((laid.track, now))

    def take_back(self, pile: Pile, laid: Laid, now: float) -> Event:
        self.pick_up(pile, laid, now)
        self.changed, self.spat = now, None
        return replace(call_of(EventType.RETRACT, laid.track, now), t=laid.track.seen, pile=pile)

    def face_down(self, slot: Slot) -> int:
        """By the deal. Which end of the row was the thick one shows as the slots empty."""

        def surprises(way: bool) -> int:
            left = ((one.sizes[way] - one.turned - one.shows_a_back, one) for one in self.slots)
            return sum(cards < 0 or (cards > 0 and one.is_spent) for cards, one in left)

        way = min((self.grows_backwards, not self.grows_backwards), key=surprises)
        # A card can be turned up and played out of sight, so the total is a check on each slot's own count.
        hidden = self.dealt - self.played - sum(len(one.under) + bool(one.face) for one in self.slots)
        return max(0 if slot.is_spent else min(slot.sizes[way] - slot.turned, hidden), slot.shows_a_back)

    def actions(self, rules: Rules) -> tuple[Play | Move | TurnUp, ...]:
        row = tuple(
            Stockpile(
                (None,) * self.face_down(slot), tuple(map(name_of, (*slot.under, slot.face))) if slot.face else ()
            )
            for slot in self.slots
        )
        tops = (tuple(name_of(one.track) for one in self.piles.get(pile, [])[-1:]) for pile in Pile)
        return _actions(rules, row, tuple(tops))

    def openings(self, rules: Rules) -> list[Opening]:
        """Only for cards that are well read, since wrong advice is worse than none."""
        found = []
        for action in () if self.has_a_wrong_card else self.actions(rules):
            slot = self.slots[action.slot]
            rank = name_of(slot.face).rank if slot.face else ""
            match action:
                case TurnUp() if slot.shows_a_back:
                    found.append(Opening(Do.TURN_UP, LEARNER, slot.quad))
                case Play(pile=pile) if slot.is_known and is_well_read(top := self.piles[pile][-1].track):
                    found.append(Opening(Do.PLAY, LEARNER, slot.quad, top.quad, (rank, name_of(top).rank)))
                case Move(to_slot=to) if self.slots[to].is_known:
                    found.append(Opening(Do.MOVE, LEARNER, slot.quad, self.slots[to].quad, (rank,)))
        return found


@lru_cache(4)
def _actions(
    rules: Rules, row: tuple[Stockpile, ...], tops: tuple[tuple[Card, ...], ...]
) -> tuple[Play | Move | TurnUp, ...]:
    table = Table({LEARNER: row, LEARNER.opponent: ()}, dict(zip(Pile, tops, strict=True)))
    return tuple(useful_actions(rules, table, LEARNER))


def call_of(kind: EventType, track: Track, now: float) -> Event:
    return Event(t=track.since - LANDS_BEFORE_SEEN_S, called_at=now, type=kind, player=LEARNER, card=name_of(track))


def is_the_same(known: Track, track: Track) -> bool:
    return known.id == track.id or is_alike(known, track)


def is_alike(one: Track, other: Track) -> bool:
    """Half of a card tells its suit poorly, but not its colour."""
    ours, theirs = name_of(one), name_of(other)
    if ours.rank != theirs.rank or ours.is_red != theirs.is_red:
        return False
    return ours == theirs or float(np.dot(one.odds, other.odds)) > 0.02
