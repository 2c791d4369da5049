"""The game and the house rules in force, as one value."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cache
from typing import Any, Self

from referee.rules.cards import DECK, JOKERS, RANKS, Card
from referee.rules.causes import Cause, Setting, Why
from referee.rules.verdicts import LEGAL, Breach, Verdict

RACE_S = 0.5  # two cards this close together were racing to the pile
TAKE_BACK_S = 3.0  # no stalemate this soon after a foul


class Game(StrEnum):
    SPIT = "spit"
    SPEED = "speed"
    CALIFORNIA = "california"


class SlapRule(StrEnum):
    """What the end of a round earns."""

    SMALLER = "smaller"
    TOUCHED = "touched"
    FINISHER_CHOOSES = "finisher-chooses"


class ShortDeal(StrEnum):
    """How to deal with too few cards for a full row."""

    WHOLE_PILES = "whole-piles"
    EVERYTHING = "everything"


CHOICES: dict[str, tuple[Setting, ...]] = {
    "game": tuple(Game),
    "stockpiles": (4, 5),
    "alternating_colours": (True, False),
    "equal_rank_stacking": (True, False),
    "ace_low": (True, False),
    "slap": tuple(SlapRule),
    "short_deal": tuple(ShortDeal),
    "same_rank": (True, False),
    "same_rank_in_spit": (True, False),
    "both_hands": (True, False),
    "wild_jokers": (True, False),
}
HOUSE_RULES = {
    Game.SPIT: (
        *("stockpiles", "alternating_colours", "equal_rank_stacking", "same_rank_in_spit", "ace_low"),
        *("both_hands", "wild_jokers", "slap", "short_deal"),
    ),
    Game.SPEED: ("alternating_colours", "ace_low", "same_rank", "wild_jokers"),
    Game.CALIFORNIA: (),
}


@dataclass(frozen=True, kw_only=True)
class Rules:
    """House rules combine freely, and one that the game does not have is ignored. Raises ValueError for a bad value."""

    game: Game = Game.SPIT
    stockpiles: int = 5
    alternating_colours: bool = False
    equal_rank_stacking: bool = False
    ace_low: bool = False
    slap: SlapRule = SlapRule.SMALLER
    short_deal: ShortDeal = ShortDeal.WHOLE_PILES
    same_rank: bool = True  # in Speed, where it is usual
    same_rank_in_spit: bool = False
    both_hands: bool = False
    wild_jokers: bool = False

    def __post_init__(self) -> None:
        for field in fields(self):
            value, choices = getattr(self, field.name), CHOICES[field.name]
            if value not in choices:
                raise ValueError(f"{field.name} cannot be {value!r}: choose from {', '.join(map(str, choices))}")
            object.__setattr__(self, field.name, choices[choices.index(value)])  # so that "speed" is Game.SPEED

    def with_rule(self, rule: str, value: Setting) -> Self:
        change: dict[str, Any] = {rule: value}
        return replace(self, **change)

    @property
    def allows_same_rank(self) -> bool:
        return self.same_rank if self.game == Game.SPEED else self.same_rank_in_spit

    @property
    def deck(self) -> tuple[Card, ...]:
        return DECK + JOKERS if self.wild_jokers and self.game != Game.CALIFORNIA else DECK

    @property
    def half(self) -> int:
        """Of the deck."""
        return len(self.deck) // 2


def check_play(rules: Rules, card: Card, on: Card) -> Verdict:
    """May `card` be played on a centre pile that shows `on`? In California Speed the card played never matters."""
    if (why := _against(rules, card, on)) is None:
        return LEGAL
    if why == Why.SAME_COLOUR:
        return Verdict(Breach.WRONG_COLOUR, Cause(why, card))
    return Verdict(Breach.WRONG_RANK, Cause(why, card, on.rank))


def _against(rules: Rules, card: Card, on: Card) -> Why | None:
    if rules.game == Game.CALIFORNIA or card.is_joker or on.is_joker:  # nobody deals a joker that is not wild
        return None
    gap = abs(RANKS.index(card.rank) - RANKS.index(on.rank))
    round_the_corner = gap == len(RANKS) - 1
    if gap == 0 and not rules.allows_same_rank:
        return Why.SAME_RANK
    if round_the_corner and rules.ace_low:
        return Why.ACE_IS_LOW
    if gap > 1 and not round_the_corner:
        return Why.NOT_NEXT_TO
    if rules.alternating_colours and card.is_red == on.is_red:
        return Why.SAME_COLOUR
    return None


def check_race(rules: Rules, card: Card, on: Card, before: Card, seconds_behind: float) -> Verdict:
    """As `check_play`, when the opponent has just played `on` over `before`."""
    verdict = check_play(rules, card, on)
    if not verdict.is_legal and seconds_behind <= RACE_S and check_play(rules, card, before).is_legal:
        return lost_the_race(card, on)
    return verdict


def lost_the_race(card: Card, on: Card) -> Verdict:
    """Both players went for one pile, and `on` got there first."""
    return Verdict(Breach.TOO_LATE, Cause(Why.LOST_THE_RACE, card, on.rank))


class _Playable(dict[Card, frozenset[Card]]):
    """Filled in as it is asked, since the learner asks about a card or two under dozens of rules at once."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    def __missing__(self, on: Card) -> frozenset[Card]:
        self[on] = frozenset(card for card in self._rules.deck if _against(self._rules, card, on) is None)
        return self[on]


@cache
def playable(rules: Rules) -> _Playable:
    """Index it with a card, for those that may be played on that."""
    return _Playable(rules)


def unchosen(chosen: Collection[str] = ()) -> tuple[str, ...]:
    """The game and the house rules that are left for the referee to learn."""
    return tuple(name for name in CHOICES if name not in chosen)


def unusual(rules: Rules) -> list[str]:
    """Those that are not as by default, the game too."""
    return [field.name for field in fields(rules) if getattr(rules, field.name) != field.default]


def ignored(rules: Rules) -> list[str]:
    """The house rules that are set but mean nothing in the game chosen."""
    return [name for name in unusual(rules) if name not in ("game", *HOUSE_RULES[rules.game])]
