"""Stands between an umpire and the log: folds in each call, and passes the players' corrections back."""

from collections.abc import Sequence
from dataclasses import replace

from referee.judging.events import Event
from referee.judging.umpires import umpire_for
from referee.match.fold import Fold
from referee.match.log import Entry, Setup, Told
from referee.match.piles import LAID
from referee.match.state import MatchState
from referee.rules.cards import Player


class Scorer:
    def __init__(self, setup: Setup, entries: Sequence[Entry]) -> None:
        self.umpire = umpire_for(setup.rules, setup.cards)
        self.fold = Fold(setup, entries)
        self._setup = setup
        self._before: MatchState | None = None  # set while there are corrections that the umpire has not heard

    def begin_match(self, setup: Setup) -> None:
        """The same umpire goes on to the next."""
        self._setup, self.fold, self._before = setup, Fold(setup, ()), None

    def brief(self, earlier: Sequence[Entry]) -> Told:
        """Tells the new umpire where the match stood after those entries."""
        counts = Fold(self._setup, earlier).counts
        self.umpire.take_up(counts.briefing)
        return Told(counts.standing.miscounted)

    def catch_up(self, entries: Sequence[Entry], sitting: int) -> None:
        """The umpire has watched the sitting at that index again, but heard none of its corrections."""
        since = entries[sitting + 2 if sitting else 0 :]  # a later sitting opens with its briefing
        told = {p: sum(entry.miscounted[p] for entry in since if isinstance(entry, Told)) for p in Player}
        if any(told.values()):
            self.umpire.take_up(replace(self.fold.counts.standing, miscounted=told))
        called = [entry for entry in entries if isinstance(entry, Event | Told)]
        self._before = Fold(self._setup, called).state

    def refold(self, entries: Sequence[Entry]) -> None:
        self._before, self.fold = self._before or self.fold.state, Fold(self._setup, entries)

    def tell_umpire(self) -> Told | None:
        """Call between frames. What it returns must be logged."""
        if self._before is None:
            return None
        before, after, standing, self._before = self._before, self.fold.state, self.fold.counts.standing, None
        self._correct_the_centre(before, after)
        if after.winner:
            self.umpire = self.umpire if before.winner else umpire_for(self._setup.rules)
        elif any(standing.miscounted.values()) or _count(before) != _count(after):
            self.umpire.take_up(standing)
            return Told(standing.miscounted)
        return None

    def _correct_the_centre(self, before: MatchState, after: MatchState) -> None:
        """So that the next card, and the next stalemate, are judged against what really lies there."""
        was = {call.number: call.event for call in before.calls}
        for event in [call.event for call in after.calls if call.number and call.event != was.get(call.number)]:
            if event.type in LAID:
                self.umpire.correct(event)


def _count(state: MatchState) -> tuple[object, ...]:
    return state.round, state.cards, state.estimate, state.winner
