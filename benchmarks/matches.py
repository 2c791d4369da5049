"""Whole matches of Spit on paper, from the first deal to the win, by players who answer when they are asked."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.material import People, Trial, each
from benchmarks.totals import Totals, report, totals_of
from referee import Game

_TO_THE_WIN = 999  # rounds


def measure(
    matches: Annotated[int, typer.Option(min=1, help="Each takes a few minutes.")] = 100,
    seed: Annotated[int, typer.Option(min=0, help="Of the first.")] = 8000,
    cards: Annotated[int, typer.Option(min=1, max=51, help="A's at the first deal. Fewer make a shorter match.")] = 26,
    people: Annotated[People, typer.Option(help="The judge was fitted without the held-out habits.")] = People.HELD_OUT,
    folder: Annotated[Path, typer.Option(help="Observations are kept here, until the code changes.")] = Path(
        "generated/observed"
    ),
    faults: Annotated[bool, typer.Option(help="List each one.")] = False,
    processes: Annotated[int, typer.Option(min=1)] = 2,
) -> None:
    trials = [
        Trial(Game.SPIT, number, people, rounds=_TO_THE_WIN, cards=cards) for number in range(seed, seed + matches)
    ]
    totals = sum(each(partial(totals_of, folder=folder), trials, processes), Totals())
    print(*(totals.faults if faults else ()), sep="\n")
    report(totals)
    counts = totals.counts
    if counts["right winner"] < 0.99 * matches or counts["games with a false foul"] > matches / 20:
        raise SystemExit("The targets are the right winner in 99 of 100, and a false foul in at most 1 match of 20.")
