"""The moments of a match that are worth seeing again, and the clips that they need."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from referee.judging.events import Event, EventType
from referee.match.state import Call, MatchState

Span = tuple[float, float]
_FEWEST, _LONGEST_WAIT_S = 3, 2.5  # cards in a run, and between two of them
_SHOWN_S = 8.0  # of a long run, its end
_CALLED_BY_S = 3.0  # after a card is laid
_ENDS_A_RUN = (EventType.SPIT, EventType.ILLEGAL, EventType.STALEMATE, EventType.ROUND_END, EventType.WIN)


@dataclass(frozen=True)
class Run:
    """Cards that one player laid quickly, with none of the other's between them."""

    calls: tuple[Call, ...]

    @property
    def seconds(self) -> float:
        return self.calls[-1].event.t - self.calls[0].event.t

    @property
    def span(self) -> Span:
        return _run_span(self.calls[0].event, self.calls[-1].event)


def runs(state: MatchState) -> list[Run]:
    """The longest first."""
    found: list[list[Call]] = [[]]
    for call in sorted((call for call in state.calls if call.stands), key=lambda call: call.event.t):
        if found[-1] and _ends(found[-1][-1].event, call.event):
            found.append([])
        if call.event.type == EventType.PLAY:
            found[-1].append(call)
    return [Run(tuple(calls)) for calls in sorted(found, key=len, reverse=True) if len(calls) >= _FEWEST]


def slaps(state: MatchState) -> list[Call]:
    """The closest first, and last those in which only one hand was timed."""

    def margin(call: Call) -> float:
        called = call.original or call.event
        if called.margin_ms is None:
            return 0 if len(called.evidence.contacts) > 1 else inf
        return called.margin_ms

    return sorted((call for call in state.calls if call.stands and call.event.type == EventType.SLAP), key=margin)


def finish_span(last: Event) -> Span:
    """Around the last card of a round or a match."""
    return last.t - 2.5, last.t + 1.5


class Spotter:
    """Follows a match as it is called, and says what to keep clips of: each longest run so far, and a winning card."""

    def __init__(self) -> None:
        self._run: list[Event] = []
        self._longest = _FEWEST - 1
        self._unclipped: Event | None = None  # the latest card, unless a slap's clip has shown it

    def spans(self, events: Iterable[Event], now: float) -> list[Span]:
        """Give it each frame's new calls, even when there are none."""
        wanted: list[Span] = []
        for event in events:
            if self._run and _ends(self._run[-1], event):
                wanted += self._end_run()
            if event.type == EventType.PLAY:
                self._run.append(event)
                self._unclipped = event
            elif event.type == EventType.SLAP:
                self._unclipped = None
            elif event.type == EventType.WIN:
                wanted += [finish_span(self._unclipped)] if self._unclipped else []
                self._longest, self._unclipped = _FEWEST - 1, None
        if self._run and now - self._run[-1].t > _LONGEST_WAIT_S + _CALLED_BY_S:
            wanted += self._end_run()
        return wanted

    def _end_run(self) -> list[Span]:
        run, self._run = self._run, []
        if len(run) <= self._longest:
            return []
        self._longest = len(run)
        return [_run_span(run[0], run[-1])]


def _ends(last: Event, event: Event) -> bool:
    if event.type == EventType.PLAY:
        return event.player != last.player or event.t - last.t > _LONGEST_WAIT_S
    return event.type in _ENDS_A_RUN


def _run_span(first: Event, last: Event) -> Span:
    return max(first.t - 0.8, last.t + 1 - _SHOWN_S), last.t + 1
