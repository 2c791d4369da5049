"""Every sentence of a call, and the facts that fill it in.

A `Phrase` is the text that scripts get, with letters for the players. It also keeps which sentence it is and its
facts, so another `Voice` can say it again with names. Any other string is somebody's own words, and is left alone.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, unique
from functools import cache
from string import Formatter
from typing import Any

from referee.rules.cards import RANKS, Card, Player


@unique
class Says(Enum):
    """Call one with its facts to make a `Phrase`. The names are stored with the calls, so none may change."""

    # Why a card or a deal was wrong
    SAME_RANK = "{card:rank} cannot go on another {on:rank}"
    ACE_IS_LOW = "the ace is low, so {card:rank} is not next to {on:rank}"
    NOT_NEXT_TO = "{card:rank} is not next to {on:rank}"
    RED_ON_RED = "a red card cannot go on a red one"
    BLACK_ON_BLACK = "a black card cannot go on a black one"
    GOT_THERE_FIRST = "the {on:rank} got there first"
    NO_MATCH = "no other pile showed {on:a_rank}"
    NO_PILE = "there is no pile there to play on"
    ONE_PILE = "this round has only one pile"
    ONLY_TO_A_SLOT = "{card:rank} may only move to an empty slot"
    ONLY_TO_A_SLOT_OR_RANK = "{card:rank} may only move to an empty slot or another {card:rank}"
    ROW_TOO_LONG = "a row has {most:number} stockpiles at most, and this one has {stockpiles:number}"
    SEVERAL_CARDS = "{cards:cards} went down at once, and only one may"
    GOOD_CARD_STAYS = "a good card stays on the pile"
    TWO_HANDS = "cards are played with one hand only"
    EARLY_SLAP = "the round is not over, so it is too soon to slap"
    EARLY_SPIT = "there is still a move, so it is too soon to spit"
    SPAT_ALONE = "{other:who} still has a reserve, so both spit together"
    BOTH_SPAT_EARLY = "both spat too soon: {move:phrase}"
    COULD_PLAY = "{player:who} could have played {card:card} on {on:card}"
    COULD_MOVE = "{player:who} could have moved {card:card} to uncover a card"
    COULD_TURN_UP = "{player:who} had a card to turn up"
    CARD_MAKES = "1 card makes {due:stockpiles}"
    CARDS_MAKE = "{cards:cards} make {due:stockpiles}"
    MISDEALT = "{due:phrase}, not {stockpiles:number}"
    OTHER_RULES = "both rows have {stockpiles:stockpiles}, and the rules chosen have {due:number}"

    # What to do next
    TAKE_BACK = "Take {card:card} back."
    TAKE_BACK_SEVERAL = "Take {cards:card_list} back."
    TAKE_BACK_WITH_OTHERS = "Take {card:card} back, and any card played on it."
    PUT_BACK = "Put {card:card} back where it was."
    BACK_ON_THE_PILE = "Put it back on the pile."
    BACK_ON_THE_RESERVE = "Put the card back on the reserve."
    ONTO_THE_PILE = "Move the card onto the pile."
    SPIT_NOW = "{other:who} spits now."
    PLAY_ON = "Play on."
    PLAY_ON_ONE_HANDED = "Play on with one hand."
    PLAY_ON_FOR_NOTHING = "Play on; it earns nothing."
    DEAL_AGAIN = "Deal again: {deal:phrase}."
    DEAL_OR_CHANGE_RULES = "Deal again, or change the house rules."
    GATHER = "Put the piles on your side under your pack, and deal again."
    SLAP_SMALLER = "Slap the smaller pile!"
    SLAP_EITHER = "Slap the pile you want!"
    CHOOSE = "{player:who}, put a hand on the pile you choose."

    # Notices
    SEE_DEAL = "I can see the deal. One, two, three, spit!"
    SEE_TABLE = "I can see the table."
    SEE_TABLE_READY = "I can see the table, ready for the first cards."
    SEE_TABLE_IN_PLAY = "I can see the table, and am following from here."
    AS_LEFT = "The cards are as you left them. Play on."
    AS_LEFT_STUCK = "The cards are as you left them, and nobody can move."
    PLAYED_UNSEEN = "I am following from here. The piles are not as I left them, so the count is an estimate."
    ROWS_UNCLEAR = "I can see the two piles, but cannot make out the rows. Set the zones, or deal again."
    TURNED_ROUND = "I see the table the other way round from before. Turn the camera round, or swap sides."
    LOST_TRACK = "I have lost track of the table. No calls until I can see all of it again."
    HIDDEN = "Glare or a hand hides {where:place}. No calls there until I can see."
    UNFOLLOWED = "I could not follow the last card on {where:place}, so there is no call. Play on."
    COURTS_MUDDLED = (
        "I find these jacks, queens and kings hard to tell apart. I will make no call that rests on which is which."
    )
    SURPLUS = (
        "I see more {rank:ranks} than a deck has, so I am misreading this one. "
        "I will make no call that rests on {rank:a_rank}."
    )
    FOUR_STOCKPILES = "Both rows have four stockpiles. If that is your house rule, start me with it."
    NO_PLAY = "No card can be played. Spit, unless moving a card in your row would uncover another."
    STILL_A_MOVE = "There is still a move."
    PUT_RIGHT = "That puts it right. Play on."
    WITHDRAWN = "I was wrong, and withdraw this call: {call:phrase}"

    # Counts
    HOLDINGS = "{a:who} has {about:about}{a_has:cards} and {b:who} has {about:about}{b_has:number}."
    ROUND = "Round {round:number}. {holdings:phrase}"
    ROUND_AGAIN = "Round {round:number} is dealt again. {holdings:phrase}"
    PILES_DOWN = "{piles:number} piles are down. {holdings:phrase}"
    GATHERED = "With the piles taken back, {holdings:phrase}"
    SWAPPED = "The piles were taken the other way round. {holdings:phrase}"
    SMALLER = "The {pile:side} pile is smaller, {few:number} against {many:number}."
    SEEMS_SMALLER = "The {pile:side} pile seems smaller, {few:number} against {many:number}."
    EQUAL = "The piles are equal, at {few:number} each."
    SEEM_EQUAL = "The piles seem equal, at {few:number} each."
    TAKES = "{player:who} takes {where:place}."
    DEALS = "{player:who} has {about:about}{cards:cards} and deals {deal:phrase}."
    SHARED = "{sizes:phrase} {takes:phrase} {a:phrase} {b:phrase}"
    ESTIMATED = "{counts:phrase} These counts are only an estimate: count your cards."
    WITH_RESERVE = "{stockpiles:sizes} with a reserve of {reserve:number}"
    WITHOUT_RESERVE = "{stockpiles:sizes} with no reserve"

    # What happened
    SPITS = "{player:who} spits {card:card} onto {where:place}."
    PLAYS = "{player:who} plays {card:card} on {where:place}."
    ILLEGAL = "Foul by {player:who} on {where:place}: {reason:phrase}."
    FOUL = "Foul by {player:who}: {reason:phrase}."
    TOO_LATE = "{player:who} is too late, which is no foul: {reason:phrase}."
    NO_FOUL = "No foul, but {reason:phrase}."
    NO_FOUL_BY = "No foul, {player:who}, but {reason:phrase}."
    RETRACTS = "{player:who} takes {card:card} back off {where:place}."
    MOVES = "{player:who} moves {card:card} to another slot."
    STALEMATE = "Stalemate: nobody can move."
    CLEARED = "{player:who} has cleared their stockpiles."
    NOTHING_TO_SPIT = "Nothing is left to spit."
    SLAPPED = "{player:who} slapped first{on:phrase}{by:phrase}."
    SLAPPED_ON = ", on {where:place}"
    SLAPPED_BY = ", by {margin_ms:number} ms"
    TOO_CLOSE = "The slap is too close to call."
    SLAP_UNSEEN = "I could not see who slapped first."
    WINS = "{player:who} has no cards left, and wins!"
    SEEMS_TO_WIN = "{player:who} seems to have won, but the count is only an estimate."
    HOLDS_FEWER = "{why:phrase} {player:who} wins, with {fewer:cards} to {more:number}!"
    SEEMS_TO_HOLD_FEWER = "{why:phrase} {player:who} seems to have won, with about {fewer:cards} to {more:number}."
    DRAW = "{why:phrase} It is a draw, at {fewer:cards} each."
    SEEMS_A_DRAW = "{why:phrase} It seems to be a draw, at about {fewer:cards} each."
    LAST_ROUND_PLAYED = "That was the last round."
    TIME_IS_UP = "Time is up."
    ENDED = "The match is ended."
    CHALLENGES = "{player:who} challenges."
    CHALLENGE = "A player challenges."

    # Places
    PILE = "the {pile:side} pile"
    NUMBERED_PILE = "pile {place:number}"
    SOME_PILE = "a pile"
    CENTRE = "the centre piles"
    EMPTY_PLACE = "the empty place"

    def __call__(self, **facts: object) -> Phrase:
        return Phrase(self, {name: _kept(fact) for name, fact in facts.items()})

    @cache
    def parts(self) -> tuple[tuple[str, str | None, str | None], ...]:
        """Each run of fixed words, with the name and the kind of the fact that follows it."""
        return tuple(part[:3] for part in Formatter().parse(self.value))


Fact = str | int | None


def _kept(fact: object) -> Fact:
    return fact if fact is None or isinstance(fact, Phrase | int) else str(fact)


class Phrase(str):
    says: Says
    facts: Mapping[str, Fact]

    def __new__(cls, says: Says, facts: Mapping[str, Fact]) -> Phrase:
        """Raises ValueError or LookupError if the facts do not fit the sentence."""
        phrase = super().__new__(cls, LETTERS.fill(says, facts))
        phrase.says, phrase.facts = says, facts
        return phrase

    def __reduce__(self) -> tuple[Any, ...]:
        return Phrase, (self.says, self.facts)


def meaning(text: str | None) -> Says | None:
    """Which sentence that is. None for somebody's own words."""
    return text.says if isinstance(text, Phrase) else None


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class Voice:
    """How players, cards and ranks are put."""

    who: Callable[[Player], str] = str
    card: Callable[[Card], str] = str
    rank: Callable[[str], str] = str

    def say(self, text: str | None) -> str:
        return self.fill(text.says, text.facts) if isinstance(text, Phrase) else text or ""

    def fill(self, says: Says, facts: Mapping[str, Fact]) -> str:
        return "".join(words + (self._put(facts[name], kind) if name else "") for words, name, kind in says.parts())

    def _put(self, fact: Any, kind: str | None) -> str:
        match kind:
            case _ if fact is None:
                return ""
            case "phrase" | "place":
                return self.say(fact)
            case "who":
                return self.who(Player(fact))
            case "card" | "card_list":
                return " and ".join(self.card(Card.parse(card)) for card in fact.split())
            case "rank" | "a_rank" | "ranks":
                rank = self.rank(RANKS[RANKS.index(fact)])
                article = ("an " if fact in ("A", "8") else "a ") * (kind == "a_rank")
                return article + rank + ("es" if rank.endswith("x") else "s") * (kind == "ranks")
            case "cards" | "stockpiles":
                return counted(fact, kind[:-1])
            case "about":
                return "about " if fact else ""
        return str(fact)


LETTERS = Voice()
