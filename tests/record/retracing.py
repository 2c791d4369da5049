"""Spares the tests from tracking the same paper game again and again."""

from functools import lru_cache
from types import SimpleNamespace

from referee.tracking.tracker import Tracker


@lru_cache(maxsize=8)
def _runs(find, first_picture):
    """A tree of all the runs that began alike: from what was given, to its observation and what came next."""
    return {}


class Retracing:
    """A `Tracker` that repeats its observations for as long as it is given just what an earlier one was."""

    def __init__(self, find, recent=None):
        self.seating = SimpleNamespace(zones=None)
        self._find, self._tracker, self._skipped = find, Tracker(find, recent), []
        self._next = {} if recent else None

    @property
    def recent(self):
        self._catch_up()
        return self._tracker.recent

    def track(self, sight, motion_since=None):
        if self._next is None:
            self._next = _runs(self._find, sight.picture)
        zones = self.seating.zones
        key = sight.picture, id(sight.look), sight.t, sight.knocks, sight.deaf, motion_since, id(zones)
        self._skipped.append(given := (sight, motion_since, zones))
        if key not in self._next:
            self._next[key] = self._catch_up(), {}, given  # held, so that no other object gets those ids
        observation, self._next, _ = self._next[key]
        return observation

    def _catch_up(self):
        observation = None
        for sight, motion_since, zones in self._skipped:
            self._tracker.seating.zones = zones
            observation = self._tracker.track(sight, motion_since)
        self._skipped.clear()
        return observation
