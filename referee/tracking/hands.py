"""Whose arm is where. An arm belongs to the player on whose side it enters the picture."""

from functools import cached_property, lru_cache

import cv2
import numpy as np

from referee.capture.arrays import Array, Image
from referee.rules.cards import SIDE, Player
from referee.vision.geometry import CARD_LENGTH

_CELLS = 8  # to a card width
_CARD = (7, 11)  # in cells
_OWN_SIDE = 1.8  # card widths beyond the piles; the opponent's fingers reach no further
_FAR, _HAND = 4.0, 1.6  # card widths: beyond any reach, and from the fingertips to the middle of the palm
_REACH = 6  # card widths each way from the middle of the table
_TO_GRID = np.array([(_CELLS, 0, _REACH * _CELLS), (0, _CELLS, _REACH * _CELLS), (0, 0, 1)], np.float64)
_MASK_TO_WINDOW = np.array([(4, 0, 1.5), (0, 4, 1.5), (0, 0, 1)])
_Y = np.arange(2 * _REACH * _CELLS)[:, None] / _CELLS - _REACH
_PLACES = (_Y.T + 1j * _Y)[::2, ::2]
_LAST = len(_Y) - 1
_INSIDE = np.pad(np.ones((_LAST - 1,) * 2, np.uint8), 1)
_THINNER_THAN_A_WRIST = 5  # cells, from the edge of a join to its middle
_IS_ARM = 110
_AROUND = np.ones((3, 3), np.uint8)


class Arms:
    def __init__(self, mask: Image, in_view: Image, window_to_table: Array, piles_at: float = 0) -> None:
        """`piles_at` is how far the centre piles lie from the middle, towards either player."""
        arms = _on_the_grid(mask, window_to_table)
        self._blurred = cv2.blur(arms, (5, 5))
        masks = {player: np.zeros_like(arms) for player in Player}
        self._limbs: list[tuple[Player, Array]] = []
        self.are_touching = False  # either hand may then lie under the other
        count, blobs = cv2.connectedComponents(cv2.dilate((arms > _IS_ARM).astype(np.uint8), _AROUND))
        if count > 1:
            self._rim, edge = _in_sight(in_view.tobytes(), in_view.shape, window_to_table.astype(float).tobytes())
            own_side = min(piles_at + _OWN_SIDE, max(edge - 0.3, piles_at + 1))
        for number in range(1, count):
            owners = _owners(blobs == number, self._rim, own_side)
            self.are_touching |= len(owners) > 1
            for player, own in owners.items():
                np.copyto(masks[player], arms, where=own)
                self._limbs.append((player, (own & (arms > _IS_ARM))[::2, ::2]))
        self._shares = {player: cv2.blur(mask, _CARD) for player, mask in ((None, arms), *masks.items())}

    def gap(self, at: complex, player: Player) -> float:
        """From that place to the nearest of that player's hands. A forearm that passes over a pile brings nothing."""
        return float(np.abs(self._hands[player] - at).min(initial=_FAR))

    @cached_property
    def _hands(self) -> dict[Player, Array]:
        """The end of each arm that is furthest from where it enters."""
        hands = {player: np.zeros(0, complex) for player in Player}
        for player, limb in self._limbs:
            if len(places := _PLACES[limb]):
                edge = _PLACES[limb & self._rim[::2, ::2]]
                edge = edge[edge.imag * SIDE[player] > 0]
                entry = edge.mean() if len(edge) else places.real.mean() + 1j * SIDE[player] * _REACH
                far = np.abs(places - entry)
                hands[player] = np.append(hands[player], places[far > far.max() - _HAND])
        return hands

    def over(self, at: complex, player: Player | None = None) -> float:
        """The share of a card lying there that is under that player's arms, or anyone's."""
        return int(self._shares[player][_cell(at)]) / 255

    def across(self, at: complex, player: Player) -> float:
        """The share that is hidden of a broad strip just short of that place, on that player's side."""
        row, column = _cell(at + 1.2j * SIDE[player])
        strip = self._blurred[max(row - 6, 0) : row + 6, max(column - 13, 0) : column + 13]
        return float(cv2.mean(strip)[0] / 255)


def cards_held(paper: Image, window_to_table: Array, piles_at: float) -> dict[Player, float]:
    """How many cards' worth of paper shows on each player's side, apart from the centre: a hand and a draw pile."""
    count, blobs = cv2.connectedComponents((_on_the_grid(paper, window_to_table) > 127).astype(np.uint8))
    is_apart = np.bincount(blobs[np.abs(_Y[:, 0]) < piles_at + 0.7].ravel(), minlength=count) == 0
    is_apart[0] = False
    apart = is_apart[blobs[:, np.abs(_Y[:, 0]) < 4.5]]
    return {p: round(int(apart[_Y[:, 0] * side > 0].sum()) / _CELLS**2 / CARD_LENGTH, 2) for p, side in SIDE.items()}


def _on_the_grid(mask: Image, window_to_table: Array) -> Image:
    return cv2.warpPerspective(mask, _TO_GRID @ window_to_table @ _MASK_TO_WINDOW, (len(_Y), len(_Y)))


@lru_cache(2)
def _in_sight(in_view: bytes, shape: tuple[int, ...], window_to_table: bytes) -> tuple[Array, float]:
    """The picture's rim on the grid, and how far off the nearer player's edge is. Bytes can be a cache's key."""
    mask = np.frombuffer(in_view, np.uint8).reshape(shape) * np.uint8(255)
    in_sight = _on_the_grid(mask, np.frombuffer(window_to_table).reshape(3, 3))
    seen = _Y[in_sight[:, _LAST // 2] > 128, 0].tolist() or [0]
    return cv2.erode(in_sight * _INSIDE, np.ones((5, 5), np.uint8)) < 128, min(seen[-1], -seen[0])


def _owners(blob: Array, rim: Array, own_side: float) -> dict[Player, Array]:
    """Where the mask has lost a sleeve, a hand goes to the player towards whom it reaches further."""
    ys, entries = _Y[blob.any(axis=1), 0], _Y[(blob & rim).any(axis=1), 0]
    reach = {Player.A: ys[-1], Player.B: -ys[0]}
    if min(reach.values()) > own_side:
        return _parted(blob, own_side)
    if len(entries) and abs(entry := entries[0] + entries[-1]) > 1 and max(reach.values()) <= own_side:
        return {Player.A if entry > 0 else Player.B: blob}
    return {max(Player, key=reach.__getitem__): blob}


def _parted(blob: Array, own_side: float) -> dict[Player, Array]:
    """Two arms that touch are parted where they are joined thinly, which a watershed finds, or else half way."""
    owners = ((blob & (_Y > own_side - 0.3)) * 1 + (blob & (_Y < 0.3 - own_side)) * 2).astype(np.uint8)
    between = np.abs(_Y[:, 0]) < own_side
    cores, middle = [blob[between].astype(np.uint8)], owners[between]
    while len(cores) < _THINNER_THAN_A_WRIST and cores[-1].any():
        cores.append(np.asarray(cv2.erode(cores[-1], _AROUND)))
    for core in reversed(cores):
        while (grown := (core > middle) & ((spread := cv2.dilate(middle, _AROUND)) > 0)).any():
            middle[grown] = spread[grown]
    owners[between] = middle
    return {Player.A: owners == 1, Player.B: owners == 2}


def _cell(at: complex) -> tuple[int, int]:
    row, column = round((at.imag + _REACH) * _CELLS), round((at.real + _REACH) * _CELLS)
    return min(max(row, 0), _LAST), min(max(column, 0), _LAST)
