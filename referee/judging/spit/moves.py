"""Judges each card that goes from one slot to another."""

from collections.abc import Callable
from dataclasses import dataclass

from referee.judging.cards import Known, chance_it_fits
from referee.judging.events import Event, EventType, breach, put_right
from referee.judging.landings import LANDS_BEFORE_SEEN_S
from referee.judging.spit.centre import Centre
from referee.judging.spit.rows import Moved, Row, Slot
from referee.rules.house import Rules
from referee.rules.spit.round import check_new_stockpile, check_stacking
from referee.rules.verdicts import Verdict
from referee.tracking.views import Shows
from referee.vision.geometry import overlap

_SETTLES_S = 0.7  # for a card that seems covered to turn up elsewhere
_PATIENCE_S = 2.5
_SURE = 0.95
_COVERS = 0.3


@dataclass(frozen=True)
class _Pending:
    row: Row
    move: Moved
    went_to_centre: bool  # the hand did, since the slot was last seen, so its card may have been played


class MoveJudge:
    def __init__(self, rules: Rules, centre: Centre, call: Callable[[Event], None]) -> None:
        self._rules, self._centre, self._call = rules, centre, call
        self._pending: list[_Pending] = []
        self._misplaced: dict[Known, Slot] = {}  # with where each belongs

    def moved(self, row: Row, move: Moved, now: float) -> None:
        card = move.card
        self._call(Event(t=card.top.since, called_at=now, type=EventType.MOVE, player=row.player, card=card.card))
        was_misplaced = self._misplaced.pop(move.was, None) is move.target
        if was_misplaced:
            self._call(put_right(now, row.player))
        if move.covered and self._rules.equal_rank_stacking and move.covered.card.rank == card.card.rank:
            row.bury(move.target, move.covered)  # at once, since the next card may be on top before it settles
        elif not was_misplaced and not any(
            other.move.card is move.was and other.move.source is move.target for other in self._pending
        ):
            since = move.onto.seen if move.onto else now
            went = any(pile.touched[row.player] > since for pile in self._centre.piles.values())
            self._pending.append(_Pending(row, move, went))

    def update(self, now: float) -> None:
        self._pending = [pending for pending in self._pending if not self._resolve(pending, now)]

    def _resolve(self, pending: _Pending, now: float) -> bool:
        row, move, card = pending.row, pending.move, pending.move.card
        waited = now - card.arrived
        if waited < _SETTLES_S:
            return False
        if waited > _PATIENCE_S or move.target.showing is not card:
            return True
        if move.covered in row.in_hand and move.covered:
            recent = [top for pile in self._centre.piles.values() for top in pile.cards[-3:]]
            fits = any(chance_it_fits(move.covered, top, self._rules) > 0.1 for top in recent)
            verdict = check_stacking(self._rules, card.card, move.covered.card)
            if pending.went_to_centre and (fits or not self._centre.is_settled) and not verdict.is_legal:
                return True
            row.bury(move.target, move.covered)
            if move.covered.sureness < _SURE and self._rules.equal_rank_stacking:
                return True
        elif move.onto and move.onto.shows == Shows.BACK:
            # A patch of cloth beside an empty slot can pass for a back, but the card then does not cover it.
            if pending.went_to_centre or overlap(move.onto.quad, card.top.quad) < _COVERS:
                return True
            verdict = check_stacking(self._rules, card.card, None)
        elif any(other.row is row and other.move.card.arrived > card.arrived for other in self._pending):
            return True  # if there are too many now, the later move made them so
        else:
            verdict = check_new_stockpile(self._rules, card.card, row.stockpiles_seen(card.arrived))
            if verdict.is_legal:
                return False  # a hand may yet uncover more of the row
        self._blame(pending, verdict, now)
        return True

    def _blame(self, pending: _Pending, verdict: Verdict, now: float) -> None:
        move = pending.move
        if verdict.is_foul and move.was.likeness(move.card.top) > 0.6 and move.card.sureness > _SURE:
            self._misplaced[move.card] = move.source
            t = move.card.arrived - LANDS_BEFORE_SEEN_S
            self._call(breach(t, now, pending.row.player, verdict, move.card.card))
