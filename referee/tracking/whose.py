"""Whose card it is, from evidence that must hold for any player, whatever their grip or build.

The log odds that A brought it, and not B, are a weighted sum of four clues. Each is positive for A:

    flight   the side that the card itself came from
    joined   whose arm was on the card while it moved
    visit    whose arm came to its place while that was hidden, and was the last to leave
    origin   the side on which the same card was last read, in a slot or a fan

`python -m benchmarks whose` checks that the chances which come out are honest.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from referee.rules.cards import Player
from referee.tracking.flight import Waypoint
from referee.tracking.hands import Arms

KEPT_S = 2.4
AFTER_S = 0.15  # it is weighed again until then, since its name is surer after a few looks
A_WAIT_S = 0.55  # and again if it is still held after this long
_SUREST = 5.5  # log odds
# Distances are in card widths, from the middle of the card.
_LIFTED = 0.55  # how far to one side a raised card can seem to be, to a camera that is not straight above it
_IN_THE_FINGERS, _REACHED = 0.8, 0.9
_A_TRIP, _TRIP_S = 0.9, 0.55  # a hand that brings a card comes at least this far, within this long
_EARLIER_S = 0.3  # how soon a visit is forgotten, once the place might have shown the card
_APART_S = 0.2  # of two cards that show closer together than this, either may have landed first
_FETCHED_S = 1.0
_UNSEEN_HAND = 0.03  # the mask can miss one
_TOUCHING = 0.65  # of the weight of a visit, when the two arms are one shape in the mask
_LEFT_A_CARD = 0.25  # that a rival's hand which came over a hidden pile left a card there
_OPEN_TABLE = 1.2  # a card that was seen this far towards its player came from their hand


class Clues(NamedTuple):
    flight: float
    joined: float
    visit: float
    origin: float


WEIGHTS = Clues(flight=0.75, joined=0.55, visit=1.4, origin=2.5)


class Seen(NamedTuple):
    t: float
    arms: Arms


class Landing(NamedTuple):
    at: complex
    since: float  # when it first showed
    was_clear: float  # when the card that lay there before was last seen with nothing on it
    path: Sequence[Waypoint] = ()  # its flight, the latest first
    origin: float = 0  # from 1, if it was surely last read on A's side, to -1
    others: Sequence[tuple[float, Player, float]] = ()  # when other cards landed, with each player's chance
    side_piles: Sequence[complex] = ()
    waited_until: float = -math.inf  # in the air over its place


class Brought(NamedTuple):
    """Chances, in pairs for A and for B."""

    hands: tuple[float, float] = (0, 0)  # that they brought it. What is left is for a card that was there already
    under: tuple[float, float] = (0, 0)  # that they laid another card there first, which nobody saw
    turned: tuple[float, float] = (0, 0)  # that it came from a side pile in Speed, if it was theirs


class _Visits(NamedTuple):
    """One player's, to one place."""

    best: float  # how well one moment fits the bringing of the card that shows now, from 0 to 1
    total: float  # the same added up, since a hand that lays a card stays for longer than one that sweeps past
    covered: list[float]  # when each began that hid the place


def weigh(looks: Sequence[Seen], landing: Landing) -> Brought:
    visits = {player: _visits(looks, landing, player) for player in Player}
    clues = _clues(looks, visits, landing)
    odds = math.exp(min(max(sum(a * b for a, b in zip(clues, WEIGHTS, strict=True)), -_SUREST), _SUREST))
    by = {Player.A: odds / (1 + odds), Player.B: 1 / (1 + odds)}
    flown = max((one.trust * min(abs(one.at - landing.at) / _OPEN_TABLE, 1) for one in landing.path), default=0)
    # A hand also comes to nudge a card, or to uncover one, so only the card's own flight makes this sure.
    brought = max(0.99 * flown, min(2 * max(one.best for one in visits.values()), 0.9))
    a, b = (
        max(
            _left_another(landing, player, visits[player], by[player]),
            _slipped_under(looks, landing, player, by[player]),
        )
        for player in Player
    )
    by_a, by_b = (_from_a_side_pile(looks, landing, player) if landing.side_piles else 0 for player in Player)
    return Brought((brought * by[Player.A], brought * by[Player.B]), (a, b), (by_a, by_b))


def _clues(looks: Sequence[Seen], visits: dict[Player, _Visits], landing: Landing) -> Clues:
    def sidedness(one: Waypoint) -> float:
        towards_a = (one.at - landing.at).imag / _LIFTED
        return one.trust * math.copysign(min(towards_a**2, _SUREST), towards_a)

    arms, joined, weight = dict(looks), 0.0, 0.0
    for one in landing.path:
        if one.t in arms:
            # Over the pile, a hand that merely hovers touches it too.
            share = one.trust * min(abs(one.at - landing.at) + 0.3, 1)
            a, b = (0.05 + _near(arms[one.t].gap(one.at, player)) for player in Player)
            joined, weight = joined + share * math.log(a / b), weight + share
    visit = math.log((visits[Player.A].total + _UNSEEN_HAND) / (visits[Player.B].total + _UNSEEN_HAND))
    if any(look.arms.are_touching for look in looks if landing.since - _TRIP_S < look.t <= landing.since):
        visit *= _TOUCHING
    flight = max(map(sidedness, landing.path), key=abs, default=0)
    return Clues(flight, joined / max(weight, 1), visit, landing.origin)


