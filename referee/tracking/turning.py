"""Observations with the table turned half way round, for when the camera has been and the players have not."""

from dataclasses import replace

import numpy as np

from referee.rules.cards import Player
from referee.slap.strikes import Movement
from referee.tracking.layout import Layout
from referee.tracking.observations import Observation, Track

_HALF_TURN = np.diag([-1.0, -1.0, 1.0])


class Turning:
    def __init__(self) -> None:
        self._is_turned = False
        self._layout: tuple[Layout, Layout] | None = None  # the latest, and the same turned

    def applied_to(self, observation: Observation) -> Observation:
        return self._turned(observation) if self._is_turned else observation

    def turn(self, observation: Observation) -> Observation:
        """That one, and all that follow."""
        self._is_turned = not self._is_turned
        return self._turned(observation)

    def _turned(self, seen: Observation) -> Observation:
        if seen.layout and not (self._layout and self._layout[0] is seen.layout):
            self._layout = seen.layout, _layout(seen.layout)
        return replace(
            seen,
            layout=self._layout[1] if self._layout and seen.layout else None,
            tracks=seen.tracks and tuple(map(_track, seen.tracks)),
            hands={
                player: replace(hand, over=hand.over[::-1], across=hand.across[::-1])
                for player in Player
                if (hand := seen.hands.get(player.opponent))
            },
            to_picture=None if seen.to_picture is None else seen.to_picture @ _HALF_TURN,
            movements=tuple(map(_movement, seen.movements)),
        )


def _layout(layout: Layout) -> Layout:
    return replace(
        layout,
        to_table=_HALF_TURN @ layout.to_table,
        piles=-layout.piles[::-1],
        bare=tuple(sorted(len(layout.piles) - 1 - pile for pile in layout.bare)),
        rows={player: -layout.rows[player.opponent] for player in layout.rows},
    )


def _track(track: Track) -> Track:
    return replace(track, quad=-track.quad, hands=track.hands[::-1], under=track.under[::-1], turned=track.turned[::-1])


def _movement(movement: Movement) -> Movement:
    motions = {player: movement.motions[player.opponent] for player in Player}
    return Movement(
        {player: replace(one, pile=one.pile and one.pile.other, wrist=-one.wrist) for player, one in motions.items()},
        tuple(replace(one, pile=one.pile.other, upper=one.upper and one.upper.opponent) for one in movement.meetings),
    )
