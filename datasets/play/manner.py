"""One player's own habits in natural play."""

from __future__ import annotations

from dataclasses import dataclass, fields

from datasets.chance import Chance


@dataclass(frozen=True)
class Manner:
    """Each is a strength, from 0 for never to 1."""

    hover: float = 0  # the hand waits over the cards
    two_hands: float = 0  # the off hand holds the reserve in view, and turns cards up
    sprawl: float = 0  # cards land at any angle, and shove the pile
    fanned: float = 0  # stockpiles are staggered, in a crooked row
    toss: float = 0  # cards are let go early, and slide in
    bursts: float = 0  # runs are played before anything is turned up, and answered at once
    leans: float = 0  # the head comes in over the row
    skids: float = 0  # a card slides off its pile, and is pushed back
    squares_up: float = 0
    raises_arm: float = 0
    bounces: float = 0  # off a slap
    talks: float = 0

    @classmethod
    def draw(cls, chance: Chance) -> Manner:
        """Most people have most habits, and a few have none of one."""
        return cls(*(0 if chance.often(0.12) else round(chance.random() ** 0.6, 2) for _ in fields(cls)))
