"""Stands in for vision: turns a script straight into sights, so that judging is tested without any network."""

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.play.players import SIDE
from referee.rules.cards import DECK, Player
from referee.vision import coding
from referee.vision.coding import Kind
from referee.vision.geometry import share_covered
from referee.vision.networks import Reading
from referee.vision.watcher import Look, Sight
from referee.vision.window import Window

PX_PER_CM, MIDDLE = 4.5, np.array([192, 144])
WINDOW = Window((192, 144), 1)
BLANK = np.zeros((288, 384, 3), np.uint8)


def sights(script, start=0, misreads=0.0, blind=(0, 0), nudge_at=np.inf):
    """`misreads` is the share of centre cards that are read, surely and every time, as a wrong rank."""
    spots = {}
    for t in np.arange(start, script.duration, 1 / 15).tolist():
        origin = MIDDLE + np.array([17, -9]) * (t > nudge_at)
        arms = np.zeros((72, 96), np.uint8)
        for player in Player:
            hand = script.hand(player, t)
            ends = (
                np.array([(hand.x, hand.y - SIDE[player]), (SIDE[player] * 10, SIDE[player] * 60)]) * PX_PER_CM + origin
            )
            cv2.line(arms, *(ends / 4).round().astype(int).tolist(), 255, 8)
        spots = {at: (None, spell) for at, (_, spell) in spots.items()}
        for card, spell in script.lying(t):
            if not spell.holder:
                x, y = spell.pose.x, spell.pose.y
                spots[next((at for at in spots if np.hypot(at[0] - x, at[1] - y) < 4), (x, y))] = card, spell
        readings = [_reading(card, spell, origin, arms, misreads) for card, spell in spots.values()]
        look = Look(() if blind[0] <= t < blind[1] else tuple(filter(None, readings)), arms)
        yield Sight(t, WINDOW, BLANK, (), look)


def _reading(card, spell, origin, arms, misreads):
    quad = (spell.pose.corners(-3, -4.4, 3, 4.4) * PX_PER_CM + origin).astype(np.float32)
    clear = 0.99 - 0.98 * share_covered(arms, quad / 4)
    if clear < 0.5:
        return None
    logits = np.zeros(coding.CORNERS.stop)
    logits[coding.CLEAR] = np.log(clear / (1 - clear))
    logits[coding.KIND][Kind.TABLE if card is None else Kind.FACE if spell.face_up else Kind.BACK] = 8
    if card:
        suit, rank = divmod(DECK.index(card), 13)
        chance = Chance(str(spell))
        if abs(spell.pose.y) < 5 and chance.often(misreads):
            rank = (rank + chance.randint(1, 12)) % 13
        logits[coding.RANK][rank] = logits[coding.SUIT][suit] = 7
    return Reading(quad, logits)
