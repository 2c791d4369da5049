"""Picks sharp knocks, such as a hand hitting the table, out of the sound."""

from dataclasses import dataclass

import numpy as np

from referee.capture.frames import SAMPLE_RATE, Sound

_STEP = SAMPLE_RATE // 1000  # loudness is measured every millisecond
_MEAN = np.full(_STEP, 1 / _STEP, np.float32)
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
        power = ((samples[1:] - samples[:-1])[: steps * _STEP].reshape(steps, _STEP) ** 2) @ _MEAN
        if power.max() < _QUIETEST**2:
            return []
        total = np.concatenate([[0], np.cumsum(power, dtype=np.float64)])
        now = np.s_[_BEFORE_MS : _BEFORE_MS + ready]
        before, after = (total[now] - total[:ready]) / _BEFORE_MS, (total[_AFTER_MS:][now] - total[now]) / _AFTER_MS
        knocks = []
        for n in np.flatnonzero((np.minimum(after, power[now]) > before * _JUMP**2) & (after > _QUIETEST**2)).tolist():
            t = start + (_BEFORE_MS + n) / 1000
            if t - self._last > 0.006:
                self._last = t
                knocks.append(Knock(t, float(after[n]) ** 0.5))
        return knocks
