"""One player's stockpiles: the cards that show, the ones picked up, and how many must still lie face down."""

from dataclasses import dataclass, field, replace
from functools import cache

from referee.judging.cards import Known
from referee.rules.cards import Player
from referee.rules.spit.table import Stockpile
from referee.tracking.views import NEVER, PlaceView, Shows, Top

_IN_HAND_S = 5.0  # a card gone for longer than this was played unseen
_SAME_CARD = 0.25
_FLEETING_S = 0.3
_BLIND_PLAY_S = 0.6  # the least that a slot is hidden while its card is turned up and played in one motion
_TURNING_S = 1.2  # a slot is bare for this long at most while its last card is being turned up


@dataclass(eq=False)
class Slot:
    view: PlaceView
    top: Top
    showing: Known | None = None  # None as soon as the card has turned up elsewhere
    buried: list[Known] = field(default_factory=list)  # face up, under a card that was taken back
    history: list[Known] = field(default_factory=list)
    backs: int = 0  # len(history) + 1 when a back was last seen
    emptied: bool = False  # all that was dealt here has gone
    turning: bool = False  # it is bare, but should hold one more card, which may be in the air
    long_hidden: float = NEVER  # when it last came out from a long time under a hand
    given_up: float = NEVER  # when its top last turned up in the centre
    before: Top | None = None  # the top before this one

    @property
    def turned_up(self) -> int:
        return sum(card.dealt_here for card in self.history)

    @property
    def was_dealt(self) -> bool:
        """False when it began with a card moved to an empty space."""
        return not self.history or self.history[0].dealt_here

    @property
    def dealt_at_least(self) -> int:
        return self.turned_up + (self.backs > len(self.history))


@dataclass(frozen=True)
class Moved:
    card: Known
    was: Known  # the same card, as it lay before
    source: Slot
    target: Slot
    onto: Top | None  # what was last seen there
    covered: Known | None  # that card, if it has not been seen elsewhere


@cache
def _possible_depths(sizes: tuple[int, ...], evidence: tuple[tuple[int, bool], ...]) -> list[set[int]]:
    """For each slot along a row dealt in those sizes, given the cards it has shown and whether that was all."""
    # Players deal from one end to the other, but which end shows only in play.
    fitting = [
        deal
        for deal in (sizes, sizes[::-1])
        if all(n == shown if emptied else n >= shown for n, (shown, emptied) in zip(deal, evidence, strict=True))
    ]
    return [set(depths) for depths in zip(*fitting, strict=True)]


def _is_fleeting(top: Top) -> bool:
    """Fingers over two pips turn an 8 into a 6, so a face under a hand is no new card until it has stayed."""
    return top.shows == Shows.FACE and not top.let_go and top.seen - top.since < _FLEETING_S


