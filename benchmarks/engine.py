"""Whether random matches, in the rules engine alone, all come to an end."""

from collections import Counter
from collections.abc import Callable, Generator
from itertools import product
from random import Random
from statistics import median
from typing import Any

import typer

from datasets.play import unfilmed
from referee.rules.cards import Player
from referee.rules.house import CHOICES, HOUSE_RULES, Game, Rules

_MATCHES: dict[Game, Callable[[Rules, Random], Generator[object, None, Player | None]]] = {
    Game.SPIT: unfilmed.spit_match,
    Game.SPEED: unfilmed.speed_match,
    Game.CALIFORNIA: unfilmed.california_match,
}
_MOST_ACTIONS = 100_000


def every_combination(game: Game) -> list[Rules]:
    names = HOUSE_RULES[game]
    settings: list[dict[str, Any]] = [
        dict(zip(names, c, strict=True)) for c in product(*map(CHOICES.__getitem__, names))
    ]
    return [Rules(game=game, **setting) for setting in settings]


def measure(matches: int = 10_000, others: int = 1000) -> None:
    """`matches` of Spit, spread over every combination of house rules, and `others` of each other game."""
    all_ended = True
    for game, play in _MATCHES.items():
        combinations, count = every_combination(game), matches if game == Game.SPIT else others
        results = [_played(play(combinations[seed % len(combinations)], Random(seed))) for seed in range(count)]
        outcomes, lengths = Counter(outcome for outcome, _ in results), [length for _, length in results]
        print(f"{game}: {dict(outcomes)}; median {median(lengths):.0f} actions, longest {max(lengths)}", flush=True)
        all_ended &= not outcomes["endless"]
    if not all_ended:
        raise typer.Exit(1)


def _played(match: Generator[object, None, Player | None]) -> tuple[str, int]:
    for length in range(_MOST_ACTIONS):
        try:
            next(match)
        except StopIteration as end:
            return "won" if end.value else "dead end", length
    return "endless", _MOST_ACTIONS
