"""Whose hand brought a card. A tossed card is let go far from its pile, while a hand that hovers there brings nothing.

Each recent look is scored as the moment when a player let the card go, from where their hand was, how it moved and
what it held. The score is a tiny network, fitted to simulated players by `python -m models.bringing`.
"""

import math
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from referee._arrays import Array
from referee.rules.cards import SIDE, Player
from referee.tracking.hands import FAR, Arms
from referee.tracking.observations import NEVER, NO_HAND

BEFORE_S, AFTER_S = 0.55, 0.15  # the looks that count, around the one in which the card first showed
WEIGHTS = files(__package__) / "bringing.txt"
_UNSEEN = 0.1  # the odds that an arm brought a card with no sign of it, against nobody having done so
_GRIP = 0.6  # card widths from the middle of a card to the fingers that hold it
_LONG_HIDDEN_S, _WRONG_ARM = 1.2, 0.3  # the share of such cards that are given to the wrong player, on renders
_FAST = 25  # card widths a second
_HID_IT = 200  # the odds that such an arm brought the card, against nobody
_SINCE, _CLEAR, _OVER, _ALIKE, _SIDE = 0, 1, 4, -6, -4  # where these clues stand in a row


class Glimpse(NamedTuple):
    """A face that has not come to rest."""

    at: complex
    ranks: Array


class Seen(NamedTuple):
    t: float
    arms: Arms
    glimpses: Sequence[Glimpse]


class Landing(NamedTuple):
    at: complex
    ranks: Array
    since: float  # when it first showed
    was_clear: float  # when its place was last seen without it

    def trusted(self, a: float, b: float) -> tuple[float, float]:
        """Where a place was long hidden, the arm that moves off it is often the other player's."""
        swapped = _WRONG_ARM * (NEVER < self.was_clear < self.since - _LONG_HIDDEN_S)
        return a + (b - a) * swapped, b + (a - b) * swapped


Weighing = Callable[[Array], tuple[float, float]]
_UNITS = np.loadtxt(WEIGHTS.read_text().splitlines(), ndmin=2)  # a row for each hidden unit


def clues(looks: Sequence[Seen], landing: Landing) -> Array:
    """A row for each player and look. Nothing in them tells left from right, so left-handers are alike."""
    looks = [look for look in looks if look.t > landing.since - BEFORE_S - 0.15] or looks[-1:]
    rows = []
    for player in Player:
        grip = landing.at + _GRIP * SIDE[player] * 1j
        ways = [look.arms.nearest(grip, player) for look in looks]
        tips = [
            min((tip - grip for tip in look.arms.hands(player)), key=abs, default=way)
            for look, way in zip(looks, ways, strict=True)
        ]
        steps = [_step(looks, ways, tips, n, player) for n in range(-1, len(looks) + 1)]
        for n, (look, way, tip) in enumerate(zip(looks, ways, tips, strict=True)):
            when = [4 * (look.t - landing.since), 4 * max(look.t - max(landing.was_clear, landing.since - 1), -0.5)]
            where = [math.sqrt(abs(way)), way.imag * SIDE[player] / 2, look.arms.over(landing.at, player)]
            where += [
                look.arms.around(grip, player),
                look.arms.around(2 * grip - landing.at + SIDE[player] * 1j, player),
            ]
            hand = [math.sqrt(min(abs(tip), FAR)), min(abs(tip.real), FAR) / 2]
            rows.append(
                [*when, *where, *hand, *steps[n], *steps[n + 1], *steps[n + 2], *_held(look, landing, player), 1]
            )
    return np.array(rows).reshape(len(Player), len(looks), -1)


def weigh(rows: Array) -> tuple[float, float]:
    """How well A's arm, and B's, fits having brought the card."""
    scores = np.maximum(rows @ _UNITS[:, :-1].T, 0) @ _UNITS[:, -1]
    a, b = (NO_HAND * (unlearnt(rows) + np.exp(scores).sum(axis=1))).tolist()
    return a, b


def unlearnt(rows: Array) -> Array:
    """Each player's odds from what simulated players cannot teach. The network is fitted on top of these."""
    # The mask can miss a real arm altogether, and then only the card's flight tells which side it came from.
    flown = np.tanh((rows[:, :, _ALIKE] * rows[:, :, _SIDE]).sum(axis=1))
    # Real hands hide more of a card than the simulator's, so an arm that came and hid the landing counts too.
    over, is_meanwhile = rows[:, :, _OVER], (rows[:, :, _SINCE] < 0) & (rows[:, :, _CLEAR] > 0)
    came = np.maximum((over * is_meanwhile).max(axis=1) - over[:, 0], 0)
    return np.asarray(_HID_IT * came**2 + _UNSEEN * (1 + 0.95 * flown))


def _step(looks: Sequence[Seen], ways: list[complex], tips: list[complex], n: int, player: Player) -> list[float]:
    """How the arm moved to that look from the one before: nearer, across the table, and at what speed."""
    if not 0 < n < len(looks):
        return [0, 0, 0, 0, 0]
    seconds, moved = looks[n].t - looks[n - 1].t, tips[n] - tips[n - 1]
    speeds = (abs(ways[n - 1]) - abs(ways[n]), abs(tips[n - 1]) - abs(tips[n]), moved.imag * SIDE[player], abs(moved))
    return [0.066 / max(seconds, 0.066), *(math.tanh(2 * speed / max(seconds, 0.03) / _FAST) * 2 for speed in speeds)]


def _held(look: Seen, landing: Landing, player: Player) -> list[float]:
    """Of the face that is likeliest to be this card at that player's fingers."""
    faces = []
    for at, ranks in look.glimpses:
        alike = float(ranks @ landing.ranks / (ranks.max() * landing.ranks.max()))
        near = math.exp(-abs(look.arms.nearest(at + _GRIP * SIDE[player] * 1j, player)))
        way = at - landing.at
        side = math.tanh(way.imag * SIDE[player])
        faces.append([(0.2 + alike) * near, 1, min(alike, 1), near, side, min(abs(way), FAR) / 2, float(ranks.max())])
    return max(faces, default=[0.0] * 7)
