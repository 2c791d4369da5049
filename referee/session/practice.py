"""The session that runs during the lessons, a drill or a time trial. Nothing of it is saved as a match."""

from collections.abc import Callable
from dataclasses import replace
from typing import Protocol

from referee.capture.frames import Frame
from referee.coaching.activity import Activity
from referee.coaching.places import Places
from referee.coaching.surface import Surface
from referee.match.state import Call
from referee.pipeline import Moment, Observer
from referee.rules.house import Game, Rules
from referee.session.session import Judged, Session
from referee.session.snapshot import Snapshot
from referee.session.stream import Origin, Stream
from referee.vision.steps import Steps


class Onlooker(Protocol):
    """It needs the frames of an activity."""

    def watch(self, moment: Moment) -> None: ...

    def close(self) -> None: ...


class Practice(Session):
    """One activity can follow another, so that the camera and the cards on the table are not lost between them."""

    def __init__(self, origin: Origin, rules: Rules, activity: Activity, onlooker: Onlooker | None = None) -> None:
        super().__init__(Stream(origin), rules)
        self.activity, self.onlooker = activity, onlooker  # the latest that were asked for
        self._running = activity, onlooker
        self._observer, self._places = Observer(rules.game), Places()
        self._tracker = self._observer.tracker

    @property
    def observer(self) -> Observer:
        return self._observer

    @property
    def is_running(self) -> bool:
        return not (self.snapshot.has_ended or self.snapshot.failure)

    def turn_to(self, activity: Activity, onlooker: Onlooker | None = None) -> None:
        def turn() -> None:
            self._end()
            self._running = activity, onlooker

        self.activity, self.onlooker = activity, onlooker
        self._jobs.put(turn)

    def do(self, change: Callable[[], None]) -> None:
        """Changes the activity between two frames, or at once if no more are coming."""
        if self.is_running and self.snapshot.picture is not None:
            self._jobs.put(change)
        else:
            change()

    def _judge(self, frame: Frame) -> Steps[Judged]:
        activity, onlooker = self._running
        moment = yield from self._observer.observe(frame, activity.motion_since)
        if self._tracker is not self._observer.tracker:  # the picture was mirrored, and has been turned back
            self._tracker, self._places = self._observer.tracker, Places()
        surface = Surface.of(moment.detections, self._tracker) if moment.detections.look else None
        if surface and self.rules.game == Game.SPIT:
            surface = self._places.watch(surface, is_dealing=activity.counts_a_deal)
        events = tuple(activity.see(moment.observation, surface, self._places))
        moment = replace(moment, table=activity.view, calls=events)
        self._observer.is_followed = moment.table is not None
        if onlooker:
            onlooker.watch(moment)
        return moment, [Call(None, event, event) for event in events]

    def _looked(self, moment: Moment, snapshot: Snapshot) -> Snapshot:
        return replace(snapshot, hints=tuple(self._running[0].hints), is_hidden=self._places.are_hidden)

    def _end(self) -> None:
        if onlooker := self._running[1]:
            onlooker.close()
