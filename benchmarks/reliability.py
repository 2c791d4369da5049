"""Plots how often readings are right against the confidence that they were given."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

_EDGES = (0, 0.4, 0.6, 0.8, 0.9, 0.97, 0.99, 1.01)
_FEWEST = 10  # readings in a bin worth plotting


def draw(guesses: Mapping[str, Sequence[tuple[float, bool, bool]]], path: Path) -> None:
    """Each guess begins with a confidence, and whether it was right."""
    from matplotlib.figure import Figure

    figure = Figure((7, 5), dpi=100, layout="constrained")
    axes = figure.subplots()
    axes.plot((0.1, 0.999), (0.1, 0.999), color="grey", linestyle=":", label="honest")
    for name, made in guesses.items():
        table = np.array([guess for guess in made if guess[0] > 0], float)
        bins = [table[(table[:, 0] >= low) & (table[:, 0] < high)] for low, high in pairwise(_EDGES)]
        bins = [rows for rows in bins if len(rows) >= _FEWEST]
        # Half a miss is added to each bin, or one with none would lie off the scale.
        points = [(rows[:, 0].mean(), (rows[:, 1].sum() + 0.5) / (len(rows) + 1)) for rows in bins]
        (line,) = axes.plot(*zip(*points, strict=True), marker="o", label=name)
        for point, rows in zip(points, bins, strict=True):
            count = f"{rows[:, 1].sum():.0f}/{len(rows)}"
            axes.annotate(count, point, (6, -10), textcoords="offset points", color=line.get_color(), fontsize=8)
    ticks = (0.1, 0.5, 0.9, 0.99, 0.999)
    axes.set(xscale="logit", yscale="logit", xlabel="Confidence in rank and suit", ylabel="Share that were right")
    axes.set_xticks(ticks, list(map(str, ticks)))
    axes.set_yticks(ticks, list(map(str, ticks)))
    axes.minorticks_off()
    axes.set_title("Renders of decks left out of training")
    axes.legend(loc="upper left")
    figure.savefig(path)
