"""Stands in for vision: turns a script straight into sights, so that judging is tested without any network."""

import json
import math
from dataclasses import replace

import cv2
import numpy as np

from datasets.chance import Chance
from datasets.play.film import lowest_first
from datasets.play.players import play_match
from datasets.play.script import HANDS, SIDE
from referee import Rules
from referee.judging.umpires import umpire_for
from referee.pipeline import LAYOUTS
from referee.rules.cards import DECK, RANKS
from referee.tracking.tracker import Tracker
from referee.vision import coding
from referee.vision.coding import Kind
from referee.vision.detections import Detections, Look
from referee.vision.geometry import share_covered
from referee.vision.hearing import Knock
from referee.vision.networks import Reading
from referee.vision.window import Window

PX_PER_CM, MIDDLE = 4.5, np.array([192, 144])
WINDOW = Window((192, 144), 1)
BLANK = np.zeros((288, 384, 3), np.uint8)


class PaperUmpire:
    """Tracking and an umpire together, so that it can be given sights."""

    def __init__(self, rules, cards=None):
        self.umpire = umpire_for(rules, cards)
        self._tracker = Tracker(LAYOUTS[rules.game])

    def judge(self, sight):
        self.observation = self._tracker.track(sight, self.umpire.motion_since)
        return self.umpire.judge(self.observation)

    def __getattr__(self, name):
        return getattr(self.umpire, name)


def referee(script, rules=None, cards=None, **camera):
    umpire = PaperUmpire(rules or Rules(), cards)
    return [call.to_dict() for sight in sights(script, **camera) for call in umpire.judge(sight)]


def first_with(text, habits, rules=None, rounds=1, **match):
    """The first game whose true events hold that text."""
    scripts = (play_match(seed, habits, rules or Rules(), rounds=rounds, **match) for seed in range(3000))
    return next(script for script in scripts if text in json.dumps(script.events))


def sights(script, start=0, misreads=0.0, blind=(0, 0), nudge_at=np.inf):
    """`misreads` is the share of played cards that are read, surely and every time, as a wrong rank."""
    spots, read = {}, {}
    played = {event["card"] for event in script.events if event["type"] == "play"}
    slaps = [event["t"] for event in script.events if event["type"] in ("round_end", "foul")]
    for frame, t in enumerate(np.arange(start, script.duration, 1 / 30).tolist()):
        origin = MIDDLE + np.array([17, -9]) * (t > nudge_at)
        knocks = tuple(Knock(at, loudness / 5) for at, loudness in script.knocks if t - 1 / 30 < at <= t)
        picture = _sleeves(script, t, origin) if any(-1 < t - at < 5 for at in slaps) else BLANK
        look = _look(script, t, origin, spots, read, dict.fromkeys(played, misreads)) if frame % 2 == 0 else None
        yield Detections(t, WINDOW, picture, knocks, Look((), look.arms) if look and blind[0] <= t < blind[1] else look)


def mistaking(rank, for_rank, seen):
    """Those sights, from a reader that is sure that every card of one rank is another."""
    wrong, right = RANKS.index(for_rank), RANKS.index(rank)

    def misread(reading):
        logits = reading.logits.copy()
        if logits[right]:
            logits[[wrong, right]] = logits[[right, wrong]]
        return Reading(reading.quad, logits)

    return (replace(s, look=s.look and Look(tuple(map(misread, s.look.readings)), s.look.arms)) for s in seen)


def _arm(script, hand, t, origin):
    key = script.hand(hand, t)
    return np.array([(key.x, key.y - SIDE[hand.player]), hand.shoulder]) * PX_PER_CM + origin, 85 / (85 - key.lift)


def _sleeves(script, t, origin):
    """Spotted, so that their motion can be measured."""
    picture = BLANK.copy()
    for hand in lowest_first(script, t):
        (tip, shoulder), _ = _arm(script, hand, t, origin)
        step = (shoulder - tip) / math.dist(shoulder, tip) * 9
        for n in range(22):
            cv2.circle(picture, (tip + step * n).round().astype(int).tolist(), 15, (60 + n * 67 % 190,) * 3, -1)
    return picture


def _look(script, t, origin, spots, read, misreads):
    arms = np.zeros((72, 96), np.uint8)
    for hand in HANDS:
        ends, size = _arm(script, hand, t, origin)
        cv2.line(arms, *(ends / 4).round().astype(int).tolist(), 255, round(8 * size))
    spots |= {at: (None, spell) for at, (_, spell) in spots.items()}
    for card, spell in script.lying(t):
        if not spell.holder:
            here = (spell.pose.x, spell.pose.y)
            for at in [at for at in spots if math.dist(at, here) < 4.5]:
                del spots[at]
            spots[here] = card, spell
    readings = []
    for card, spell in spots.values():
        quad = (spell.pose.corners(-3, -4.4, 3, 4.4) * PX_PER_CM + origin).astype(np.float32)
        key = (card, spell, origin[0], round(share_covered(arms, quad / 4), 2))
        if key not in read:
            read[key] = _reading(card, spell, quad, 0.99 - 0.98 * key[-1], misreads.get(str(card), 0))
        readings.append(read[key])
    return Look(tuple(filter(None, readings)), arms)


def _reading(card, spell, quad, clear, misreads):
    if clear < 0.5:
        return None
    logits = np.zeros(coding.READER_OUTPUTS)
    logits[coding.CLEAR] = np.log(clear / (1 - clear))
    logits[coding.KIND][Kind.TABLE if card is None else Kind.FACE if spell.face_up else Kind.BACK] = 8
    if card:
        suit, rank = divmod(DECK.index(card), 13)
        chance = Chance(str(spell))
        if abs(spell.pose.y) < 5 and chance.often(misreads):
            rank = (rank + chance.randint(1, 12)) % 13
        logits[coding.RANK][rank] = logits[coding.SUIT][suit] = 8
    return Reading(quad, logits)
