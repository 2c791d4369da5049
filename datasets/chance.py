"""Seeded random choices shared by all the renderers."""

import random

import cv2
import numpy as np

from referee.capture.arrays import Array

Colour = tuple[float, float, float]  # BGR


class Chance(random.Random):
    def often(self, probability: float) -> bool:
        return self.random() < probability

    def scale(self, low: float, high: float) -> float:
        """A size between two bounds, even on a log scale."""
        return float(low * (high / low) ** self.random())

    def colour(self, low: float = 0, high: float = 255) -> Colour:
        grey, vivid = self.uniform(low, high), self.random() ** 0.6
        b, g, r = (grey + vivid * (self.uniform(low, high) - grey) for _ in range(3))
        return b, g, r

    def normal(self, *shape: int) -> Array:
        return np.random.default_rng(self.getrandbits(32)).standard_normal(shape, np.float32)

    def clouds(self, width: int, height: int, across: int, down: int | None = None) -> Array:
        """Smooth noise of about unit spread, with that many blobs each way."""
        coarse = self.normal(max(2, down or across), max(2, across))
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
