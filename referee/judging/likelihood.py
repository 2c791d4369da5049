"""How well what the camera showed fits a story. A story's weight is

      the product, over its actions, of       P(action)                              from `priors`
    x the product, over the tracks, of        P(reading | card) P(look, hand | what the track was)
    x the product, over the visits, of        P(length, arms, what showed afterwards | cards that came or went)

Each factor is divided by its value for a card that lands in plain view, since only ratios matter. "It was nothing", in
`passing`, and "it was something else", in `priors.UNMODELLED`, are among the explanations of every track.

The tables are counted in simulated games by `python -m models.fitting likelihood`. They say only what the camera does.
"""

import math
from bisect import bisect
from functools import cache, lru_cache

from referee.bundled import fitted
from referee.judging.looks import Zone, look_beneath, look_of, look_of_arms
from referee.judging.visits import Sign, Visit
from referee.tracking.observations import Track

REMEMBERED = 4096  # answers, by each function that keeps them


@cache
def rate(name: str) -> float:
    return float(fitted("likelihood")[f"rate {name}"])


def passing(track: Track, zone: Zone, now: float) -> float:
    """How many tracks that look like this are of no card at rest, for each one that is."""
    return _curve(f"passing {look_of(track, zone, now)}", track.weight)


def no_hand(track: Track) -> float:
    """How well the arms fit a card that only showed again."""
    return _curve("no hand", track.brought)


def unseen(visit: Visit, by_the_arms: float | None = None) -> float:
    """The odds that a player laid a card during that visit, which was covered before it could be seen."""
    return _curve(f"unseen, {'either way' if by_the_arms is None else look_of_arms(by_the_arms)}", visit.hidden_s)


@cache
def left(sign: Sign) -> float:
    """That a card's place would look so, once the card had left it."""
    return rate(f"left, yet {sign.name.lower()}") if sign > Sign.NOTHING else 1


def is_full(shown: Track, until: float) -> float:
    """The odds that a slot holds a card, from the back or the bare table that showed there."""
    return rate(f"full, if {look_beneath(shown, until)}")


def from_a_side_pile(turned: float) -> float:
    """In Speed: how well the arms fit a card from a side pile, against one from a hand."""
    return _curve("side pile", turned)


@lru_cache(REMEMBERED)
def _curve(name: str, x: float) -> float:
    """Straight between its knots on a log scale, and level beyond them."""
    knots = fitted("likelihood")[name]
    after = bisect(knots, [x])
    if after in (0, len(knots)):
        return float(knots[min(after, len(knots) - 1)][1])
    (start, low), (end, high) = knots[after - 1 : after + 1]
    return float(low * math.pow(high / low, (x - start) / (end - start)))
