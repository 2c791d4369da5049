"""Judges one round, from wherever it was joined until it ends."""

from itertools import pairwise

from referee.judging.cards import chance_it_fits
from referee.judging.centre import LANDS_BEFORE_SEEN_S, Centre
from referee.judging.events import Event, EventType, Notice
from referee.judging.race import Ending
from referee.judging.rows import Row
from referee.rules.cards import Pile, Player
from referee.rules.spit import Rules
from referee.rules.table import Table
from referee.tracking.views import NEVER, TableView

_STALL_S = 0.4  # how long a stalemate must stand in plain view
_MISREAD_PLAY = 0.2  # no stalemate if misreading hides this many open plays, on average
_UNSURE_STALL_S = 2.0
_PARTNER_SPITS_S = 1.2
_STILL_THE_LAST_S = 6.0  # a row that empties long after its last play was picked up, not cleared
_LAST_CARD_HIDDEN_S = 0.9


class RoundJudge:
    def __init__(self, rules: Rules, fresh_deal: bool) -> None:
        self.rows = {player: Row(player, rules.stockpiles, fresh_deal) for player in Player}
        self.centre = Centre(rules, self.rows, fresh_deal, self._call)
        self.ending: Ending | None = None
        self._rules = rules
        self._calls: list[Event] = []
        self._stalled_since: float | None = None
        self._stall_called = False
        self._quiet_until = self._now = NEVER

    def judge(self, view: TableView) -> list[Event]:
        self._now = view.t
        for player, row in self.rows.items():
            for card in row.update(view.rows[player], view.t):
                self._call(
                    Event(t=card.top.since, called_at=view.t, type=EventType.MOVE, player=player, card=card.card)
                )
        self.centre.update(view)
        if not self.ending and self.centre.is_settled:
            self._watch_for_last_card(view)
            self._watch_for_stalemate(view)
        calls, self._calls = self._calls, []
        return calls

    def _call(self, event: Event) -> None:
        self._calls.append(event)
        if event.card:
            self._stalled_since, self._stall_called = None, False
        if event.type == EventType.ILLEGAL:
            self._quiet_until = event.t + self._rules.take_back_s
        elif event.type == EventType.RETRACT:
            self._quiet_until = NEVER
        elif event.type == EventType.SPIT and self.centre.spits % 2:
            self._quiet_until = event.t + _PARTNER_SPITS_S
        elif event.type == EventType.SPIT:
            self._quiet_until = NEVER

    def _watch_for_last_card(self, view: TableView) -> None:
        for player, row in self.rows.items():
            if not view.rows_seen[player] or not row.slots:
                continue
            self._infer_last_card(view.t, row)
            owes = any(card.must_go_back and card.owner == player for card in self.centre.tops)
            played = [
                Ending(player, pile.name, under.top.seen, card.top.since)
                for pile in self.centre.piles.values()
                for under, card in pairwise(pile.cards)
                if card.owner == player and card.was_played and view.t - card.top.since < _STILL_THE_LAST_S
            ]
            if played and not owes and row.is_cleared():
                self._end(max(played, key=lambda ending: ending.by))
                return

    def _infer_last_card(self, t: float, row: Row) -> None:
        """The race for the piles may bury the last card before it is seen."""
        if len(row.in_hand) != 1 or not all(slot.emptied for slot in row.slots.values()):
            return
        card = row.in_hand[0]
        piles = [
            (pile, hidden)
            for pile, on in zip(self.centre.piles.values(), self.centre.tops, strict=True)
            if pile.touched[row.player] > (hidden := max(on.top.seen, card.top.seen))
            and t - hidden > _LAST_CARD_HIDDEN_S
            if self._rules.check_play(card.card, on.card).is_legal
        ]
        if len(piles) == 1:
            self.centre.lay_unseen(piles[0][0], card, piles[0][1] + 0.3)

    def _watch_for_stalemate(self, view: TableView) -> None:
        tops = self.centre.tops
        in_view = all(view.rows_seen.values()) and all(row.is_in_plain_view(view.t) for row in self.rows.values())
        in_view = in_view and all(card.top.seen > view.t - 0.3 for card in tops)
        stalled = in_view and not self.ending and self._rules.is_stalemate(self._table(deepest=False))
        self.centre.spit_due |= stalled
        faces = [card for row in self.rows.values() for card in row.cards()]
        if not stalled or sum(chance_it_fits(card, on, self._rules) for card in faces for on in tops) > _MISREAD_PLAY:
            self._stalled_since = None
            return
        since = self._stalled_since = view.t if self._stalled_since is None else self._stalled_since
        if self._stall_called or view.t < max(self._quiet_until, since + _STALL_S):
            return
        if self._rules.is_stalemate(self._table(deepest=True)):
            self._stall_called = True
            self._call(Event(t=since, called_at=view.t, type=EventType.STALEMATE))
            counted = all(row.was_seen_dealt_in_full for row in self.rows.values())
            if counted and self.centre.spits >= self._rules.reserve_cards:
                self._end(Ending(None, None, since, since))
        elif view.t > since + _UNSURE_STALL_S:
            self._stall_called = True
            reason = "No card can be played. Spit, unless moving a card to an empty slot would uncover another."
            self._call(Event(t=since, called_at=view.t, type=EventType.NOTICE, kind=Notice.NO_PLAY, reason=reason))

    def _table(self, deepest: bool) -> Table:
        rows = {player: row.stockpiles(deepest) for player, row in self.rows.items()}
        return Table(
            rows,
            {pile: (top.card,) for pile, top in zip(Pile, self.centre.tops, strict=True)},
            dict.fromkeys(Player, ()),
        )

    def _end(self, ending: Ending) -> None:
        self.ending = ending
        t = max(ending.after, ending.by - LANDS_BEFORE_SEEN_S)
        self._call(Event(t=t, called_at=self._now, type=EventType.ROUND_END, player=ending.finisher))
