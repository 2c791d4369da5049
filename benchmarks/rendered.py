"""A simulated game as a source, rendered as it is watched. That is several times quicker than filming it first."""

from collections.abc import Callable, Generator
from dataclasses import dataclass

import cv2
import numpy as np

from datasets.play.film import Shot, pictures, sound
from datasets.play.script import Script
from referee._arrays import Image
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
    name: str = "a simulated game"
    duration: float | None = None
    path: None = None

    def frames(self) -> Generator[Frame, None, None]:
        track = sound(self.script, self.seed) if self.shot.sound else np.zeros(0, np.float32)
        track, heard = track[: len(track) // 3 * 3].reshape(-1, 3).mean(axis=1), round(self.start * SAMPLE_RATE)
        for number, clean in enumerate(pictures(self.script, self.shot, self.seed, self.start)):
            t = self.start + number / self.shot.fps
            if (picture := self.spoil(t, clean)) is None:
                continue
            until = max(round((t - self.sound_late_s) * SAMPLE_RATE), heard)
            piece, heard = Sound(heard / SAMPLE_RATE + self.sound_late_s, track[heard:until]), until
            jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1]
            yield Frame(t, np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), (piece,) * bool(len(piece.samples)))
