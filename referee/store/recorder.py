"""Keeps the last 30 s of frames and cuts clips from them. It keeps what was observed too, for judging a call again.
While the match is being recorded, the same compressed frames make up the recording.

One thread compresses frames and another writes clips, so the referee never waits for the disk. A browser has neither
threads nor codecs, so there each frame must come compressed.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from threading import Semaphore
from typing import Any, TypeVar

from referee.capture.frames import Encoded, Frame, Sound
from referee.errors import RecordingWarning, RefereeError
from referee.judging.events import Event, EventType
from referee.judging.view import TableView
from referee.match.log import Entry
from referee.match.state import Call
from referee.store import h264
from referee.store.clips import Clip, as_jpeg, size_of_jpeg
from referee.store.database import IN_BROWSER
from referee.store.h264 import Encoder, Packet, Size
from referee.store.journal import Journal
from referee.store.marks import Marks
from referee.store.notebook import Notebook
from referee.store.pieces import Piece
from referee.store.recording import Codec, Filming, Form, Part
from referee.tracking.observations import Observation

_Result = TypeVar("_Result")
CLIPPED = (EventType.ILLEGAL, EventType.FOUL, EventType.STALEMATE, EventType.SLAP)
BEFORE_S, AFTER_S, KEPT_S = 3.0, 2.0, 30.0
_MOST_BYTES = 250_000_000  # reached only by stills of heavy noise
_QUALITY = 60
# No still is left out this near to a call. Elsewhere they come _THINNED_S apart.
_SHARP_S = dict.fromkeys(CLIPPED, (-0.6, 1.0)) | {EventType.CHALLENGE: (-8.0, 0.0)}
_THINNED_S = 0.095
_BACKLOG = 12  # frames waiting to be compressed
_FILE_BACKLOG = 3  # a file outruns the compressor, so its backlog is always full
_UNWRITTEN = 6  # clips waiting for the disk
_UNWRITTEN_PARTS = 12
_AFTER_THE_END_S = 30.0  # of recording, in which a result may yet be withdrawn or argued over
_PATIENCE_S = 5


def is_clipped(call: Call) -> bool:
    """As it was called, or as it now stands."""
    return any(event and event.type in CLIPPED for event in (call.event, call.original))


def span_of(event: Event) -> tuple[float, float]:
    if event.type == EventType.CHALLENGE:
        return event.t - KEPT_S, event.t
    return event.t - BEFORE_S, max(event.t + AFTER_S, event.called_at)


@dataclass(frozen=True)
class _Kept:
    packet: Packet
    size: Size
    sighting: Marks
    sound: tuple[Sound, ...]


@dataclass(frozen=True)
class _Order:
    start: float
    end: float
    save: Callable[[Clip], None]


class _AtOnce(Executor):
    def submit(self, job: Callable[..., _Result], /, *args: Any, **named: Any) -> Future[_Result]:
        future = Future[_Result]()
        try:
            future.set_result(job(*args, **named))
        except Exception as error:
            future.set_exception(error)
        return future


class Recorder:
    def __init__(self, warn: Callable[[RecordingWarning], None], *, live: bool) -> None:
        """When compressing falls behind, a `live` source loses frames from its clips, and a file waits."""
        self._warn, self._live = warn, live
        self._compressor, self._writer = (_AtOnce() if IN_BROWSER else ThreadPoolExecutor(1) for _ in range(2))
        self._room, self._disk = Semaphore(_BACKLOG if live else _FILE_BACKLOG), Semaphore(_UNWRITTEN)
        self._disk_for_parts, self._over_since = Semaphore(_UNWRITTEN_PARTS), float("inf")
        self._unkept: tuple[Sound, ...] = ()
        self._is_video = not IN_BROWSER and h264.can_encode()
        self._journal: Journal | None = None
        # Only the compressing thread touches these.
        self._encoder: Encoder | None = None
        self._notebook: Notebook | None = None
        self._filming: Filming | None = None
        self._frames: deque[_Kept] = deque()
        self._orders: list[_Order] = []
        self._bytes = 0

    def follow(self, journal: Journal) -> None:
        """Observations are kept with that match from now on. A recording goes on only if the game was mistaken."""
        before = self._journal
        if before and before.is_recording and before.setup.rules.game != journal.setup.rules.game:
            journal.record()

        def turn_to_it() -> None:
            self._stop_filming()
            self._notebook = Notebook(journal, partial(self._later, self._writer, journal.keep), self._notebook)

        self._journal = journal
        self._later(self._compressor, turn_to_it)

    def add(self, frame: Frame, view: TableView | None, observation: Observation | None = None) -> None:
        self._unkept = tuple(sound for sound in self._unkept if sound.t > frame.t - KEPT_S) + frame.sound
        if self._journal:
            self._later(self._compressor, self._film, self._journal, frame.t, frame.sound, frame.encoded or ())
        if observation:
            self._later(self._compressor, self._note, observation)
        if (frame.jpeg or not IN_BROWSER) and self._room.acquire(blocking=not self._live):
            self._later(self._compressor, self._keep, frame, view, self._unkept)
            self._unkept = ()

    def mind_the_end(self, t: float, *, is_over: bool) -> None:
        """The players chose to record a match, and not whatever goes on in the room afterwards."""
        is_recording = self._journal and self._journal.is_recording
        self._over_since = min(self._over_since, t) if is_over and is_recording else float("inf")
        if self._journal and t - self._over_since >= _AFTER_THE_END_S:
            self._journal.record(False)

    def clip(self, start: float, end: float, save: Callable[[Clip], None]) -> None:
        """Calls `save`, on another thread, once the frames up to `end` have come."""
        self._later(self._compressor, self._cut, _Order(start, end, save))

    def recent(self, start: float, end: float) -> Clip | None:
        """As much of that span as is in memory now."""
        try:
            frames = self._compressor.submit(self._between, start, end).result()
        except RuntimeError:  # it has been closed
            return None
        return self._clip_of(frames).between(start, end) if frames else None

    def flush(self) -> None:
        """Returns once the observations, and any clips as far as they go, are on disk, unless the disk hangs."""
        with suppress(RuntimeError, TimeoutError):  # the first, if it has been closed
            self._compressor.submit(self._catch_up).result(_PATIENCE_S)
            self._writer.submit(lambda: None).result(_PATIENCE_S)

    def close(self) -> None:
        """Clips that are still running are saved as far as they go."""
        self._later(self._compressor, self._catch_up)
        self._compressor.shutdown()
        self._writer.shutdown()
        self._frames.clear()
        self._encoder = self._notebook = self._filming = None

    def _later(self, worker: Executor, job: Callable[..., None], *args: object) -> None:
        if IN_BROWSER:  # there a future costs more than most of these jobs
            self._attempt(job, *args)
        else:
            worker.submit(self._attempt, job, *args)

    def _note(self, observation: Observation) -> None:
        if self._notebook:
            self._notebook.add(observation)

    def _film(self, journal: Journal, t: float, sound: tuple[Sound, ...], encoded: tuple[Encoded, ...]) -> None:
        if not journal.is_recording:
            self._stop_filming()
            return
        self._filming = self._filming or Filming(partial(self._save_part, journal))
        self._filming.hear(t, _copied(sound))
        for one in encoded:
            self._filming.add(Packet(t - one.ago, one.data, one.is_key), Form(Codec.H264, one.size, one.is_upside_down))

    def _stop_filming(self) -> None:
        filming, self._filming = self._filming, None
        if filming:
            filming.cut()

    def _save_part(self, journal: Journal, part: Part) -> None:
        """With the observations that go with it."""

        def write() -> None:
            try:
                journal.keep(Piece.of_part(part))
            finally:
                self._disk_for_parts.release()

        if self._disk_for_parts.acquire(blocking=not self._live):
            self._later(self._writer, write)
        else:
            journal.cut_recording_short(RefereeError("The disk is too slow."))
        if self._notebook:
            self._notebook.turn_page()

    def _catch_up(self) -> None:
        """The orders stay, so that a clip which goes on is written again and joined to this start of it."""
        for order in self._orders:
            self._fill(order, waits=True)
        if self._filming:
            self._filming.cut()
        if self._notebook:
            self._notebook.turn_page()

    def _keep(self, frame: Frame, view: TableView | None, sound: tuple[Sound, ...]) -> None:
        size = frame.picture.shape[1], frame.picture.shape[0]
        try:
            packet = self._compressed(frame, size)
        finally:
            self._room.release()
        if self._filming and frame.encoded is None:
            form = Form(Codec.H264, h264.even(size)) if self._is_video else Form(Codec.JPEG, size_of_jpeg(packet.data))
            self._filming.add(packet, form)
        frames = self._frames
        frames.append(_Kept(packet, size, Marks.of(view), _copied(sound)))
        self._bytes += len(packet.data)
        self._cut()
        while key := next((n for n, kept in enumerate(frames) if n and kept.packet.is_key), 0):
            if frame.t - frames[key].packet.t <= KEPT_S and self._bytes <= _MOST_BYTES:
                break
            self._bytes -= sum(len(frames.popleft().packet.data) for _ in range(key))

    def _compressed(self, frame: Frame, size: Size) -> Packet:
        if not self._is_video:
            return Packet(frame.t, frame.jpeg or as_jpeg(frame.picture, _QUALITY))
        if self._encoder is None or self._encoder.size != size:
            self._encoder = Encoder(size)
        return self._encoder.encode(frame.t, frame.picture)

    def _between(self, start: float, end: float) -> list[_Kept]:
        """From the key frame before. If the camera was turned meanwhile, the longest stretch of one size."""
        frames = list(self._frames)
        inside = [n for n, kept in enumerate(frames) if start <= kept.packet.t <= end]
        run = max((list(run) for _, run in groupby(inside, lambda n: frames[n].size)), key=len, default=None)
        if run is None:
            return []
        return frames[next(n for n in range(run[0], -1, -1) if frames[n].packet.is_key) : run[-1] + 1]

    def _cut(self, *new: _Order) -> None:
        self._orders += new
        for order in [o for o in self._orders if self._frames and o.end <= self._frames[-1].packet.t]:
            self._orders.remove(order)
            self._fill(order, waits=not self._live)

    def _fill(self, order: _Order, *, waits: bool) -> None:
        if not (frames := self._between(order.start, order.end)):
            return
        if self._disk.acquire(blocking=waits):
            self._later(self._writer, self._write, order, frames)
        else:
            self._warn(RecordingWarning("A clip was not saved, because the disk is too slow."))

    def _write(self, order: _Order, frames: list[_Kept]) -> None:
        try:
            order.save(self._clip_of(frames, thinned=not self._is_video))
        finally:
            self._disk.release()

    def _clip_of(self, frames: list[_Kept], *, thinned: bool = False) -> Clip:
        heard = [sound for kept in frames for sound in kept.sound]
        frames = _thinned(frames, self._journal.entries) if thinned and self._journal else frames
        packets, sightings = [kept.packet for kept in frames], [kept.sighting for kept in frames]
        return Clip.of(packets, frames[0].size, sightings, heard, video=self._is_video)

    def _attempt(self, job: Callable[..., None], *args: object) -> None:
        try:
            job(*args)
        except Exception as error:
            cause = (
                error
                if isinstance(error, RefereeError)
                else RefereeError(type(error).__name__, in_terminal=repr(error))
            )
            self._warn(RecordingWarning.of(cause, "A clip was not saved."))


def _copied(sound: tuple[Sound, ...]) -> tuple[Sound, ...]:
    """Kept where it was decoded, sound splits up the memory that whole pictures are to use again."""
    return tuple(replace(one, samples=one.samples.copy()) for one in sound)


def _thinned(frames: list[_Kept], log: list[Entry]) -> list[_Kept]:
    calls = [entry for entry in log if isinstance(entry, Event) and entry.type in _SHARP_S]
    kept = frames[:1]
    for frame in frames[1:]:
        is_sharp = any(_SHARP_S[c.type][0] <= frame.packet.t - c.t <= _SHARP_S[c.type][1] for c in calls)
        if is_sharp or frame.packet.t - kept[-1].packet.t >= _THINNED_S or frame is frames[-1]:
            kept.append(frame)
    return kept
