"""Ticks each lesson off when the camera sees it done.

The cards fall by chance, so after the first play the lesson shown is whichever the table has a use for.
Lessons that are only read are left out, so that they can hold nothing up.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from referee.capture.arrays import Quad
from referee.coaching.dealing import Ghosts, row_lengths
from referee.coaching.hints import Hint, Mark, corners, hints
from referee.coaching.lessons import AFTERWARDS, FOREWORD, Step, lessons
from referee.judging.events import Event, EventType, Notice, is_wrong_deal, resumes_the_round
from referee.judging.openings import Do, Opening
from referee.judging.view import TableView
from referee.pipeline import Moment
from referee.rules.cards import Pile, Player
from referee.rules.house import Game, Rules
from referee.tracking.observations import Track
from referee.vision.coding import Kind
from referee.vision.geometry import project

_OPENING = (Step.DEAL, Step.TOPS, Step.SPIT, Step.PLAY)
_STEADY_S = 0.5  # a hand may hide a pile, or carry a card past the end of a row
_LINGERS_S = 1.5  # a lesson stays up at least this long after its chance has gone


@dataclass(frozen=True)
class Progress:
    step: Step | None  # None when the round is over
    done: frozenset[Step]
    is_due: bool  # the table has a use for it now
    is_misdealt: bool = False


class Tutor:
    def __init__(self, rules: Rules, done: frozenset[Step] = frozenset()) -> None:
        self._rules, self._ghosts = rules, Ghosts(rules)
        self._steps = [lesson.step for lesson in lessons(rules) if lesson.step not in FOREWORD + AFTERWARDS]
        self._done = set(done)
        self._shown: tuple[Step | None, float] = None, 0  # and when it was last due
        self._stalled = self._ended = self._is_misdealt = self._was_told = False
        self._rows: tuple[list[int], float] = [], 0  # their lengths, and since when
        self._skipped = set[Step]()
        self._ranks: dict[Pile | None, str] = {}
        self._heights = Counter[Pile | None]()
        self._backs: list[Track] = []  # those that lie in the rows, or did a moment ago
        self._slap: list[Hint] = []
        self._was_seen: TableView | None = None

    def skip(self, step: Step) -> None:
        self._done.add(step)
        self._skipped.add(step)

    def hear(self, calls: Iterable[Event]) -> None:
        """`watch` does this for its own frame. A slap may be called on a frame in which no cards are read."""
        for call in calls:
            self._hear(call)

    def watch(self, moment: Moment, openings: list[Opening]) -> tuple[Progress, list[Hint]]:
        assert moment.detections.look
        cards = [reading for reading in moment.detections.look.readings if reading.is_card and reading.clear > 0.7]
        quads, faces = [card.quad for card in cards], [card.quad for card in cards if card.kind == Kind.FACE]
        self._watch_rows(moment.table)
        self.hear(moment.calls)
        if self._rules.game == Game.SPIT and Step.SPIT not in self._done:
            self._watch_deal(moment.frame.t, quads, faces)
        progress = self._progress(moment.frame.t, openings)
        if progress.step == Step.DEAL:
            return progress, self._ghosts.hints(moment.frame.picture.shape[1::-1], quads)
        if progress.step == Step.TOPS:
            rows = [card for card in cards if card.kind == Kind.BACK and _has_neighbour(card.quad, quads)]
            return progress, [Hint(Mark.TURN_UP, "Turn up", corners(card.quad)) for card in rows]
        if self._ended or not moment.table:
            return progress, self._slap if progress.step else []
        taught = [one for one in openings if _teaches(one) == progress.step and progress.step != Step.PLAY]
        return progress, hints(taught or openings, list(Player), moment.table.to_picture)

    def _watch_deal(self, t: float, cards: list[Quad], faces: list[Quad]) -> None:
        """A tick is taken back if a row grows too long, or the umpire objects to the deal."""
        due, lengths = self._rules.stockpiles, row_lengths(cards)
        self._rows = self._rows if lengths == self._rows[0] else (lengths, t)
        are_up = row_lengths(faces) == [due, due]
        if t > self._rows[1] + _STEADY_S and lengths and not are_up:
            self._is_misdealt = max(lengths) > due or (self._is_misdealt and lengths != [due, due])
        if self._was_told or (self._is_misdealt and not are_up):
            self._done -= {Step.DEAL, Step.TOPS} - self._skipped
        elif are_up and (lengths == [due, due] or t > self._rows[1] + _LINGERS_S):  # a reserve may lie in line
            self._done |= {Step.DEAL, Step.TOPS}
        elif lengths == [due, due]:
            self._done.add(Step.DEAL)

    def _watch_rows(self, view: TableView | None) -> None:
        if view is None:
            return
        in_rows = [lying for lying in view.cards if not view.layout.is_in_centre(lying.track.at)]
        faces = [lying.track for lying in in_rows if lying.card]
        if Step.SPIT in self._done and any(
            face.since > back.since and abs(face.at - back.at) < 0.6 for face in faces for back in self._backs
        ):
            self._done.add(Step.TURN_UP)
        turning = [back for back in self._backs if back.seen > view.t - _LINGERS_S and Step.SPIT in self._done]
        backs = {back.id: back for back in (*turning, *(lying.track for lying in in_rows if not lying.card))}
        self._backs, self._was_seen = list(backs.values()), view

    def _hear(self, call: Event) -> None:
        if is_wrong_deal(call):
            self._was_told = True
        elif call.kind == Notice.FOUND_TABLE:
            self._was_told = False
            self._done |= {Step.DEAL} if self._rules.game == Game.SPEED else set()
        elif call.type == EventType.ROUND_START:
            self._done |= {Step.DEAL, Step.TOPS, *self._stalemate()}
            self._stalled, self._ended, self._heights = False, False, Counter()
        elif call.type == EventType.SPIT:
            if self._stalled or (self._rules.game == Game.SPEED and Step.PLAY in self._done):
                self._done.add(Step.STALEMATE)
            self._done |= {Step.DEAL, Step.TOPS, Step.SPIT}
            self._stalled = False
        elif call.type == EventType.PLAY and call.card:
            self._done.update(_OPENING)
            if "A" in (call.card.rank, self._ranks.get(call.pile)):
                self._done.add(Step.ACE)
        elif call.type == EventType.MOVE:
            self._done.add(Step.SLOT)
        elif call.type == EventType.STALEMATE or call.kind == Notice.NO_PLAY:
            self._stalled = True
        elif call.type == EventType.ROUND_END:
            self._ended, self._slap = True, self._smaller_pile()
        elif resumes_the_round(call):
            self._ended, self._done = False, self._done - {Step.END}
        elif call.type in (EventType.SLAP, EventType.WIN) or (call.type == EventType.COUNT and call.deals):
            self._done.add(Step.END)
        if call.card and call.pile:
            self._ranks[call.pile] = "" if call.type == EventType.RETRACT else call.card.rank
            self._heights[call.pile] += -1 if call.type == EventType.RETRACT or call.kind == Notice.WITHDRAWN else 1

    def _stalemate(self) -> set[Step]:
        return {Step.STALEMATE} if self._stalled else set()

    def _smaller_pile(self) -> list[Hint]:
        view, smaller = self._was_seen, min(Pile, key=self._heights.__getitem__)
        top = view and next((lying.track for lying in view.cards if lying.place == smaller), None)
        return [Hint(Mark.SLAP, "Smaller", corners(project(view.to_picture, top.quad)))] if view and top else []

    def _progress(self, t: float, openings: list[Opening]) -> Progress:
        left = [step for step in self._steps if step not in self._done]
        if not left or Step.END in self._done:
            return Progress(None, frozenset(self._done), False)
        chances = {*map(_teaches, openings), *self._stalemate()}
        due = [step for step in left if step in chances]
        due = [Step.END] if self._ended else left[:1] if left[0] in _OPENING and not self._stalled else due
        shown, due_at = self._shown
        if shown not in left or (shown not in due and due and t > due_at + _LINGERS_S) or self._ended:
            shown = (due or left)[0]
        self._shown = shown, t if shown in due else due_at
        is_misdealt = (self._is_misdealt or self._was_told) and Step.DEAL not in self._done
        return Progress(shown, frozenset(self._done), t <= self._shown[1] + _LINGERS_S, is_misdealt)


def _teaches(opening: Opening) -> Step:
    if opening.do in (Do.PLAY, Do.FIT) and "A" in opening.ranks:
        return Step.ACE
    return {Do.TURN_UP: Step.TURN_UP, Do.MOVE: Step.SLOT}.get(opening.do, Step.PLAY)


def _has_neighbour(card: Quad, cards: list[Quad]) -> bool:
    """A stockpile has another beside it. A reserve, which stays face down, lies apart."""
    across = card[1] - card[0]
    beside = [card.mean(axis=0) + side * across * 1.3 for side in (-1, 1)]
    return any(np.hypot(*(other.mean(axis=0) - at)) < np.hypot(*across) * 0.55 for other in cards for at in beside)
