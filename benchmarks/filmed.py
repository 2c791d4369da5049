"""Whole matches and each house rule, filmed with decks left out of training."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.scoring import Line, by_rank, compare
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
    shot: Shot
    shows: tuple[str, ...] = ()  # text that its true events must hold, so that the rule in question comes up
    rounds: int = 1
    cards: int | None = None  # A's, when the match starts late; the referee is told
    piles: int = 8

    def script(self, seed: int) -> Script:
        """The first game from that seed on that shows what it should. How it is called plays no part."""
        scripts = (
            play_match(n, self.habits, self.rules, rounds=self.rounds, cards=self.cards or 26, piles=self.piles)
            for n in count(seed)
        )
        return next(script for script in scripts if all(text in json.dumps(script.events) for text in self.shows))


_ABOVE, _TILTED, _SIDE = Shot(), Shot(tilt=30, turn=15), Shot(tilt=30, turn=-90)
_PORTRAIT, _WIN = Shot((720, 1280), tilt=5), '"win"'
_EVERYTHING, _CALIFORNIA = Rules(short_deal=ShortDeal.EVERYTHING), Rules(game=Game.CALIFORNIA)
CASES = (
    Case("four-stockpiles", Rules(stockpiles=4), _UNRULY, _TILTED, ("too_many_stockpiles", "illegal")),
    Case("alternating-colours", Rules(alternating_colours=True), _UNRULY, _ABOVE, ("wrong_colour",)),
    Case("equal-rank-stacking", Rules(equal_rank_stacking=True), _UNRULY, _ABOVE, ("stacked_on", "stacking")),
    Case("ace-low", Rules(ace_low=True), replace(_UNRULY, reserves_in_view=False), _PORTRAIT, ("ace is low",)),
    Case("slap-touched", Rules(slap=SlapRule.TOUCHED), replace(_UNRULY, messy=True), _ABOVE, ("several_cards",)),
    Case("finisher-chooses", Rules(slap=SlapRule.FINISHER_CHOOSES), _UNRULY, _SIDE, ("two_hands",)),
    Case("deal-everything", _EVERYTHING, _UNRULY, _ABOVE, ("empty_pile",), cards=13),
    Case("speed", Rules(game=Game.SPEED), replace(_UNRULY, fouls=0.2, messy=True), _ABOVE, (_WIN,)),
    Case("california-8", _CALIFORNIA, _UNRULY, _ABOVE, (_WIN, "stalemate"), rounds=2),
    Case("california-4", _CALIFORNIA, replace(_UNRULY, fouls=0.3), _TILTED, rounds=4, piles=4),
    Case("match-from-the-deal", Rules(), _STRONGER_A, _ABOVE, (_WIN,), rounds=5),
    Case("match-late", Rules(), replace(_STRONGER_A, messy=False, misdeals=0.3), _SIDE, (_WIN, "wrong_deal"), 3, 17),
    Case("match-late-for-b", _EVERYTHING, replace(_STRONGER_A, edge=-0.85, shuffle_s=20), _TILTED, (_WIN,), 2, 35),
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
    missed, false = compare(map(by_rank, truths), map(by_rank, calls))
    totals["suits", "wrong"] += len(compare(truths, calls)[0]) - len(missed)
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
            met.append(
                report(case, truths, [call.to_dict() for call in watch(video, case.rules, cards=case.cards)], totals)
            )
    print(f"calls that named a wrong suit: {totals.pop(('suits', 'wrong'), 0)}")
    for kind in sorted({kind for kind, _ in totals}):
        true = totals[kind, "true"]
        print(f"{kind}: {true - totals[kind, 'missed']} of {true} found, {totals[kind, 'false']} false")
    if not met or not all(met):
        raise typer.Exit(1)
