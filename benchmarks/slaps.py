"""Rendered races for the pile, each judged with its sound and without."""

import sys
from collections.abc import Generator, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import typer

from benchmarks.intervals import rate
from benchmarks.rendered import Rendered
from datasets.chance import Chance
from datasets.play.film import Shot
from datasets.play.spit.races import StagedRace, stage_race
from referee import EventType, Rules
from referee.capture.frames import Frame, Sound
from referee.judging.events import Event
from referee.judging.umpires import umpire_for
from referee.pipeline import observe_frames
from referee.rules.house import Game
from referee.tracking.observations import Observation

_BANDS_MS = (5, 12, 20, 35, 60, 100, 160)
_CLEAR_MS = 35
_CHANCES = (0.95, 0.99, 0.999, 1.001)
_DEADLINE_S = 1.5
_WAYS = ("with sound", "in silence")


@dataclass
class Slowed:
    """A video that takes so many `times` as long, with its sound slowed to match."""

    film: Rendered
    times: int
    repeats: int  # of each frame
    name: str = "a slowed game"
    duration: float | None = None
    path: None = None

    @property
    def start(self) -> float:
        return self.film.start * self.times

    @start.setter
    def start(self, t: float) -> None:
        self.film.start = t / self.times

    def frames(self) -> Generator[Frame, None, None]:
        step = self.times / self.film.shot.fps / self.repeats
        for frame in self.film.frames():
            yield Frame(frame.t * self.times, frame.picture, tuple(map(self._slowed, frame.sound)))
            yield from (Frame(frame.t * self.times + n * step, frame.picture) for n in range(1, self.repeats))

    def _slowed(self, sound: Sound) -> Sound:
        count = len(sound.samples)
        samples = np.interp(np.arange(count * self.times) / self.times, np.arange(count), sound.samples)
        return Sound(sound.t * self.times, samples.astype(np.float32))


@dataclass(frozen=True)
class Race:
    seed: int
    fps: int
    truth: StagedRace
    margin_ms: int
    slowed: int
    is_sound_late: bool
    calls: dict[str, Event]  # for each way of judging that made one

    def result(self, way: str) -> str:
        call, t = self.calls.get(way), self.truth.touched[self.truth.winner]
        if call and call.player:
            is_in_time = call.called_at / self.slowed < t + _DEADLINE_S
            return "wrong" if call.player != self.truth.winner else "right" if is_in_time else "late"
        return "undecided" if call else "missed"

    def is_margin_out(self, way: str) -> bool:
        """By more than its stated uncertainty, and the millisecond that rounding can add."""
        call = self.calls[way]
        return call.margin_ms is not None and abs(call.margin_ms - self.margin_ms) > (call.uncertainty_ms or 0) + 1


def staged(seed: int, slow: bool) -> tuple[Rendered | Slowed, Race]:
    """The last seconds of a round of natural play, in any room. A quarter are unruly, and as many have late sound."""
    chance = Chance(f"measured race {seed}")
    margin_ms, is_late = round(chance.scale(_BANDS_MS[0], _BANDS_MS[-1])), chance.often(0.25) and not slow
    truth = stage_race(seed, margin_ms / 1000, natural=True, unruly=chance.often(0.25), swooping=chance.often(0.5))
    lag = chance.uniform(-0.15, 0.45) if is_late else chance.gauss(0, 0.02)
    times = (2, 4, 8)[seed % 3] if slow else 1
    repeats = times if seed % 2 else 1
    fps = 30 * times // repeats if slow else chance.choice([24, 30, 30, 30, 60])
    shot = Shot((960, 600), fps).in_any_room(seed)
    film = Rendered(truth.script, replace(shot, dim=0) if fps > 60 else shot, seed, truth.laid - 2.4, lag)
    return Slowed(film, times, repeats) if slow else film, Race(seed, fps, truth, margin_ms, times, is_late, {})


