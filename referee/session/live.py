"""A match that is refereed and saved as it goes."""

import threading
import warnings
from collections import deque
from collections.abc import Collection, Generator, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import datetime
from os import PathLike

from referee.capture.frames import Frame, Source
from referee.coaching.review.reviewer import Reviewer
from referee.errors import RecordingWarning, RefereeError
from referee.judging.events import Event, EventType
from referee.judging.interrupted import Way
from referee.judging.learning.learner import learnt
from referee.match.checks import checked_format, checked_handicap
from referee.match.correction_checks import checked
from referee.match.corrections import Correction
from referee.match.endings import early_result
from referee.match.highlights import Spotter
from referee.match.lapses import Review
from referee.match.log import Entry, Setup, Sitting
from referee.match.scorer import Scorer
from referee.match.state import Call, MatchState
from referee.pipeline import Moment, Observer, open_source
from referee.rules.cards import Player
from referee.rules.formats import Format
from referee.rules.house import Rules
from referee.session.remembering import as_they_play
from referee.store.footage import Footage
from referee.store.journal import Journal
from referee.store.logs import making_sense_of
from referee.store.players import checked_opponents
from referee.store.recorder import BEFORE_S, KEPT_S, Recorder, is_clipped, span_of
from referee.store.saved import SavedMatch, Store
from referee.store.videos import is_same_video, sitting_at
from referee.tracking.observations import Observation
from referee.vision.runtimes import Networks
from referee.vision.steps import Steps

_SYNC_EVERY_S = 0.5
_BREAK_S = 10.0  # left on the match's clock between two sittings, so that their clips cannot overlap


