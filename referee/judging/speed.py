"""Judges Speed. The hands are hidden, so it judges plays and counts cards, and never claims a stalemate."""

from collections import Counter

from referee.judging.cards import Known, chance_it_fits, puts_last_foul_in_doubt
from referee.judging.events import FOLLOWING, Event, EventType, Notice, holdings, notice
from referee.judging.heaps import Arrival, Heap
from referee.judging.openings import Do, Opening, is_plain
from referee.judging.standing import Standing
from referee.judging.surplus import Surplus
from referee.rules.cards import RANKS, Pile, Player
from referee.rules.house import Rules, check_race, playable
from referee.rules.speed import CARDS_EACH, HAND
from referee.tracking.layout import Layout, speed_layout
from referee.tracking.search import LayoutSearch
from referee.tracking.tracker import Tracker
from referee.tracking.views import NEVER, Shows, TableView
from referee.vision.watcher import Sight

_TOGETHER_S = 1.0  # between the two cards turned from the side piles
_FROM_THE_SIDE_S = 1.0  # from a hand on a side pile to its card lying in the centre
_STUCK_S = 1.1  # the least it takes to agree that nobody can play; arms pass over the side piles all the time
_TO_THE_SIDE_S = 0.8  # the least from the last play to a card fetched from a side pile
_AT_ONCE_S = 0.4
_STANDS_S = 0.6  # a last card that is still there after this long has won


