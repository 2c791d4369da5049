"""A camera takes its pictures at an even pace, but a busy browser stamps them late by uneven amounts.

A slap is timed from how far an arm moves in each step, so a few milliseconds of that look like a change of speed.
"""

from collections import deque
from statistics import median

_FOLLOWS = 0.1  # the share of a stamp's lateness that is believed
_LATEST = 0.7  # of a tick; a picture that is later still comes after one that was lost
_OVER = 6  # the pace is taken over this many pictures at a time, which evens their lateness out


class Ticks:
    def __init__(self) -> None:
        self._stamps = deque[float](maxlen=6 * _OVER)
        self._last = float("-inf")

    def evened(self, stamp: float) -> float:
        """When the picture with that stamp was most likely taken. Stamps must rise, and so do the results."""
        self._stamps.append(stamp)
        stamps, t = list(self._stamps), stamp
        if len(stamps) > 2 * _OVER:
            tick = median(later - earlier for earlier, later in zip(stamps, stamps[_OVER:], strict=False)) / _OVER
            due = self._last + tick * max(int((stamp - self._last) / tick + 1 - _LATEST), 1)
            t = min(due + (stamp - due) * _FOLLOWS, stamp + tick * _LATEST)
        self._last = max(t, self._last + 1e-3)
        return self._last
