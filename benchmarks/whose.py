"""Whether tracking's chances on who brought each card are honest."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.material import Trial
from benchmarks.scoring import Line
from referee import Game, Player
from referee.rules.cards import DECK
from referee.tracking.observations import Observation, Shows, Track

_LANDINGS = ("play", "illegal", "too_late", "spit")
_BANDS = (0.5, 0.7, 0.9, 0.97, 0.99, 1)


def landings(truths: Iterable[Line], observations: Iterable[Observation]) -> Iterator[tuple[Track, Player]]:
    """The first track of each card where it landed, and who really brought it."""
    tracks = {
        track.id: track
        for seen in observations
        for track in seen.tracks or ()
        if track.shows == Shows.FACE and seen.layout and seen.layout.is_in_centre(track.at)
    }
    for truth in (truth for truth in truths if truth["type"] in _LANDINGS):
        soon = (one for one in tracks.values() if one.is_settled and -0.3 < one.since - truth["t"] < 1.5)
        same = [one for one in soon if str(DECK[one.odds.argmax()]) == truth["card"]]
        if same:
            yield min(same, key=lambda one: abs(one.since - truth["t"])), Player(truth["player"])


def measure(
    games: Annotated[int, typer.Option(min=1, help="Of each of the three.")] = 20,
    seed: Annotated[int, typer.Option(min=0, help="Of the first.")] = 5000,
    hands: Annotated[Path | None, typer.Option(help="Photos of hands, to film with. Otherwise it is on paper.")] = None,
    folder: Annotated[Path, typer.Option(help="Observations are kept here.")] = Path("generated/observed"),
) -> None:
    chances = []
    for game in Game:
        for number in range(seed, seed + games):
            trial = Trial(game, number, networks=hands is not None, hands=hands)
            seen = landings(trial.script().events, trial.observed(folder).observations)
            chances += [one.by(player) for one, player in seen]
    right, sure = np.array(chances) > 0.5, np.maximum(chances, 1 - np.array(chances))
    for low, high in pairwise(_BANDS):
        band = (sure >= low) & (sure < high)
        print(f"said {low:.0%} to {high:.0%}: right {right[band].sum()} times in {band.sum()}")
    print(f"in all: right {right.sum()} times in {len(right)}")
