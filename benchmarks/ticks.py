"""Whether a lone beginner's lessons are ticked when they are done, and never before.

Nobody answers the tutor's questions, so a deal that it asks about counts as not ticked.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Any

import cv2
import typer

from benchmarks.intervals import rate
from benchmarks.rendered import Rendered
from datasets.chance import Chance
from datasets.play.beginner import Beginner, learn_alone
from datasets.play.shot import Shot
from referee.coaching.lessons import FOREWORD, Step, lessons
from referee.coaching.places import Places
from referee.coaching.surface import Surface
from referee.coaching.tutor import Tutor
from referee.judging.events import Event, EventType
from referee.pipeline import Observer, see_frames
from referee.rules.house import Game, Rules

_LYING, _UPRIGHT = (720, 540), (540, 720)
_FPS = 10  # cards are looked at 15 times a second, and less often on a slow phone
_SOON_S = 2.0
_LANDING_S = 0.1  # a card that is put down is in its place for the last frames before the script lets it go
_OUTCOMES = "in time", "late", "asked", "never", "early"


@dataclass
class Taught:
    ticked: dict[Step, float] = field(default_factory=dict)  # when each first was
    asked: set[Step] = field(default_factory=set)
    calls: list[Event] = field(default_factory=list)

    def outcome(self, step: Step, done: float) -> str:
        if (ticked := self.ticked.get(step)) is None:
            return "asked" if step in self.asked else "never"
        return "early" if ticked < done - _LANDING_S else "in time" if ticked <= done + _SOON_S else "late"


def taught_on_film(seed: int) -> tuple[Taught, list[dict[str, Any]]]:
    """With the true events. Every second camera is upright."""
    script = learn_alone(seed, Beginner.draw(Chance(f"who {seed}")))
    shot = Shot(_UPRIGHT if seed % 2 else _LYING, _FPS).in_any_room(seed)
    observer, places, tutor, taught = Observer(Game.SPIT), Places(), Tutor(Rules(), is_alone=True), Taught()
    for moment in see_frames(Rendered(script, shot, seed), observer, lambda: tutor.motion_since):
        surface = None
        if moment.detections.look:
            surface = places.watch(Surface.of(moment.detections, observer.tracker), is_dealing=tutor.counts_a_deal)
        taught.calls += tutor.see(moment.observation, surface, places)
        observer.is_followed = tutor.view is not None
        taught.ticked = dict.fromkeys(tutor.progress.done, moment.frame.t) | taught.ticked
        if tutor.progress.doubt and tutor.progress.step:
            taught.asked.add(tutor.progress.step)
    return taught, script.events


def done_at(events: Iterable[dict[str, Any]]) -> dict[Step, float]:
    return {Step(event["step"]): event["t"] for event in events if event["type"] == "lesson"}


def cards_called(taught: Taught, events: list[dict[str, Any]]) -> Counter[str]:
    """Cards are matched by rank, within two seconds."""
    counts = Counter[str]()
    for kind in (EventType.PLAY, EventType.ILLEGAL, EventType.ROUND_END):
        truths = [event for event in events if event["type"] == kind]
        counts[f"true {kind}"] = len(truths)
        for call in (call for call in taught.calls if call.type == kind):
            alike = (one for one in truths if not call.card or one["card"][:-1] == call.card.rank)
            if truth := next((one for one in alike if -_SOON_S < call.t - one["t"] < _SOON_S), None):
                truths.remove(truth)
            counts[f"{'found' if truth else 'false'} {kind}"] += 1
    return counts


def measure(
    beginners: Annotated[int, typer.Option(min=1, help="Each takes about half a minute to film.")] = 50,
    seed: Annotated[int, typer.Option(min=0, help="Of the first.")] = 100,
    faults: Annotated[bool, typer.Option(help="List each one.")] = False,
) -> None:
    cv2.setNumThreads(1)
    steps = [lesson.step for lesson in lessons(Rules()) if lesson.step not in FOREWORD]
    outcomes, cards = Counter[tuple[Step, str]](), Counter[str]()
    for number in range(seed, seed + beginners):
        taught, events = taught_on_film(number)
        cards += cards_called(taught, events)
        for step, done in done_at(events).items():
            outcomes[step, outcome := taught.outcome(step, done)] += 1
            if faults and outcome != "in time":
                when = f", at {taught.ticked[step]:.1f} s" if step in taught.ticked else ""
                print(f"seed {number}: {step}, done at {done:.1f} s: {outcome}{when}")
    print(f"{'':12}", *(f"{outcome:>8}" for outcome in _OUTCOMES))
    for step in steps:
        print(f"{step:12}", *(f"{outcomes[step, outcome]:8}" for outcome in _OUTCOMES))
    for outcome in _OUTCOMES:
        print(f"{outcome}: {rate(sum(outcomes[step, outcome] for step in steps), outcomes.total())}")
    for kind in (EventType.PLAY, EventType.ILLEGAL, EventType.ROUND_END):
        print(
            f"{kind}: {rate(cards[f'found {kind}'], cards[f'true {kind}'])} found, and {cards[f'false {kind}']} false"
        )
    if any(outcomes[step, "early"] for step in steps):
        raise typer.Exit(1)
