"""One learner's table, laid by hand and seen by the paper camera ten times a second."""

import numpy as np

from datasets.play.paper import BLANK, MIDDLE, PX_PER_CM, WINDOW
from datasets.render.stage import Pose
from referee.rules.cards import DECK, RANKS, Card
from referee.vision import coding
from referee.vision.coding import Kind
from referee.vision.detections import Detections, Look
from referee.vision.hearing import Knock
from referee.vision.networks import Reading

LEFT, RIGHT, RESERVE = (-6, 0), (6, 0), (-26, 0)
_SURE = 8  # as a logit


def slot(number):
    return (number - 2) * 8, 13


class Table:
    """A place is an x, a y and perhaps an angle. Cards are named as `7H`, or `back`. Each look goes to `see`."""

    def __init__(self, see):
        self.t, self._see, self._piles, self._readings = 0.0, see, {}, {}
        self._arms = np.zeros((72, 96), np.uint8)

    def lay(self, at, *cards, seconds=0.6):
        self._piles.setdefault(at, []).extend(cards)
        return self._changed(at, seconds)

    def row(self, *piles):
        """Each is its top card, after a `+` for every card beneath."""
        for number, pile in enumerate(piles):
            self.lay(slot(number), *["back"] * pile.count("+"), pile.strip("+"), seconds=0.1)
        return self.wait(0.6)

    def spit(self, left, right):
        return self.lay(LEFT, left).lay(RIGHT, right)

    def carry(self, source, target, seconds=0.6):
        card = self._piles[source].pop()
        return self._changed(source, 0.2).lay(target, card, seconds=seconds)

    def carry_unseen(self, source, target):
        """From now on an arm hides where it lay. It shows only once the next card there has gone."""
        self._piles[target].append(self._piles[source].pop())
        del self._readings[source]
        x, y = (np.array(source) * PX_PER_CM + MIDDLE).astype(int) // 4
        self._arms = self._arms.copy()
        self._arms[y - 5 :, x - 3 : x + 4] = 255
        return self.wait(0.6)

    def turn_up(self, at, card):
        self._piles[at][-1] = card
        return self._changed(at, 0.6)

    def take(self, at):
        self._piles[at].clear()
        return self._changed(at, 0.8)

    def slap(self, at, *, is_heard=True):
        x, y = (np.array(at) * PX_PER_CM + MIDDLE).astype(int) // 4
        clear, self._arms = self._arms, self._arms.copy()
        self._arms[y - 6 :, x - 4 : x + 5] = 255
        reading = self._readings.pop(at)
        self.wait(0.1, (Knock(self.t + 0.08, 0.15),) if is_heard else ()).wait(0.5)
        self._arms, self._readings[at] = clear, reading
        return self.wait(0.2)

    def lean(self, seconds, knocks=()):
        """A head hides the whole table."""
        seen, self._arms, self._readings = (self._arms, self._readings), np.full_like(self._arms, 255), {}
        self.wait(seconds - 0.2).wait(0.1, [Knock(self.t + 0.08, loud) for loud in knocks]).wait(0.1)
        self._arms, self._readings = seen
        return self.wait(0.2)

    def hover(self, at):
        """From now on a hand stays by that place, with a fingertip over its edge."""
        x, y = (np.array(at) * PX_PER_CM + MIDDLE).astype(int) // 4
        self._arms = self._arms.copy()
        self._arms[y + 4 :, x - 2 : x + 3] = 255
        return self

    def lift_hands(self):
        self._arms = np.zeros_like(self._arms)
        return self

    def wait(self, seconds, knocks=(), until=lambda: False):
        for _ in range(round(seconds * 10)):
            self.t += 0.1
            self._see(Detections(self.t, WINDOW, BLANK.view, knocks, Look(tuple(self._readings.values()), self._arms)))
            if until():
                break
        return self

    def _changed(self, at, seconds):
        quad = (Pose(*at).corners(-3, -4.4, 3, 4.4) * PX_PER_CM + MIDDLE).astype(np.float32)
        logits, top = np.zeros(coding.READER_OUTPUTS), (self._piles[at] or [None])[-1]
        logits[coding.CLEAR], logits[coding.JOKER] = 5, _SURE if top == "joker" else -_SURE
        logits[coding.KIND][{None: Kind.TABLE, "back": Kind.BACK}.get(top, Kind.FACE)] = _SURE
        if top not in (None, "back", "joker"):
            suit, rank = divmod(DECK.index(Card.parse(top)), len(RANKS))
            logits[coding.SUIT][suit] = logits[coding.RANK][rank] = _SURE
        self._readings[at] = Reading(quad, logits)
        return self.wait(seconds)
