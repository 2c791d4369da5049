"""One run of frames from a camera, a phone or a video, which can be paused and stopped."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from referee.capture.arrays import Image
from referee.capture.feed import Feed
from referee.capture.frames import Frame, turned
from referee.capture.playback import Playback

_ECHO_S = 0.2  # from the loudspeaker, through the microphone's buffer, to the referee


@dataclass(frozen=True)
class Handed:
    """A source whose driver hands each frame to `Session.step`. A browser has no thread that could wait for one."""

    name: str = "the camera"
    start: float = 0
    duration: float | None = None  # None when it is live
    path: Path | None = None


Origin = Feed | Playback | Handed


class Stream:
    """A `Source`. A live run's clock starts at 0."""

    def __init__(self, origin: Origin, *, still: bool = False, upside_down: bool = False) -> None:
        about = origin.video if isinstance(origin, Playback) else Handed() if isinstance(origin, Feed) else origin
        self.name, self.start, self.duration, self.path = about.name, about.start, about.duration, about.path
        self.is_live = not isinstance(origin, Playback) and about.duration is None
        self.is_upside_down = upside_down
        self.is_paused = False
        self.stopped = threading.Event()
        self.hurry_until = float("-inf")
        self.between_frames: Callable[[Image | None], None] = lambda _: None  # given any picture that is passed over
        self.origin, self._still, self._degrees = origin, still, 180 * upside_down
        self._hushed_until = float("-inf")

    def hush(self, seconds: float) -> None:
        """The referee's own sounds are playing."""
        self._hushed_until = max(self._hushed_until, time.perf_counter() + seconds + _ECHO_S)

    def hushed(self, frame: Frame) -> Frame:
        """With its sound marked as the referee's own, if that is playing."""
        if time.perf_counter() >= self._hushed_until:
            return frame
        return replace(frame, sound=tuple(replace(sound, ours=True) for sound in frame.sound))

    def frames(self) -> Generator[Frame, None, None]:
        origin = self.origin
        assert not isinstance(origin, Handed)
        with closing(self._live(origin) if isinstance(origin, Feed) else self._played(origin)) as frames:
            for frame in frames:
                yield replace(frame, picture=turned(frame.picture, self._degrees))

    def _live(self, feed: Feed) -> Generator[Frame, None, None]:
        began = None
        feed.clear()
        while not self.stopped.is_set():
            frame = feed.take()
            self.between_frames(turned(frame.picture, self._degrees) if frame and self.is_paused else None)
            if frame and not self.is_paused:
                began = frame.t if began is None else began
                yield self.hushed(frame).later(-began)

    def _played(self, playback: Playback) -> Generator[Frame, None, None]:
        with closing(playback.still() if self._still else playback.frames(self.hurry_until)) as frames:
            for frame in frames:
                self.between_frames(None)
                while self.is_paused and not self.stopped.wait(0.05):
                    self.between_frames(None)
                if self.stopped.is_set():
                    return
                yield frame
