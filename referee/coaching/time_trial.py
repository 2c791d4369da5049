"""Clear your row against the clock, and against a ghost: your best run, or an even pace."""

from bisect import bisect
from dataclasses import dataclass, replace

from referee.coaching.dealing import outlines
from referee.coaching.drills import Drill, LonePlay, Stage
from referee.coaching.lone_umpire import LoneUmpire
from referee.coaching.places import Places
from referee.coaching.surface import Surface
from referee.judging.events import Event, EventType
from referee.judging.scales import BEAT_S
from referee.rules.house import HOUSE_RULES, Game, Rules
from referee.rules.spit.deals import deal_for
from referee.tracking.observations import Observation

PACES = {"gentle": 8, "steady": 5, "quick": 3}  # seconds to a card
_MAY_BE_MISSED = 0.15  # share of a row's cards that may go down unseen
_NO_HELP_TO_A_ROW = "slap", "short_deal"


@dataclass(frozen=True)
class Racing:
    stage: Stage = Stage.LAYING_OUT
    seconds: float = 0  # whole ones, until it is over
    played: int = 0
    ghost: int = 0  # how many cards it has played
    cards: tuple[float, ...] = ()  # once it is over: the seconds after which each went
    wrong: int = 0  # illegal cards that were not taken back
    is_fair: bool = False  # it may count as a best


def cards_in_a_row(rules: Rules) -> int:
    return sum(deal_for(rules, rules.half).stockpiles)


def at_pace(pace: str, rules: Rules) -> tuple[float, ...]:
    return tuple(float(PACES[pace] * (card + 1)) for card in range(cards_in_a_row(rules)))


def best_name(what: str, rules: Rules) -> str:
    """It is stored. Scores are compared only under the same house rules."""
    changed = (name for name in HOUSE_RULES[Game.SPIT] if getattr(rules, name) != getattr(Rules(), name))
    return " ".join([what, *sorted(name for name in changed if name not in _NO_HELP_TO_A_ROW and what != Drill.SLAP)])


class TimeTrial(LonePlay):
    """The clock runs from the first card of the spit to the last of the row."""

    def __init__(self, rules: Rules, fluency: int, ghost: tuple[float, ...]) -> None:
        super().__init__(rules, fluency, is_dealt=True)
        self.racing, self.ghost = Racing(), ghost
        self.ended = float("-inf")  # when that was called
        self._began = self._bare = float("-inf")  # the latter is when the middle last was, beside a row

    @property
    def counts_a_deal(self) -> bool:
        return self.racing.stage == Stage.LAYING_OUT

    def see(self, observation: Observation, surface: Surface | None, places: Places) -> list[Event]:
        if surface is None or self.racing.stage == Stage.OVER:
            return []
        calls = [call for call, _ in self._follow(surface, places)]
        if self.racing.stage != Stage.RUNNING and not self._starts(surface, places, calls):
            return []
        seconds = surface.t - self._began
        self.racing = Racing(Stage.RUNNING, int(seconds), self.umpire.played, bisect(self.ghost, seconds))
        if ended := next((call for call in calls if call.type == EventType.ROUND_END), None):
            self.ended = surface.t
            self._finish(ended.t - self._began)
        elif self.umpire.is_swept:  # it has been given up
            self.umpire, self.racing = LoneUmpire(self.rules), Racing()
        return calls

    def _starts(self, surface: Surface, places: Places, calls: list[Event]) -> bool:
        table = self.umpire.table
        is_whole = bool(table and len(table.slots) == self.rules.stockpiles)
        spits = [call.t for call in calls if call.type == EventType.SPIT]
        if spits and is_whole and surface.t < self._bare + 2 * BEAT_S:
            self._began = min(spits)
            return True
        if spits:  # those cards are left from before
            self.umpire = LoneUmpire(self.rules)
        elif table and not self.umpire.has_begun:
            self._bare = surface.t
        is_ready = table and is_whole and not spits and all(slot.face for slot in table.slots)
        self.racing = Racing(
            Stage.READY if is_ready or (table and self.racing.stage == Stage.READY) else Stage.LAYING_OUT
        )
        self.hints = [] if table and is_whole else outlines(surface, places.rows(), self.rules, 1)
        return False

    def _finish(self, seconds: float) -> None:
        assert self.umpire.table
        laid = [one for pile in self.umpire.table.piles.values() for one in pile if one.is_played]
        times = sorted(min(max(one.t - self._began, 0), seconds) for one in laid)
        due, wrong = cards_in_a_row(self.rules), sum(one.is_wrong for one in laid)
        is_fair = not wrong and len(times) >= due * (1 - _MAY_BE_MISSED)
        cards = tuple(round(t, 1) for t in (*times[: due - 1], *[seconds] * due)[:due])
        self.racing = replace(self.racing, stage=Stage.OVER, seconds=seconds, cards=cards, wrong=wrong, is_fair=is_fair)
        self.hints = []
