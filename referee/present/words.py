"""The referee's sentences, with the players' names and the cards spelled out."""

import re
from collections.abc import Mapping

from referee.judging.events import Event, EventType
from referee.match.state import Call
from referee.rules.cards import SUITS, Card, Player
from referee.rules.names import card_name, rank_name

Names = Mapping[Player, str]

# A lone A may be a player, an ace or an article, and the words around it tell which.
# All is done in one pass, so that a name is never rewritten.
_VERBS = "still has|spits|could have|had|has|takes|plays|moves|is too late|slapped|seems|challenges"
_RANK = "(?:10|[2-9AJQK])"
_TOKEN = re.compile(
    rf"(?P<player>\b[AB](?= (?:{_VERBS})\b|, put|, but)|(?<=Foul by )[AB]\b)|\b(?P<card>{_RANK}[CDHS])\b"
    rf"|\b(?P<rank>{_RANK}(?= (?:is not|cannot|may|got)\b)|(?:(?<=next to )|(?<=another )|(?<= a )|(?<= an )){_RANK}\b)"
)


def who(names: Names, player: Player) -> str:
    return names.get(player) or f"Player {player}"


def spelled_out(text: str, names: Names) -> str:
    def word(found: re.Match[str]) -> str:
        if found["player"]:
            return who(names, Player(found["player"]))
        return f"the {card_name(Card.parse(found['card']))}" if found["card"] else rank_name(found["rank"])

    spelled = _TOKEN.sub(word, text)
    return spelled if (first := _TOKEN.match(text)) and first["player"] else spelled[:1].upper() + spelled[1:]


def sentence(event: Event, names: Names) -> str:
    if event.type == EventType.CHALLENGE and not event.player:
        return "Challenge."
    if event.type == EventType.COUNT and event.deals and event.player and event.cards:
        counts = " to ".join(str(event.cards[player]) for player in Player)
        return (
            f"{who(names, event.player)} takes the {event.pile} pile. Cards: {'about ' * bool(event.estimate)}{counts}."
        )
    return spelled_out(event._what_happened(), names)


def line(call: Call, names: Names) -> str:
    """For a list of calls, which must show what the players have changed."""
    if not call.stands:
        return f"Overturned: {sentence(call.original or call.event, names)}"
    return sentence(call.event, names) + " (Corrected.)" * call.is_changed


def card_text(card: Card) -> str:
    """As it is read: 7♥."""
    return card.rank + "♣♦♥♠"[SUITS.index(card.suit)]