def judged(observations: Iterable[Observation]) -> dict[str, Event]:
    umpires, slaps = {way: umpire_for(Rules()) for way in _WAYS}, {}
    for observation in observations:
        for way, heard in zip(_WAYS, (observation, replace(observation, knocks=())), strict=True):
            for call in umpires[way].judge(heard):
                if call.type == EventType.SLAP:
                    slaps[way] = call
    return slaps


def _run(seed: int, slow: bool) -> Race:
    source, race = staged(seed, slow)
    return replace(race, calls=judged(moment.observation for moment in observe_frames(source, Game.SPIT)))


def measure(
    races: Annotated[int, typer.Option(min=1)] = 300,
    seed: Annotated[int, typer.Option(min=0, help="Of the first race. Those below 1000 were fitted on.")] = 1000,
    slow: Annotated[bool, typer.Option(help="In slow motion, filmed fast or with repeated frames.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw accuracy against margin here. Needs matplotlib.")] = None,
) -> None:
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        run = list(pool.map(partial(_run, slow=slow), range(seed, seed + races)))
    if plot:
        _plot(run, plot)
    met = [report(run, way) for way in _WAYS]
    if not met[0]:
        sys.exit("The target is 95% of races decided with sound, and none wrong.")


def report(run: list[Race], way: str) -> bool:
    def having(races: list[Race], *results: str) -> list[int]:
        return [race.seed for race in races if race.result(way) in results]

    def right(races: list[Race]) -> str:
        return rate(len(having(races, "right")), len(races))

    clear, won = [race for race in run if race.margin_ms >= _CLEAR_MS], [r for r in run if r.result(way) == "right"]
    print(f"{way.capitalize()}, right and in time: {right(run)}.")
    print(f"  Won by {_CLEAR_MS} ms or more: {right(clear)}.")
    print(f"    With the sound out of step: {right([race for race in clear if race.is_sound_late])}.")
    print(f"  Wrong: {rate(len(having(run, 'wrong')), len(run))}: {having(run, 'wrong')}.")
    print(f"  No slap called: {having(run, 'missed')}. Late: {having(run, 'late')}.")
    print(f"  Clear, and left undecided: {having(clear, 'undecided')}.")
    print(f"  Right, but on the wrong pile: {[r.seed for r in won if r.calls[way].pile != r.truth.pile]}.")
    print(f"  Right, but the margin is out by more than stated: {[r.seed for r in won if r.is_margin_out(way)]}.")
    for low, high in pairwise(_CHANCES):
        sure = [race for race in run if way in race.calls and low <= (race.calls[way].chance or 0) < high]
        print(
            f"  Called at a chance of {low} to {min(high, 1)}: {rate(len(having(sure, 'right', 'late')), len(sure))}."
        )
    return len(won) >= 0.95 * len(run) and not having(run, "wrong")


def _plot(run: list[Race], path: Path) -> None:
    from matplotlib.figure import Figure

    figure, bands = Figure((9, 3.4), 100, layout="constrained"), list(pairwise(_BANDS_MS))
    for way, axes in zip(_WAYS, figure.subplots(1, 2, sharey=True), strict=True):
        for fps, colour, marker in ((30, "#0a6ec8", "o"), (60, "#c2550a", "s")):
            groups = [
                [r.result(way) for r in run if r.fps == fps and a <= r.margin_ms < b + (b == _BANDS_MS[-1])]
                for a, b in bands
            ]
            for result, line in (("right", "-"), ("wrong", ":")):
                shares = [100 * group.count(result) / max(len(group), 1) for group in groups]
                axes.plot(
                    [f"{a}-{b}" for a, b in bands], shares, line, c=colour, marker=marker, label=f"{result}, {fps} fps"
                )
        axes.set(title=f"Rendered races, {way}", xlabel="Margin (ms)", ylabel="% of races", ylim=(-4, 104))
        axes.grid(alpha=0.3)
    axes.legend(loc="center right")
    figure.savefig(path)
