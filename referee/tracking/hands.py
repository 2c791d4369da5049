"""Whose arm is where. An arm belongs to the player whose side of the table it comes from."""

from __future__ import annotations

import cv2
import numpy as np

from referee._arrays import Array, Image
from referee.rules.cards import SIDE, Player

_CELLS = 8  # to a card width
_CARD = (7, 11)  # in cells
_ROWS_BEGIN = 1.8  # card widths from the middle
_REACH = 6  # card widths each way from the middle of the table
_TO_GRID = np.array([(_CELLS, 0, _REACH * _CELLS), (0, _CELLS, _REACH * _CELLS), (0, 0, 1)], np.float64)
_MASK_TO_WINDOW = np.array([(4, 0, 1.5), (0, 4, 1.5), (0, 0, 1)])
_Y = np.arange(2 * _REACH * _CELLS)[:, None] / _CELLS - _REACH
_LAST = len(_Y) - 1
_IS_ARM = 110
_AROUND = np.ones((3, 3), np.uint8)


class Arms:
    def __init__(self, mask: Image, window_to_table: Array) -> None:
        arms = cv2.warpPerspective(mask, _TO_GRID @ window_to_table @ _MASK_TO_WINDOW, (len(_Y), len(_Y)))
        self.blurred = cv2.blur(arms, (5, 5))
        masks = {player: np.zeros_like(arms) for player in Player}
        count, blobs = cv2.connectedComponents(cv2.dilate((arms > _IS_ARM).astype(np.uint8), _AROUND))
        for number in range(1, count):
            blob = blobs == number
            ys = _Y[blob.any(axis=1)]
            reach = {Player.A: ys[-1, 0], Player.B: -ys[0, 0]}
            joined = min(reach.values()) > _ROWS_BEGIN
            for player, own in (_parted(blob) if joined else {max(Player, key=reach.__getitem__): blob}).items():
                np.copyto(masks[player], arms, where=own)
        self._shares = {player: cv2.blur(mask, _CARD) for player, mask in ((None, arms), *masks.items())}

    def over(self, at: complex, player: Player | None = None) -> float:
        """The share of a card lying there that is under that player's arms, or anyone's."""
        return int(self._shares[player][_cell(at)]) / 255

    def across(self, at: complex, player: Player) -> float:
        """The share that is hidden of a broad strip just short of that place, on that player's side."""
        row, column = _cell(at + 1.2j * SIDE[player])
        strip = self.blurred[max(row - 6, 0) : row + 6, max(column - 13, 0) : column + 13]
        return float(cv2.mean(strip)[0] / 255)

    @staticmethod
    def cells(xs: Array, ys: Array) -> Array:
        """Where a grid of places lies in `blurred`, row by row."""
        rows, columns = (((along + _REACH) * _CELLS).round().clip(0, _LAST).astype(np.intp) for along in (ys, xs))
        return np.asarray(np.add.outer(rows * len(_Y), columns)).ravel()


def _parted(blob: Array) -> dict[Player, Array]:
    """Two arms that touch are parted where they are joined most thinly, which a watershed finds."""
    owners = ((blob & (_Y > _ROWS_BEGIN - 0.3)) * 1 + (blob & (_Y < 0.3 - _ROWS_BEGIN)) * 2).astype(np.uint8)
    between = np.abs(_Y[:, 0]) < _ROWS_BEGIN
    cores, middle = [blob[between].astype(np.uint8)], owners[between]
    while len(cores) < _CELLS and cores[-1].any():
        cores.append(np.asarray(cv2.erode(cores[-1], _AROUND)))
    for core in reversed(cores):
        while (grown := (core > middle) & ((spread := cv2.dilate(middle, _AROUND)) > 0)).any():
            middle[grown] = spread[grown]
    owners[between] = middle
    return {Player.A: owners == 1, Player.B: owners == 2}


def _cell(at: complex) -> tuple[int, int]:
    row, column = round((at.imag + _REACH) * _CELLS), round((at.real + _REACH) * _CELLS)
    return min(max(row, 0), _LAST), min(max(column, 0), _LAST)
