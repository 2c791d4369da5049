"""A clip on disk: a ZIP of one JPEG a frame, their times, what was read in them, and a WAV.

Any frame can be shown at once and exactly, and writing one needs no video encoder, which Android lacks.
"""

from __future__ import annotations

import io
import wave
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import numpy as np

from referee._arrays import Array
from referee.capture.frames import SAMPLE_RATE, Sound
from referee.errors import RefereeError
from referee.match.log import codec
from referee.match.store.marks import Marks

_FULL_SCALE = 32767


@dataclass(frozen=True)
class KeptFrame:
    t: float
    jpeg: bytes
    sighting: Marks
    sound: tuple[Sound, ...]


@dataclass(frozen=True)
class _Index:
    times: tuple[float, ...]
    sightings: tuple[Marks, ...]


@dataclass(frozen=True)
class Clip:
    times: tuple[float, ...]
    jpegs: tuple[bytes, ...]
    sightings: tuple[Marks, ...]
    sound: Sound | None

    @classmethod
    def of(cls, frames: Sequence[KeptFrame]) -> Clip:
        start, heard = frames[0].t, [sound for frame in frames for sound in frame.sound]
        track = np.zeros(round((frames[-1].t - start) * SAMPLE_RATE) + 1, np.float32)
        for sound in heard:
            at = round((sound.t - start) * SAMPLE_RATE)
            samples = sound.samples[max(-at, 0) : max(len(track) - at, 0)]
            track[max(at, 0) :][: len(samples)] = samples
        times, jpegs, sightings = zip(*((frame.t, frame.jpeg, frame.sighting) for frame in frames), strict=True)
        return cls(times, jpegs, sightings, Sound(start, track) if heard else None)

    def between(self, start: float, end: float) -> Clip:
        """The frames in that span, or the nearest one."""
        first = min(int(np.searchsorted(self.times, start)), len(self.times) - 1)
        kept = slice(first, max(int(np.searchsorted(self.times, end, "right")), first + 1))
        times, sound = self.times[kept], self.sound
        if sound:
            low, high = (round((t - sound.t) * SAMPLE_RATE) for t in (times[0], times[-1]))
            sound = Sound(times[0], sound.samples[low : high + 1])
        return Clip(times, self.jpegs[kept], self.sightings[kept], sound)

    def packed(self) -> bytes:
        with ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr("clip.json", codec.dumps(_Index(self.times, self.sightings)))
            for number, jpeg in enumerate(self.jpegs):
                archive.writestr(f"{number:05}.jpg", jpeg)
            if self.sound:
                archive.writestr("sound.wav", as_wav(self.sound.samples))
        return packed.getvalue()

    @classmethod
    def load(cls, path: Path) -> Clip:
        try:
            with ZipFile(path) as archive:
                index = codec.loads(archive.read("clip.json"), _Index)
                jpegs = tuple(archive.read(f"{number:05}.jpg") for number in range(len(index.times)))
                has_sound = "sound.wav" in archive.namelist()
                sound = Sound(index.times[0], _from_wav(archive.read("sound.wav"))) if has_sound else None
        except (OSError, BadZipFile, KeyError, ValueError, EOFError, wave.Error):
            raise RefereeError(f"The clip {path} is damaged and cannot be shown. The match's log is whole.") from None
        return cls(index.times, jpegs, index.sightings, sound)


def as_wav(samples: Array) -> bytes:
    with wave.open(packed := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * _FULL_SCALE).astype("<i2").tobytes())
    return packed.getvalue()


def _from_wav(packed: bytes) -> Array:
    with wave.open(io.BytesIO(packed)) as file:
        return np.asarray(np.frombuffer(file.readframes(file.getnframes()), "<i2") / _FULL_SCALE, np.float32)
