"""Stands between an umpire and its calls: asks about a house rule, adopts it, and holds back what it would explain."""

from collections.abc import Collection
from dataclasses import replace
from typing import Protocol

from referee.judging import priors
from referee.judging.events import BLAME, Event, EventType, Notice, notice, withdrawal
from referee.judging.learning.clues import ON_PLAY, Clues, is_an_equal_stack
from referee.judging.learning.complaints import Complaints
from referee.judging.learning.rivals import Rivals, other_values
from referee.judging.scales import PAUSE_S, SURE, TRIP_S
from referee.rules.causes import Cause, Setting, Why
from referee.rules.house import CHOICES, HOUSE_RULES, Game, Rules, SlapRule
from referee.rules.spit.stalemate import is_stalemate
from referee.rules.spit.table import Table
from referee.rules.verdicts import Breach
from referee.tracking.observations import NEVER

_ADOPTED = 0.995  # for an unusual rule, the play must be some 2,000 times likelier with it than without
_BETWEEN_QUESTIONS_S = 4 * PAUSE_S
_NO_RACE = ("slap", SlapRule.FINISHER_CHOOSES)
# The sign of each is only that something is never seen, and a poor view gives the same.
_ONLY_ON_A_YES = {
    Game.SPIT: (_NO_RACE, ("same_rank_in_spit", False)),
    Game.SPEED: (("same_rank", False), ("ace_low", True)),
}


class Judge(Protocol):
    rules: Rules

    def play_by(self, rules: Rules) -> None: ...

    def let_pass(self, complaint: Event) -> None: ...

    def table_before(self, t: float) -> Table | None: ...


