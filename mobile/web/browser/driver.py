"""Steps the referee for `engine/worker/referee-worker.js`, which owns the clock, the frames and the networks."""

import gc
import json
import logging
import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from mobile.web.browser.host import BrowserHost
from mobile.web.browser.parcels import Inbox, address_of
from referee.bundled import DEMO_CLIP
from referee.capture.arrays import Array
from referee.capture.frames import turned
from referee.capture.ticks import Ticks
from referee.errors import RefereeError
from referee.present.companion import Companion
from referee.present.viewer import Client
from referee.present.wire import Wire
from referee.session.desk import Desk
from referee.session.practice import Practice
from referee.session.preview import Preview
from referee.session.refereeing import Refereeing
from referee.session.session import Session
from referee.store.saved import Store
from referee.vision.steps import Steps

_WARNINGS = {
    "deaf": "This browser cannot decode the sound of {name}, so close slaps are judged by sight alone.",
    "cut": "{name} is damaged or cut off. It was refereed as far as it could be decoded.",
}


class Driver:
    demos = str(DEMO_CLIP.parent)

    def __init__(self, folder: str, can_decode: bool) -> None:
        self.host = BrowserHost(can_decode)
        self.desk = Desk(self.host, Store(folder))
        self.wire = Wire(Companion(self.desk, Client(has_picker=True, paints=True)))
        self._inbox, self._turn = Inbox(), 0
        self._session: Session | None = None
        self._steps: Steps[None] | None = None
        self._asked: list[tuple[str, Array]] = []  # kept until the worker has copied them
        self._began: float | None = None
        self._ticks = Ticks()
        self.has_called = False  # since the last news
        self.desk.on_call.append(lambda *_: setattr(self, "has_called", True))
        self._for_good = ExitStack()
        self._for_good.enter_context(self.desk.showing_warnings())
        gc.freeze()  # so that no collection walks through all the modules
        gc.enable()

    def news(self, storage_trouble: str | None) -> str | None:
        if storage_trouble != self.host.storage:
            self.host.storage = storage_trouble
            self.desk.revision += 1
            if storage_trouble in ("refused", "full"):
                self.desk.warn(self.host.storage_trouble or "")
        session = self.desk.session
        if isinstance(session, Refereeing) and self.desk.is_recording and storage_trouble not in (None, "fragile"):
            session.live.journal.cut_recording_short(RefereeError(self.host.storage_trouble or ""))
        self.has_called = False
        self.host.note_turn(is_busy=self._steps is not None)
        return self.wire.news()

    @property
    def awaiting_disk(self) -> int:
        return len(self.host.awaiting_disk)

    def note_stored(self, waiting: int, trouble: str | None) -> None:
        self.host.note_stored(waiting, trouble)

    def note_camera(self, error: str | None, lenses: str) -> None:
        """`lenses` is JSON, as in `page/opening.js`."""
        found = json.loads(lenses)
        self.host.camera_error, self.host.lenses, self.host.lens = error, tuple(found["names"]), found["open"]

    def plan(self) -> str:
        """JSON: the camera to keep open, and what to watch. `turn` goes up whenever that is to begin again."""
        session, watch = self._current(), None
        if session is not self._session:
            self._session, self._turn, self._began = session, self._turn + 1, None
            self._inbox = Inbox()
            gc.collect()  # an old session holds many pictures, in too few objects to set a collection off
            self.host.expect_pictures(bool(session and session.stream.is_live))
        if session:
            stream = session.stream
            watch = {
                "turn": self._turn,
                "path": stream.path and str(stream.path),
                "isStill": isinstance(session, Preview),
                "isKept": isinstance(session, Refereeing) or (isinstance(session, Practice) and bool(session.onlooker)),
                "isRecorded": self.desk.is_recording and not stream.is_paused,
                "isHurried": self.host.is_hurried(stream.origin),
                "hurryUntil": stream.hurry_until if math.isfinite(stream.hurry_until) else None,
                "isUpsideDown": stream.is_upside_down,
                "isMirrored": session.snapshot.is_mirrored,
                "isPaused": stream.is_paused,
                "isStraining": self.host.is_straining,
                "isRacing": isinstance(session, Refereeing) and session.live.scorer.umpire.motion_since is not None,
            }
            if stream.is_paused and not self._steps:
                stream.between_frames(None)
        return json.dumps({"camera": self.host.wanted, "watch": watch})

    def room_for(self, size: int) -> int:
        """The address at which to write a picture before `see`, or the networks' outputs before `answer`."""
        return self._inbox.room_for(size)

    def see(self, t: float, label: str, waiting: int) -> str | None:
        """Any questions, which must be answered before the next picture.

        They are JSON, with a network for each, and the address and shape of its input.
        """
        session = self._session
        if session is None or session is not self._current():
            return None
        stream, about = session.stream, json.loads(label)
        frame = self._inbox.frame(t, about, waiting)
        frame = replace(frame, picture=turned(frame.picture, 180 * stream.is_upside_down))
        if stream.is_live:
            self.host.note_picture(is_late=waiting > 1)
            for passed in about["passed"]:  # they show the camera's pace
                self._ticks.evened(passed)
            frame = replace(frame, t=self._ticks.evened(frame.t))
            if stream.is_paused:
                stream.between_frames(frame.picture)
                return None
            self._began = frame.t if self._began is None else self._began
            frame = stream.hushed(frame).later(-self._began)
        self._steps = steps = session.step(frame)
        return self._advance(lambda: next(steps))

    def answer(self, shapes: str) -> str | None:
        """Any further questions, as from `see`."""
        steps = self._steps
        assert steps
        if self._session is not self._current():  # it was stopped while the networks ran
            self._steps = None
            steps.close()
            return None
        return self._advance(lambda: steps.send(self._inbox.answers(shapes)))

    def finish(self) -> None:
        if session := self._current():
            session.finish()

    def fail(self, cause: str) -> None:
        self._steps = None
        if session := self._current():
            session.fail(RefereeError(f"The referee could not go on watching {session.stream.name} ({cause})."))

    def warn(self, about: str) -> None:
        if session := self._current():
            self.desk.warn(_WARNINGS[about].format(name=session.stream.name))

    def receive(self, message: str) -> None:
        try:
            self.wire.receive(message)
        except Exception as error:  # one screen's fault must not end the match
            logging.getLogger(__name__).exception("A command failed")
            self.desk.warn(f"That did not work ({type(error).__name__}).")

    def work(self) -> bool:
        """Does one background job, if there is any."""
        if has_job := bool(self.host.jobs):
            self.host.jobs.popleft()()
        return has_job

    def media(self, path: str) -> tuple[bytes, str] | str:
        """The contents and their type, or what is wrong."""
        try:
            return self.wire.media(path)
        except RefereeError as error:
            return str(error)

    def add_video(self, path: str, start: float, duration: float, trouble: str | None = None) -> None:
        self.host.add_video(Path(path), start, duration, trouble)

    def _current(self) -> Session | None:
        session = self.desk.session
        is_over = session and (
            session.stream.stopped.is_set() or session.snapshot.has_ended or session.snapshot.failure
        )
        return None if is_over else session

    def _advance(self, step: Callable[[], Sequence[tuple[str, Array]]]) -> str | None:
        try:
            questions = step()
        except StopIteration:
            self._steps = None
            return None
        self._asked = [(network, np.ascontiguousarray(picture)) for network, picture in questions]
        return json.dumps([(network, address_of(picture), picture.shape) for network, picture in self._asked])
