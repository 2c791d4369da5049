"""Rates with their 95% intervals, since a few faults say little about how rare they are."""

import numpy as np

_TAIL = 0.025


def interval(hits: int, of: int) -> tuple[float, float]:
    """Clopper and Pearson's, which is never too narrow."""
    return (_quantile(hits, of - hits + 1, _TAIL) if hits else 0), (
        _quantile(hits + 1, of - hits, 1 - _TAIL) if hits < of else 1
    )


def rate(hits: int, of: int) -> str:
    if not of:
        return "0 of 0"
    low, high = interval(hits, of)
    return f"{hits:,} of {of:,}, {hits / of:.1%} ({low:.1%} to {high:.1%})"


def rarity(faults: int, of: int) -> str:
    """For what should hardly ever happen."""
    if not of:
        return f"{faults} in 0"
    low, high = interval(min(faults, of), of)
    bounds = f"1 in {1 / high:,.0f} to 1 in {1 / low:,.0f}" if faults else f"under 1 in {1 / high:,.0f}"
    return f"{faults:,} in {of:,} ({bounds})"


def _quantile(a: int, b: int, share: float) -> float:
    """Of the beta distribution, summed over a grid of log odds."""
    odds = np.linspace(-25, 25, 200_001)
    density = -a * np.logaddexp(0, -odds) - b * np.logaddexp(0, odds)
    below = np.cumsum(np.exp(density - density.max()))
    return float(1 / (1 + np.exp(-np.interp(share, below / below[-1], odds))))
