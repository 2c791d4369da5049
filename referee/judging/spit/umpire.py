"""Follows a match of Spit: finds each deal, judges the round and the slap, and starts over when lost."""

from dataclasses import dataclass, field, replace

import numpy as np

from referee.judging.cards import Known
from referee.judging.events import FOLLOWING, Event, EventType, Notice, notice
from referee.judging.evidence import Contact, Evidence
from referee.judging.openings import Opening
from referee.judging.spit.early_slaps import EarlySlaps
from referee.judging.spit.race import Choice, judge_race, through_gaps
from referee.judging.spit.round import RoundJudge
from referee.judging.spit.score import Score
from referee.judging.spit.tally import UNKNOWN, Tally
from referee.judging.standing import Standing
from referee.judging.surplus import Surplus
from referee.rules.cards import Pile, Player
from referee.rules.house import Rules, SlapRule
from referee.rules.spit.match import Finish, has_race, wins_outright
from referee.tracking.layout import Layout, spit_layout
from referee.tracking.search import LayoutSearch
from referee.tracking.stops import Stop
from referee.tracking.strikes import WRIST, StrikeTimer
from referee.tracking.tracker import Tracker
from referee.tracking.views import SIDE, TableView
from referee.vision.geometry import project
from referee.vision.watcher import Look, Sight

_RACE_S = 10.0  # nobody is going to slap after this long
_CLEARED_S = 4.0  # gathering and dealing take longer than this
_LOST = "I have lost track of the table. No calls until I can see both rows and the centre again."


@dataclass
class _Round:
    tracker: Tracker
    judge: RoundJudge
    strikes: StrikeTimer = field(default_factory=StrikeTimer)
    early_slaps: EarlySlaps = field(default_factory=EarlySlaps)
    choice: Choice = field(default_factory=Choice)
    finish: tuple[Finish, int] | None = None

    def locate(self, stop: Stop) -> Contact:
        pile = dict(zip(Pile, self.tracker.piles, strict=True))[stop.pile]
        points = np.array([(stop.wrist, WRIST * SIDE[stop.player]), pile])
        (x, y), (pile_x, pile_y) = project(np.linalg.inv(self.tracker.to_table), points).round().astype(int).tolist()
        return Contact(stop.player, stop.t, (x, y), (pile_x, pile_y))