class LiveMatch:
    """Iterate over it, or drive it with `begin`, `step` and `end`. Each call is on disk before it is given out.

    `challenge`, `correct` and `state` may be used from any thread. After a win, the next deal starts a new match.
    """

    def __init__(
        self,
        source: str | PathLike[str] | int | Source,
        rules: Rules | None = None,
        *,
        cards: int | None = None,
        names: Mapping[Player, str] | None = None,
        store: Store | None = None,
        microphone: bool = False,
        format: Format | None = None,
        handicap: int = 0,
        learns: Collection[str] = (),
    ) -> None:
        """The rules that it `learns` are taken from the play, or from these players' last match."""
        rules = rules or Rules()
        terms = checked_format(format or Format(), rules.game), checked_handicap(handicap, rules.game)
        store = store or Store()
        setup = Setup(rules, checked_opponents(names or {}, store), cards, _now(), *terms, tuple(learns))
        setup = as_they_play(setup, store)
        setup = replace(setup, cards=setup.first_deal) if cards is None else setup
        self._store, self._lock, self._trouble = store, threading.RLock(), deque[RecordingWarning]()
        self.scorer, self._spotter = Scorer(setup, ()), Spotter()
        self.observer = Observer(setup.rules.game, finds_game="game" in self.scorer.umpire.learner.learns)
        self._reviewer = Reviewer(lambda: self.state().calls, lambda: self.rules)
        self.journals = [Journal(self._store.shelf, self._trouble.append, setup)]
        self.source = open_source(source, microphone=microphone)
        file = self.source.path and self.source.path.resolve()
        self._sitting = sitting_at(file)
        self.recorder = Recorder(self._trouble.append, live=file is None)
        self._now = self._synced = self.source.start
        self._seen_until: float | None = None  # while a file is watched again up to where it was left
        self._watched = self.has_stopped = self._has_said_result = False

    @classmethod
    def resume(
        cls,
        match: SavedMatch,
        source: str | PathLike[str] | int | Source,
        *,
        microphone: bool = False,
        way: str = Way.PLAY_ON,
    ) -> "LiveMatch":
        """The video that the match was left in is taken up where it stopped. Any other source is a new sitting."""
        if way not in list(Way):
            raise RefereeError(f'A match cannot be resumed by "{way}". Choose from {", ".join(Way)}.')
        live, entries = cls(source, match.rules, store=match.store, microphone=microphone), match.entries()
        if (state := match.folded(entries)).is_over:
            result = f"{match.setup.who(state.winner)} won" if state.winner else "it was a draw"
            raise RefereeError(f"Match {match.number} is over: {result}. Start a new one.")
        live.scorer = scorer = Scorer(match.setup, entries)
        live.journals = [Journal(match.shelf, live._trouble.append, match.setup, match.number, entries)]
        last = max((entry.called_at for entry in entries if isinstance(entry, Event)), default=0)
        sittings = [(n, entry) for n, entry in enumerate(entries) if isinstance(entry, Sitting)]
        with making_sense_of(match.number):
            at, sitting = sittings[-1]
        if is_same_video(sitting, live._sitting):
            live._sitting, live._seen_until = sitting, last
            if at:
                scorer.brief(entries[:at], sitting.way)
        elif any(is_same_video(earlier, live._sitting) for _, earlier in sittings):
            raise RefereeError(
                f"Match {match.number} has the calls of {live.source.name} already, and has gone on since. "
                "Resume it with the latest video, or with a new one."
            )
        else:
            last = max([last, *(piece.end for piece in match.shelf.everything(match.number))])
            live._sitting = replace(live._sitting, offset=last + _BREAK_S - live.source.start, way=Way(way))
        live._now = live._synced = max(last, live.source.start + live._sitting.offset)
        return live

    @property
    def number(self) -> int | None:
        """The match's number in the store, once its first call has been saved."""
        return self.journal.number

    @property
    def rules(self) -> Rules:
        """Those in force."""
        return self.scorer.fold.rules

    @property
    def now(self) -> float:
        """The time of the latest frame, on the match's clock."""
        return self._now

    @property
    def seen_until(self) -> float:
        """On the source's own clock: how far a video that is watched again had been refereed."""
        return (self._seen_until or float("-inf")) - self._sitting.offset

    def state(self) -> MatchState:
        with self._lock:
            return self.scorer.fold.state

    def challenge(self, player: Player | None = None) -> Call:
        """Keeps the last 30 s as a clip."""
        with self._lock:
            self._check_is_on()
            call = self._log(Event(t=self._now, called_at=self._now, type=EventType.CHALLENGE, player=player))[0]
            self._clip(self._now - KEPT_S, self._now)
            return call

    def correct(self, correction: Correction) -> MatchState:
        with self._lock:
            self._check_is_on()
            self.sync()
            self.journal.append(checked(correction, self.state(), self.journal.setup.rules.game, self._now))
            self.scorer.refold(self.journal.entries)
            self._keep_review(self._reviewer.close() if self.scorer.fold.is_over else None)
            return self.state()

    def sync(self) -> None:
        """Takes in the corrections that were made elsewhere, as from a terminal."""
        with self._lock:
            if not self.has_stopped and self.journal.sync():
                self.scorer.refold(self.journal.entries)

    def __iter__(self) -> Generator[Call, None, None]:
        with closing(self.moments()) as moments:
            for _, calls in moments:
                yield from calls

    @property
    def journal(self) -> Journal:
        return self.journals[-1]

    def moments(self) -> Generator[tuple[Moment, list[Call]], None, None]:
        if self._watched:
            raise RefereeError("This match has been watched already. Resume it to go on.")
        try:
            self.begin()
            networks = Networks()
            with closing(self.observer.frames_of(self.source, networks)) as frames:
                for frame in frames:
                    yield networks.run(self.step(frame))
        finally:
            self.end()

    def step(self, frame: Frame) -> Steps[tuple[Moment, list[Call]]]:
        """One frame on the source's own clock, between `begin` and `end`."""
        moment = yield from self.observer.observe(frame.later(self._sitting.offset), self.scorer.umpire.motion_since)
        calls = self._judge(moment.frame, moment.observation)
        self._pass_on_warnings()
        watched_s, events = frame.t - self.source.start, tuple(call.event for call in calls)
        return replace(moment, watched_s=watched_s, table=self.scorer.umpire.view, calls=events), calls

    def footage(self, number: int) -> Footage:
        """From the last 30 s if it can be, since a call's clip reaches the disk only seconds later."""
        call = self.state().call(number)
        event = call.original or call.event
        start, end = (event.t - KEPT_S, event.t) if event.type == EventType.CHALLENGE else span_of(event)
        is_recent = not self.has_stopped and self._now - event.t < KEPT_S - BEFORE_S
        if is_recent and (clip := self.recorder.recent(start, end)):
            return Footage(call, clip, replace(self.journal.setup, rules=self.rules))
        if self.number is None:
            raise RefereeError("That moment has gone, since this match is not being saved.")
        return self._store.match(self.number).footage(number)

    def begin(self) -> None:
        with self._lock:
            self.recorder.follow(self.journal)
            self._watched = True
            if self._seen_until is None:
                earlier = list(self.journal.entries)
                self._log(self._sitting, *([self.scorer.brief(earlier, self._sitting.way)] if earlier else []))

    def end(self) -> None:
        with self._lock:
            if not self.has_stopped:
                self._keep_review(self._reviewer.close(), at_once=True)
            self.has_stopped = True
            self.journal.sync()
        self.recorder.close()
        self.journal.close()
        self._pass_on_warnings()

    def _judge(self, frame: Frame, observation: Observation) -> list[Call]:
        if self._seen_until is not None and observation.t <= self._seen_until:
            self.scorer.umpire.judge(observation)
            self.recorder.add(frame, self.scorer.umpire.view, observation)
            return []
        with self._lock:
            self._now = observation.t
            self._hear_corrections()
            news = self._take_up_the_game() if self.observer.game != self.rules.game else []
        events = self.scorer.umpire.judge(observation)
        self.recorder.add(frame, self.scorer.umpire.view, observation)
        with self._lock:
            events = self.scorer.heeded(events)
            self.observer.hear(events)
            if self.scorer.is_next_deal(events):
                self._begin_next_match(self.scorer.next_setup())
            calls = self._log(*news, *events) + self._news_of_the_end()
            self.scorer.expect_next_match(events)
            self.recorder.mind_the_end(self._now, is_over=self.scorer.fold.is_over)
            for call in filter(is_clipped, calls):
                self._clip(*span_of(call.event))
            for span in self._spotter.spans([call.event for call in calls], self._now):
                self._clip(*span)
            umpire = self.scorer.umpire
            self._keep_review(self._reviewer.watch(self._now, umpire.view, umpire.openings, calls))
        return calls

    def _keep_review(self, review: Review | None, *, at_once: bool = False) -> None:
        if review:
            self._log(review)
        for span in self._reviewer.spans(at_once=at_once):
            self._clip(*span)

    def _news_of_the_end(self) -> list[Call]:
        """Once, however the result is corrected later; and again if the end was undone."""
        has_said, self._has_said_result = self._has_said_result, self.scorer.fold.early_end is not None
        return [call] if self._has_said_result and not has_said and (call := early_result(self.state())) else []

    def _hear_corrections(self) -> None:
        if self._seen_until is not None:
            entries, self._seen_until = self.journal.entries, None
            self.scorer.catch_up(entries, entries.index(self._sitting))
        if self._now - self._synced >= _SYNC_EVERY_S:
            self._synced = self._now
            self.sync()
        if told := self.scorer.tell_umpire():
            self._log(told)

    def _log(self, *entries: Entry) -> list[Call]:
        if entries and self.journal.append(*entries):
            self.scorer.refold(self.journal.entries[: -len(entries)])
        return [call for entry in entries if (call := self.scorer.fold.add(entry))]

    def _take_up_the_game(self) -> list[Event]:
        """Another has been dealt. Its match begins now, with the same players."""
        game, setup = self.observer.game, self.scorer.next_setup()
        setup = replace(setup, rules=setup.rules.with_rule("game", game), format=setup.format.as_far_as_it_fits(game))
        self.scorer = Scorer(setup := as_they_play(setup, self._store), ())
        self._begin_next_match(setup)
        return [learnt("game", game, self._now)]

    def _begin_next_match(self, setup: Setup) -> None:
        finished, setup = self.journal, replace(setup, started=_now())
        self.journals.append(Journal(self._store.shelf, self._trouble.append, setup))
        self.recorder.follow(self.journal)
        self._spotter = Spotter()
        self.scorer.begin_match(setup)
        self._log(self._sitting)
        finished.close()

    def _clip(self, start: float, end: float) -> None:
        self.recorder.clip(start, end, self.journal.keep)

    def _check_is_on(self) -> None:
        if self.has_stopped or not self._watched:
            raise RefereeError("The referee is not watching this match now. Open it from the store instead.")

    def _pass_on_warnings(self) -> None:
        while self._trouble:
            warnings.warn(self._trouble.popleft(), stacklevel=2)


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
