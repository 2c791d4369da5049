"""A row of stockpiles as a person deals it: crooked, and staggered so that the backs show."""

from datasets.chance import Chance
from datasets.play.script import SIDE
from datasets.render.stage import Pose
from referee.rules.cards import Player


class Row:
    def __init__(self, chance: Chance, player: Player, fanned: float, slots: int, pitch: float, reach: float) -> None:
        self._chance, self._side, self._fanned = chance, SIDE[player], fanned
        self._step = (chance.gauss(0, 0.12) * fanned, chance.uniform(0.6, 1.1) * fanned)
        slope, shift = chance.uniform(-0.07, 0.07) * fanned, chance.gauss(0, 1) * fanned
        along = [(slot - (slots - 1) / 2) * pitch for slot in range(slots + 1)]  # one too many, for that foul
        self._slots = [
            Pose(x + shift + chance.gauss(0, 0.3) * fanned, reach + x * slope + chance.gauss(0, 0.6) * fanned, turn)
            for x in along
            for turn in [chance.gauss(0, 1 + 5 * fanned)]
        ]

    def place(self, slot: int, depth: int) -> Pose:
        """Of a card with `depth` others beneath it."""
        at, chance, slip = self._slots[slot], self._chance, 0.15 + 0.12 * self._fanned
        x, y = (chance.gauss(start + step * depth, slip) for start, step in zip((at.x, at.y), self._step, strict=True))
        return Pose(x * self._side, y * self._side, chance.gauss(at.angle, 2 + 2 * self._fanned))
