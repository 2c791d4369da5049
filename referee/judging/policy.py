"""Call, wait, ask or keep quiet.

The stories' weights are no chances: the true story may never have been proposed, or may have been dropped. So the
chance that a call is right is a logistic function of its `Grounds`, with weights from
`python -m models.fitting policy`. What the referee then does follows from the cost of being wrong.
"""

import math
from enum import Enum, auto
from typing import NamedTuple

from referee.bundled import fitted
from referee.judging.decoder import LEAST
from referee.judging.events import BLAME, Event, EventType

# How many times worse a false call is than waiting. Once it is too late to wait, only blame costs more than silence.
_COST, _COST_IF_AWAITED = 12, 4
_COST_OF_A_PLAY = 99  # nothing is said of one, so waiting costs nothing; and it may yet turn out to have lost a race
_WORTH_ASKING = 0.8  # the chance of a count, below which the players are asked
_ROUNDS_A_QUESTION = 5


class Grounds(NamedTuple):
    """What a call would rest on. After the first four, each is a doubt from 0 to 1, and can only count against it."""

    margin: float  # the log odds among the stories
    racing: float = 0  # the log odds, from the hands alone, that the round is over
    in_speed: float = 0
    in_california: float = 0

    pruned: float = 0  # stories that had to be dropped lately
    dropped_rivals: float = 0  # those of them that spoke against this very call
    surprise: float = 0  # cards that were hard to explain lately
    stale: float = 0  # its rivals have been dropped for their age, so that their absence proves nothing
    hurried: float = 0  # the device looks seldom
    blind: float = 0  # the table was out of sight, or the camera was moved
    hidden: float = 0  # for how long the place was out of sight
    unseen: float = 0  # cards that may have gone down unseen
    miscounted: float = 0  # cards that had to be made up, or that could not be followed

    glimpsed: float = 0  # for blame: the card did not come to rest in view
    touched: float = 0  # the fingers that brought it were not seen to leave
    held: float = 0  # and it may be in the air
    no_hand: float = 0  # nobody was seen to bring it
    other_hand: float = 0  # the arms point to the other player
    misread: float = 0  # its rank is in doubt, or that of the card beneath
    twin: float = 0  # another card has the same name
    fits_otherwise: float = 0  # it would be legal by another reading, or on the card before
    uncovered: float = 0  # for blame: no hand came at all, so it may have lain there unseen
    on_unknown: float = 0  # for blame: the pile was out of sight for long enough to have had any card on top
    contradicts: float = 0  # what the referee has said already


class Decision(Enum):
    CALL = auto()
    WAIT = auto()
    KEEP_QUIET = auto()


class Policy:
    def __init__(self) -> None:
        self._rounds_in_hand = _ROUNDS_A_QUESTION

    def chance(self, claim: Event, grounds: Grounds) -> float:
        """That the call would be right."""
        weights = fitted("policy")[claim.type]
        return chance_of(weights["bias"] + sum(weights[name] * x for name, x in grounds._asdict().items() if x))

    def decide(
        self, claim: EventType, chance: float, *, is_awaited: bool = False, is_overdue: bool = False
    ) -> Decision:
        """A call `is_awaited` if the players cannot go on without it."""
        if is_overdue and claim not in BLAME:
            cost = 1
        else:
            cost = _COST_IF_AWAITED if is_awaited else _COST_OF_A_PLAY if claim == EventType.PLAY else _COST
        if chance > cost * (1 - chance):
            return Decision.CALL
        return Decision.KEEP_QUIET if is_overdue else Decision.WAIT

    def asks_the_count(self, chance: float) -> bool:
        """Once for each round. Questions are saved up for, so that hard play does not make a nag of the referee."""
        asks = chance < _WORTH_ASKING and self._rounds_in_hand >= _ROUNDS_A_QUESTION
        self._rounds_in_hand += 1 - asks * _ROUNDS_A_QUESTION
        return asks


def margin_of(weight: float) -> float:
    """No story under `LEAST` is kept, so no agreement can be greater than that."""
    return math.log(max(weight, LEAST) / max(1 - weight, LEAST))


def chance_of(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def doubt_of(amount: float) -> float:
    """From any amount to a doubt from 0 to 1."""
    return amount / (1 + amount)
