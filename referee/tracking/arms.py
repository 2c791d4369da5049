"""Whose arm is where. An arm belongs to the player whose side of the table it comes from."""

import cv2
import numpy as np

from referee._arrays import Array
from referee.rules.cards import Player
from referee.tracking.views import SIDE
from referee.vision.watcher import Look, Sight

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
    def __init__(self, sight: Sight, look: Look, to_table: Array) -> None:
        warp = _TO_GRID @ to_table @ sight.window.to_picture @ _MASK_TO_WINDOW
        arms = cv2.warpPerspective(look.arms, warp, (len(_Y), len(_Y)))
        masks: dict[Player | None, Array] = {None: arms, Player.A: arms * 0, Player.B: arms * 0}
        sure = {player: np.zeros_like(arms) for player in Player}
        self._from_a_seat = np.zeros_like(arms)
        count, blobs = cv2.connectedComponents(cv2.dilate((arms > 110).astype(np.uint8), np.ones((3, 3), np.uint8)))
        for number in range(1, count):
            blob = blobs == number
            ys = _Y[blob.any(axis=1)]
            reach = {Player.A: ys.max(), Player.B: -ys.min()}
            if max(reach.values()) > _ROWS_BEGIN:
                self._from_a_seat[blob] = arms[blob]
            joined = min(reach.values()) > _ROWS_BEGIN  # two arms that touch: each player gets their own half
            for player in Player:
                if joined or reach[player] > reach[player.opponent]:
                    own = blob & (_Y * SIDE[player] > 0) if joined else blob
                    masks[player][own] = arms[own]
                    sure[player][own] = arms[own] // (_JOINED_DOUBT if joined else 1)
        self._shares = {player: cv2.blur(mask, _CARD) for player, mask in masks.items()}
        self._around = {player: cv2.blur(sure[player], _AROUND) for player in Player}

    def over(self, at: Array, player: Player | None = None) -> float:
        """The share of a card lying there that is under that player's arms, or anyone's."""
        return int(self._shares[player][_cell(at)]) / 255

    def reach(self, at: Array) -> bool:
        """Does an arm come from a player to this place? A shadow on wood can pass for skin, but lies there alone."""
        return bool(cv2.blur(self._from_a_seat, _CARD)[_cell(at)] > 25)

    def felt(self, at: Array) -> list[tuple[Player, float, float]]:
        """For each player, `over`, and the same with a margin: fingertips that let go of a card barely cover it.

        Touching arms count less in the second.
        """
        cell = _cell(at)
        return [(p, int(self._shares[p][cell]) / 255, int(around[cell]) / 255) for p, around in self._around.items()]


def _cell(at: Array) -> tuple[int, int]:
    x, y = at.tolist()
    return min(max(round((y + _REACH) * _CELLS), 0), _LAST), min(max(round((x + _REACH) * _CELLS), 0), _LAST)
