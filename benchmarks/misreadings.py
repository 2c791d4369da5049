"""How often the networks go wrong in natural play, in the terms of the paper camera's `Errors`."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from datasets.play.paper import SAME_PLACE_CM
from datasets.play.script import Script, Spell
from datasets.play.shot import Shot
from referee.capture.arrays import Quad
from referee.rules.cards import DECK, RANKS, Card
from referee.vision.coding import Kind
from referee.vision.detections import Detections
from referee.vision.geometry import centre_of, project, share_covered, width
from referee.vision.networks import CLEAR, Reading

_SURE = 0.9
_LOOKS = 4  # a card that is in the open for fewer looks than this may fairly be missed


def misreadings(script: Script, shot: Shot, seen: Iterable[Detections]) -> Counter[str]:
    """Counts stays, each of one card face up in one place: those in the open, read `whole`, and read in part.

    `rank` is a wrong one that is sure, and `court` and `number` are any wrong rank for such a card.
    """
    read, in_the_open = defaultdict[tuple[Card, float], list[Reading]](list), Counter[tuple[Card, float]]()
    counts = Counter[str]()
    for found in seen:
        if not found.look:
            continue
        lying = script.lying(found.t)
        for spell in (at for _, at in lying if at.face_up and at.astray and at.roll < 0.8):
            if spell.holder or spell.level > found.t:
                view = shot.view(script.hand(spell.holder, found.t).lift if spell.holder else 0)
                quad = project(view, spell.pose.corners(-3, -4.4, 3, 4.4))
                counts.update(flying=1, glimpsed=int(any(_is_at(reading, quad) for reading in found.look.readings)))
        for card, spell in _tops(lying):
            # One that passes over this card, or shows from under it, is no misreading.
            others = {one.rank for one, at in lying if at.face_up and _are_near(at, spell)} - {card.rank}
            quad = project(shot.view(), spell.pose.corners(-3, -4.4, 3, 4.4))
            is_open = share_covered(found.look.arms, project(found.window.from_picture, quad) / 4) < 0.1
            in_the_open[card, spell.level] += is_open
            read[card, spell.level] += [
                reading
                for reading in found.look.readings
                if _is_at(reading, quad)
                if reading.clear > CLEAR or RANKS[reading.rank] not in others
            ]
    for stay, readings in read.items():
        if stay[0].is_joker:
            continue
        suit, rank = divmod(DECK.index(stay[0]), len(RANKS))
        whole = [reading for reading in readings if reading.clear > CLEAR]
        partial = [r for r in readings if 0.55 < r.clear <= CLEAR and r.rank_chance > _SURE]
        if in_the_open[stay] >= _LOOKS:
            counts.update(stays=1, unread=int(not whole and not partial))
        if whole:
            pooled = Reading(whole[0].quad, np.mean([reading.logits for reading in whole], axis=0))
            is_sure, is_wrong = pooled.rank_chance > _SURE, pooled.rank != rank
            counts.update(whole=1, rank=int(is_sure and is_wrong), suit=int(pooled.suit != suit))
            counts.update(unsure=int(not is_sure), number=int(is_wrong and stay[0].rank not in "JQK"))
            counts.update(court=int(is_wrong and stay[0].rank in "JQK"))
        if partial:
            counts.update(partial=1, under_fingers=int(any(reading.rank != rank for reading in partial)))
    return counts


def _is_at(reading: Reading, quad: Quad) -> bool:
    return reading.kind == Kind.FACE and math.dist(centre_of(reading.quad), centre_of(quad)) < width(quad) / 3


def _tops(lying: list[tuple[Card, Spell]]) -> list[tuple[Card, Spell]]:
    tops: list[tuple[Card, Spell]] = []
    for card, spell in lying:
        if not spell.holder:
            tops = [*(top for top in tops if not _are_near(top[1], spell)), (card, spell)]
    return [(card, spell) for card, spell in tops if spell.face_up and not spell.astray]


def _are_near(one: Spell, other: Spell) -> bool:
    return math.dist((one.pose.x, one.pose.y), (other.pose.x, other.pose.y)) < SAME_PLACE_CM