def _visits(looks: Sequence[Seen], landing: Landing, player: Player) -> _Visits:
    hidden = max(landing.was_clear, landing.since - KEPT_S + _TRIP_S)
    seen = [look for look in looks if hidden - 0.2 - _TRIP_S < look.t <= landing.since]
    gaps = [(look.t, _gap(look.arms, landing.at, player)) for look in seen]
    # A trip that has just brought one card cannot have brought this one too.
    theirs = (t for t, whose, chance in landing.others if whose == player and chance > 0.75)
    spent = max((t for t in theirs if t < landing.since - _APART_S), default=-math.inf)
    best, total, covered, has_left = 0.0, 0.0, list[float](), True
    for n, (t, gap) in enumerate(gaps):
        if t < hidden - 0.2:  # a tossed card leaves the hand that much before it hides anything
            continue
        furthest = max((far for then, far in gaps[: n + 1] if then > max(t - _TRIP_S, spent)), default=gap)
        came = min((furthest - gap) / _A_TRIP, 1)
        is_over = gap < 0.3
        kept = 1 if is_over or not n else math.exp((gaps[n - 1][0] - t) / _EARLIER_S)
        fit = max(came**2, 0.05) / (1 + (gap / _REACHED) ** 3)
        best, total = max(best * kept, fit), total * kept + fit
        if is_over and has_left and came > 0.5 and t > hidden:
            covered.append(t)
        has_left = gap > 1.2 or (has_left and not is_over)
    return _Visits(best, total, covered)


def _gap(arms: Arms, at: complex, player: Player) -> float:
    own = arms.gap(at, player)
    return min(own, (own + arms.gap(at, player.opponent)) / 2) if arms.are_touching else own


def _near(gap: float) -> float:
    """From 1, for a hand that touches the card, to 0."""
    return 1 / (1 + (max(gap - _IN_THE_FINGERS, 0) / 0.25) ** 2)


def _left_another(landing: Landing, player: Player, visits: _Visits, brought_this: float) -> float:
    """A hand that lies over this pile while it lays a card on the next has left nothing here."""
    others = [t for t, whose, chance in landing.others if whose == player and chance > 0.25]
    spare = [t for t in visits.covered if all(abs(t - other) > 0.35 for other in others)]
    as_the_rival = _LEFT_A_CARD * any(t < landing.since - 0.05 for t in spare)
    by_visits = brought_this * 2 * _LEFT_A_CARD * (len(spare) > 1) + (1 - brought_this) * as_the_rival
    hidden_s = landing.since - landing.was_clear if landing.was_clear > -math.inf else 0
    return max(by_visits, min(max((hidden_s - 0.8) / 6, 0.004), 0.3))  # under a head, no visit can be seen


def _slipped_under(looks: Sequence[Seen], landing: Landing, player: Player, brought_this: float) -> float:
    """A card that waits over a pile hides whatever the rival lays there meanwhile."""
    gaps = [look.arms.gap(landing.at, player) for look in looks if landing.since <= look.t <= landing.waited_until]
    has_come = any(gap < _IN_THE_FINGERS and max(gaps[: n + 1]) > gap + _A_TRIP for n, gap in enumerate(gaps))
    return 2 * _LEFT_A_CARD * (1 - brought_this) * has_come


def _from_a_side_pile(looks: Sequence[Seen], landing: Landing, player: Player) -> float:
    """A hand that was on a side pile may only have lain over it. One that was not has taken nothing from it."""
    ways = [one.at - landing.at for one in landing.path if one.trust > 0.6]
    if any(abs(way.imag) > _OPEN_TABLE + _LIFTED for way in ways):
        return 0.005
    was_there = _on_the_side_pile(looks, landing, player)
    came_along = any(abs(way.real) > max(2 * abs(way.imag), 0.8) for way in ways)
    return 0.015 + was_there**2 * (0.65 if came_along else 0.45)


def _on_the_side_pile(looks: Sequence[Seen], landing: Landing, player: Player) -> float:
    """From 0 to 1: how near their hand has just been to the side pile that lies next to this place."""
    pile = min(landing.side_piles, key=lambda at: abs(at - landing.at))
    gaps = (look.arms.gap(pile, player) for look in looks if landing.since - _FETCHED_S < look.t <= landing.since)
    return _near(min(gaps, default=math.inf))
