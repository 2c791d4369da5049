"""Picks sharp knocks, such as a hand hitting the table, out of the sound."""

from dataclasses import dataclass

import numpy as np

from referee.capture.frames import SAMPLE_RATE, Sound

_STEP = SAMPLE_RATE // 1000  # loudness is measured every millisecond
_BEFORE_MS, _AFTER_MS = 12, 5
_JUMP = 2.5  # a knock is this many times louder than the moment before; a voice swells more slowly
_QUIETEST = 0.004


@dataclass(frozen=True)
class Knock:
    t: float
    loudness: float


class Ear:
    def __init__(self) -> None:
        self._unheard = np.zeros(0, np.float32)
        self._last = -np.inf

    def hear(self, sound: Sound) -> list[Knock]:
        if sound.ours:
            self._unheard = self._unheard[:0]
            return []
        start = sound.t - len(self._unheard) / SAMPLE_RATE
        samples = np.concatenate([self._unheard, sound.samples])
        steps = (len(samples) - 1) // _STEP
        ready = max(steps - _BEFORE_MS - _AFTER_MS, 0)
        self._unheard = samples[ready * _STEP :]
        if not ready:
            return []
        # Differencing favours the crack of an impact over voices and the table's boom.
        power = (np.diff(samples)[: steps * _STEP].reshape(steps, _STEP) ** 2).mean(axis=1)
        total = np.concatenate([[0], np.cumsum(power, dtype=np.float64)])
        at = np.arange(ready) + _BEFORE_MS
        before = np.sqrt((total[at] - total[at - _BEFORE_MS]) / _BEFORE_MS)
        after = np.sqrt((total[at + _AFTER_MS] - total[at]) / _AFTER_MS)
        knocks = []
        for n in np.flatnonzero((np.minimum(after, np.sqrt(power[at])) > before * _JUMP) & (after > _QUIETEST)):
            t = start + float(at[n]) / 1000
            if t - self._last > 0.006:
                self._last = t
                knocks.append(Knock(t, float(after[n])))
        return knocks
