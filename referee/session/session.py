"""Runs frames through the pipeline until it is stopped, and keeps a snapshot of the latest."""

import logging
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from queue import SimpleQueue

import cv2

from referee._arrays import Image
from referee.coaching.framing import Framing, seats
from referee.errors import RefereeError
from referee.match.state import Call
from referee.pipeline import Moment, Observer
from referee.rules.house import Rules
from referee.session.snapshot import Snapshot, as_followed, as_read
from referee.session.tap import Tap
from referee.tracking.zones import Zones

_ADVISES_EVERY_S = 0.25
_JUMPY_S = 1.5
Moments = Generator[tuple[Moment, list[Call]], None, None]


class Session(ABC):
    """Any thread may read `snapshot` and use the methods. `listeners` are called on the session's own."""

    def __init__(self, tap: Tap, rules: Rules) -> None:
        self.snapshot = Snapshot()
        self.listeners: list[Callable[[Call], None]] = []
        self.zones: Zones | None = None
        self.tap, self.rules = tap, rules
        self._framing, self._advised = Framing(rules.game), float("-inf")
        self._has_followed = False
        self._jobs = SimpleQueue[Callable[[], None]]()
        self._thread = threading.Thread(target=self._run, name="referee", daemon=True)
        tap.between_frames = self._between_frames

    @property
    @abstractmethod
    def observer(self) -> Observer: ...

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Returns once everything has been saved."""
        self.tap.stopped.set()
        if self._thread.is_alive():
            self._thread.join()

    @abstractmethod
    def _moments(self) -> Moments: ...

    def _looked(self, moment: Moment, snapshot: Snapshot) -> Snapshot:
        return snapshot

    def _run(self) -> None:
        try:
            with closing(self._moments()) as moments:
                for moment, calls in moments:
                    for call in calls:
                        self._announce(call)
                    self._publish(moment)
            self.snapshot = replace(self.snapshot, has_ended=True, hints=())
        except RefereeError as error:
            self.snapshot = replace(self.snapshot, failure=str(error))
        except Exception as error:  # a silent stop would pass for a game with no fouls
            logging.getLogger(__name__).exception("The referee stopped")
            self.snapshot = replace(self.snapshot, failure=f"The referee stopped ({error!r}).")

    def _announce(self, call: Call) -> None:
        for listener in self.listeners:
            listener(call)

    def _between_frames(self, passed_over: Image | None) -> None:
        self.observer.zones = self.zones
        while not self._jobs.empty():
            self._jobs.get()()
        if passed_over is not None:
            picture = cv2.flip(passed_over, 1) if self.snapshot.is_mirrored else passed_over
            self.snapshot = replace(self.snapshot, picture=picture, cards=(), hints=())

    def _publish(self, moment: Moment) -> None:
        snapshot = replace(self.snapshot, picture=moment.frame.picture, is_mirrored=moment.is_mirrored)
        if look := moment.detections.look:
            view, t = moment.table, moment.frame.t
            if t - self._advised >= _ADVISES_EVERY_S:
                self._advised = t
                layout = moment.observation.layout_in_picture
                advice = self._framing.watch(t, moment.frame.picture, look, layout)
                # Between rounds, cards being gathered can look like a layout, and the names would jump about.
                is_new = layout and (view or not self._has_followed)
                snapshot = replace(
                    snapshot, advice=advice, seats=seats(layout) if layout and is_new else snapshot.seats
                )
                self._has_followed |= bool(view)
            cards = as_followed(view) if view else as_read(look)
            jumpy = bool(view and t - view.blind < _JUMPY_S)
            snapshot = self._looked(moment, replace(snapshot, cards=cards, is_following=bool(view), is_jumpy=jumpy))
        self.snapshot = snapshot
