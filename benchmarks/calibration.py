"""Plots how often calls were right against the chance that the referee gave them."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from benchmarks.intervals import interval
from benchmarks.totals import BANDS

_TICKS = (0.5, 0.9, 0.99, 0.999, 0.9999)


def draw(calls: Sequence[tuple[float, bool]], material: str, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((5.6, 4.8), dpi=100, layout="constrained")
    axes = figure.subplots()
    axes.plot(_TICKS, _TICKS, color="grey", linestyle=":")
    for low, high in pairwise(BANDS):
        if band := [call for call in calls if low <= call[0] < high]:
            said, right = min(sum(chance for chance, _ in band) / len(band), _TICKS[-1]), sum(hit for _, hit in band)
            # A band with no miss would lie off the scale.
            least, share, most = (
                min(one, _TICKS[-1]) for one in sorted((*interval(right, len(band)), right / len(band)))
            )
            axes.errorbar(said, share, [[share - least], [most - share]], color="#0a6ec8", marker="o", capsize=3)
            axes.annotate(
                f"{right}/{len(band)}", (said, share), (-8, 4), textcoords="offset points", size=8, ha="right"
            )
    axes.set(xscale="logit", yscale="logit", xlabel="The chance that the referee gave", ylabel="Share that were right")
    axes.set_xticks(_TICKS, list(map(str, _TICKS)))
    axes.set_yticks(_TICKS, list(map(str, _TICKS)))
    axes.minorticks_off()
    axes.set_title(f"{material}, with 95% intervals.\nHonest chances lie on the dotted line.")
    figure.savefig(path)
