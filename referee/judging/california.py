"""Judges California Speed: each deal, each card that covers another, and the gathering in between."""

from collections import Counter
from dataclasses import dataclass, field, replace

from referee.judging.cards import Known
from referee.judging.events import Event, EventType, Notice, holdings, notice
from referee.judging.evidence import Evidence
from referee.judging.heaps import Arrival, Heap
from referee.judging.openings import Do, Opening, is_plain
from referee.judging.standing import Standing
from referee.judging.surplus import Surplus
from referee.rules.california import CARDS_EACH, PILES_IN_ALL, check_cover
from referee.rules.cards import Player
from referee.rules.house import TAKE_BACK_S
from referee.tracking.layout import california_layout
from referee.tracking.search import LayoutSearch
from referee.tracking.tracker import Tracker
from referee.tracking.views import NEVER, Shows, TableView, Top
from referee.vision.watcher import Sight

_STALL_S = 0.5
_DEALT_S = 2.0  # four piles left alone this long are all there will be
_PATIENCE_S = 1.5
_STANDS_S = 0.6


@dataclass
class _Stay:
    """A card's time on top of a pile, at its widest. None stands for one that may have gone by unseen."""

    card: Known | None
    heap: Heap
    start: float
    end: float = float("inf")


@dataclass
class _Deal:
    old: dict[int, Top]  # the last deal's tops, which may not all be gathered yet
    joined_late: bool = False
    heaps: dict[int, Heap] = field(default_factory=dict)
    stays: list[_Stay] = field(default_factory=list)
    sides: dict[int, Player] = field(default_factory=dict)  # filled once all are down
    stalled_since: float | None = None
    stall_called: bool = False
    counted: dict[Player, int] | None = None