class SpeedUmpire:
    def __init__(self, rules: Rules) -> None:
        self.view: TableView | None = None
        self._rules, self.search = rules, LayoutSearch(speed_layout)
        self._tracker: Tracker | None = None
        self._heaps = {pile: Heap(pile) for pile in Pile}
        self._gathered: list[Known] = []  # played, and since taken from the centre to be shuffled
        self._estimate = self._won = self._joining = False
        self._turned, self._surplus = NEVER, Surplus()
        self._dealt = dict.fromkeys(Player, CARDS_EACH)

    def judge(self, sight: Sight) -> list[Event]:
        if not sight.look:
            return []
        calls = []
        if layout := self.search.look(sight, sight.look):
            calls += self._consider(layout, sight.t)
        if self._tracker and not self._won:
            self.view = view = self._tracker.follow(sight, sight.look)
            if not self._tracker.is_lost(sight.t) or all(place.shows != Shows.FACE for place in view.piles):
                return calls + self._follow(view)
            self._tracker = self.view = None
            calls.append(notice(sight.t, Notice.LOST_TRACK, "I have lost track. No calls until I can see both piles."))
        return calls

    def take_up(self, standing: Standing) -> None:
        self._dealt = {player: self._dealt[player] + standing.miscounted[player] for player in Player}
        self._estimate, self._won = standing.estimate, False

    def centre_cards(self) -> list[Known]:
        return [card for heap in self._heaps.values() for card in heap.cards]

    def cards_in_play(self) -> list[Known]:
        return [heap.cards[-1] for heap in self._heaps.values() if heap.cards and not heap.waiting]

    def openings(self) -> list[Opening]:
        found = []
        for top in [top for top in self.cards_in_play() if self.view and is_plain(top, self.view.t)]:
            fits = {card.rank for card in playable(self._rules)[top.card]}
            red = not top.card.is_red if self._rules.alternating_colours else None
            found.append(Opening(Do.FIT, None, top.top.quad, None, tuple(r for r in RANKS if r in fits), red))
        return found

    def _consider(self, layout: Layout, t: float) -> list[Event]:
        # Draw piles on the table, when one should be used up, mean a new game whose end was missed.
        new_game = layout.fresh_deal and (self._won or (layout.cards >= 6 and min(self._cards().values()) <= HAND))
        in_play = any(heap.cards for heap in self._heaps.values())
        if not new_game and self._tracker and (self._won or in_play or layout.agrees_with(self._tracker.layout, 0.7)):
            return []
        self._gather(*Pile)
        self._heaps = {pile: Heap(pile) for pile in Pile}
        self._tracker, self.search.seats = Tracker(layout, t), layout.to_table
        if new_game:
            self._gathered, self._won, self._estimate = [], False, False
            self._dealt = dict.fromkeys(Player, CARDS_EACH)
        self._joining = not layout.fresh_deal
        self._estimate |= self._joining
        state = "ready for the first cards" if layout.fresh_deal else FOLLOWING
        return [notice(t, Notice.FOUND_TABLE, f"I can see the table, {state}.")]

    def _follow(self, view: TableView) -> list[Event]:
        for pile, heap in self._heaps.items():
            heap.watch(view.centre[pile], view.t)
            if view.centre[pile].shows != Shows.FACE and not heap.waiting:
                self._gather(pile)
        for pile, heap in self._heaps.items():
            while (arrival := heap.arrival(self._heaps.values())) and self._resolve(
                view, heap, self._heaps[pile.other], arrival
            ):
                pass
        self._joining &= not all(heap.cards for heap in self._heaps.values())
        calls = sorted((call for heap in self._heaps.values() for call in heap.calls), key=lambda call: call.t)
        calls += self._surplus.check(self.centre_cards(), view.t)
        for heap in self._heaps.values():
            heap.calls.clear()
        tops = [heap.cards[-1] for heap in self._heaps.values() if heap.cards]
        turned = len(tops) == 2 and not any(top.was_played for top in tops)
        together = turned and abs(tops[0].top.since - tops[1].top.since) < _TOGETHER_S
        if together and any(call.type == EventType.SPIT for call in calls):
            cards, estimate = self._cards(), self._is_estimate()
            reason = holdings(cards, estimate)
            calls.append(
                Event(t=view.t, called_at=view.t, type=EventType.COUNT, reason=reason, cards=cards, estimate=estimate)
            )
        return calls + self._watch_for_win(view.t)

    def _resolve(self, view: TableView, heap: Heap, other: Heap, arrival: Arrival) -> bool:
        """False while it is better to wait."""
        card, on, since = arrival.card, arrival.on, arrival.card.top.since
        if on is None and self._joining:
            heap.waiting.pop(0)
            heap.cards.append(card)
            return True
        sides = (view.piles[0], view.piles[-1])
        reached = [max(side.touched.values()) for side in sides]
        fresh = [
            t
            for t in reached
            if t > max(since - 2 * _FROM_THE_SIDE_S, on.top.since if on and not on.was_played else NEVER)
        ]
        from_the_side = any(t > since - _FROM_THE_SIDE_S for t in fresh)
        rivals = [landing.top.since for landing in other.waiting] + [self._turned]
        partnered = any(abs(since - t) < _TOGETHER_S for t in rivals)
        plays = [played.top.since for played in self._played()]
        both_sides = len(fresh) == len(sides) and since > max(plays, default=NEVER) + _STUCK_S
        from_the_side &= not any(since - _TO_THE_SIDE_S < t < since - _AT_ONCE_S for t in plays)
        if on is None or (both_sides and partnered):
            self._turned = since
            heap.lay(arrival, EventType.SPIT)
            return True
        verdict = self._rules.check_play(card.card, on.card)
        if len(heap.cards) > 1 and on.was_played and on.owner != card.owner:
            verdict = check_race(self._rules, card.card, on.card, heap.cards[-2].card, on.top.seen - on.top.since + 0.1)
        waited, covered = view.t - since, len(heap.waiting) > 1
        if waited < _TOGETHER_S and not covered and (both_sides or (verdict.is_foul and from_the_side)):
            return False  # its partner may be on the way
        if not verdict.is_foul:
            heap.lay(arrival, EventType.PLAY if verdict.is_legal else EventType.TOO_LATE, verdict)
        elif waited < 0.3 and not covered:
            return False  # the reading gets surer
        elif (
            arrival.is_beyond_doubt
            and not self._surplus.doubts(card)
            and not (partnered and (from_the_side or _fits_neither(other, self._rules)))
            and chance_it_fits(card, on, self._rules) < 0.02
            and not puts_last_foul_in_doubt(card, heap.cards, self._rules)
        ):
            heap.lay(arrival, EventType.ILLEGAL, verdict)
        else:
            heap.lay(arrival, None)
        return True

    def _watch_for_win(self, t: float) -> list[Event]:
        for player, left in self._cards().items():
            own = [card for heap in self._heaps.values() for card in heap.cards if card.owner == player]
            last = max(own, key=lambda card: card.top.since, default=None)
            owes = any(heap.cards[-1:] == [last] and heap.cards[-1].must_go_back for heap in self._heaps.values())
            if left <= 0 and last and not owes and t > last.top.since + _STANDS_S:
                self._won, self.view = True, None
                return [
                    Event(
                        t=last.top.since, called_at=t, type=EventType.WIN, player=player, estimate=self._is_estimate()
                    )
                ]
        return []

    def _gather(self, *piles: Pile) -> None:
        for pile in piles:
            self._gathered += self._heaps[pile].cards
            self._heaps[pile].cards.clear()

    def _played(self) -> list[Known]:
        cards = (*self._gathered, *self.centre_cards())
        return [card for card in cards if card.was_played]

    def _cards(self) -> dict[Player, int]:
        played = Counter(card.owner for card in self._played())
        return {player: self._dealt[player] - played[player] for player in Player}

    def _is_estimate(self) -> bool:
        return self._estimate or any(card.unexplained for card in self._played())


def _fits_neither(other: Heap, rules: Rules) -> bool:
    """Two misfits together were turned from side piles that are out of sight."""
    return any(
        chance_it_fits(Known(landing.top, None), on, rules) < 0.5
        for landing in other.waiting
        for on in other.cards[-1:]
    )