class Row:
    def __init__(self, player: Player, stockpiles: int) -> None:
        self.player = player
        self.slots: dict[int, Slot] = {}
        self.in_hand: list[Known] = []
        self.depths: tuple[int, ...] | None = None  # as dealt, if that is known
        self.vanished = 0
        self._stockpiles = stockpiles

    def update(self, views: tuple[PlaceView, ...], t: float) -> list[Moved]:
        """Takes in the slots' tops."""
        moves = []
        for number, view in enumerate(views):
            if view.top is None or not ((view.top.let_go and view.shows != Shows.NOTHING) or number in self.slots):
                continue
            slot = self.slots.get(number)
            if slot is None:
                slot = self.slots[number] = Slot(view, view.top)
                self._uncover(slot, view.top)
            elif view.top.serial != slot.top.serial and _is_fleeting(view.top):
                slot.view = view
                continue
            elif view.top.serial != slot.top.serial:
                slot.before = slot.top
                self._uncover(slot, view.top)
            elif slot.showing:
                slot.showing.top = view.top
            elif view.top.shows == Shows.FACE and view.top.seen > slot.given_up + 0.3:
                self._uncover(slot, replace(view.top, since=t))  # it went to the centre and is back, as it lay
            if view.top.seen > slot.top.seen + _BLIND_PLAY_S and view.top.serial == slot.top.serial:
                slot.long_hidden = t
            slot.view, slot.top = view, view.top
            if slot.turning and t > slot.top.since + _TURNING_S:
                slot.turning, slot.emptied, slot.backs = False, True, 0
        for lifted in list(self.in_hand):
            if twin := self.twin_of(lifted):
                self.in_hand.remove(lifted)
                source, target = self._slot_of(lifted), self._slot_of(twin)
                self._merge(twin, lifted)
                if source and target and source is not target:
                    covered = next(iter(self._under(twin, target)), None)
                    moves.append(Moved(twin, lifted, source, target, target.before, covered))
        held = [card for card in self.in_hand if t - (card.lifted or t) < _IN_HAND_S]
        self.vanished += len(self.in_hand) - len(held)
        self.in_hand = held
        return moves

    def _uncover(self, slot: Slot, top: Top) -> None:
        gone, slot.showing = slot.showing, None
        if gone:
            gone.lifted = gone.missed = top.since
            self.in_hand.append(gone)
        under = self._face_down()[slot] if top.shows == Shows.NOTHING else {0}
        slot.turning = min(under) > 0
        if top.shows == Shows.FACE:
            if slot.buried and slot.buried[-1].likeness(top) > _SAME_CARD:
                slot.showing = slot.buried.pop()
                slot.showing.top, slot.showing.lifted, slot.showing.missed = top, None, None
            else:
                # Even in a slot that looked bare: a plain back can pass for table, and `_merge` knows a moved card.
                slot.showing = Known(top, self.player, arrived=top.since, dealt_here=True)
                slot.history.append(slot.showing)
        elif not slot.turning:
            slot.buried.clear()
            slot.backs = len(slot.history) + 1 if top.shows == Shows.BACK else 0
            slot.emptied = top.shows == Shows.NOTHING

    def twin_of(self, card: Known) -> Known | None:
        """The same card, if it has come to rest in this row since it was last seen."""
        laid = [c for c in self.cards() if c is not card and c.arrived > card.top.seen]
        twin = max(laid, key=lambda c: card.likeness(c.top), default=None)
        return twin if twin and twin.top.let_go and card.likeness(twin.top) > _SAME_CARD else None

    def _merge(self, twin: Known, card: Known) -> None:
        """Records that `twin` was not newly turned up: it is `card`, moved or taken back."""
        twin.earlier, twin.read_before, twin.dealt_here = card.odds, card.as_read, False
        slot = self._slot_of(twin)
        if slot and slot.backs == len(slot.history):
            slot.backs += 1  # the back that showed before is still under it
        if slot and card.pile:
            for under in self._under(twin, slot):
                self.bury(slot, under)

    def _under(self, card: Known, slot: Slot) -> list[Known]:
        """Those that went out of sight just as `card` came to lie there."""
        return [other for other in self.in_hand if other.lifted == card.arrived and other in slot.history]

    def bury(self, slot: Slot, card: Known) -> None:
        """It was not picked up, but covered."""
        slot.buried.append(card)
        self.in_hand.remove(card)

    def _slot_of(self, card: Known) -> Slot | None:
        return next((slot for slot in self.slots.values() if card in slot.history), None)

    def cards(self) -> list[Known]:
        return [*(slot.showing for slot in self.slots.values() if slot.showing), *self.in_hand]

    def give_up(self, card: Known, t: float) -> None:
        """The card has been seen in the centre."""
        card.lifted = t
        self.in_hand = [other for other in self.in_hand if other is not card]
        for slot in self.slots.values():
            if slot.showing is card:
                slot.showing, slot.given_up = None, t

    def take_back(self, card: Known, t: float) -> None:
        """The card has left the centre."""
        if twin := self.twin_of(card):
            self._merge(twin, card)
        else:
            card.lifted = t
            self.in_hand.append(card)

    def may_have_left(self, card: Known, by: float) -> bool:
        slot = self._slot_of(card)
        touched = slot.view.touched[self.player] if slot else NEVER
        return card.lifted is not None or (card.top.seen < by and touched >= card.top.seen - 0.15)

    def may_hide_a_play(self, since: float) -> bool:
        """Could a card have been turned up and played after `since` without once being read?"""
        return any(
            not slot.showing and not slot.emptied and slot.view.touched[self.player] > since
            for slot in self.slots.values()
        )

    def is_cleared(self) -> bool:
        if self.cards() or any(slot.turning for slot in self.slots.values()):
            return False
        hidden = self._face_down()
        return all(
            slot.top.shows == Shows.NOTHING
            or (slot.top.shows == Shows.BACK and self.depths and not slot.was_dealt)  # a checked cloth, not a card
            or (slot.top.shows == Shows.FACE and hidden[slot] == {0} and not slot.buried)
            for slot in self.slots.values()
        )

    def is_in_plain_view(self, t: float) -> bool:
        """Every slot shows, now, a face or bare table."""
        return not self.in_hand and all(
            slot.top.seen > t - 0.3 if slot.showing else slot.top.shows == Shows.NOTHING and not slot.turning
            for slot in self.slots.values()
        )

    def is_as_it_was(self, t: float) -> bool:
        """No card has come or gone since then."""
        return not self.in_hand and all(
            slot.top.since <= t and (slot.showing or slot.top.shows != Shows.FACE) for slot in self.slots.values()
        )

    def is_accounted_for(self, since: float, back_to: float) -> bool:
        """Every slot has been seen after that time, and no face-down card was hidden long enough to be played."""
        slots = [slot for slot in self.slots.values() if slot.showing or not slot.emptied]
        return not self.in_hand and all(s.top.seen > since and (s.showing or s.long_hidden < back_to) for s in slots)

    def stocked(self) -> list[Slot]:
        """A back that has never had a face on it may be the reserve, and is left out."""
        return [slot for slot in self.slots.values() if slot.showing or (slot.top.shows == Shows.BACK and slot.history)]

    def stockpiles_seen(self, since: float) -> int:
        return sum(slot.top.seen > since for slot in self.stocked())

    def stockpiles(self, deepest: bool) -> tuple[Stockpile, ...]:
        """The row for the rules, with as many or as few face-down cards as there could be."""
        hidden = self._face_down()
        piles = [
            Stockpile(
                (None,) * (max if deepest else min)(hidden[slot]), tuple(c.card for c in (*slot.buried, slot.showing))
            )
            if slot.showing
            else Stockpile((None,))
            for slot in self.stocked()
        ]
        return (*piles, *[Stockpile()] * (self._stockpiles - len(piles)))

    def _face_down(self) -> dict[Slot, set[int]]:
        """How many face-down cards each slot may still hold."""
        dealt = sorted(
            (slot for slot in self.slots.values() if slot.was_dealt), key=lambda slot: slot.top.quad[:, 0].sum()
        )
        hidden = {slot: {0} for slot in self.slots.values()}
        hidden |= {slot: {slot.dealt_at_least - slot.turned_up, 0 if slot.emptied else 1} for slot in dealt}
        if self.depths and len(dealt) > len(self.depths):
            dealt = [slot for slot in dealt if slot.history]  # a reserve lies in line with the row
        if self.depths and len(dealt) == len(self.depths):
            depths = _possible_depths(self.depths, tuple((slot.dealt_at_least, slot.emptied) for slot in dealt))
            hidden |= {
                slot: {depth - slot.turned_up for depth in may} for slot, may in zip(dealt, depths, strict=False)
            }
        return hidden
