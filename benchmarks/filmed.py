"""`python -m benchmarks.filmed`: whole matches and each house rule, filmed with decks left out of training."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.scoring import Line, compare
from datasets.play.film import Shot, film
from datasets.play.habits import Habits
from datasets.play.players import play_match
from datasets.play.script import Script
from referee import Game, Rules, ShortDeal, SlapRule, watch

_STRONGER_A = Habits(pace=1.15, edge=0.85, fouls=0.04, messy=True)
_UNRULY = Habits(pace=1.15, fouls=0.15, slips=0.1, pauses=0)
_FOULS = ("illegal", "foul")


@dataclass(frozen=True)
class Case:
    name: str
    rules: Rules
    habits: Habits
    shot: Shot = Shot()  # noqa: RUF009
    rounds: int = 1
    cards: int | None = None  # A's, when the match starts late; the referee is told
    to_the_win: bool = False
    piles: int = 8

    def script(self, seed: int) -> Script:
        """A match to the win is the first from that seed on that ends in time. How it is called plays no part."""
        scripts = (
            play_match(n, self.habits, self.rules, rounds=self.rounds, cards=self.cards or 26, piles=self.piles)
            for n in count(seed)
        )
        return next(s for s in scripts if not self.to_the_win or any(event["type"] == "win" for event in s.events))


CASES = (
    Case("four-stockpiles", Rules(stockpiles=4), _UNRULY, Shot(tilt=30, turn=15)),
    Case("alternating-colours", Rules(alternating_colours=True), _UNRULY),
    Case("equal-rank-stacking", Rules(equal_rank_stacking=True), _UNRULY, Shot(tilt=25)),
    Case("ace-low", Rules(ace_low=True), replace(_UNRULY, reserves_in_view=False), Shot((720, 1280), tilt=5)),
    Case("slap-touched", Rules(slap=SlapRule.TOUCHED), replace(_UNRULY, messy=True)),
    Case("finisher-chooses", Rules(slap=SlapRule.FINISHER_CHOOSES), _UNRULY, Shot(tilt=30, turn=-90)),
    Case("deal-everything", Rules(short_deal=ShortDeal.EVERYTHING), _UNRULY, cards=13),
    Case("speed", Rules(game=Game.SPEED), replace(_UNRULY, fouls=0.2, messy=True), to_the_win=True),
    Case("california-8", Rules(game=Game.CALIFORNIA), _UNRULY, rounds=2, to_the_win=True),
    Case("california-4", Rules(game=Game.CALIFORNIA), replace(_UNRULY, fouls=0.3), Shot(tilt=30), rounds=4, piles=4),
    Case("match-from-the-deal", Rules(), _STRONGER_A, rounds=5, to_the_win=True),
    Case("match-late", Rules(), replace(_STRONGER_A, messy=False), Shot(tilt=30, turn=-90), 3, 17, to_the_win=True),
    Case(
        "match-late-for-b",
        Rules(short_deal=ShortDeal.EVERYTHING),
        replace(_STRONGER_A, edge=-0.85, shuffle_s=20),
        Shot(tilt=25, turn=10),
        rounds=2,
        cards=35,
        to_the_win=True,
    ),
)


def filmed(case: Case, seed: int, folder: Path) -> tuple[Path, list[Line]]:
    """The video and its true events. One already in the folder is used again."""
    seed = seed * 100 + CASES.index(case)
    video = folder / f"{case.name}-{seed}.mp4"
    if not video.with_suffix(".jsonl").exists():
        film(case.script(seed), case.shot, seed, video)
    return video, [json.loads(line) for line in video.with_suffix(".jsonl").read_text().splitlines()]


def report(case: Case, truths: list[Line], calls: list[Line], totals: Counter[tuple[str, str]]) -> bool:
    """Prints each fault. True if there was no false foul, and the fouls or the counts and the winner were called."""
    missed, false = compare(truths, calls)
    for name, lines in (("true", truths), ("missed", missed), ("false", false)):
        totals.update((line["kind"] if line["type"] in ("foul", "notice") else line["type"], name) for line in lines)
        for line in lines if name != "true" else ():
            print(f"  {name}: {line}")

    def found(*types: str) -> tuple[int, int]:
        true = sum(line["type"] in types for line in truths)
        return true - sum(line["type"] in types for line in missed), true

    fouls, results = found(*_FOULS), found("count", "win")
    false_fouls = sum(line["type"] in _FOULS for line in false)
    met = results[0] == results[1] if case.name.startswith("match") else fouls[0] >= 0.9 * fouls[1]
    figures = "fouls {}/{}, false {}; counts and winner {}/{}; plays {}/{}"
    print(f"{case.name}: {figures.format(*fouls, false_fouls, *results, *found('play'))}{'' if met else ' (short)'}")
    return met and not false_fouls


def measure(
    names: Annotated[list[str] | None, typer.Argument(help="Only the cases whose names start so.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another gives other decks, tables and games.")] = 0,
    folder: Path = Path("generated/filmed"),
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    totals, met = Counter[tuple[str, str]](), []
    for case in CASES:
        if case.name.startswith(tuple(names or [""])):
            video, truths = filmed(case, seed, folder)
            met.append(report(case, truths, [call.to_dict() for call in watch(video, case.rules, cards=case.cards)], totals))
    for kind in sorted({kind for kind, _ in totals}):
        true = totals[kind, "true"]
        print(f"{kind}: {true - totals[kind, 'missed']} of {true} found, {totals[kind, 'false']} false")
    if not met or not all(met):
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(measure)
