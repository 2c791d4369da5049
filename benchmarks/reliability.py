"""Plots how often readings are right against the confidence that they were given."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

_EDGES = (0, 0.4, 0.6, 0.8, 0.9, 0.97, 0.99, 1.01)
_TICKS = (0.1, 0.5, 0.9, 0.99, 0.999)
_FEWEST = 10  # readings in a bin worth plotting


def draw(guesses: Mapping[str, Sequence[tuple[float, bool, bool]]], path: Path) -> None:
    """Each guess begins with a confidence, and whether it was right."""
    from matplotlib.figure import Figure

    figure = Figure((4 * len(guesses), 4.4), dpi=100, layout="constrained")
    figure.suptitle("Renders of decks left out of training. Honest confidence lies on the dotted line.")
    for axes, (name, made) in zip(figure.subplots(1, len(guesses), squeeze=False)[0], guesses.items(), strict=True):
        table = np.array([guess for guess in made if guess[0] > 0], float)
        bins = [table[(table[:, 0] >= low) & (table[:, 0] < high)] for low, high in pairwise(_EDGES)]
        bins = [rows for rows in bins if len(rows) >= _FEWEST]
        # Half a miss is added to each bin, or one with none would lie off the scale.
        points = [(rows[:, 0].mean(), (rows[:, 1].sum() + 0.5) / (len(rows) + 1)) for rows in bins]
        axes.plot(_TICKS, _TICKS, color="grey", linestyle=":")
        axes.plot(*zip(*points, strict=True), marker="o")
        for point, rows in zip(points, bins, strict=True):
            axes.annotate(f"{rows[:, 1].sum():.0f}/{len(rows)}", point, (6, -10), textcoords="offset points", size=8)
        axes.set(xscale="logit", yscale="logit", xlabel="Confidence in rank and suit", ylabel="Share that were right")
        axes.set_xticks(_TICKS, list(map(str, _TICKS)))
        axes.set_yticks(_TICKS, list(map(str, _TICKS)))
        axes.minorticks_off()
        axes.set_title(name.capitalize())
    figure.savefig(path)