class CaliforniaUmpire:
    def __init__(self) -> None:
        self.view: TableView | None = None
        self.search = LayoutSearch(california_layout)
        self._tracker: Tracker | None = None
        self._deal = _Deal({})
        self._packs = dict.fromkeys(Player, CARDS_EACH)  # before this deal
        self._piles: int | None = None
        self._estimate = self._won = False
        self._quiet_until, self._surplus = NEVER, Surplus()

    def judge(self, sight: Sight) -> list[Event]:
        if not sight.look:
            return []
        calls = []
        if self._tracker is None and (layout := self.search.look(sight, sight.look)):
            if self.search.seats is None:
                calls.append(notice(sight.t, Notice.FOUND_TABLE, "I can see the table."))
            self._tracker, self.search.seats = Tracker(layout, sight.t, grows=True), layout.to_table
        if self._tracker is None:
            return calls
        self.view = view = self._tracker.follow(sight, sight.look)
        if self._tracker.is_lost(sight.t):
            if in_play := bool(self._deal.sides) and not self._won:
                reason = "I have lost track. No calls until I can see all the piles, and counts are now estimates."
                calls.append(notice(sight.t, Notice.LOST_TRACK, reason))
                self._packs, self._estimate = self._after_gathering(), True
            self._tracker, self.view, self._deal = None, None, _Deal({}, in_play or self._deal.joined_late)
            self._packs = dict.fromkeys(Player, CARDS_EACH) if self._won else self._packs
            return calls
        for number, heap in self._deal.heaps.items():
            heap.watch(view.piles[number], view.t)
        if self._deal.sides and self._is_being_gathered(view):
            return calls + self._gather(view)
        calls += self._follow_deal(view)
        return calls + (self._follow_play(view) if self._deal.sides and not self._won else [])

    def take_up(self, standing: Standing) -> None:
        self._packs = {player: self._packs[player] + standing.miscounted[player] for player in Player}
        self._estimate, self._won = standing.estimate, False
        self._deal.joined_late |= not self._deal.sides and standing.estimate

    def centre_cards(self) -> list[Known]:
        return [card for heap in self._deal.heaps.values() for card in heap.cards]

    def cards_in_play(self) -> list[Known]:
        return [heap.cards[-1] for heap in self._deal.heaps.values() if not heap.waiting]

    def openings(self) -> list[Opening]:
        staying = [stay.card for stay in self._deal.stays] if self._deal.sides else []
        return [
            Opening(Do.COVER, None, top.top.quad, ranks=(top.card.rank,))
            for top in self.cards_in_play()
            if self.view and top in staying and is_plain(top, self.view.t)
            if self._chance_matched(top, self.view.t)[0] > 0.8
        ]

    def _follow_deal(self, view: TableView) -> list[Event]:
        deal = self._deal
        for number, place in enumerate(view.piles):
            if place.shows != Shows.FACE or place.top is None:
                deal.old.pop(number, None)
                if not deal.sides:
                    deal.heaps.pop(number, None)
            elif number not in deal.heaps and place.top.let_go and not self._is_old(number, place.top):
                heap = deal.heaps[number] = Heap(None, place=number + 1)
                heap.watch(place, view.t)
                heap.cards.append(Known(place.top, heap.waiting.pop().hand))
                deal.sides = {} if len(deal.heaps) <= max(PILES_IN_ALL) else deal.sides
        count, last = len(deal.heaps), max((heap.cards[0].top.since for heap in deal.heaps.values()), default=view.t)
        played_on = any(heap.waiting for heap in deal.heaps.values())
        all_down = count == max(PILES_IN_ALL) or (
            count in PILES_IN_ALL and (count == self._piles or played_on or view.t > last + _DEALT_S)
        )
        if deal.sides or not all_down:
            return []
        self._piles, self._won = count, False
        self._take_sides()
        cards = self._cards()
        reason = f"{count} piles are down. {holdings(cards, self._estimate)}"
        event = Event(
            t=last, called_at=view.t, type=EventType.ROUND_START, reason=reason, cards=cards, estimate=self._estimate
        )
        heaps = sorted(deal.heaps.values(), key=lambda heap: heap.place or 0)
        return [replace(event, evidence=Evidence(tops=tuple(heap.cards[0].card for heap in heaps)))]

    def _is_old(self, number: int, top: Top) -> bool:
        olds = self._deal.old.values() if number in self._deal.old else ()
        return any(Known(old, None).likeness(top) > 0.25 for old in olds)

    def _take_sides(self) -> None:
        deal = self._deal
        at = {number: heap.cards[0].top.quad.mean(axis=0) for number, heap in deal.heaps.items()}
        in_one_line = max(y for _, y in at.values()) - min(y for _, y in at.values()) < 1.2
        if in_one_line:  # then each takes back those they dealt
            dealers = [heap.cards[0].owner for heap in deal.heaps.values()]
            self._estimate |= dealers.count(Player.A) != dealers.count(Player.B) or None in dealers
            order = sorted(at, key=lambda n: (deal.heaps[n].cards[0].owner != Player.A, at[n][0]))
        else:
            order = sorted(at, key=lambda n: -at[n][1])
        deal.sides = {n: Player.A if rank < len(order) / 2 else Player.B for rank, n in enumerate(order)}
        for place, number in enumerate(sorted(at, key=lambda n: (deal.sides[n], at[n][0])), start=1):
            deal.heaps[number].place = place
        deal.stays = [_Stay(heap.cards[0], heap, NEVER) for heap in deal.heaps.values()]
        if deal.joined_late:  # any top may have been matched before the referee saw it
            deal.stays += [_Stay(None, heap, NEVER, heap.cards[0].top.since) for heap in deal.heaps.values()]

    def _follow_play(self, view: TableView) -> list[Event]:
        deal = self._deal
        heaps = [deal.heaps[number] for number in deal.sides]
        for heap in sorted(heaps, key=lambda heap: heap.waiting[0].top.since if heap.waiting else view.t):
            while (arrival := heap.arrival(heaps)) and self._resolve(heap, arrival, view.t):
                pass
        calls = sorted((call for heap in heaps for call in heap.calls), key=lambda call: call.called_at)
        for heap in heaps:
            heap.calls.clear()
            for stay in deal.stays:
                if stay.heap is heap and stay.card:
                    on_top = stay.card is heap.cards[-1]
                    stay.end = float("inf") if on_top else min(stay.end, stay.card.top.seen + 0.3)
        for call in calls:
            deal.stalled_since, deal.stall_called = None, False
            if call.type in (EventType.ILLEGAL, EventType.RETRACT):
                self._quiet_until = call.t + TAKE_BACK_S * (call.type == EventType.ILLEGAL)
        calls += self._surplus.check(self.centre_cards(), view.t)
        return calls + (self._watch_for_win(heaps, view.t) or self._watch_for_stalemate(heaps, view.t))

    def _resolve(self, heap: Heap, arrival: Arrival, now: float) -> bool:
        """False while it is better to wait."""
        card, on, since = arrival.card, arrival.on, arrival.card.top.since
        assert on
        chance, unseen = self._chance_matched(on, since)
        verdict = check_cover(card.card, on.card, frozenset({on.card} if chance > 0.5 else ()))
        others = [other for other in self._deal.heaps.values() if other is not heap]
        unsettled = any(
            other.waiting[0].top.since < since + 0.3 if other.waiting else other.cards[-1].top.seen < since - 0.2
            for other in others
        )
        if verdict.is_legal:
            heap.lay(arrival, EventType.PLAY)
        elif now - since < (_PATIENCE_S if unsettled else 0.3):
            return False
        elif arrival.is_beyond_doubt and chance < 0.1 and not unseen and not unsettled:
            heap.lay(arrival, EventType.ILLEGAL, verdict)
        else:
            heap.lay(arrival, None)
        self._deal.stays.append(_Stay(card, heap, on.top.seen))
        if not arrival.alone:
            self._deal.stays.append(_Stay(None, heap, on.top.seen, since))
        return True

    def _chance_matched(self, card: Known, by: float) -> tuple[float, bool]:
        """That another pile showed its rank while it lay on top, and whether a card may have gone by unseen."""
        own = next(stay for stay in self._deal.stays if stay.card is card)
        beside = [s for s in self._deal.stays if s.heap is not own.heap and s.start < by and s.end > own.start]
        chances = [float(card.ranks @ stay.card.ranks) for stay in beside if stay.card]
        return max(chances, default=0), any(stay.card is None for stay in beside)

    def _watch_for_stalemate(self, heaps: list[Heap], t: float) -> list[Event]:
        deal, tops = self._deal, [heap.cards[-1] for heap in heaps]
        in_view = all(top.top.seen > t - 0.3 for top in tops) and not any(heap.waiting for heap in heaps)
        if not in_view or any(self._chance_matched(top, t)[0] > 0.15 for top in tops):
            deal.stalled_since = None
            return []
        deal.stalled_since = deal.stalled_since or t
        if deal.stall_called or t < max(deal.stalled_since + _STALL_S, self._quiet_until):
            return []
        deal.stall_called = True
        remedy = "Put the piles on your side under your pack, and deal again."
        stalemate = Event(t=deal.stalled_since, called_at=t, type=EventType.STALEMATE, remedy=remedy)
        return [stalemate, *self._count(t)]

    def _watch_for_win(self, heaps: list[Heap], t: float) -> list[Event]:
        for player, left in self._cards().items():
            own = [card for heap in heaps for card in heap.cards[1:] if card.owner == player]
            last = max(own, key=lambda card: card.top.since, default=None)
            if left <= 0 and last and not last.must_go_back and t > last.top.since + _STANDS_S:
                self._won = True
                return [
                    Event(
                        t=last.top.since, called_at=t, type=EventType.WIN, player=player, estimate=self._is_estimate()
                    )
                ]
        return []

    def _is_being_gathered(self, view: TableView) -> bool:
        """A pile has gone, or has been put on another."""
        heaps = self._deal.heaps
        stacked = any(
            other is not heap
            and other.cards[-1].likeness(landing.top) > 0.6
            and other.cards[-1].top.seen < landing.top.since
            for heap in heaps.values()
            for landing in heap.waiting
            if landing.top.let_go
            for other in heaps.values()
        )
        gone = [view.piles[number] for number in self._deal.sides if view.piles[number].shows != Shows.FACE]
        return stacked or any(place.top and place.top.let_go for place in gone)

    def _gather(self, view: TableView) -> list[Event]:
        calls = [] if self._won else self._count(view.t)
        self._estimate = self._is_estimate() and not self._won
        self._packs = dict.fromkeys(Player, CARDS_EACH) if self._won else self._after_gathering()
        self._deal = _Deal({n: place.top for n, place in enumerate(view.piles) if place.top})
        return calls

    def _count(self, t: float) -> list[Event]:
        cards, estimate = self._after_gathering(), self._is_estimate()
        if cards == self._deal.counted:
            return []
        self._deal.counted = cards
        reason = f"With the piles taken back, {holdings(cards, estimate)}"
        return [Event(t=t, called_at=t, type=EventType.COUNT, reason=reason, cards=cards, estimate=estimate)]

    def _cards(self) -> dict[Player, int]:
        deal = self._deal
        laid = Counter([*deal.sides.values(), *(card.owner for n in deal.sides for card in deal.heaps[n].cards[1:])])
        return {player: self._packs[player] - laid[player] for player in Player}

    def _after_gathering(self) -> dict[Player, int]:
        cards = self._cards()
        for number, player in self._deal.sides.items():
            cards[player] += len(self._deal.heaps[number].cards)
        return cards

    def _is_estimate(self) -> bool:
        return self._estimate or any(card.unexplained for heap in self._deal.heaps.values() for card in heap.cards)
