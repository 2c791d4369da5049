"""Drills of a minute or so, for one player with real cards."""

import random
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from statistics import median

from referee.coaching.activity import Activity
from referee.coaching.examples import LEFT, OWN_RESERVE, RIGHT, Example, slot
from referee.coaching.fading import faded, fluency_after
from referee.coaching.hints import hints
from referee.coaching.lessons import pile_sizes, row_of
from referee.coaching.lone_table import LEARNER
from referee.coaching.lone_umpire import LoneUmpire
from referee.coaching.places import Places
from referee.coaching.slapping import Slapping
from referee.coaching.surface import Surface
from referee.judging.events import Event, EventType
from referee.judging.openings import Do
from referee.judging.scales import BEAT_S, PAUSE_S
from referee.judging.view import TableView
from referee.rules.cards import Card, Pile
from referee.rules.house import Rules
from referee.tracking.observations import Observation

DRILL_S, SLAPS = 60, 5
_FEWEST = 3  # times, for their median to count
_SIGNAL_AFTER_S = (1.5, 4.0)
_HAND_AWAY = 0.1  # share of a pile that an arm may cover
_NOBODY_IS_SO_QUICK_S = 0.1


class Drill(StrEnum):
    """The values are stored."""

    SPOT = auto()
    RUNS = auto()
    TURN_UP = auto()
    SLAP = auto()


TITLES = {
    Drill.SPOT: "Spot the play",
    Drill.RUNS: "Runs through the ace",
    Drill.TURN_UP: "Turn up and fill",
    Drill.SLAP: "The slap",
}
TIMED = Drill.TURN_UP, Drill.SLAP  # their scores are seconds; the others' are counts


class Stage(Enum):
    LAYING_OUT = auto()
    READY = auto()
    RUNNING = auto()
    OVER = auto()


@dataclass(frozen=True)
class Going:
    stage: Stage = Stage.LAYING_OUT
    seconds: int = 0  # since it began
    count: int = 0  # of whatever is practised
    wrong: int = 0  # illegal cards, or slaps that came too soon
    times: tuple[float, ...] = ()  # that each took
    score: float | None = None  # once it is over, unless too little was seen


def instruction(drill: Drill, rules: Rules) -> tuple[str, Example]:
    row = replace(rules, stockpiles=5)
    at = [slot(number) for number in range(row.stockpiles)]
    match drill:
        case Drill.SPOT:
            text = "Lay 5 cards face up in a row, and 2 in the middle. Play all that you can. Fill gaps from your pack."
            example = row_of(row, "4H", "8H", "KD", "2S", "3D").lay(OWN_RESERVE, "(QC)", under=3).play(at[1], LEFT)
            return text, example.say("Fill the gap").carry((OWN_RESERVE, at[1])).play(at[1], RIGHT)
        case Drill.RUNS:
            run = ("3S", "2H", "AS", "2D", "3C") if rules.ace_low else ("QH", "KS", "AH", "2C", "3D")
            ends = ("4D", "4H") if rules.ace_low else ("JS", "4S")
            mixed = [run[n] for n in (2, 4, 0, 3, 1)]
            example = row_of(row, *mixed, left=ends[0], right=ends[1])
            for card in run:
                example.play(at[mixed.index(card)], LEFT)
            ranks, piles = (" ".join(Card.parse(card).rank for card in cards) for cards in (run, ends))
            colours = ", red and black by turns" if rules.alternating_colours else ""
            return (
                f"Mix {ranks} in a row{colours}, with {piles.replace(' ', ' and ')} in the middle. "
                "Run all five onto one. Mix them again, and run them onto the other.",
                example,
            )
        case Drill.TURN_UP:
            example = row_of(row, "8H", "4H", "KD+9C", "2S", "3D").play(at[0], LEFT).say("Fill the slot")
            return (
                f"Deal piles of {pile_sizes(rules)}, tops up, and spit. After each play, turn up or fill at once.",
                example.carry((at[2], at[0])).say("Turn it up").carry((at[2], at[2])),
            )
        case Drill.SLAP:
            example = Example().lay(LEFT, "8H").lay(RIGHT, "JD").say("Wait for it").wait(1.2).say("Slap!").slap(RIGHT)
            return "Lay 2 cards face up in the middle, and take your hand away. At each signal, slap one.", example


class LonePlay(Activity):
    """One row played alone, with hints that fade."""

    def __init__(self, rules: Rules, fluency: int, *, is_dealt: bool) -> None:
        super().__init__()
        self.rules, self.fluency = rules, fluency
        self.umpire = LoneUmpire(rules, is_dealt=is_dealt)
        self._acted = 0.0  # when the learner last laid or turned a card

    @property
    def view(self) -> TableView | None:
        return self.umpire.view

    def _follow(self, surface: Surface, places: Places) -> list[tuple[Event, float]]:
        """Each call, with how long it came after the learner's last card."""
        timed = []
        for call in self.umpire.judge(surface, places.rows()):
            self._acted = max([self._acted, *(t for t in self.umpire.turned_up if t < call.t)])
            timed.append((call, max(call.t - self._acted, 0)))
            self.fluency = fluency_after(self.fluency, *timed[-1])
            self._acted = max(self._acted, call.t) if call.card else self._acted
        self._acted = max([self._acted, *self.umpire.turned_up[-1:]])
        marks = hints(self.umpire.openings(), [LEARNER], view.to_picture) if (view := self.view) else []
        self.hints = faded(marks, self.fluency, surface.t - self._acted)
        return timed


