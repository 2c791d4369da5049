"""Frames and sound from a live source, on their way to the referee."""

import threading
import time
from collections import deque

from referee.capture.arrays import Image
from referee.capture.frames import Frame, Sound

_BACKLOG = 8  # frames; beyond that the oldest are dropped, so calls never fall behind the game
_UNHEARD = 200  # pieces of sound, kept while no picture comes


class Feed:
    """One thread puts and another takes. Times are seconds since the feed was made."""

    def __init__(self) -> None:
        self.trouble: str | None = None  # why no pictures are coming
        self._began = time.perf_counter()
        self.arrived = float("-inf")  # when the latest picture did
        self._pictures = deque[tuple[float, Image]](maxlen=_BACKLOG)
        self._sounds = deque[Sound](maxlen=_UNHEARD)
        self._arrival = threading.Condition()

    def now(self) -> float:
        return time.perf_counter() - self._began

    def put(self, t: float, picture: Image) -> None:
        with self._arrival:
            self._pictures.append((t, picture))
            self.trouble, self.arrived = None, self.now()
            self._arrival.notify()

    def hear(self, sound: Sound) -> None:
        with self._arrival:
            self._sounds.append(sound)

    def take(self, patience_s: float = 0.1) -> Frame | None:
        """The oldest frame, with all the sound so far. None if none came in that time."""
        with self._arrival:
            if not self._arrival.wait_for(lambda: self._pictures, patience_s):
                return None
            return Frame(*self._pictures.popleft(), self.take_sound(), len(self._pictures))

    def take_sound(self) -> tuple[Sound, ...]:
        with self._arrival:
            heard = tuple(self._sounds)
            self._sounds.clear()
            return heard

    def clear(self) -> None:
        """Forgets what came while nobody was taking."""
        with self._arrival:
            self._pictures.clear()
            self._sounds.clear()
