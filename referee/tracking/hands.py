"""Whose arm is where. An arm belongs to the player whose side of the table it comes from."""

import math
from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from referee._arrays import Array, Image
from referee.rules.cards import SIDE, Player
from referee.tracking.observations import NO_HAND

_CELLS = 8  # to a card width
_CARD = (7, 11)  # in cells
_ROWS_BEGIN = 1.8  # card widths from the middle
_REACH = 6  # card widths each way from the middle of the table
_TO_GRID = np.array([(_CELLS, 0, _REACH * _CELLS), (0, _CELLS, _REACH * _CELLS), (0, 0, 1)], np.float64)
_MASK_TO_WINDOW = np.array([(4, 0, 1.5), (0, 4, 1.5), (0, 0, 1)])
_Y = np.arange(2 * _REACH * _CELLS)[:, None] / _CELLS - _REACH
_LAST = len(_Y) - 1
_GRIP = 0.6  # card widths from the middle of a card to the fingers that hold it
_FAR = 4  # card widths; an arm that is further off has nothing to do with a card
_TRIP_S = 0.35  # the last part of a hand's way to a pile
# What it adds to the log odds that an arm brought a card to have come towards it, and to be near it, by the square
# root of the distance. These were fitted to simulated players.
_CAME, _NEAR = 9.5, 5
_A_WHOLE_TRIP = 0.6  # coming from further away proves no more


class Arms:
    def __init__(self, mask: Image, window_to_table: Array) -> None:
        arms = cv2.warpPerspective(mask, _TO_GRID @ window_to_table @ _MASK_TO_WINDOW, (len(_Y), len(_Y)))
        self._masks = {player: np.zeros_like(arms) for player in Player}
        count, blobs = cv2.connectedComponents(cv2.dilate((arms > 110).astype(np.uint8), np.ones((3, 3), np.uint8)))
        for number in range(1, count):
            blob = blobs == number
            ys = _Y[blob.any(axis=1)]
            reach = {Player.A: ys[-1, 0], Player.B: -ys[0, 0]}
            joined = min(reach.values()) > _ROWS_BEGIN  # two arms that touch: each player gets their own half
            for player in Player:
                if joined or reach[player] > reach[player.opponent]:
                    np.copyto(self._masks[player], arms, where=blob & (_Y * SIDE[player] > 0) if joined else blob)
        self._shares = {player: cv2.blur(mask, _CARD) for player, mask in ((None, arms), *self._masks.items())}

    def over(self, at: complex, player: Player | None = None) -> float:
        """The share of a card lying there that is under that player's arms, or anyone's."""
        return int(self._shares[player][_cell(at)]) / 255

    def apart(self, at: complex, player: Player) -> float:
        """How far that player is from holding a card that lies there, in card widths."""
        return float(np.abs(self._points[player] - (at + _GRIP * SIDE[player] * 1j)).min(initial=_FAR))

    @cached_property
    def _points(self) -> dict[Player, Array]:
        cells = {player: np.nonzero(mask > 110) for player, mask in self._masks.items()}
        return {player: (x + 1j * y) / _CELLS - _REACH * (1 + 1j) for player, (y, x) in cells.items()}


def brought(looks: Sequence[tuple[float, Arms]], at: complex, player: Player, after: float) -> float:
    """How well that player's arm fits a card coming down there since that time. One resting on it scores 1.

    A tossed card is let go far from its pile, while a hand that hovers there brings nothing. So being near counts
    for less than having just come nearer.
    """
    apart = [(t, math.sqrt(arms.apart(at, player))) for t, arms in looks if t >= after - _TRIP_S]
    near = min(far for t, far in apart if t >= after)
    came = max((far for t, far in apart if t <= after), default=near) - near
    return NO_HAND + math.exp(_CAME * min(came, _A_WHOLE_TRIP) - _NEAR * near)


def _cell(at: complex) -> tuple[int, int]:
    row, column = round((at.imag + _REACH) * _CELLS), round((at.real + _REACH) * _CELLS)
    return min(max(row, 0), _LAST), min(max(column, 0), _LAST)
