"""`python -m benchmarks.false_fouls`: rounds in which nobody breaks a rule, with decks left out of training."""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from multiprocessing import get_context
from typing import Annotated

import cv2
import typer

from benchmarks.rendered import Rendered
from benchmarks.scoring import Line, by_rank, compare
from datasets.chance import Chance
from datasets.play.film import Shot
from datasets.play.habits import Habits
from datasets.play.players import play_round
from datasets.play.script import Script
from referee import watch

_PLAYS_A_FALSE_FOUL = 2000


def _script(seed: int) -> Script:
    return play_round(seed, Habits(pace=1.3, fouls=0, pauses=0, messy=seed % 2 == 1))


def _plays(lines: list[Line]) -> int:
    return sum(line["type"] == "play" for line in lines)


def _run(seed: int, fps: int) -> tuple[int, int, list[Line]]:
    """Each round has its own deck, table, light and camera."""
    chance, script = Chance(f"round {seed}"), _script(seed)
    shot = Shot((960, 600), fps, chance.uniform(0, 35), chance.choice([0, 0, -90]))
    calls = [call.to_dict() for call in watch(Rendered(script, shot, seed))]
    missed, _ = compare(map(by_rank, script.events), map(by_rank, calls))
    false = [call for call in calls if call["type"] in ("illegal", "foul")]
    print(f"round {seed}: {_plays(missed)} of {_plays(script.events)} plays missed; false fouls: {false}", flush=True)
    return _plays(script.events), _plays(missed), false


def measure(
    plays: Annotated[int, typer.Option(min=1, help="At least.")] = _PLAYS_A_FALSE_FOUL,
    seed: Annotated[int, typer.Option(min=0, help="Of the first round.")] = 1000,
    fps: Annotated[int, typer.Option(min=10, help="Cards are looked at 15 times a second in any case.")] = 15,
) -> None:
    seeds, total = count(seed), 0
    while total < plays:
        total += _plays(_script(next(seeds)).events)
    rounds = range(seed, next(seeds))
    with ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=cv2.setNumThreads, initargs=(1,)) as pool:
        results = list(pool.map(_run, rounds, [fps] * len(rounds)))
    missed, false = sum(result[1] for result in results), sum(len(result[2]) for result in results)
    print(f"{len(rounds)} rounds, {total} legal plays, {total - missed} of them called, {false} false fouls")
    if false * _PLAYS_A_FALSE_FOUL > total:
        sys.exit(f"That is more than 1 false foul in {_PLAYS_A_FALSE_FOUL} plays.")


if __name__ == "__main__":
    typer.run(measure)
