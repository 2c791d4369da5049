"""`python -m benchmarks.natural`: natural play in all three games, each with its own players, room and unseen deck."""

import gc
import json
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Annotated

import cv2
import typer

from benchmarks.misreadings import misreadings
from benchmarks.rendered import Rendered
from benchmarks.scoring import Line, by_rank, compare
from datasets.chance import Chance
from datasets.play import paper
from datasets.play.film import Shot
from datasets.play.habits import Habits
from datasets.play.players import play_match
from datasets.play.script import Script
from datasets.play.silhouettes import Silhouettes
from referee import Game, Rules
from referee.judging.umpires import umpire_for
from referee.pipeline import LAYOUTS, referee_frames
from referee.store.observations_file import SUFFIX, read_observations, write_observations
from referee.tracking.observations import Observation
from referee.tracking.tracker import Tracker

# As often as the networks make them on decks left out of training; see docs/figures.md.
ERRORS = paper.Errors(rank=0.0005, suit=0.005, unread=0.0005, under_fingers=0.02, hard_decks=0.4, glimpses=0.7)
_FOULS = ("illegal", "foul")
_OPENING_S = 8.0
_HARD_DECK = 3  # cards in one game that are read unsurely or wrongly
_MISREADINGS = {
    "games": ["hard_decks"],
    "stays": ["unread"],
    "whole": ["number", "court", "rank", "unsure", "suit"],
    "partial": ["under_fingers"],
    "flying": ["glimpsed"],
}


def on_paper(script: Script, game: Game, seed: int) -> Iterator[Observation]:
    tracker, people = Tracker(LAYOUTS[game]), Silhouettes.draw(Chance(seed))
    return (tracker.track(found) for found in paper.detections(script, ERRORS, slaps=False, people=people))


def _film(script: Script, game: Game, seed: int, hands: Path | None, kept: Path) -> None:
    """Writes the observations, and beside them how often the networks went wrong."""
    shot, umpire = Shot((960, 540), photos=hands).in_any_room(seed), umpire_for(Rules(game=game))
    moments = referee_frames(Rendered(script, shot, seed, is_thinned=True), umpire)
    seen = [(replace(moment.detections, picture=paper.BLANK.view), moment.observation) for moment in moments]
    write_observations(kept, game, (observation for _, observation in seen))
    kept.with_suffix(".json").write_text(json.dumps(misreadings(script, shot, (found for found, _ in seen))))


def _run(
    seed: int, game: Game, hands: Path | None, folder: Path | None, opening: bool, faults: bool
) -> tuple[Counter[str], list[float]]:
    rules = Rules(game=game)
    script = play_match(seed, Habits(natural=True, pauses=0), rules, rounds=3 if game == Game.CALIFORNIA else 1)
    if opening:
        script.duration, script.knocks = _OPENING_S, [knock for knock in script.knocks if knock[0] < _OPENING_S]
    totals, umpire, observations = Counter[str]({"games": 1}), umpire_for(rules), on_paper(script, game, seed)
    if folder:
        kept = folder / f"{game}-{seed}{'-opening' * opening}{SUFFIX}"
        if not kept.with_suffix(".json").exists():
            _film(script, game, seed, hands, kept)
        errors, observations = json.loads(kept.with_suffix(".json").read_text()), read_observations(kept, game)
        totals.update(errors, hard_decks=int(errors["unsure"] + errors["rank"] >= _HARD_DECK))
    calls = [call.to_dict() for seen in observations for call in umpire.judge(seen)]
    unseen = () if folder or game != Game.SPIT else ("slap", "count")  # paper arms are not drawn here
    truths, called = (
        [by_rank(line) for line in lines if line["type"] not in unseen and line["t"] < script.duration - 1.5 * opening]
        for lines in (script.events, calls)
    )
    missed, false = compare(truths, called)
    for name, lines in (("true", truths), ("missed", missed), ("false", false)):
        totals.update(f"{name} {line['type']}" for line in lines)
    played = [by_rank(line) for line in script.events]  # a foul may be called as landing just before an opening's end
    blamed = [line for line in false if line["type"] in _FOULS and not _was_a_foul(line, played)]
    totals["blamed"] = len(blamed)
    totals["gave up"] = sum(call.get("kind") in ("unsure", "lost_track") for call in calls)
    totals["withdrawn"] = sum(call.get("kind") == "withdrawn" for call in calls)
    totals["lost"] += 2 * totals["missed spit"] + 2 * totals["missed play"] > totals["true spit"] + totals["true play"]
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


def _prepare() -> None:
    cv2.setNumThreads(1)
    gc.set_threshold(50_000)  # stories are many small tuples, with no cycles to find


def measure(
    game: Game = Game.SPIT,
    games: Annotated[
        int, typer.Option(min=1, help="Rounds of Spit, games of Speed, or 3 deals of California Speed.")
    ] = 80,
    seed: Annotated[int, typer.Option(min=0, help="Of the first.")] = 5000,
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
    run = partial(_run, game=game, hands=hands, folder=folder if networks else None, opening=openings, faults=faults)
    with ProcessPoolExecutor(processes, get_context("spawn"), _prepare) as pool:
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
    for among, kinds in _MISREADINGS.items() if networks else ():
        print(f"Of {totals[among]} {among}: {', '.join(f'{totals[kind]} {kind}' for kind in kinds)}")
    if delays:
        print(f"An illegal card is called after {median(delays):.2f} s (median).")
    if totals["blamed"] * (2000 if networks else 20000) > totals["true play"]:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(measure)
