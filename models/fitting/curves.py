"""Ratios of counts, as smooth curves that only rise or only fall."""

from collections.abc import Iterable

import numpy as np

_BINS = 14
_HALF = 0.5  # added to each count, so that nothing is impossible

Sample = tuple[float, float, float]  # where, and what it adds to the count above the line and to the one below


def ratio(above: float, below: float) -> float:
    return float(f"{(above + _HALF) / (below + _HALF):.3g}")


def curve(samples: Iterable[Sample], *, rises: bool) -> list[tuple[float, float]]:
    """Knots, from left to right. Neighbouring bins that run the wrong way are pooled."""
    x, above, below = np.array([*samples] or [(0, 0, 0)], float).T
    # The rarer side sets half of the edges, since that is where the curve bends.
    shares, rarer = np.linspace(0, 1, _BINS // 2 + 1)[1:-1], above > 0 if above.sum() < below.sum() else below > 0
    bins = np.digitize(x, np.unique([*np.quantile(x, shares), *np.quantile(x[rarer] if rarer.any() else x, shares)]))
    pools: list[np.ndarray] = []
    for inside in (bins == number for number in np.unique(bins)):
        pools.append(np.array([x[inside].sum(), inside.sum(), above[inside].sum(), below[inside].sum()]))
        while len(pools) > 1 and _runs_wrong(pools[-2], pools[-1], rises):
            pools.append(pools.pop() + pools.pop())
    return [(round(float(total / count), 3), ratio(above, below)) for total, count, above, below in pools]


def _runs_wrong(left: np.ndarray, right: np.ndarray, rises: bool) -> bool:
    """Bins with nothing on one side are pooled too, or the half that is added would be all that they said."""
    is_empty = any(left[side] == right[side] == 0 for side in (2, 3))
    return is_empty or (ratio(*left[2:]) >= ratio(*right[2:])) == rises
