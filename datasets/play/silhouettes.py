"""The outlines of the players, as the paper camera's arm mask has them."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.play.script import GRIP_CM, HANDS, SIDE, Hand, Key, Script, between
from datasets.play.shot import HEIGHT
from referee._arrays import Array, Image

_MASK = (72, 96)
_HAND_CM = 11  # from the middle of the fingers to the wrist


@dataclass(frozen=True)
class Silhouettes:
    """Lengths are in centimetres. By default arms are plain bars, seen from straight above."""

    camera: complex | None = None  # the point of the table under it. Whatever rises then seems to move away from there
    hand: float = 7.1  # wide
    forearm: float = 7.1
    fingers: float = 1  # how far past the knuckles the round end of the hand is centred
    shoulder: float = 0  # how much further to the side than usual the playing arm comes from
    head: float = 8  # its radius
    shoulders: bool = False

    @classmethod
    def draw(cls, chance: Chance) -> Silhouettes:
        away = HEIGHT * math.tan(math.radians(chance.uniform(0, 50)))
        camera = cmath.rect(away, chance.randrange(4) * math.pi / 2 + chance.gauss(0, 0.2))
        hand, forearm, fingers = chance.uniform(6.5, 10.5), chance.uniform(6, 11), chance.uniform(0.5, 5.5)
        return cls(camera, hand, forearm, fingers, chance.gauss(-4, 8), chance.uniform(7.5, 10), shoulders=True)

    def seen(self, at: complex, lift: float) -> complex:
        return at if self.camera is None else self.camera + (at - self.camera) * _larger(lift)

    def mask(self, script: Script, t: float, origin: Array, cells_per_cm: float) -> Image:
        """`origin` is the cell at the middle of the table."""
        mask = np.zeros(_MASK, np.uint8)

        def bar(start: complex, end: complex, width: float, lift: float) -> None:
            ends = (self.seen(at, lift) * cells_per_cm + complex(*origin) for at in (start, end))
            one, other = ((round(at.real), round(at.imag)) for at in ends)
            cv2.line(mask, one, other, 255, round(width * cells_per_cm * _larger(lift)))

        for hand in HANDS:
            key = script.hand(hand, t)
            fingers, shoulder = self.arm(hand, key)
            wrist = fingers + (shoulder - fingers) * _HAND_CM / abs(shoulder - fingers)
            if self.hand != self.forearm:
                bar(fingers, wrist, self.hand, key.lift)
            bar(fingers if self.hand == self.forearm else wrist, shoulder, self.forearm, key.lift)
        for player, keys in script.heads.items():
            key = between(keys, t)
            crown = complex(key.x, key.y) * (_larger(key.lift) if self.camera is None else 1)
            bar(crown, crown + 4j * SIDE[player] * self.shoulders, 2 * self.head, key.lift)
            if self.shoulders:
                bar(crown + 26j * SIDE[player], crown + 40j * SIDE[player], 40, key.lift)
        return mask

    def arm(self, hand: Hand, key: Key) -> tuple[complex, complex]:
        """Where its fingers are, and its shoulder."""
        side = SIDE[hand.player]
        shoulder = complex(*hand.shoulder) + side * self.shoulder * (not hand.off)
        card = complex(key.x, key.y - side * GRIP_CM)
        # A real arm swings about the card at its fingertips.
        back = side * 1j if self.camera is None else (shoulder - card) / abs(shoulder - card)
        return card + back * (GRIP_CM - self.fingers), shoulder


def _larger(lift: float) -> float:
    return HEIGHT / (HEIGHT - lift)
