"""Follows the table through a video: finds it, judges the round and the slap, and starts over when lost."""

from dataclasses import dataclass, field

from referee.judging.events import Event, EventType, Notice
from referee.judging.race import judge_race
from referee.judging.round import RoundJudge
from referee.rules.spit import Rules
from referee.tracking.layout import Layout
from referee.tracking.search import LayoutSearch
from referee.tracking.strikes import StrikeTimer
from referee.tracking.tracker import Tracker
from referee.tracking.views import TableView
from referee.vision.watcher import Sight

_RACE_S = 12.0  # nobody is going to slap after this long
_AFTER_THE_END_S = 4.0


@dataclass
class _Round:
    tracker: Tracker
    judge: RoundJudge
    strikes: StrikeTimer = field(default_factory=StrikeTimer)
    slapped: bool = False


class Umpire:
    def __init__(self, rules: Rules) -> None:
        self.view: TableView | None = None
        self._rules = rules
        self._search = LayoutSearch()
        self._round: _Round | None = None

    def judge(self, sight: Sight) -> list[Event]:
        calls: list[Event] = []
        if sight.look and self._is_searching(sight.t):
            layout = self._search.look(sight, sight.look)
            if layout and self._improves(layout):
                if not self._round or self._round.judge.ending:
                    state = "ready for the first spit" if layout.fresh_deal else "and am following the round from here"
                    calls.append(_notice(sight.t, Notice.FOUND_TABLE, f"I can see the table, {state}."))
                self._round = _Round(Tracker(layout, sight.t), RoundJudge(self._rules, layout.fresh_deal))
        if self._round:
            calls += self._follow(self._round, sight)
        return calls

    def _is_searching(self, t: float) -> bool:
        if self._round and self._round.judge.ending:
            return t > self._round.judge.ending.by + _AFTER_THE_END_S
        if self._round:
            return not self._round.judge.centre.tops and self._round.tracker.layout.cards < 2 * self._rules.stockpiles
        return True

    def _improves(self, layout: Layout) -> bool:
        if self._round is None:
            return True
        if ending := self._round.judge.ending:
            # Cards in the finisher's row mean that play goes on; after a final stalemate they were there all along.
            return layout.fresh_deal or ending.finisher is not None
        return layout.fresh_deal and layout.cards > self._round.tracker.layout.cards  # still dealing

    def _follow(self, current: _Round, sight: Sight) -> list[Event]:
        calls: list[Event] = []
        tracker, ending = current.tracker, current.judge.ending
        if sight.look and not ending:
            self.view = tracker.follow(sight, sight.look)
            if tracker.is_lost(sight.t):
                self._round = self.view = None
                reason = "I have lost track of the table. No calls until I can see both rows and the centre again."
                return [_notice(sight.t, Notice.LOST_TRACK, reason)]
            calls = current.judge.judge(self.view)
        if not current.slapped and not (ending and sight.t > ending.by + _RACE_S):
            current.strikes.keep(sight, tracker.to_table)
            if ending:
                self.view = None
                stops = current.strikes.stops(ending.after, tracker.piles)
                if slap := judge_race(ending, stops, current.strikes.knocks, sight.t):
                    current.slapped = True
                    calls.append(slap)
        return calls


def _notice(t: float, kind: Notice, reason: str) -> Event:
    return Event(t=t, called_at=t, type=EventType.NOTICE, kind=kind, reason=reason)
