"""How long a match has been played for. Dealing, shuffling and breaks do not count."""

from dataclasses import dataclass

from referee.judging.events import Event, EventType

IDLE_S = 10.0  # the clock stops when no card has moved for this long
_RUNS = (EventType.SPIT, EventType.PLAY, EventType.ILLEGAL, EventType.TOO_LATE, EventType.RETRACT, EventType.MOVE)


@dataclass(frozen=True)
class PlayClock:
    played_s: float = 0
    since: float | None = None  # when the last card moved; None between rounds

    def at(self, now: float | None) -> float:
        if self.since is None or now is None:
            return self.played_s
        return self.played_s + min(max(now - self.since, 0), IDLE_S)

    def after(self, event: Event, *, ends_round: bool) -> "PlayClock":
        if ends_round or event.type in (EventType.ROUND_END, EventType.WIN):
            return PlayClock(self.at(event.t))
        if event.type in _RUNS:
            return PlayClock(self.at(event.t), max(event.t, self.since or event.t))
        return self.stopped() if event.type == EventType.ROUND_START else self

    def stopped(self) -> "PlayClock":
        return PlayClock(self.played_s)