class Learner:
    def __init__(self, judge: Judge, learns: Collection[str] = (), told: Collection[str] = ()) -> None:
        """Only the rules that it `learns` may change unasked. The players have `told` it some in an earlier match."""
        self._judge, self._clues, self.told = judge, Clues(judge.table_before), tuple(told)
        self.learns = frozenset(learns)
        self._rivals: list[Rivals] = []
        self._complaints = Complaints()
        self._asked_from: dict[str, float] = {}  # a lower chance, for a rule that would explain something seen
        self._asked: set[tuple[str, Setting]] = set()
        self._last_asked = NEVER
        self._is_short_row_new = False  # it was learnt from this round's deal
        self._begin_weighing()

    def hear(self, calls: list[Event], now: float) -> list[Event]:
        """One frame's calls, as they are to be made."""
        if not calls or not HOUSE_RULES[self._judge.rules.game]:
            return calls
        said: list[Event] = []
        if stockpiles := self._stockpiles_dealt(calls):
            calls = [call for call in calls if call.why not in (Why.OTHER_RULES, Why.MISDEALT)]
            said += self._adopt("stockpiles", stockpiles, now)
            self._is_short_row_new = True
        for call in calls:
            for clue in self._clues.of(call, self._judge.rules):
                if rivals := self._rivals_on(clue.rule):
                    rivals.weigh(clue.likelihood)
            # A stalemate that ends the round is followed by that call.
            if (call is calls[-1] and self._is_no_stalemate(call)) or self._was_no_race(call):
                continue
            said += self._as_made(call)
            if is_an_equal_stack(call):
                self._asked_from.setdefault("equal_rank_stacking", 0.5)
            self._last_asked = now if call.kind == Notice.QUESTION else self._last_asked
            self._is_short_row_new &= call.type != EventType.ROUND_END
            if call.type == EventType.ROUND_START and call.round == 1:
                self._complaints.begin_match(call.t)
        return said + self._conclusions(now)

    def be_told(self, rules: Rules, learns: Collection[str]) -> None:
        """The rules in force, and those on which the players have still not had their say."""
        was, settled, is_reopened = self._judge.rules, self.learns - set(learns), not self.learns >= set(learns)
        changed = {name for name in HOUSE_RULES[rules.game] if getattr(rules, name) != getattr(was, name)}
        for name in changed:
            self._pardon(name)
        if changed:
            self._judge.play_by(rules)
        self.learns = frozenset(learns)
        if is_reopened or changed - settled:
            self._begin_weighing()
        for rivals in self._rivals:
            for name in settled & set(rivals.names):
                rivals.settle(name, getattr(rules, name))

    def _begin_weighing(self) -> None:
        """The deal shows the number of stockpiles outright."""
        names = [name for name in HOUSE_RULES[self._judge.rules.game] if name in self.learns - {"stockpiles"}]
        groups = [[name for name in names if name in ON_PLAY], *([name] for name in names if name not in ON_PLAY)]
        self._rivals = [Rivals(self._judge.rules, group, self.told) for group in groups]

    def _rivals_on(self, rule: str) -> Rivals | None:
        return self._rivals[0] if rule in ON_PLAY else next((one for one in self._rivals if rule in one.names), None)

    def _stockpiles_dealt(self, calls: list[Event]) -> int | None:
        """If both rows show another number than the rules have. A fifth may have lain hidden when four were learnt."""
        if "stockpiles" not in self.learns:
            return None
        causes, due = [call.cause for call in calls if call.cause], self._judge.rules.stockpiles
        if both := next((cause for cause in causes if cause.why == Why.OTHER_RULES), None):
            return both.stockpiles
        longer = [cause.stockpiles for cause in causes if cause.why == Why.MISDEALT and cause.stockpiles > due]
        is_shown = len(longer) + self._is_short_row_new > 1 and max(longer) in CHOICES["stockpiles"]
        return max(longer) if is_shown else None

    def _is_no_stalemate(self, call: Event) -> bool:
        """It is one by the rules in force, but hardly by the table's."""
        table = self._judge.table_before(call.called_at + TRIP_S) if call.type == EventType.STALEMATE else None
        if not (table and self._rivals[0].names and is_stalemate(self._judge.rules, table)):
            return False
        return self._rivals[0].chance(lambda rules: not is_stalemate(rules, table)) > SURE

    def _was_no_race(self, call: Event) -> bool:
        """So the players are asked about that, and not who slapped first."""
        rivals = self._rivals_on("slap") if call.why == Why.WHO_SLAPPED else None
        return bool(rivals and _NO_RACE not in self._asked and rivals.chance_of(*_NO_RACE) > SURE)

    def _as_made(self, call: Event) -> list[Event]:
        if call.type == EventType.RETRACT or call.kind in (Notice.PUT_RIGHT, Notice.WITHDRAWN):
            return self._after_a_complaint(call)
        rules, allows = self._judge.rules, self._clues.allows(call)
        if allows and allows(rules) and (call.type == EventType.ILLEGAL or call.kind == Breach.STACKING):
            return self._let_pass(call)  # the stories are from just before the rule changed
        if not allows or allows(rules):
            return [call]
        unless = tuple(
            name
            for name in HOUSE_RULES[rules.game]
            if name != "stockpiles" and any(allows(rules.with_rule(name, one)) for one in other_values(rules, name))
        )
        if not unless:
            return [call]
        call = replace(call, evidence=replace(call.evidence, unless=unless))
        chance = rivals.chance(allows) if (rivals := self._rivals_on(unless[0])) else 0
        is_held = self._complaints.add(call, allows, chance).is_held
        if suspects := [one for one in (rivals.others(rules) if rivals else ()) if one[1] in unless]:
            _, name, _ = max(suspects)
            self._asked_from[name] = min(self._asked_from.get(name, 1), 0 if is_held else 0.5)
        return self._let_pass(call) if is_held else [call]

    def _let_pass(self, call: Event) -> list[Event]:
        self._judge.let_pass(call)
        if call.type != EventType.ILLEGAL:
            return []
        return [replace(call, type=EventType.PLAY, on=None, kind=None, cause=None)]

    def _after_a_complaint(self, call: Event) -> list[Event]:
        """A card that goes back speaks against the rule, though less so if the referee sent it back."""
        if call.withdrawn:
            self._complaints.forget(call.withdrawn.id)
        if call.withdrawn or not (complaint := self._complaints.undone_by(call)):
            return [call]
        if not complaint.is_put_right and (rivals := self._rivals_on(complaint.call.evidence.unless[0])):
            though_allowed = priors.ODD if complaint.is_held else priors.TAKE_BACK
            rivals.weigh(lambda rules: though_allowed if complaint.allows(rules) else 1)
        complaint.is_put_right = True
        return [] if complaint.is_held and call.kind == Notice.PUT_RIGHT else [call]

    def _conclusions(self, now: float) -> list[Event]:
        """At most one rule is adopted, or asked about."""
        others = [other for rivals in self._rivals for other in rivals.others(self._judge.rules)]
        for chance, name, value in sorted(others, key=lambda other: -other[0]):
            is_confirmed = chance > _ADOPTED and not self._complaints.may_draw_an_objection(name, now)
            if is_confirmed and (name, value) not in _ONLY_ON_A_YES[self._judge.rules.game]:
                return self._adopt(name, value, now)
            is_likely = chance > self._asked_from.get(name, SURE)
            if is_likely and (name, value) not in self._asked and now > self._last_asked + _BETWEEN_QUESTIONS_S:
                self._asked.add((name, value))
                self._last_asked = now
                return [notice(now, Notice.QUESTION, Cause(Why.PLAYS_RULE, rule=name, value=value))]
        return []

    def _adopt(self, name: str, value: Setting, now: float) -> list[Event]:
        pardoned, allowed = self._pardon(name), Cause(Why.ALLOWED, rule=name, value=value)
        self._judge.play_by(self._judge.rules.with_rule(name, value))
        return [learnt(name, value, now), *(replace(withdrawal(one, now), cause=allowed) for one in pardoned)]

    def _pardon(self, name: str) -> list[Event]:
        """That rule has changed. Returns the fouls that were called, and are none."""
        explained = self._complaints.take_out(name)
        self._asked_from.pop(name, None)
        for one in explained:
            self._judge.let_pass(one.call)
        return [one.call for one in explained if one.call.type in BLAME and not one.is_held]


def learnt(name: str, value: Setting, now: float) -> Event:
    return notice(now, Notice.HOUSE_RULE, Cause(Why.LEARNT, rule=name, value=value))
