"""Simulated play in all three games, each with its own players, room and unseen deck."""

import gc
import json
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Annotated
from unittest.mock import patch

import cv2
import typer

from benchmarks.misreadings import misreadings
from benchmarks.rendered import Rendered
from benchmarks.scoring import Line, by_rank, compare
from datasets.chance import Chance
from datasets.decks import lettering, printed
from datasets.play import paper
from datasets.play.film import Shot
from datasets.play.habits import Habits
from datasets.play.players import play_match
from datasets.play.script import Script
from datasets.play.silhouettes import Silhouettes
from referee import Game, Rules
from referee.judging.umpires import umpire_for
from referee.pipeline import LAYOUTS, referee_frames
from referee.present.json_lines import event_line
from referee.store.observations_file import SUFFIX, read_observations, write_observations
from referee.tracking.observations import Observation
from referee.tracking.tracker import Tracker

# As often as the networks make them on decks left out of training. A filmed run prints their rates.
ERRORS = paper.Errors(rank=0.0005, suit=0.005, unread=0.0005, under_fingers=0.02, hard_decks=0.4, glimpses=0.7)
_FOULS = ("illegal", "foul")
_NATURAL = Habits(natural=True, pauses=0)
_OPENING_S = 8.0
_HARD_DECK = 3  # cards in one game that are read unsurely or wrongly
_MISREADINGS = {
    "games": ["hard_decks"],
    "stays": ["unread"],
    "whole": ["number", "court", "rank", "unsure", "suit"],
    "partial": ["under_fingers"],
    "flying": ["glimpsed"],
}
_FRENCH_FONT = lettering.SOURCE / "truetype/dejavu/DejaVuSerifCondensed.ttf"
_FRENCH_SEED = 3  # of the deck, and so of the table and hands too


@dataclass(frozen=True)
class Trial:
    """What the games of one run have in common."""

    game: Game
    hands: Path | None
    folder: Path | None  # None: on paper
    opening: bool
    tidy: bool
    french_deck: bool

    def script(self, seed: int) -> Script:
        habits = Habits(pace=1.3, fouls=0, pauses=0, messy=seed % 2 == 1) if self.tidy else _NATURAL
        script = play_match(seed, habits, Rules(game=self.game), rounds=3 if self.game == Game.CALIFORNIA else 1)
        if self.opening:
            script.duration, script.knocks = _OPENING_S, [knock for knock in script.knocks if knock[0] < _OPENING_S]
        return script

    def file_name(self, seed: int) -> str:
        variants = {"opening": self.opening, "tidy": self.tidy, "french": self.french_deck}
        return "-".join([self.game, str(seed), *(name for name, is_on in variants.items() if is_on)]) + SUFFIX


def on_paper(script: Script, game: Game, seed: int) -> Iterator[Observation]:
    tracker, people = Tracker(LAYOUTS[game]), Silhouettes.draw(Chance(seed))
    return (tracker.track(found) for found in paper.detections(script, ERRORS, slaps=False, people=people))


@contextmanager
def _french_lettering() -> Iterator[None]:
    """The same deck is drawn whatever fonts and artwork are installed."""
    fonts = [_FRENCH_FONT] * 26  # the length of the list steers the seeded choices that follow
    with patch.object(lettering, "_fonts", lambda: fonts), patch.object(printed, "available", lambda: False):
        yield


def _film(script: Script, trial: Trial, seed: int, kept: Path) -> None:
    """Writes the observations, and beside them how often the networks went wrong."""
    shot, umpire = Shot((960, 540), photos=trial.hands).in_any_room(seed), umpire_for(Rules(game=trial.game))
    if trial.french_deck:
        shot, seed = replace(shot, made_up_deck=True, designs=("french",)), _FRENCH_SEED
    with _french_lettering() if trial.french_deck else nullcontext():
        moments = referee_frames(Rendered(script, shot, seed, is_thinned=True), umpire)
        seen = [(replace(moment.detections, picture=paper.BLANK.view), moment.observation) for moment in moments]
    write_observations(kept, trial.game, (observation for _, observation in seen))
    kept.with_suffix(".json").write_text(json.dumps(misreadings(script, shot, (found for found, _ in seen))))


def _run(seed: int, trial: Trial, faults: bool) -> tuple[Counter[str], list[float]]:
    game, script = trial.game, trial.script(seed)
    totals, umpire, observations = (
        Counter[str]({"games": 1}),
        umpire_for(Rules(game=game)),
        on_paper(script, game, seed),
    )
    if trial.folder:
        kept = trial.folder / trial.file_name(seed)
        if not kept.with_suffix(".json").exists():
            _film(script, trial, seed, kept)
        errors, observations = json.loads(kept.with_suffix(".json").read_text()), read_observations(kept, game)
        totals.update(errors, hard_decks=int(errors["unsure"] + errors["rank"] >= _HARD_DECK))
    calls = [event_line(call) for seen in observations for call in umpire.judge(seen)]
    unseen = () if trial.folder or game != Game.SPIT else ("slap", "count")  # paper arms are not drawn here
    until = script.duration - 1.5 if trial.opening else script.duration
    truths, called = (
        [by_rank(line) for line in lines if line["type"] not in unseen and line["t"] < until]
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
    tidy: Annotated[bool, typer.Option(help="Orderly players who break no rule, so any foul is false.")] = False,
    french_deck: Annotated[bool, typer.Option(help="One hard deck: 1, V, D and R in narrow serif letters.")] = False,
    faults: Annotated[bool, typer.Option(help="List each one.")] = False,
    processes: Annotated[int, typer.Option(min=1)] = 2,
) -> None:
    if french_deck and not networks:
        raise typer.BadParameter("a paper camera reads no deck, so --french-deck needs the networks")
    if french_deck and not _FRENCH_FONT.exists():
        raise SystemExit("The deck's font is missing: apt-get install fonts-dejavu-extra")
    folder.mkdir(parents=True, exist_ok=True)
    trial = Trial(game, hands, folder if networks else None, openings, tidy, french_deck)
    run = partial(_run, trial=trial, faults=faults)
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
