"""Judges one round, from its deal or from wherever it was joined, until it ends."""

from dataclasses import replace
from itertools import pairwise

from referee.judging.cards import Known
from referee.judging.events import Event, EventType, Notice, breach, notice
from referee.judging.landings import LANDS_BEFORE_SEEN_S
from referee.judging.openings import Opening
from referee.judging.spit.centre import Centre
from referee.judging.spit.deal import DealJudge
from referee.judging.spit.moves import MoveJudge
from referee.judging.spit.openings import openings
from referee.judging.spit.position import Position
from referee.judging.spit.race import Ending
from referee.judging.spit.rows import Row
from referee.judging.spit.score import Score
from referee.judging.spit.spits import SpitJudge
from referee.judging.spit.tally import Tally
from referee.judging.surplus import Surplus
from referee.rules.cards import DECK, Pile, Player
from referee.rules.house import TAKE_BACK_S, Rules
from referee.rules.spit.round import TWO_HANDS
from referee.tracking.views import NEVER, Shows, TableView

_STALL_S = 0.4  # how long a stalemate must stand in plain view
_UNSURE_STALL_S = 2.0
_SITTING_S = 5.0
_PARTNER_SPITS_S = 1.2
_STILL_THE_LAST_S = 6.0  # a row that empties long after its last play was picked up, not cleared
_LAST_CARD_HIDDEN_S = 0.9
_SAME_MOMENT_S = 0.15
_ROWS_SEEN_S = 3.0
_SETTLES_S = 0.7
_HIDDEN_S = 4.0


