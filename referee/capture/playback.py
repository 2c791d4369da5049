"""A video played in real time, as if it were a camera. A slow device plays it slower and loses no frame."""

import time
from collections.abc import Generator
from dataclasses import replace

from referee.capture.frames import Frame, Source

_STILL_S = 0.07
_BEHIND_S = 0.2


class Playback:
    def __init__(self, video: Source, speed: float = 1) -> None:
        self.video, self.speed = video, speed
        self.played = 0.0  # seconds of the video

    def still(self) -> Generator[Frame, None, None]:
        """Its first picture, over and over."""
        frames = self.video.frames()
        frame = replace(next(frames), sound=())
        frames.close()
        while True:
            yield frame
            time.sleep(_STILL_S)
            frame = replace(frame, t=frame.t + _STILL_S)

    def frames(self, hurry_until: float = float("-inf")) -> Generator[Frame, None, None]:
        frames, due, before = self.video.frames(), time.perf_counter(), self.video.start
        try:
            for frame in frames:
                due += (frame.t - before) / self.speed if frame.t > hurry_until else 0
                now, before = time.perf_counter(), frame.t
                due = max(due, now - _BEHIND_S)  # so that it does not race after a pause
                time.sleep(min(max(due - now, 0), 1))
                self.played = frame.t - self.video.start
                yield frame
        finally:
            frames.close()
