"""Keeps the last 30 s of frames, and cuts clips from them.

One thread compresses frames and another writes clips, so the referee never waits for the disk.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from threading import Semaphore

import cv2

from referee.capture.frames import Frame, Sound
from referee.errors import RefereeError
from referee.judging.events import Event, EventType
from referee.judging.view import TableView
from referee.match.state import Call
from referee.match.store.clips import Clip, KeptFrame
from referee.match.store.marks import Marks
from referee.tracking.observations import Observation

CLIPPED = (EventType.ILLEGAL, EventType.FOUL, EventType.STALEMATE, EventType.SLAP)
BEFORE_S, AFTER_S, KEPT_S = 3.0, 2.0, 30.0
_MOST_BYTES = 250_000_000  # reached only above 1080p at 30 fps, or in heavy noise
_QUALITY = 80
_BACKLOG = 12  # frames waiting to be compressed
_FILE_BACKLOG = 3  # a file outruns the compressor, so its backlog is always full
_UNWRITTEN = 6  # clips waiting for the disk


def is_clipped(call: Call) -> bool:
    """As it was called, or as it now stands."""
    return any(event and event.type in CLIPPED for event in (call.event, call.original))


def span_of(event: Event) -> tuple[float, float]:
    return event.t - BEFORE_S, max(event.t + AFTER_S, event.called_at)


@dataclass(frozen=True)
class _Order:
    start: float
    end: float
    save: Callable[[Clip], None]


class Recorder:
    def __init__(self, warn: Callable[[str], None], *, live: bool) -> None:
        """When compressing falls behind, a `live` source loses frames from its clips, and a file waits."""
        self._warn, self._live = warn, live
        self._compressor, self._writer = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._room, self._disk = Semaphore(_BACKLOG if live else _FILE_BACKLOG), Semaphore(_UNWRITTEN)
        self._unkept: tuple[Sound, ...] = ()
        # Only the compressing thread touches these.
        self._frames: deque[KeptFrame] = deque()
        self._orders: list[_Order] = []
        self._bytes = 0

    def add(self, frame: Frame, view: TableView | None, observation: Observation | None = None) -> None:
        self._unkept += frame.sound
        if self._room.acquire(blocking=not self._live):
            self._compressor.submit(self._keep, frame, view, self._unkept).add_done_callback(self._report)
            self._unkept = ()

    def clip(self, start: float, end: float, save: Callable[[Clip], None]) -> None:
        """Calls `save`, on another thread, once the frames up to `end` have come."""
        self._compressor.submit(self._cut, _Order(start, end, save)).add_done_callback(self._report)

    def recent(self, start: float, end: float) -> Clip | None:
        """As much of that span as is in memory now."""
        try:
            frames = self._compressor.submit(lambda: [f for f in self._frames if start <= f.t <= end]).result()
        except RuntimeError:  # it has been closed
            return None
        return Clip.of(frames) if frames else None

    def close(self) -> None:
        """Clips that are still running are saved as far as they go."""
        self._compressor.submit(self._cut, closing=True).add_done_callback(self._report)
        self._compressor.shutdown()
        self._writer.shutdown()
        self._frames.clear()

    def _keep(self, frame: Frame, view: TableView | None, sound: tuple[Sound, ...]) -> None:
        try:
            jpeg = cv2.imencode(".jpg", frame.picture, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
        finally:
            self._room.release()
        # Kept where it was decoded, sound splits up the memory that whole pictures are to use again.
        sound = tuple(replace(part, samples=part.samples.copy()) for part in sound)
        self._frames.append(KeptFrame(frame.t, jpeg, Marks.of(view), sound))
        self._bytes += len(jpeg)
        self._cut()
        while frame.t - self._frames[0].t > KEPT_S or self._bytes > _MOST_BYTES:
            self._bytes -= len(self._frames.popleft().jpeg)

    def _cut(self, *new: _Order, closing: bool = False) -> None:
        self._orders += new
        for order in [o for o in self._orders if self._frames and (closing or o.end <= self._frames[-1].t)]:
            self._orders.remove(order)
            if not (frames := [frame for frame in self._frames if order.start <= frame.t <= order.end]):
                continue
            if self._disk.acquire(blocking=closing or not self._live):
                self._writer.submit(self._write, order, frames).add_done_callback(self._report)
            else:
                self._warn("A clip was not saved, because the disk is too slow.")

    def _write(self, order: _Order, frames: list[KeptFrame]) -> None:
        try:
            order.save(Clip.of(frames))
        finally:
            self._disk.release()

    def _report(self, job: Future[None]) -> None:
        if error := job.exception():
            self._warn(f"A clip was not saved. {error if isinstance(error, RefereeError) else repr(error)}")
