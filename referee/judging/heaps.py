"""A pile fed from hands that the camera cannot see, as in Speed and California Speed.

With no stockpile to confirm a card, a foul needs a very sure reading, and a pile that was hidden too
briefly to have taken two cards.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from referee.judging.cards import Known
from referee.judging.events import Event, EventType, Notice, notice, put_right
from referee.judging.evidence import Evidence
from referee.judging.landings import LANDS_BEFORE_SEEN_S, Landing, Landings
from referee.rules.cards import Pile, Player
from referee.rules.verdicts import Verdict
from referee.tracking.views import NEVER, PlaceView
from referee.vision.geometry import shift

_SURE = 0.88  # of each rank; the umpires also ask that no likely misreading would make it legal
_SAME_CARD = 0.25
_HELD_S = 0.6
_FETCHES_S = 0.7  # the usual time to fetch the next card
_ONE_CARD_S = 0.6  # the longest that a pile is hidden while it takes one card
_TWO_HANDS_S = 0.25  # the same, with both players' hands near it


@dataclass(frozen=True)
class Arrival:
    card: Known
    on: Known | None
    hand_seen: bool  # if not, the card's owner is a guess
    alone: bool  # no other card can have gone down unseen just before it

    @property
    def is_beyond_doubt(self) -> bool:
        if self.on is None or not (self.alone and self.hand_seen and self.card.top.let_go):
            return False
        lies_differently = shift(self.card.top.quad, self.on.top.quad) > 0.03
        return lies_differently and min(self.card.sureness, self.on.sureness) > _SURE


@dataclass
class Heap(Landings):
    name: Pile | None
    place: int | None = None  # its number, in a game with more than two piles
    calls: list[Event] = field(default_factory=list)
    _crowded: float = NEVER  # when both players' hands were last over it together
    _now: float = NEVER

    def watch(self, view: PlaceView, now: float) -> None:
        self._now = now
        self.receive(view)
        if min(view.touched.values()) > now - 0.25 and max(view.touched.values()) == now:
            self._crowded = now

    def arrival(self, heaps: Iterable["Heap"]) -> Arrival | None:
        """The oldest new card that has come to rest. It stays in line until it is given to `lay`."""
        while self.waiting:
            landing, covered = self.waiting[0], len(self.waiting) > 1
            top = landing.top
            if not covered and self._now - top.since < (0.15 if top.let_go else _HELD_S):
                return None
            if self._is_old(landing) or (covered and not top.let_go and self._was_withdrawn(landing)):
                self.waiting.pop(0)
                continue
            on = self.cards[-1] if self.cards else None
            hidden_from = on.top.seen if on else NEVER
            alone = top.since - hidden_from < (_ONE_CARD_S if self._crowded < hidden_from else _TWO_HANDS_S)
            hand = landing.hand or self._free_hand(top.since, heaps)
            card = Known(top, hand or self._likelier_hand(top.since, heaps), self.name, place=self.place)
            return Arrival(card, on, hand is not None, alone)
        return None

    def lay(self, arrival: Arrival, call: EventType | None, verdict: Verdict | None = None) -> None:
        """With no `call`, the referee follows the table and says that it is unsure."""
        card = arrival.card
        self.waiting.pop(0)
        self.cards.append(card)
        card.was_played = call != EventType.SPIT
        card.must_go_back = call not in (EventType.SPIT, EventType.PLAY)
        card.blamed = call == EventType.ILLEGAL
        card.unexplained = card.was_played and (not arrival.hand_seen or (call is None and not arrival.alone))
        t = card.top.since - LANDS_BEFORE_SEEN_S
        evidence = Evidence(tuple(known.sureness for known in (card, arrival.on) if known), card.owner)
        if call is None:
            where = f"pile {self.place}" if self.place else f"the {self.name} pile"
            event = notice(t, Notice.UNSURE, f"I could not follow the last card on {where}, so there is no call.")
            self.calls.append(replace(event, called_at=self._now, pile=self.name, place=self.place, evidence=evidence))
            return
        event = replace(self._event(call, card, t), evidence=evidence)
        if verdict and not verdict.is_legal:
            event = replace(event, kind=verdict.breach, reason=verdict.reason, remedy=verdict.remedy)
        shows_on = arrival.on and (call == EventType.ILLEGAL or self.place)
        self.calls.append(replace(event, on=arrival.on.card) if arrival.on and shows_on else event)

    def _free_hand(self, since: float, heaps: Iterable["Heap"]) -> Player | None:
        """If one player was plainly laying a card elsewhere at that moment, this one is the other's."""
        others = [heap for heap in heaps if heap is not self]
        laid = [(landing.hand, landing.top) for heap in others for landing in heap.waiting]
        laid += [(card.owner, card.top) for heap in others for card in heap.cards[-1:] if not card.unexplained]
        busy = {hand for hand, top in laid if hand and abs(top.since - since) < _TWO_HANDS_S}
        return busy.pop().opponent if len(busy) == 1 else None

    def _likelier_hand(self, since: float, heaps: Iterable["Heap"]) -> Player:
        """Of two arms that cross, one that has just laid a card is on its way back."""
        tops = [heap.cards[-1] for heap in heaps if heap.cards and heap is not self]
        busy = {top.owner for top in tops if top.was_played and abs(since - top.top.since) < _FETCHES_S}
        return max(Player, key=lambda player: (player not in busy, self.touched[player]))

    def _is_old(self, landing: Landing) -> bool:
        """The top card again, nudged, or a lower one uncovered by a take-back."""
        for depth, card in enumerate(self.cards[:-4:-1]):
            lies_as_it_did = shift(card.top.quad, landing.top.quad) < 0.06
            expected = depth == 0 or any(above.must_go_back for above in self.cards[-depth:])
            least = (0.01 if lies_as_it_did else _SAME_CARD) if expected else _SAME_CARD if lies_as_it_did else 0.8
            if card.likeness(landing.top) > least:
                for _ in range(depth):
                    self._take_back()
                card.seen_again(landing.top)
                return True
        return False

    def _was_withdrawn(self, landing: Landing) -> bool:
        """Never let go of, and followed by the old top, or by itself read better."""
        following = self.waiting[1].top
        glimpsed = following.since - landing.top.since < 0.3
        return glimpsed or any(card.likeness(following) > _SAME_CARD for card in self.cards[-1:])

    def _take_back(self) -> None:
        card = self.cards.pop()
        if card.was_played:
            self.calls.append(self._event(EventType.RETRACT, card, min(card.top.seen + 0.1, self._now)))
        if card.blamed:
            self.calls.append(put_right(self._now, card.owner))

    def _event(self, call: EventType, card: Known, t: float) -> Event:
        event = Event(t=t, called_at=self._now, type=call, player=card.owner, card=card.card)
        return replace(event, pile=self.name, place=self.place)
