"""Tracking and judging on the paper camera's detections, so that they are tested without any network."""

import json
from dataclasses import replace

import numpy as np

from datasets.play import paper
from datasets.play.players import play_match
from referee import Rules
from referee.judging.umpires import umpire_for
from referee.pipeline import LAYOUTS
from referee.present.json_lines import event_line
from referee.rules.cards import RANKS
from referee.vision.detections import Look
from referee.vision.networks import Reading
from tests.tracking.retracing import PaperTracker


class PaperUmpire:
    """Tracking and an umpire together, so that it can be given sights."""

    def __init__(self, rules, cards=None):
        self.umpire = umpire_for(rules, cards)
        self._tracker = PaperTracker(LAYOUTS[rules.game])

    def judge(self, sight):
        self.observation = self._tracker.track(sight, self.umpire.motion_since)
        return self.umpire.judge(self.observation)

    def __getattr__(self, name):
        return getattr(self.umpire, name)


def referee(script, rules=None, cards=None, **camera):
    umpire = PaperUmpire(rules or Rules(), cards)
    return [event_line(call) for sight in sights(script, **camera) for call in umpire.judge(sight)]


def first_with(text, habits, rules=None, rounds=1, **match):
    """The first game whose true events hold that text."""
    scripts = (play_match(seed, habits, rules or Rules(), rounds=rounds, **match) for seed in range(3000))
    return next(script for script in scripts if text in json.dumps(script.events))


def sights(script, start=0, misreads=0.0, blind=(0, 0), nudge_at=np.inf):
    """`misreads` is the share of played cards that are read, surely and every time, as a wrong rank."""
    for sight in paper.detections(script, paper.Errors(played_rank=misreads), start, nudge_at):
        yield replace(sight, look=Look((), sight.look.arms)) if sight.look and blind[0] <= sight.t < blind[1] else sight


def mistaking(rank, for_rank, seen):
    """Those sights, from a reader that is sure that every card of one rank is another."""
    wrong, right = RANKS.index(for_rank), RANKS.index(rank)

    def misread(reading):
        logits = reading.logits.copy()
        if logits[right]:
            logits[[wrong, right]] = logits[[right, wrong]]
        return Reading(reading.quad, logits)

    return (replace(s, look=s.look and Look(tuple(map(misread, s.look.readings)), s.look.arms)) for s in seen)


def turned_round(sight):
    """As a camera on the other side of the table would have it."""

    def turned(picture):
        return np.ascontiguousarray(picture[::-1, ::-1])

    look = sight.look and Look(
        tuple(Reading((2 * paper.MIDDLE - one.quad).astype(np.float32), one.logits) for one in sight.look.readings),
        turned(sight.look.arms),
        turned(sight.look.paper),
    )
    return replace(sight, look=look, picture=lambda: turned(sight.picture()))