class CardDrill(LonePlay):
    """Its minute begins when both centre piles have been laid."""

    def __init__(self, drill: Drill, rules: Rules, fluency: int) -> None:
        super().__init__(rules, fluency, is_dealt=drill == Drill.TURN_UP)
        self.going, self._drill = Going(), drill
        self._began = 0.0
        self._aces: set[Pile | None] = set()  # the piles on which the learner has played one
        self._waiting: float | None = None  # since when a back or an empty slot has been
        self._turned = 0

    @property
    def counts_a_deal(self) -> bool:
        return self._drill == Drill.TURN_UP and not self.umpire.has_begun

    def see(self, observation: Observation, surface: Surface | None, places: Places) -> list[Event]:
        if surface is None or self.going.stage == Stage.OVER:
            return []
        if self.umpire.is_swept:
            self.umpire, self._turned = LoneUmpire(self.rules, is_dealt=self._drill == Drill.TURN_UP), 0
        acted, timed = self._acted, self._follow(surface, places)
        if self.going.stage == Stage.LAYING_OUT:
            if self.umpire.has_begun and not self.umpire.owes:
                self.going, self._began, self._acted = Going(Stage.RUNNING), surface.t, surface.t
            return []
        for call, waited in timed:
            self._score(call, waited)
        if self._drill == Drill.TURN_UP:
            self._time_chores([call.t for call, _ in timed if call.type == EventType.MOVE], acted, surface.t)
        self.going = replace(self.going, seconds=int(surface.t - self._began))
        if self.going.seconds >= DRILL_S or (self._drill == Drill.TURN_UP and self.umpire.is_cleared):
            self._finish()
        return [call for call, _ in timed if call.type != EventType.ROUND_END]

    def _score(self, call: Event, waited: float) -> None:
        if call.type == EventType.ILLEGAL:
            self.going = replace(self.going, wrong=self.going.wrong + 1)
        is_play = call.type == EventType.PLAY and call.chance is None
        is_through = is_play and call.pile in self._aces
        if {Drill.SPOT: call.type == EventType.PLAY, Drill.RUNS: is_through}.get(self._drill):
            self._count(waited)
        if call.pile and call.card:
            self._aces = self._aces | {call.pile} if is_play and call.card.rank == "A" else self._aces - {call.pile}

    def _time_chores(self, moves: list[float], acted: float, now: float) -> None:
        """From when each was seen to be waiting, whatever else was played meanwhile."""
        done, self._turned = sorted([*moves, *self.umpire.turned_up[self._turned :]]), len(self.umpire.turned_up)
        for t in done:
            self._count(max(t - (acted if self._waiting is None else self._waiting), 0))
            self._waiting, acted = None, t
        if self._waiting is None and any(opening.do != Do.PLAY for opening in self.umpire.openings()):
            self._waiting = now

    def _count(self, seconds: float) -> None:
        self.going = replace(self.going, count=self.going.count + 1, times=(*self.going.times, seconds))

    def _finish(self) -> None:
        times, count = self.going.times, self.going.count
        score = (median(times) if count >= _FEWEST else None) if self._drill in TIMED else count or None
        self.going, self.hints = replace(self.going, stage=Stage.OVER, score=score), []


class SlapDrill(Activity):
    """The signal is a call that the round has ended. The time runs from the frame in which that is made."""

    def __init__(self, chance: random.Random | None = None) -> None:
        super().__init__()
        self.going, self._chance = Going(), chance or random.Random()
        self._slapping: Slapping | None = None
        self._due: float | None = None  # the next signal
        self._signal: float | None = None
        self._near = 0.0  # when a hand was last over the cards

    def see(self, observation: Observation, surface: Surface | None, places: Places) -> list[Event]:
        if self._slapping:
            self._slapping.hear(observation.knocks)
        if surface is None or self.going.stage == Stage.OVER:
            return []
        now, faces = surface.t, [place.quad for place in places.all if place.is_face_up]
        if self._signal is None and (len(faces) != len(Pile) or max(map(surface.covered, faces)) > _HAND_AWAY):
            self._near = now
        if self._slapping and (slap := self._slapping.watch(surface)):
            return self._slapped(slap)
        if self._due is None:
            if now > self._near + BEAT_S:  # a slap may have moved the cards
                self._slapping = Slapping(LEARNER, dict(zip(Pile, faces, strict=True)), None)
                self._due = now + self._chance.uniform(*_SIGNAL_AFTER_S) - BEAT_S
                self.going = replace(self.going, stage=Stage.RUNNING)
        elif self._signal is None and now >= max(self._due, self._near + BEAT_S):
            self._signal = now
            return [Event(t=now, called_at=now, type=EventType.ROUND_END)]
        elif self._signal is not None and now > self._signal + PAUSE_S:
            self._rest(now)
            return [Event(t=now, called_at=now, type=EventType.SLAP)]
        return []

    def _slapped(self, slap: Event) -> list[Event]:
        signal, going = self._signal, self.going
        self._rest(slap.called_at)
        if signal is None or slap.t < signal + _NOBODY_IS_SO_QUICK_S:
            self.going = replace(going, wrong=going.wrong + 1)
            return [replace(slap, type=EventType.FOUL)]
        self.going = going = replace(going, count=going.count + 1, times=(*going.times, slap.t - signal))
        if going.count == SLAPS:
            self.going = replace(going, stage=Stage.OVER, score=median(going.times))
        return [replace(slap, margin_ms=round((slap.t - signal) * 1000))]

    def _rest(self, now: float) -> None:
        self._slapping, self._due, self._signal, self._near = None, None, None, now
