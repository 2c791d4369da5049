"""Whose arm is where. An arm belongs to the player whose side of the table it comes from."""

import cv2
import numpy as np

from referee._arrays import Array, Image
from referee.rules.cards import SIDE, Player

_CELLS = 8  # to a card width
_CARD = (7, 11)  # in cells
_AROUND = (11, 19)
_JOINED_DOUBT = 8  # either of two arms that touch may reach into the other's half
_ROWS_BEGIN = 1.8  # card widths from the middle
_REACH = 6  # card widths each way from the middle of the table
_TO_GRID = np.array([(_CELLS, 0, _REACH * _CELLS), (0, _CELLS, _REACH * _CELLS), (0, 0, 1)], np.float64)
_MASK_TO_WINDOW = np.array([(4, 0, 1.5), (0, 4, 1.5), (0, 0, 1)])
_Y = np.arange(2 * _REACH * _CELLS)[:, None] / _CELLS - _REACH
_LAST = len(_Y) - 1


class Arms:
    def __init__(self, mask: Image, window_to_table: Array) -> None:
        arms = cv2.warpPerspective(mask, _TO_GRID @ window_to_table @ _MASK_TO_WINDOW, (len(_Y), len(_Y)))
        masks: dict[Player | None, Array] = {None: arms, Player.A: arms * 0, Player.B: arms * 0}
        sure = {player: np.zeros_like(arms) for player in Player}
        count, blobs = cv2.connectedComponents(cv2.dilate((arms > 110).astype(np.uint8), np.ones((3, 3), np.uint8)))
        for number in range(1, count):
            blob = blobs == number
            ys = _Y[blob.any(axis=1)]
            reach = {Player.A: ys.max(), Player.B: -ys.min()}
            joined = min(reach.values()) > _ROWS_BEGIN  # two arms that touch: each player gets their own half
            for player in Player:
                if joined or reach[player] > reach[player.opponent]:
                    own = blob & (_Y * SIDE[player] > 0) if joined else blob
                    masks[player][own] = arms[own]
                    sure[player][own] = arms[own] // (_JOINED_DOUBT if joined else 1)
        self._shares = {player: cv2.blur(mask, _CARD) for player, mask in masks.items()}
        self._around = {player: cv2.blur(sure[player], _AROUND) for player in Player}

    def over(self, at: complex, player: Player | None = None) -> float:
        """The share of a card lying there that is under that player's arms, or anyone's."""
        return int(self._shares[player][_cell(at)]) / 255

    def around(self, at: complex, player: Player) -> float:
        """The same with a margin, since fingertips that let go of a card barely cover it. Touching arms count less."""
        return int(self._around[player][_cell(at)]) / 255


def _cell(at: complex) -> tuple[int, int]:
    row, column = round((at.imag + _REACH) * _CELLS), round((at.real + _REACH) * _CELLS)
    return min(max(row, 0), _LAST), min(max(column, 0), _LAST)
