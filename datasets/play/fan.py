"""A hand of Speed as it is held: five places, spread about the thumb."""

import math

from datasets.chance import Chance
from datasets.render.stage import Pose
from referee.rules.cards import Card
from referee.rules.speed import HAND

_PIVOT_CM = 5.5  # from the middle of a card to the point that the fan turns about


class Fan:
    def __init__(self, chance: Chance, side: int, leaning: float) -> None:
        """The middle card is `leaning` by that many degrees."""
        self._chance, self._side, self._leaning, self._step = chance, side, leaning, chance.uniform(11, 18)
        self.places: dict[Card, int] = {}  # each card lies over those with lower numbers

    def add(self, card: Card) -> None:
        self.places[card] = self._chance.choice([n for n in range(HAND) if n not in self.places.values()])

    def pose(self, card: Card) -> Pose:
        """From the card under the thumb, which is the second from the top."""
        angle = self._leaning + (self.places[card] - (HAND - 1) / 2) * self._step
        turn, thumb, radius = math.radians(angle), math.radians(self._leaning + self._step), _PIVOT_CM * self._side
        return Pose(radius * (math.sin(turn) - math.sin(thumb)), radius * (math.cos(thumb) - math.cos(turn)), angle)
