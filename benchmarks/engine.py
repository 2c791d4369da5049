"""`python -m benchmarks.engine`: do simulated matches, in the rules engine alone, all reach a winner?"""

from collections import defaultdict
from itertools import islice, product
from random import Random
from statistics import median
from typing import Any

import typer

from datasets.play import unfilmed
from referee.rules.house import CHOICES, HOUSE_RULES, Game, Rules

_MATCHES = {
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
    lengths, endless = defaultdict[Game, list[int]](list), 0
    for game, play in _MATCHES.items():
        combinations = every_combination(game)
        for seed in range(matches if game == Game.SPIT else others):
            rules = combinations[seed % len(combinations)]
            lengths[game].append(sum(1 for _ in islice(play(rules, Random(seed)), _MOST_ACTIONS)))
            if lengths[game][-1] == _MOST_ACTIONS:
                endless += 1
                print(f"seed {seed} has no winner after {_MOST_ACTIONS} actions: {rules}")
        played = lengths[game]
        won = sum(length < _MOST_ACTIONS for length in played)
        print(
            f"{game}: {won} of {len(played)} won; median {median(played):.0f} actions, longest {max(played)}",
            flush=True,
        )
    if endless:
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(measure)
