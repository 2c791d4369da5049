"""One slot or centre pile, judged clear or covered on its own: Spit is never still as a whole."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from referee._arrays import Array, Quad
from referee.rules.cards import Player
from referee.tracking.views import NEVER, PlaceView, Shows, Top
from referee.vision import coding
from referee.vision.geometry import centre_of, shift
from referee.vision.networks import softmax

_SAME_POSE = 0.09  # card widths
_HAND_FADES_S = 0.25
_UNREAD_S = 0.25
_EMPTY_HANDED = 0.3  # what is left of a hand's time near the place when the old top still shows


@dataclass(frozen=True)
class Glimpse:
    """One reading, placed on the table."""

    shows: Shows
    quad: Quad
    logits: Array
    clear: float
    under_arm: float

    @cached_property
    def at(self) -> Array:
        return centre_of(self.quad)

    @cached_property
    def odds(self) -> Array:
        return _odds(self.logits)

    @property
    def let_go(self) -> bool:
        return self.under_arm < 0.12 and self.clear > 0.8

    @property
    def is_legible(self) -> bool:
        """Half-hidden cards count only when they are easy to read."""
        easy = self.shows != Shows.FACE or softmax(self.logits[coding.RANK]).max() > 0.9
        return self.clear > (0.55 if easy else 0.85)


def _odds(logits: Array) -> Array:
    return softmax(np.add.outer(logits[coding.SUIT], logits[coding.RANK]).ravel())


class Place:
    def __init__(self, at: Array) -> None:
        self.at = at
        self.top: Top | None = None
        self._touched = dict.fromkeys(Player, NEVER)
        self._felt = dict.fromkeys(Player, NEVER)
        self._glimpsed = self._approached = self._unread = NEVER
        self._hand_time = dict.fromkeys(Player, 0.0)
        self._candidate: tuple[Glimpse, float, Player | None] | None = None
        self._laid_by: Player | None = None
        self._logits, self._weight = np.zeros(0), 0.0

    def view(self) -> PlaceView:
        return PlaceView(self.top, dict(self._touched), self._laid_by)

    def _hand(self) -> Player | None:
        busiest = max(Player, key=self._hand_time.__getitem__)
        alone = self._hand_time[busiest] > 2 * self._hand_time[busiest.opponent] + 0.01
        return busiest if alone else None

    def accounted_for(self, now: float) -> float:
        """When its cards were last seen, or had a hand over them."""
        return max(self._glimpsed, *self._touched.values()) if self.top and self.top.shows != Shows.NOTHING else now

    def feel(self, player: Player, t: float, over: float, around: float) -> None:
        """Takes in how much of the place, and of its surroundings, is under that player's arms."""
        fade = math.exp((self._felt[player] - t) / _HAND_FADES_S)
        self._hand_time[player], self._felt[player] = self._hand_time[player] * fade + around, t
        if max(over, around) > 0.03:
            self._approached = t
        if over > 0.1:
            self._touched[player] = t

    def was_out_of_sight(self, until: float) -> None:
        """Either hand may have been here."""
        self._touched, self._approached = dict.fromkeys(Player, until), until

    def observe(self, glimpse: Glimpse | None, t: float) -> None:
        """A new top must lie still for two looks running, which a card in a moving hand does not."""
        candidate, self._candidate = self._candidate, None
        if self.top and t - max(self.top.seen, *self._touched.values()) > _UNREAD_S:
            self._unread = t
        if glimpse is None:
            return
        self._glimpsed = t
        if self.top and self._is_top(glimpse, self.top):
            self._reinforce(glimpse, self.top, t)
            self._hand_time = {player: time * _EMPTY_HANDED for player, time in self._hand_time.items()}
        elif glimpse.is_legible:
            if candidate and _alike(glimpse, candidate[0]):
                self._logits, self._weight = np.zeros_like(glimpse.logits), 0.0
                self._laid_by = candidate[2] or self._hand()
                serial = self.top.serial + 1 if self.top else 0
                on_unread = bool(self.top and self.top.seen < self._unread < max(self._touched.values()))
                top = Top(serial, glimpse.shows, glimpse.odds, glimpse.quad, candidate[1], t, False, on_unread)
                self._reinforce(glimpse, self._reinforce(candidate[0], top, t), t)
            else:
                self._candidate = glimpse, t, self._hand()

    def _is_top(self, glimpse: Glimpse, top: Top) -> bool:
        if glimpse.shows != top.shows or top.shows != Shows.FACE:
            return glimpse.shows == top.shows
        agreement = float(glimpse.odds @ top.odds) / float(top.odds.max())
        if shift(glimpse.quad, top.quad) > _SAME_POSE:
            return agreement > 0.5 and glimpse.is_legible
        untouched = self._approached < top.seen and glimpse.let_go
        return agreement > 0.15 or untouched

    def _reinforce(self, glimpse: Glimpse, top: Top, t: float) -> Top:
        # Readings of one card are far from independent, so they are averaged and not multiplied.
        weight = glimpse.clear**8 + 1e-6
        self._logits = self._logits + glimpse.logits * weight
        self._weight += weight
        quad = glimpse.quad if glimpse.let_go else top.quad
        odds = _odds(self._logits / self._weight)
        self.top = replace(top, odds=odds, quad=quad, seen=t, let_go=top.let_go or glimpse.let_go)
        if glimpse.let_go:
            self.at = glimpse.at
        return self.top


def _alike(one: Glimpse, other: Glimpse) -> bool:
    if one.shows != other.shows or shift(one.quad, other.quad) > _SAME_POSE:
        return False
    return one.shows != Shows.FACE or float(one.odds @ other.odds) > 0.3 * one.odds.max() * other.odds.max()
