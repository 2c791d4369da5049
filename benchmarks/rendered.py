"""A simulated game as a source, rendered as it is watched. That is several times quicker than filming it first."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

import cv2
import numpy as np

from datasets.play.film import Shot, pictures_at, sound
from datasets.play.script import Script
from referee.capture.arrays import Image
from referee.capture.frames import SAMPLE_RATE, Frame, Sound


@dataclass
class Rendered:
    """Each picture goes through JPEG, as a webcam's does."""

    script: Script
    shot: Shot
    seed: int
    start: float = 0
    sound_late_s: float = 0
    spoil: Callable[[float, Image], Image | None] = lambda _, picture: picture  # None drops the frame
    is_thinned: bool = False  # only the frames in which cards are looked at, until a round ends and the race is on
    name: str = "a simulated game"
    duration: float | None = None
    path: None = None

    def frames(self) -> Generator[Frame, None, None]:
        track = sound(self.script, self.seed) if self.shot.sound else np.zeros(0, np.float32)
        track, heard = track[: len(track) // 3 * 3].reshape(-1, 3).mean(axis=1), round(self.start * SAMPLE_RATE)
        times = self._times()
        for t, clean in zip(times, pictures_at(times, self.script, self.shot, self.seed), strict=True):
            if (picture := self.spoil(t, clean)) is None:
                continue
            until = max(round((t - self.sound_late_s) * SAMPLE_RATE), heard)
            piece, heard = Sound(heard / SAMPLE_RATE + self.sound_late_s, track[heard:until]), until
            jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
            yield Frame(t, np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), (piece,) * bool(len(piece.samples)))

    def _times(self) -> list[float]:
        times = np.arange(self.start, self.script.duration, 1 / self.shot.fps).tolist()
        ends = [event["t"] for event in self.script.events if event["type"] == "round_end"]
        step = max(self.shot.fps // 15, 1) if self.is_thinned else 1
        return [t for n, t in enumerate(times) if n % step == 0 or any(-1 < t - end < 5 for end in ends)]