class SpitUmpire:
    def __init__(self, rules: Rules, a_has: int | None = None) -> None:
        self.view: TableView | None = None
        self._rules, self._score = rules, Score(rules, a_has)
        self.search, self._surplus = LayoutSearch(spit_layout), Surplus()
        self._round: _Round | None = None
        self._interrupted = False  # a round was under way when the table was lost
        self._old_table_seen: float | None = None  # between rounds: when the last one's cards last lay there

    def judge(self, sight: Sight) -> list[Event]:
        calls: list[Event] = []
        if sight.look and not (self._round and self._round.judge.has_begun):
            calls += self._look_for_table(sight, sight.look)
        if self._round and not self._round.finish:
            calls += self._follow(self._round, sight)
        elif self._round:
            calls += self._race(self._round, sight)
        return calls

    def take_up(self, standing: Standing) -> None:
        if not standing.assumed:
            self._score.take_up(standing.round, standing.cards[Player.A], standing.estimate)
        if self._round is None and standing.laid and not self._interrupted:
            self._score.earlier, self._interrupted = Tally(standing.laid), True
        elif self._round and (judge := self._round.judge).ending:
            self._round.finish = self._score.finish(judge.tally(), judge.ending.finisher, judge.cards_in_rows())

    def centre_cards(self) -> list[Known]:
        return self._round.judge.centre_cards() if self._round else []

    def cards_in_play(self) -> list[Known]:
        return self._round.judge.cards_in_play() if self._round else []

    def openings(self) -> list[Opening]:
        return self._round.judge.openings() if self._round and self.view else []

    def _look_for_table(self, sight: Sight, look: Look) -> list[Event]:
        layout, score = self.search.look(sight, look), self._score
        if layout is None or not self._improves(layout, sight.t):
            return []
        calls = []
        if not layout.fresh_deal:
            score.join_late()
            joined = notice(sight.t, Notice.FOUND_TABLE, f"I can see the table, {FOLLOWING}.")
            calls.append(replace(joined, evidence=Evidence(doubt=UNKNOWN)))
        elif self._interrupted:
            score.skip_round()
        judge = RoundJudge(self._rules, score, self._surplus, layout.fresh_deal)
        if self._round and layout.fresh_deal:
            judge.carry_on_from(self._round.judge)
        self._round, self._interrupted = _Round(Tracker(layout, sight.t), judge), False
        return calls

    def _improves(self, layout: Layout, t: float) -> bool:
        if layout.fresh_deal:
            current = self._round and self._round.tracker.layout
            return not current or layout.cards > current.cards or not layout.has_rows_of(current)
        if layout.bare and all(self._score.reserve(player).stop > 1 for player in Player):
            return False  # more likely a pile is unreadable than that there is only one
        if self._old_table_seen is None:
            return True
        if t - self._old_table_seen < _CLEARED_S:
            self._old_table_seen = t
        return t - self._old_table_seen >= _CLEARED_S and layout.cards > self._rules.stockpiles + 1

    def _follow(self, current: _Round, sight: Sight) -> list[Event]:
        tracker, judge = current.tracker, current.judge
        current.early_slaps.listen(sight.knocks, current.strikes)
        current.strikes.keep(sight, tracker.to_table)
        if not sight.look:
            return []
        self.view = tracker.follow(sight, sight.look)
        if tracker.is_lost(sight.t):
            self._round = self.view = None
            if not judge.has_begun:
                return []
            self._score.earlier, self._interrupted = judge.tally(), True
            return [notice(sight.t, Notice.LOST_TRACK, _LOST)]
        if tracker.is_recovering:
            return []
        calls = judge.judge(self.view)
        if judge.has_begun:
            self.search.seats, self._old_table_seen = tracker.to_table, None
            calls += current.early_slaps.judge(judge, current.strikes, tracker, sight.t)
        if judge.ending:
            current.finish = self._score.finish(judge.tally(), judge.ending.finisher, judge.cards_in_rows())
            self.view, advice = None, _what_next(self._rules, current.finish[0])
            calls = [replace(call, remedy=advice) if call.type == EventType.ROUND_END else call for call in calls]
        return calls

    def _race(self, current: _Round, sight: Sight) -> list[Event]:
        ending, finish = current.judge.ending, current.finish
        assert ending and finish
        if wins_outright(self._rules, finish[0]):
            return [self._settle(finish, None, None, ending.by, sight.t)]
        if has_race(self._rules, finish[0]):
            current.strikes.keep(sight, current.tracker.to_table)
            stops = current.strikes.stops(ending.after, current.tracker.piles)
            slap = judge_race(
                ending, stops, current.strikes.heard(stops), current.strikes.meetings, sight.t, current.locate
            )
            if slap := through_gaps(slap, ending, current.strikes.gaps, stops, sight.t):
                return [slap, self._settle(finish, slap.player, slap.pile, slap.t, sight.t)]
        elif sight.look and (pile := current.choice.watch(ending, current.tracker.follow(sight, sight.look))):
            return [self._settle(finish, ending.finisher, pile, sight.t, sight.t)]
        return [self._settle(finish, None, None, ending.by, sight.t)] if sight.t > ending.by + _RACE_S else []

    def _settle(
        self, finish: tuple[Finish, int], first: Player | None, pile: Pile | None, t: float, now: float
    ) -> Event:
        self._round, self._old_table_seen = None, now
        return replace(self._score.settle(*finish, first, pile, t), called_at=now)


def _what_next(rules: Rules, finish: Finish) -> str | None:
    if not has_race(rules, finish):
        return None if wins_outright(rules, finish) else f"{finish.finisher}, put a hand on the pile you choose."
    return "Slap the pile you want!" if rules.slap == SlapRule.TOUCHED else "Slap the smaller pile!"
