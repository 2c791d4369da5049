"""Tiny replays, with no video and no network."""

from dataclasses import replace

import numpy as np

from referee import Card, Rules
from referee.capture.frames import SAMPLE_RATE, Sound
from referee.judging.events import Event, EventType
from referee.judging.evidence import Contact, Evidence
from referee.match.log import Setup
from referee.match.state import Call
from referee.present.replay.replay import Replay
from referee.rules.cards import Pile
from referee.rules.causes import Cause, Why
from referee.store.clips import Clip, as_jpeg
from referee.store.footage import Footage
from referee.store.marks import Marks
from referee.vision.photos import SeenCard
from tests.rules.tables import A, B

NAMES = {A: "Maya", B: "Sam"}
SIZE = 320, 180
SEVEN, NINE = Card.parse("7H"), Card.parse("9C")
HANDS = Contact(B, 10.41, (160, 40), (160, 90)), Contact(A, 10.45, (160, 140), (160, 90))
SLAP = Event(t=10.41, called_at=11, type=EventType.SLAP, player=B, pile=Pile.LEFT, margin_ms=40, uncertainty_ms=3)
SLAP = replace(SLAP, evidence=Evidence(contacts=HANDS, knocks=(10.41, 10.45), underneath=B))
FOUL = Event(t=10.4, called_at=11, type=EventType.ILLEGAL, player=A, card=SEVEN, on=NINE, pile=Pile.LEFT)
FOUL = replace(FOUL, cause=Cause(Why.NOT_NEXT_TO, FOUL.card, "9"), evidence=Evidence(sureness=(0.97, 1)))


def seen(card, x, y=70):
    return SeenCard(card, 0.97, ((x, y), (x + 28, y), (x + 28, y + 40), (x, y + 40)))


def clip(start=10, frames=10, sound=True):
    """Ten frames a second, each a lighter grey. 7H covers 9C at the fifth, and the one knock is at 0.41 s."""
    jpegs = [as_jpeg(np.full((90, 160, 3), 20 * n % 256, np.uint8), 90) for n in range(frames)]
    piles = [(seen("7H" if n > 3 else "9C", 120), seen("KS", 170)) for n in range(frames)]
    marks = [Marks((*two, seen("2D", 20, 130)), two[0].corners + two[1].corners) for two in piles]
    samples = np.zeros(SAMPLE_RATE, np.float32)
    samples[round(0.41 * SAMPLE_RATE) :][:400] = 0.8 * np.sin(np.arange(400))
    times = [start + n / 10 for n in range(frames)]
    return Clip(tuple(times), SIZE, tuple(marks), Sound(start, samples) if sound else None, tuple(jpegs))


def replay(event, names=NAMES, of=None):
    return Replay(Footage(Call(1, event, event), of or clip(), Setup(Rules(), names, None, "2026-01-02T10:00:00")))
