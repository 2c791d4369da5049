"""How the camera moves: a phone on the table rings after each knock, and one in a hand is never still."""

import math

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.play.script import Script
from datasets.play.shot import Shot
from referee.capture.arrays import Array, Image

# Each is a range of hertz, and a share of the picture's shorter side: slow drift, sway, and tremor.
_WAVES = ((0.04, 0.1, 0.03), (0.2, 0.6, 0.012), (1, 2.5, 0.003), (6, 10, 0.0012))


class Shake:
    def __init__(self, script: Script, shot: Shot, seed: int) -> None:
        self._script, self._shot, chance = script, shot, Chance(f"shake {seed}")
        self._waves = [
            [(math.tau * chance.uniform(low, high), chance.uniform(0, math.tau), share) for low, high, share in _WAVES]
            for _ in ("across", "down", "roll")
        ]

    def framed(self, canvas: Image, t: float) -> Image:
        """The part of the shot's canvas that the camera sees at that moment."""
        shot, ringing = self._shot, self._ringing(t)
        if not shot.handheld and abs(ringing) < 0.3:
            return canvas
        warp = self._held(t) + np.array([(0, 0, ringing * 0.3), (0, 0, ringing)])
        return cv2.warpAffine(canvas, warp, shot.size, borderMode=cv2.BORDER_REPLICATE)

    def _held(self, t: float) -> Array:
        shot = self._shot
        across, down, roll = (
            shot.handheld * sum(share * math.sin(rate * t + phase) for rate, phase, share in waves)
            for waves in self._waves
        )
        warp = cv2.getRotationMatrix2D((shot.canvas[0] / 2, shot.canvas[1] / 2), math.degrees(roll / 2), 1)
        warp[:, 2] += np.array([across, down]) * min(shot.size) - shot.margin
        return np.asarray(warp)

    def _ringing(self, t: float) -> float:
        """In pixels."""
        recent = [(t - at, loudness) for at, loudness in self._script.knocks if 0 <= t - at < 0.8]
        swing = sum(loudness**0.7 * math.exp(-age / 0.18) * math.sin(age * 55) for age, loudness in recent)
        return float(swing * self._shot.wobble * min(self._shot.size) / 60)
