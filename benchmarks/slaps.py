"""Rendered races for the pile, each judged with its sound and without."""

import sys
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import count, pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated, Any

import cv2
import typer

from benchmarks.rendered import Rendered
from datasets.chance import Chance
from datasets.play.film import Shot
from datasets.play.habits import Habits
from datasets.play.players import play_round
from referee import EventType, Rules
from referee.judging.events import Event
from referee.judging.umpires import umpire_for
from referee.pipeline import observe_frames
from referee.rules.house import Game
from referee.tracking.observations import Observation

_BANDS_MS = (5, 12, 20, 35, 60, 100, 160)
_CLEAR_MS = 35
_WAYS = ("with sound", "in silence")


@dataclass(frozen=True)
class Race:
    seed: int
    fps: int
    margin_ms: int
    winner: str
    pile: str
    calls: dict[str, Event]  # for each way of judging that made one

    def result(self, way: str) -> str:
        if (call := self.calls.get(way)) is None:
            return "missed"
        return "too close" if call.player is None else "right" if call.player == self.winner else "wrong"

    def is_margin_out(self, way: str) -> bool:
        """By more than its stated uncertainty, and the millisecond that rounding can add."""
        call = self.calls[way]
        return call.margin_ms is not None and abs(call.margin_ms - self.margin_ms) > (call.uncertainty_ms or 0) + 1


def staged(seed: int) -> tuple[Rendered, dict[str, Any]]:
    """The last seconds of a round, and its true slap. Half have hands that may bounce, and shouting."""
    chance = Chance(f"race {seed}")
    habits = Habits(fouls=0, races=0, pauses=0, slap_margin_s=chance.scale(*_BANDS_MS[:: len(_BANDS_MS) - 1]) / 1000)
    for attempt in count():
        script = play_round(seed * 100 + attempt, replace(habits, messy=seed % 4 > 1))
        end, slap = (next((e for e in script.events if e["type"] == kind), {}) for kind in ("round_end", "slap"))
        if end.get("player") and slap:
            break
    script.duration = slap["t"] + 1.3
    script.knocks[:] = [knock for knock in script.knocks if knock[0] < script.duration]
    shot = Shot((960, 600), (30, 60)[seed % 2], chance.uniform(0, 35), chance.choice([0, 0, -90]))
    return Rendered(script, shot, seed, end["t"] - 2.4, chance.uniform(-0.1, 0.1)), slap


def judged(observations: Iterable[Observation]) -> dict[str, Event]:
    umpires, slaps = {way: umpire_for(Rules()) for way in _WAYS}, {}
    for observation in observations:
        for way, heard in zip(_WAYS, (observation, replace(observation, knocks=())), strict=True):
            for call in umpires[way].judge(heard):
                if call.type == EventType.SLAP:
                    slaps[way] = call
    return slaps


def _run(seed: int) -> Race:
    source, slap = staged(seed)
    calls = judged(moment.observation for moment in observe_frames(source, Game.SPIT))
    return Race(seed, source.shot.fps, slap["margin_ms"], slap["player"], slap["pile"], calls)


def measure(
    races: Annotated[int, typer.Option(min=1)] = 300,
    seed: Annotated[int, typer.Option(min=0, help="Of the first race.")] = 1000,
    plot: Annotated[Path | None, typer.Option(help="Draw accuracy against margin here. Needs matplotlib.")] = None,
) -> None:
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        run = list(pool.map(_run, range(seed, seed + races)))
    if plot:
        _plot(run, plot)
    met = [_report(run, way) for way in _WAYS]
    if not all(met):
        sys.exit(f"The targets are 99% of decided races right, and 95% of those {_CLEAR_MS} ms apart decided.")


def _report(run: list[Race], way: str) -> bool:
    def having(races: list[Race], *results: str) -> list[int]:
        return [race.seed for race in races if race.result(way) in results]

    clear = [race for race in run if race.margin_ms >= _CLEAR_MS]
    right, decided, of_clear = having(run, "right"), having(run, "right", "wrong"), having(clear, "right", "wrong")
    print(f"{way.capitalize()}: {len(right)} of {len(decided)} decided races are right, out of {len(run)} run.")
    print(f"  {len(of_clear)} of the {len(clear)} that were {_CLEAR_MS} ms or more apart are decided.")
    print(f"  Wrong: {having(run, 'wrong')}. No slap called: {having(run, 'missed')}.")
    print(f"  Clear, and called too close: {having(clear, 'too close')}.")
    won = [race for race in run if race.seed in right]
    print(f"  Right, but on the wrong pile: {[race.seed for race in won if race.calls[way].pile != race.pile]}.")
    print(f"  Right, but the margin is out by more than stated: {[r.seed for r in won if r.is_margin_out(way)]}.")
    return len(right) >= 0.99 * len(decided) and len(of_clear) >= 0.95 * len(clear)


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
