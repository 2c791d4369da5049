"""Ticks each lesson off when the camera sees it done, for two learners or for one alone.

The cards fall by chance, so after the first play the lesson shown is whichever the table has a use for. A step that
the learner goes past without its being seen earns no tick, and holds nothing up.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from referee.capture.arrays import Quad
from referee.coaching.activity import Activity
from referee.coaching.dealing import Dealt, Doubt, how_far, outlines
from referee.coaching.gathering import Gathering
from referee.coaching.hints import Hint, Mark, corners, hints
from referee.coaching.lessons import AFTERWARDS, FOREWORD, Step, lessons
from referee.coaching.lone_table import LEARNER
from referee.coaching.lone_umpire import LoneUmpire
from referee.coaching.places import Places, Row
from referee.coaching.slapping import Slapping
from referee.coaching.surface import Surface
from referee.coaching.ticking import Ticking
from referee.judging.events import Event, EventType, resumes_the_round
from referee.judging.openings import Do, Opening
from referee.judging.scales import BEAT_S, SAME_PLACE
from referee.judging.umpires import umpire_for
from referee.judging.view import TableView
from referee.rules.cards import Pile, Player
from referee.rules.causes import Why
from referee.rules.house import Game, Rules
from referee.rules.spit.deals import deal_for
from referee.tracking.observations import NEVER, STILL_THERE, Observation, Track
from referee.vision.geometry import project

_OPENING = Step.DEAL, Step.TOPS, Step.SPIT
_CLOSING = Step.END, *AFTERWARDS
_LINGERS_S = 1.5  # a lesson stays up at least this long after its chance has gone
_RESULT_S = 3.0  # to read how the slap came out


@dataclass(frozen=True)
class Progress:
    step: Step | None  # None when there is no more to teach in this round
    done: frozenset[Step] = frozenset()
    skipped: frozenset[Step] = frozenset()
    is_alone: bool = False
    is_due: bool = True  # the table has a use for it now
    is_in_play: bool = False
    has_begun: bool = False  # cards are being dealt or played
    doubt: Doubt | None = None  # about the deal that `step` asks for


class Tutor(Activity):
    def __init__(
        self, rules: Rules, done: Iterable[Step] = (), skipped: Iterable[Step] = (), *, is_alone: bool
    ) -> None:
        """`is_alone` is only what to expect: in Spit, the rows that are dealt settle it."""
        super().__init__()
        self._rules, self._is_alone = rules, is_alone and rules.game == Game.SPIT
        self._steps = [lesson.step for lesson in lessons(rules) if lesson.step not in FOREWORD]
        self._done, self._skipped, self._passed = set(done), set(skipped), set[Step]()
        self._umpire, self._lone, self._ticking = umpire_for(rules), LoneUmpire(rules), Ticking(rules.game)
        self._is_in_play = self._has_begun = self._is_through = self._is_reopened = False
        self._dealt, self._counted = Dealt(), set[Step]()  # and the ticks that this deal has earned
        self._due = [deal_for(rules, rules.half).stockpiles] * len(Player)
        self._landing: list[tuple[Event, set[Step]]] = []  # plays that may still be in fingers that the mask misses
        self._gathering: Gathering | None = None
        self._slapping: Slapping | None = None
        self._piles: dict[Pile, Quad] = {}  # as steadied, like the slots
        self._slots: list[Quad] = []
        self._backs: list[Track] = []  # those that lie in two players' rows, or did a moment ago
        self._unheard, self._serial = dict[int, Track](), 0  # by the umpire for two, and of which layout
        self._shown: tuple[Step | None, float] = None, NEVER  # and when it was last due
        self._first = self._now = self._slapped = self._dealt_from = NEVER
        self.progress = Progress(None)
        self._publish([])

    @property
    def motion_since(self) -> float | None:
        return None if self._is_alone else self._umpire.motion_since

    @property
    def counts_a_deal(self) -> bool:
        return not self._is_in_play and (self._gathering is None or bool(self._gathering.piles_taken))

    @property
    def view(self) -> TableView | None:
        return (None if self._gathering else self._lone.view) if self._is_alone else self._umpire.view

    def skip(self, step: Step) -> None:
        self._skipped.add(step)
        self._publish([])

    def reopen(self, step: Step) -> None:
        """One that was skipped, or gone past."""
        self._skipped.discard(step)
        self._passed.discard(step)
        self._is_reopened, self._shown = True, (step, self._now)
        self._publish([])

    def go_on_alone(self) -> None:
        self._is_alone, self._dealt, self._umpire = True, Dealt(), umpire_for(self._rules)
        self._publish([])

    def confirm(self) -> None:
        """The learner has counted the deal that the camera could not."""
        if self.progress.doubt and self.progress.step:
            self._done.add(self.progress.step)
            self._publish([])

    def see(self, observation: Observation, surface: Surface | None, places: Places) -> list[Event]:
        self._now, calls = observation.t, self._follow_two(observation)
        self._first = self._now if self._first == NEVER else self._first
        if self._slapping:
            self._slapping.hear(observation.knocks)
        if surface and self._rules.game == Game.SPIT:
            rows = self._gathering.new_rows(places) if self._gathering else places.rows()
            alone = self._follow_one(surface, places, rows)
            calls = alone if self._is_alone else calls
            self._watch_table(surface, places, rows)
        for call in calls:
            self._hear(call, places)
        while self._landing and self._now > self._landing[0][0].t + BEAT_S:
            self._done |= self._landing.pop(0)[1]
        openings = self._lone.openings() if self._is_alone else self._umpire.openings() if surface else []
        if surface:
            self._publish(openings)
            self.hints = self._hints(surface, places, openings)
        return calls

    def _follow_two(self, observation: Observation) -> list[Event]:
        """That is costly, so with one learner the tracks are only kept, in case another sits down."""
        if observation.tracks is not None and observation.layout:
            kept = self._unheard if self._serial == observation.layout.serial else {}
            latest = kept | {track.id: track for track in observation.tracks}
            self._unheard = {key: one for key, one in latest.items() if one.gone == STILL_THERE and self._is_alone}
            self._serial, observation = observation.layout.serial, replace(observation, tracks=tuple(latest.values()))
        return [] if self._is_alone else self._umpire.judge(observation)

    def _follow_one(self, surface: Surface, places: Places, rows: Sequence[Row]) -> list[Event]:
        """It also notices when there are two learners after all, or only one."""
        dealt = [row for row in rows if sum(one.is_dealt for one in row.places) > len(Pile)]
        fewest = self._rules.stockpiles - (0 if self._is_in_play else 1)  # a stray card makes a row of the centre piles
        if self._is_alone and len(dealt) > 1 and len(dealt[1].places) >= fewest:
            self._is_alone = self._is_in_play = False
        if self._gathering and not self._gathering.dealing:
            slap = self._slapping.watch(surface) if self._slapping else None
            return [slap] if slap else []
        if not self._is_alone and (self._is_in_play or self._umpire.view):
            return []
        if self._lone.is_swept and self._lone.is_mostly_played and self._is_in_play:  # its end was missed
            self._end_the_round(places)
            return []
        if self._lone.is_swept or self._lone.is_cleared:
            self._lone, self._is_in_play = LoneUmpire(self._rules), False
        calls, view = self._lone.judge(surface, rows), self._lone.view
        if not self._is_alone and view and len(view.layout.piles) == len(Pile) and self._dealt.doubt == Doubt.ONE_ROW:
            self._is_alone = True
            self._done |= {Step.TOPS, Step.SPIT} if all(place.is_face_up for place in rows[0].places) else set()
        return calls + self._watch_for_a_slap(surface) if self._is_alone else calls

    def _watch_for_a_slap(self, surface: Surface) -> list[Event]:
        """The learner may know that the row has gone before the camera is sure."""
        if not self._lone.has_begun or len(self._piles) < len(Pile):
            self._slapping = None
            return []
        if not self._slapping:
            row = complex(*np.mean(self._slots, axis=(0, 1)).tolist()) if self._slots else None
            self._slapping = Slapping(LEARNER, self._piles, row)
        self._slapping.after = self._lone.last_played if self._lone.looks_cleared else math.inf
        if not (slap := self._slapping.watch(surface)):
            return []
        return [slap] if self._lone.is_cleared else [self._lone.end(surface.t), slap]

    def _watch_table(self, surface: Surface, places: Places, rows: Sequence[Row]) -> None:
        if view := self.view:
            to_steady = surface.to_steady @ view.to_picture
            tops = {one.place: one.track.quad for one in view.cards if isinstance(one.place, Pile)}
            self._piles |= {pile: project(to_steady, quad) for pile, quad in tops.items()}
        if self._is_in_play and (self._lone.turned_up if self._is_alone else view and self._turns_up(view)):
            self._done.add(Step.TURN_UP)
        if self._gathering:
            self._watch_gathering(self._gathering, surface, places)
        if not self._is_in_play:
            self._watch_deal(surface, rows, places)

    def _turns_up(self, view: TableView) -> bool:
        in_rows = [lying for lying in view.cards if not view.layout.is_in_centre(lying.track.at)]
        faces, backs = [lying.track for lying in in_rows if lying.card], self._backs
        turning = [back for back in backs if back.seen > view.t - _LINGERS_S]
        self._backs = list({one.id: one for one in (*turning, *(o.track for o in in_rows if not o.card))}.values())
        return any(face.since > back.since and abs(face.at - back.at) < SAME_PLACE for face in faces for back in backs)

    def _watch_deal(self, surface: Surface, rows: Sequence[Row], places: Places) -> None:
        due = self._due[:1] if self._is_alone else self._due
        self._dealt = dealt = how_far(surface, rows, due, places)
        laid = [
            place for row in rows[: len(due)] if len(row.places) > 1 for place in row.stockpiles(self._rules.stockpiles)
        ]
        self._has_begun |= sum(place.since > self._first + 2 * BEAT_S for place in laid) > 2
        self._slots = [place.quad for place in laid] or self._slots
        self._dealt_from = min((place.since for place in laid), default=self._dealt_from)
        earned = {Step.DEAL: dealt.is_counted, Step.TOPS: dealt.are_tops_up}
        earned[Step.DEAL_AGAIN] = bool(self._gathering) and dealt.are_tops_up and dealt.is_mostly_seen
        self._counted |= {step for step, is_earned in earned.items() if is_earned} - self._done
        self._done |= self._counted
        if dealt.doubt == Doubt.TOO_MANY_PILES:  # the row was only right on its way to being wrong
            self._done, self._counted = self._done - self._counted, set()

    def _watch_gathering(self, gathering: Gathering, surface: Surface, places: Places) -> None:
        gathering.watch(surface, places)
        if gathering.piles_taken:
            self._slapping = None
            self._passed.add(Step.END)
        if gathering.piles_taken >= (1 if self._is_alone else max(len(self._piles), 1)):
            self._done |= {Step.FIRST, Step.TAKE}
        if gathering.emptied is not None:
            self._done.add(Step.LEFTOVERS)
        if gathering.was_shuffled:
            self._done.add(Step.SHUFFLE)
        if gathering.dealing is not None:
            self._passed |= {*_CLOSING} - {Step.DEAL_AGAIN}

    def _hear(self, call: Event, places: Places) -> None:
        is_on = self._is_in_play or (self._gathering and not self._gathering.piles_taken)  # a last card may come late
        if call.type in (EventType.SPIT, EventType.PLAY) and not is_on:
            self._begin_the_round()
        steps = self._ticking.hear(call) & {*self._steps}
        if self._is_alone and call.type == EventType.PLAY:
            self._landing.append((call, steps))
        else:
            self._done |= steps
        if call.type == EventType.RETRACT:
            self._landing = [(play, steps) for play, steps in self._landing if play.card != call.card]
        if call.type == EventType.PLAY:
            self._passed.update(_OPENING)
        elif call.why == Why.READY and self._rules.game == Game.SPEED:  # only its four places have been seen
            self._dealt = Dealt(doubt=Doubt.UNCOUNTED)
        elif call.type == EventType.ROUND_END:
            self._end_the_round(places)
        elif resumes_the_round(call):
            self._gathering, self._is_in_play = None, True
        elif call.type == EventType.SLAP:
            self._slapped, self._slapping = self._now, None
        elif call.type == EventType.COUNT and call.deals:
            self._slapped, self._due = self._now, [deal.stockpiles for deal in call.deals.values()]
        elif call.type == EventType.WIN:
            self._is_through = True

    def _begin_the_round(self) -> None:
        self._is_through |= self._gathering is not None
        self._passed |= {Step.DEAL, Step.TOPS}
        self._is_in_play = self._has_begun = True
        self._gathering, self._slapping, self._dealt, self._counted = None, None, Dealt(), set()
        if self._is_alone:
            self._ticking = Ticking(self._rules.game)

    def _end_the_round(self, places: Places) -> None:
        self._is_in_play = self._is_through = self._is_reopened = False
        self._backs = []
        self._passed -= {*_CLOSING}
        piles, is_cleared = list(self._piles.values()), self._is_alone and self._lone.is_cleared
        self._gathering = Gathering(self._now, places, piles, self._slots, self._dealt_from, is_cleared=is_cleared)

    def _publish(self, openings: Sequence[Opening]) -> None:
        left = [step for step in self._steps if step not in self._done | self._skipped | self._passed]
        due = self._steps_due(left, openings)
        self._is_through |= bool(self._gathering and self._gathering.dealing and not due)
        shown, due_at = self._shown
        if shown not in left or (due and shown not in due and self._now > due_at + _LINGERS_S):
            shown = next(iter(due or left), None)
        self._shown = shown, self._now if shown in due else due_at
        is_due = self._now <= self._shown[1] + _LINGERS_S
        if self._now < self._slapped + _RESULT_S and shown == Step.TAKE:
            shown = Step.FIRST
        is_asked = shown == Step.DEAL or (shown == Step.DEAL_AGAIN and self._dealt.are_tops_up)
        self.progress = Progress(
            None if self._is_through and not self._is_reopened else shown,
            frozenset(self._done),
            frozenset(self._skipped - self._done),
            is_alone=self._is_alone,
            is_due=is_due,
            is_in_play=self._is_in_play,
            has_begun=self._has_begun,
            doubt=self._dealt.doubt if is_asked and is_due else None,
        )

    def _steps_due(self, left: Sequence[Step], openings: Sequence[Opening]) -> list[Step]:
        if self._gathering:
            return [step for step in left if step in _CLOSING][:1]
        if opening := [step for step in left if step in _OPENING and (step == Step.SPIT or not self._is_in_play)]:
            return opening[:1]
        chances = {_teaches(opening) for opening in openings}
        if self._ticking.is_stalled:
            chances.add(Step.STALEMATE)
        if Step.ACE in chances or (self._rules.game == Game.CALIFORNIA and not self._is_in_play):
            chances.add(Step.PLAY)
        if self._is_in_play and self._rules.game == Game.SPEED and Step.PLAY not in left:
            chances.add(Step.DRAW)
        return [step for step in left if step in chances]

    def _hints(self, surface: Surface, places: Places, openings: Sequence[Opening]) -> list[Hint]:
        step, players, view = self.progress.step, 1 if self._is_alone else len(Player), self.view
        rows = self._gathering.new_rows(places) if self._gathering else places.rows()

        def marked(mark: Mark, text: str, quad: Quad) -> Hint:
            return Hint(mark, text, corners(project(surface.to_picture, quad)))

        is_laid_out = view and self._rules.game != Game.SPIT
        if step in (Step.DEAL, Step.DEAL_AGAIN) and self.progress.is_due and not is_laid_out:
            return outlines(surface, rows, self._rules, players)
        if step == Step.TOPS:
            piles = (row.stockpiles(self._rules.stockpiles) for row in rows[:players] if row.places[1:])
            backs = (place for row in piles for place in row if not place.is_face_up)
            return [marked(Mark.TURN_UP, "Turn up", place.quad) for place in backs]
        if self._gathering:
            smaller = min(self._piles, key=self._ticking.heights.__getitem__, default=None)
            is_wanted = step == Step.END or (step == Step.TAKE and self._is_alone)
            return [marked(Mark.SLAP, "Smaller", self._piles[smaller])] if smaller and is_wanted else []
        if self._is_alone and (pile := self._lone.owes) in self._piles and pile:
            return [marked(Mark.PLAY, "And one here", self._piles[pile])]
        taught = [one for one in openings if _teaches(one) == step != Step.PLAY]
        return hints(taught or openings, list(Player), view.to_picture) if view else []


def _teaches(opening: Opening) -> Step:
    if opening.do in (Do.PLAY, Do.FIT) and "A" in opening.ranks and len(set(opening.ranks)) > 1:
        return Step.ACE
    return {Do.TURN_UP: Step.TURN_UP, Do.MOVE: Step.SLOT}.get(opening.do, Step.PLAY)
