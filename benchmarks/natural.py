"""`python -m benchmarks.natural`: natural play in all three games, each with its own players, room and unseen deck."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Annotated

import cv2
import typer

from benchmarks.rendered import Rendered
from benchmarks.scoring import Line, by_rank, compare
from datasets.play import paper
from datasets.play.film import Shot
from datasets.play.habits import Habits
from datasets.play.players import play_match
from datasets.play.script import Script
from referee import Game, Rules
from referee.judging.umpires import umpire_for
from referee.observations_file import SUFFIX, read_observations, write_observations
from referee.pipeline import LAYOUTS, observe_frames
from referee.tracking.observations import Observation
from referee.tracking.tracker import Tracker

# As often as the networks make them on decks left out of training; see docs/figures.md.
ERRORS = paper.Errors(rank=0.002, suit=0.01, unread=0.01, under_fingers=0.1)
_FOULS = ("illegal", "foul")
_OPENING_S = 8.0


def _observations(
    script: Script, game: Game, seed: int, fps: int, hands: Path | None, kept: Path | None
) -> Iterator[Observation]:
    if kept is None:
        tracker = Tracker(LAYOUTS[game])
        return (tracker.track(found) for found in paper.detections(script, ERRORS, slaps=False))
    if not kept.exists():
        source = Rendered(script, Shot((960, 540), fps, photos=hands).in_any_room(seed), seed)
        write_observations(
            draft := kept.with_suffix(".draft"), game, (m.observation for m in observe_frames(source, game))
        )
        draft.replace(kept)
    return read_observations(kept, game)


def _run(
    seed: int, game: Game, fps: int, hands: Path | None, folder: Path | None, opening: bool, faults: bool
) -> tuple[Counter[str], list[float]]:
    rules = Rules(game=game)
    script = play_match(seed, Habits(natural=True, pauses=0), rules, rounds=1)
    if opening:
        script.duration = _OPENING_S
    kept = folder and folder / f"{game}-{seed}-{fps}{'-opening' * opening}{SUFFIX}"
    umpire = umpire_for(rules)
    calls = [
        call.to_dict() for seen in _observations(script, game, seed, fps, hands, kept) for call in umpire.judge(seen)
    ]
    unseen = () if folder or game != Game.SPIT else ("slap", "count")  # paper arms are not drawn here
    truths, called = (
        [by_rank(line) for line in lines if line["type"] not in unseen and line["t"] < script.duration - 1.5 * opening]
        for lines in (script.events, calls)
    )
    missed, false = compare(truths, called)
    totals = Counter[str]({"games": 1})
    for name, lines in (("true", truths), ("missed", missed), ("false", false)):
        totals.update(f"{name} {line['type']}" for line in lines)
    blamed = [line for line in false if line["type"] in _FOULS and not _was_a_foul(line, truths)]
    totals["blamed"] = len(blamed)
    totals["gave up"] = sum(call.get("kind") in ("unsure", "lost_track") for call in calls)
    totals["withdrawn"] = sum(call.get("kind") == "withdrawn" for call in calls)
    totals["lost"] = 2 * totals["missed spit"] + 2 * totals["missed play"] > totals["true spit"] + totals["true play"]
    print(
        f"{game} {seed}: {totals['missed play']} of {totals['true play']} plays missed; false fouls: {blamed}",
        flush=True,
    )
    for name, lines in (("missed", missed), ("false", false)) if faults else ():
        print("".join(f"  {name}: {line}\n" for line in lines), end="")
    illegal = [call for call in called if call["type"] == "illegal" and call not in false]
    return totals, [
        call["called_at"] - truth["t"] for call in illegal for truth in truths if _was_a_foul(call, [truth])
    ]


def _was_a_foul(call: Line, truths: list[Line]) -> bool:
    """The right player was blamed for the right card, if only the card beneath was named wrongly."""
    same = (truth for truth in truths if all(truth.get(key) == call.get(key) for key in ("type", "player", "card")))
    return any(abs(truth["t"] - call["t"]) < 1.5 for truth in same)


def measure(
    game: Game = Game.SPIT,
    games: Annotated[
        int, typer.Option(min=1, help="Rounds of Spit, games of Speed or deals of California Speed.")
    ] = 80,
    seed: Annotated[int, typer.Option(min=0, help="Of the first.")] = 5000,
    fps: Annotated[int, typer.Option(min=10, help="Cards are looked at 15 times a second; slaps need 30.")] = 30,
    hands: Annotated[Path | None, typer.Option(help="Photos of hands. Without them, hands are drawn.")] = None,
    folder: Annotated[Path, typer.Option(help="Observations are kept here, and judged again.")] = Path(
        "generated/natural"
    ),
    networks: Annotated[bool, typer.Option(help="Without them, a paper camera makes errors as often.")] = True,
    openings: Annotated[bool, typer.Option(help="Only the first 8 s of each.")] = False,
    faults: Annotated[bool, typer.Option(help="List each one.")] = False,
    processes: Annotated[int, typer.Option(min=1)] = 2,
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    run = partial(
        _run, game=game, fps=fps, hands=hands, folder=folder if networks else None, opening=openings, faults=faults
    )
    with ProcessPoolExecutor(processes, get_context("spawn"), cv2.setNumThreads, (1,)) as pool:
        results = list(pool.map(run, range(seed, seed + games)))
    totals, delays = (
        sum((result[0] for result in results), Counter[str]()),
        [s for result in results for s in result[1]],
    )
    for kind in sorted({key.split()[1] for key in totals if key.startswith(("true ", "false "))}):
        true = totals[f"true {kind}"]
        print(f"{kind}: {true - totals[f'missed {kind}']} of {true} found, {totals[f'false {kind}']} false")
    print(f"{totals['blamed']} false fouls in {totals['true play']} legal plays; gave up {totals['gave up']} times")
    print(f"{totals['withdrawn']} calls withdrawn; most cards missed in {totals['lost']} of {totals['games']} games")
    if delays:
        print(f"An illegal card is called after {median(delays):.2f} s (median).")
    if totals["blamed"] * (2000 if networks else 20000) > totals["true play"]:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(measure)
