"""One player's own habits in natural play."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

from datasets.chance import Chance
from datasets.play.grips import Grip


@dataclass(frozen=True)
class _Strengths:
    """Each is from 0 for never to 1."""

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
    diagonal: float = 0  # the playing arm comes in from the side
    regrips: float = 0  # a card is taken in some other grip than the usual one
    pounces: float = 0  # a card lands about a quarter of a second after the opponent's
    hesitates: float = 0  # a card waits in the air before it lands
    feints: float = 0  # a card is held over a pile, and put back
    holds_out: float = 0  # a fan or a pack is well inside the picture, and not at its edge


@dataclass(frozen=True)
class Manner(_Strengths):
    grip: Grip = Grip.NEAR_END
    left_handed: bool = False
    shows_fan: bool = False  # in Speed, its faces are towards the camera
    fan_lift_cm: float = 4  # above the table; a pack is held half as high
    dwell_s: float = 0.04  # the hand stays on a card that it has laid
    # How many times as long as a steady player this one takes:
    reaction: float = 1  # to answer a card
    flight: float = 1  # to move a hand
    patience: float = 1  # to spit again, turn the side piles, gather a deal or slap
    take_back: float = 1  # to put a wrong card right

    @classmethod
    def draw(cls, chance: Chance) -> Manner:
        """Most people have most habits, and a few have none of one. Every timing varies at least threefold."""

        def between(low: float, high: float) -> float:
            return round(chance.scale(low, high), 2)

        strengths: dict[str, Any] = {
            field.name: 0 if chance.often(0.12) else round(chance.random() ** 0.6, 2) for field in fields(_Strengths)
        }
        return cls(
            **strengths,
            grip=chance.choices(list(Grip), (3, 4, 1, 2, 2))[0],
            left_handed=chance.often(0.2),
            shows_fan=chance.often(0.65),
            fan_lift_cm=between(4, 19),
            dwell_s=between(0.04, 0.25),
            reaction=between(0.55, 1.7),
            flight=between(0.55, 1.7),
            patience=between(0.5, 1.6),
            take_back=between(0.55, 1.8),
        )