class RoundJudge:
    def __init__(self, rules: Rules, score: Score, surplus: Surplus, fresh_deal: bool) -> None:
        self.has_begun = not fresh_deal
        self.ending: Ending | None = None
        self._rules, self._score, self._fresh_deal = rules, score, fresh_deal
        self._surplus = surplus
        self._rows = {player: Row(player, rules.stockpiles) for player in Player}
        self._centre = Centre(rules, self._rows, fresh_deal, self._call)
        self._centre.has_one_pile = any(score.reserve(player).stop == 1 for player in Player)
        self._deal = DealJudge(rules, score, self._call)
        self._moves = MoveJudge(rules, self._centre, self._call)
        self._spits = SpitJudge(rules, score, self._centre, self._rows, self._call)
        self._calls: list[Event] = []
        self._stalled_since: float | None = None
        self._stall_called = self._hidden = False
        self._quiet_until = self._now = self._stirred = self._blind = NEVER

    def judge(self, view: TableView) -> list[Event]:
        self._now, self._blind = view.t, view.blind
        if not self.has_begun:
            self._wait_for_spit(view)
        if self.has_begun:
            for player, row in self._rows.items():
                row.depths = self._score.stockpiles(player) if self._fresh_deal else None
                for move in row.update(view.rows[player], view.t):
                    self._moves.moved(row, move, view.t)
            standing = [card for card in self.centre_cards() if not card.must_go_back or card.unexplained]
            self._calls += self._surplus.check([*self._showing(), *standing], view.t)
            self._centre.update(view)
            self._moves.update(view.t)
            self._spits.update(view.t)
            self._watch_for_hidden_piles(view)
        if not self.ending and self._centre.is_settled and min(view.rows_seen.values()) > NEVER:
            self._watch_for_last_card(view.t)
            self._watch_for_stalemate(view.t)
        calls, self._calls = self._calls, []
        return calls

    def carry_on_from(self, other: "RoundJudge") -> None:
        """The same deal, seen better: what has been said about it is not said again."""
        self._deal.carry_on_from(other._deal)

    def tally(self) -> Tally:
        vanished = tuple(player for player, row in self._rows.items() for _ in range(row.vanished + len(row.in_hand)))
        return self._score.earlier + replace(self._centre.tally(), vanished=vanished)

    def centre_cards(self) -> list[Known]:
        return [card for pile in self._centre.piles.values() for card in pile.cards]

    def cards_in_play(self) -> list[Known]:
        return [*self._showing(), *self._centre.tops.values()]

    def openings(self) -> list[Opening]:
        tops = {name: top for name, top in self._centre.tops.items() if not self._centre.piles[name].waiting}
        table = Position(self._rules, self._rows, tops).table()
        return [one for row in self._rows.values() for one in openings(self._rules, table, row, tops, self._now)]

    def _showing(self) -> list[Known]:
        return [slot.showing for row in self._rows.values() for slot in row.slots.values() if slot.showing]

    def cards_in_rows(self) -> dict[Player, int]:
        """A guess, unless the row is cleared."""
        guesses = {player: sum(map(len, row.stockpiles(deepest=True))) for player, row in self._rows.items()}
        return guesses | ({self.ending.finisher: 0} if self.ending and self.ending.finisher else {})

    def was_surely_on(self, t: float) -> bool:
        """Both rows have shown a card since, and it was not the final stalemate."""
        stocked = all(row.stockpiles_seen(t) for row in self._rows.values())
        spat = sum(card.spat for card in self.tally().laid)
        could_spit = self.tally().is_clean and spat < sum(self._score.reserve(player).start for player in Player)
        return stocked and not self.ending and (could_spit or self._position().has_surely_a_move())

    def was_empty_handed(self, player: Player, pile: Pile, t: float) -> bool:
        """No card came to the pile or left it, and none left the player's row."""
        top = self._centre.tops.get(pile)
        same = top is not None and top.top.since < t - 0.3 and top.top.seen > t + 0.2
        return same and not self._centre.piles[pile].waiting and self._rows[player].is_as_it_was(t - 0.5)

    def _wait_for_spit(self, view: TableView) -> None:
        tops = [pile.top for pile in view.piles if pile.top and pile.shows == Shows.FACE]
        spat = [top.since for top in tops if top.seen > view.t - 0.5]
        faces = [[slot.top for slot in row if slot.shows == Shows.FACE] for row in view.rows.values()]
        # A card may show in the middle while the decks are shuffled, but then there are no rows.
        if not spat or not all(
            any(top and top.let_go and top.seen > view.t - _ROWS_SEEN_S for top in row) for row in faces
        ):
            self._deal.wait(view)
            return
        self.has_begun, laid_out = True, self._deal.laid_out or view
        self._deal.judge(laid_out, view.t)
        self._calls.insert(0, self._score.start(min(spat) - LANDS_BEFORE_SEEN_S, view.t))
        self._centre.has_one_pile = any(self._score.reserve(player).stop == 1 for player in Player)
        for player, row in self._rows.items():
            row.update(laid_out.rows[player], laid_out.t)

    def _call(self, event: Event) -> None:
        if event.type == EventType.FOUL and event.t < self._blind + _SETTLES_S:
            return  # what led up to it was not seen
        self._calls.append(event)
        if event.card and event.type != EventType.FOUL:
            self._stalled_since, self._stall_called, self._stirred = None, False, self._now
        if event.type in (EventType.ILLEGAL, EventType.FOUL):
            self._quiet_until = event.t + TAKE_BACK_S
        elif event.type == EventType.RETRACT or event.kind == Notice.PUT_RIGHT:
            self._quiet_until = NEVER
        elif event.type == EventType.SPIT and event.player and event.pile:
            self._spits.spat(event.player, event.pile, self._now)
            self._quiet_until = event.t + _PARTNER_SPITS_S * self._spits.lacks_a_partner
        elif event.type == EventType.PLAY:
            self._watch_for_two_hands(event)

    def _watch_for_hidden_piles(self, view: TableView) -> None:
        """Glare can pass for an arm that never leaves, or for bare table where cards are known to lie."""
        seen = {name: pile.top.seen for name, pile in view.centre.items() if pile.top}
        seen |= {name: top.top.seen for name, top in self._centre.tops.items() if view.centre[name].shows != Shows.FACE}
        hidden = {name for name, t in seen.items() if view.t - t > _HIDDEN_S and not self.ending}
        if hidden and not self._hidden and view.t - view.blind > _HIDDEN_S:
            where = f"the {min(hidden)} pile" if len(hidden) == 1 else "the centre piles"
            self._call(notice(view.t, Notice.UNSURE, f"Glare or a hand hides {where}. No calls there until I can see."))
        self._hidden = bool(hidden)

    def _watch_for_two_hands(self, play: Event) -> None:
        """One hand cannot cover both piles at the same moment, and leave a card on each."""
        pairs = [pile.cards[-2:] for pile in self._centre.piles.values()]
        if all(len(pair) == 2 and pair[1].owner == play.player and pair[1].was_played for pair in pairs):
            (left_before, left), (right_before, right) = ([card.top for card in pair] for pair in pairs)
            together = max(abs(left.since - right.since), abs(left_before.seen - right_before.seen)) < _SAME_MOMENT_S
            if together and left.since - left_before.seen < 0.55 and min(left.serial, right.serial) >= 0:
                self._call(breach(play.t, self._now, play.player, TWO_HANDS))

    def _watch_for_last_card(self, t: float) -> None:
        for player, row in self._rows.items():
            if not row.slots:
                continue
            self._infer_last_card(t, row)
            owes = any(card.must_go_back and card.owner == player for card in self._centre.tops.values())
            played = [
                Ending(player, pile.name, under.top.seen, card.top.since)
                for pile in self._centre.piles.values()
                for under, card in pairwise(pile.cards)
                if card.owner == player and card.was_played and t - card.top.since < _STILL_THE_LAST_S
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
            for name, on in self._centre.tops.items()
            if (pile := self._centre.piles[name]).touched[row.player] > (hidden := max(on.top.seen, card.top.seen))
            and t - hidden > _LAST_CARD_HIDDEN_S
            if self._rules.check_play(card.card, on.card).is_legal
        ]
        if len(piles) == 1:
            self._centre.lay_unseen(piles[0][0], card, piles[0][1] + 0.3)

    def _watch_for_stalemate(self, t: float) -> None:
        position = self._position()
        in_view = not self.ending and position.is_in_plain_view(t)
        stalled = in_view and position.seems_stalled()
        self._centre.spit_due |= stalled
        if not stalled or not position.has_surely_no_play():
            self._stalled_since = None
            self._watch_for_sitting(position, t)
            return
        since = self._stalled_since = t if self._stalled_since is None else self._stalled_since
        if self._stall_called or self._centre.awaited or t < max(self._quiet_until, since + _STALL_S):
            return
        if position.is_surely_stalled():
            self._stall_called = True
            self._call(Event(t=since, called_at=t, type=EventType.STALEMATE))
            if self._reserves_are_gone():
                self._end(Ending(None, None, since, since))
        elif t > since + _UNSURE_STALL_S:
            self._stall_called = True
            reason = "No card can be played. Spit, unless moving a card in your row would uncover another."
            self._call(replace(notice(since, Notice.NO_PLAY, reason), called_at=t))

    def _watch_for_sitting(self, position: Position, t: float) -> None:
        if (
            self._stirred == NEVER
            or self._centre.awaited
            or not all(row.is_as_it_was(self._stirred) for row in self._rows.values())
        ):
            self._stirred = t
        elif t > self._stirred + _SITTING_S and not self._stall_called and position.has_surely_a_move():
            self._stall_called = True
            self._call(replace(notice(self._stirred, Notice.STILL_A_MOVE, "There is still a move."), called_at=t))

    def _reserves_are_gone(self) -> bool:
        dealt = [sizes for player in Player if (sizes := self._score.stockpiles(player))]
        return len(dealt) == 2 and sum(card.spat for card in self.tally().laid) >= len(DECK) - sum(map(sum, dealt))

    def _position(self) -> Position:
        return Position(self._rules, self._rows, self._centre.tops)

    def _end(self, ending: Ending) -> None:
        self.ending = ending
        # A card that was read through the fingers has only just landed, and the old top showed until `after`.
        t = max((ending.after + ending.by) / 2, ending.by - LANDS_BEFORE_SEEN_S)
        self._call(Event(t=t, called_at=self._now, type=EventType.ROUND_END, player=ending.finisher))
