"""The outlines of the players, and of the cards in their hands, as the paper camera has them."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.play import thumb
from datasets.play.cast import lowest_first
from datasets.play.script import GRIP_CM, HANDS, SIDE, Hand, Key, Script, Spell, between
from datasets.play.shot import HEIGHT, larger
from referee.capture.arrays import Array, Image
from referee.rules.cards import Card

BODY = 255
_MASK = (72, 96)
_HAND_CM = 11  # from the middle of the fingers to the wrist


class Held(NamedTuple):
    card: Card
    spell: Spell
    quad: Array  # in cells
    mark: int  # of the cells in which it shows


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
        return at if self.camera is None else self.camera + (at - self.camera) * larger(lift)

    def outline(self, script: Script, t: float, origin: Array, cells_per_cm: float) -> tuple[Image, list[Held]]:
        """What is uppermost in each cell: the `BODY`, a held card's mark, or 0 for the table and what lies on it.

        `origin` is the cell at the middle of the table. Only natural players' cards are drawn.
        """
        cells, shown = np.zeros(_MASK, np.uint8), list[Held]()

        def cell(at: complex, lift: float) -> complex:
            return self.seen(at, lift) * cells_per_cm + complex(*origin)

        def bar(start: complex, end: complex, width: float, lift: float) -> None:
            one, other = ((round(at.real), round(at.imag)) for at in (cell(start, lift), cell(end, lift)))
            cv2.line(cells, one, other, BODY, round(width * cells_per_cm * larger(lift)))

        def cards(held: list[tuple[Card, Spell]], lift: float) -> None:
            for card, spell in held:
                half = 3 * abs(math.cos(spell.roll))
                corners = [cell(complex(x, y), lift) for x, y in spell.pose.corners(-half, -4.4, half, 4.4).tolist()]
                quad = np.array([(at.real, at.imag) for at in corners])
                shown.append(Held(card, spell, quad, len(shown) + 1))
                cv2.fillConvexPoly(cells, quad.round().astype(np.int32), len(shown))

        held = script.held(t) if script.manners else {}
        for hand in lowest_first(script, t) if held else HANDS:
            key = script.hand(hand, t)
            cards([(card, spell) for card, spell in held.get(hand, ()) if not spell.in_palm], key.lift)
            fingers, shoulder = self.arm(script, hand, key)
            back = (shoulder - fingers) / abs(shoulder - fingers)
            wrist = fingers + back * _HAND_CM
            if self.hand != self.forearm:
                bar(fingers, wrist, self.hand, key.lift)
            bar(fingers if self.hand == self.forearm else wrist, shoulder, self.forearm, key.lift)
            if palmed := [(card, spell) for card, spell in held.get(hand, ()) if spell.in_palm]:
                cards(palmed, key.lift)
                tip = fingers + back * (self.fingers - GRIP_CM + thumb.SHORT_CM + thumb.WIDTH_CM / 2)
                bar(tip, tip + back * thumb.LENGTH_CM, thumb.WIDTH_CM, key.lift)
        for player, keys in script.heads.items():
            key = between(keys, t)
            crown = complex(key.x, key.y) * (larger(key.lift) if self.camera is None else 1)
            bar(crown, crown + 4j * SIDE[player] * self.shoulders, 2 * self.head, key.lift)
            if self.shoulders:
                bar(crown + 26j * SIDE[player], crown + 40j * SIDE[player], 40, key.lift)
        return cells, shown

    def arm(self, script: Script, hand: Hand, key: Key) -> tuple[complex, complex]:
        """Where its fingers are, and its shoulder."""
        side = SIDE[hand.player]
        shoulder = script.shoulder(hand) + script.outward(hand.player) * self.shoulder * (not hand.off)
        tips = complex(key.x, key.y - side * GRIP_CM) + key.pinch
        # A real arm swings about its fingertips.
        back = side * 1j if self.camera is None else (shoulder - tips) / abs(shoulder - tips)
        return tips + back * (GRIP_CM - self.fingers), shoulder
