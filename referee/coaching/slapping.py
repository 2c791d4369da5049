"""Sees a lone player's hand come down on a pile. With no rival's to compare, the arm mask times it well enough."""

from collections import deque
from collections.abc import Mapping

import numpy as np

from referee.capture.arrays import Quad
from referee.coaching.surface import Surface, grown
from referee.judging.events import Event, EventType
from referee.judging.scales import LANDS_BEFORE_SEEN_S, MOMENT_S, TRIP_S
from referee.rules.cards import Pile, Player
from referee.slap.sounds import bang_odds, is_bang
from referee.tracking.observations import NEVER
from referee.vision.geometry import centre_of
from referee.vision.hearing import Knock

# Shares of a pile that are under an arm.
_CLEAR, _TOUCHED, _UNDER_A_HAND = 0.3, 0.4, 0.55
_BEYOND = 0.5  # the same for the table past it, which an arm in the air hides and a hand on the pile does not
_AROUND, _A_HEAD = 4, 0.45  # a head hides more than this of the table round a pile, out to 4 times its size
_STAYS_S = 0.45  # for a slap that is not heard


class Slapping:
    def __init__(self, player: Player, piles: Mapping[Pile, Quad], row: complex | None) -> None:
        """`row` is the middle of the player's, if they have one."""
        self._player, self._piles, self._row = player, piles, row
        self.after = NEVER  # the last card was laid then, and nothing earlier is a slap
        self._heard: Event | None = None  # a bang while a pile was covered
        self._knocks = deque[Knock](maxlen=12)
        self._bang = NEVER
        self._clear: dict[Pile, float] = {}  # when each last was
        self._covered: dict[Pile, float] = {}  # since when each has been

    def hear(self, knocks: tuple[Knock, ...]) -> None:
        for knock in knocks:
            self._knocks.append(knock)
            if is_bang(bang_odds(knock, self._knocks)) and knock.t > self._bang + MOMENT_S:
                self._bang = knock.t

    def watch(self, surface: Surface) -> Event | None:
        """Each slap is given once. A hand that has just laid a card must lift first."""
        now, shares = surface.t, {pile: surface.covered(quad) for pile, quad in self._piles.items()}
        for pile, share in shares.items():
            if share < _CLEAR:
                self._clear[pile] = now
            self._covered = {one: t for one, t in self._covered.items() if one != pile or share > _TOUCHED}
            if share > _TOUCHED:
                self._covered.setdefault(pile, now)
        pile = max(shares, key=shares.__getitem__)
        since, left = self._covered.get(pile), self._clear.get(pile)
        if since is not None and now < self._bang + MOMENT_S:
            self._heard = Event(
                t=self._bang, called_at=now, type=EventType.SLAP, pile=None if self._covered.keys() - {pile} else pile
            )
        if since is None or left is None or left < self.after or since > left + TRIP_S:
            heard = self._heard  # under a head, or before the row was known to have gone
            return self._slap(heard.t, now, heard.pile) if heard and heard.t > self.after + TRIP_S else None
        if left < self._bang < since + MOMENT_S:
            return self._slap(self._bang, now, pile)
        stays = _STAYS_S <= now - since < _STAYS_S + MOMENT_S and shares[pile] > _UNDER_A_HAND
        is_swift = since < left + LANDS_BEFORE_SEEN_S * 1.5
        return self._slap(since, now, pile) if stays and is_swift and self._ends_at(surface, pile) else None

    def _ends_at(self, surface: Surface, pile: Pile) -> bool:
        """Whether what hides it is a hand that reaches just so far."""
        if surface.covered(grown(self._piles[pile], _AROUND)) > _A_HEAD:
            return False
        if self._row is None:
            return True
        quad, at = self._piles[pile], complex(*centre_of(self._piles[pile]).tolist())
        past = (at - self._row) * 0.9
        return surface.covered(quad + np.array([past.real, past.imag])) < _BEYOND

    def _slap(self, t: float, now: float, pile: Pile | None) -> Event:
        self._clear.clear()
        self._heard, self._bang = None, NEVER
        return Event(t=t, called_at=now, type=EventType.SLAP, player=self._player, pile=pile)
