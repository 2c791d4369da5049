"""Simulated play in all three games, each with its own players, room and unseen deck."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import calibration
from benchmarks.material import FRENCH_FONT, People, Trial, each
from benchmarks.totals import Totals, report, totals_of
from referee import Game

_PLAYS_A_FALSE_FOUL = 6000


def measure(
    game: Annotated[list[Game] | None, typer.Option(help="It may be given more than once. By default, Spit.")] = None,
    games: Annotated[
        int, typer.Option(min=1, help="Rounds of Spit, games of Speed, or 3 deals of California Speed.")
    ] = 80,
    seed: Annotated[int, typer.Option(min=0, help="Of the first.")] = 5000,
    hands: Annotated[Path | None, typer.Option(help="Photos of hands. Without them, hands are drawn.")] = None,
    folder: Annotated[Path, typer.Option(help="Observations are kept here, until the code changes.")] = Path(
        "generated/observed"
    ),
    networks: Annotated[bool, typer.Option(help="Without them, a paper camera makes errors as often.")] = True,
    openings: Annotated[bool, typer.Option(help="Only the first 8 s of each.")] = False,
    people: Annotated[People, typer.Option(help="The judge was fitted without the held-out habits.")] = People.HELD_OUT,
    french_deck: Annotated[bool, typer.Option(help="One hard deck: 1, V, D and R in narrow serif letters.")] = False,
    faults: Annotated[bool, typer.Option(help="List each one.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Draw how honest the chances were. Needs matplotlib.")] = None,
    processes: Annotated[int, typer.Option(min=1)] = 2,
) -> None:
    if french_deck and not networks:
        raise typer.BadParameter("a paper camera reads no deck, so --french-deck needs the networks")
    if french_deck and not FRENCH_FONT.exists():
        raise SystemExit("The deck's font is missing: apt-get install fonts-dejavu-extra")
    run, in_all = partial(totals_of, folder=folder), Totals()
    for played in game or [Game.SPIT]:
        trial = partial(
            Trial, played, people=people, networks=networks, hands=hands, opening=openings, french_deck=french_deck
        )
        totals = sum(each(run, map(trial, range(seed, seed + games)), processes), Totals())
        print(f"== {played}", *(totals.faults if faults else ()), sep="\n")
        report(totals)
        in_all += totals
    if plot:
        calibration.draw(in_all.chances, "Renders" if networks else "Paper games", plot)
    if in_all.false_fouls * _PLAYS_A_FALSE_FOUL > in_all.counts["true play"]:
        raise typer.Exit(1)
