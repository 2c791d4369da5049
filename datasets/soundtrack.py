"""Copies a video's sound to a file that needs no decoder."""

import wave
from pathlib import Path

import numpy as np

from referee.capture.frames import SAMPLE_RATE
from referee.capture.video import VideoFile


def copy_sound(video: Path, to: Path) -> None:
    sounds = [sound for frame in VideoFile(video).frames() for sound in frame.sound]
    samples, start = np.concatenate([sound.samples for sound in sounds]), round(sounds[0].t * SAMPLE_RATE)
    samples = np.pad(samples, (max(start, 0), 0))[max(-start, 0) :]
    with wave.open(str(to), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(np.clip(np.round(samples * 2**15), -(2**15), 2**15 - 1).astype("<i2").tobytes())
