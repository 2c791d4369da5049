"""How many cards each player held as the match went on."""

from collections.abc import Mapping
from typing import NamedTuple

from referee.judging.events import EventType
from referee.match.state import MatchState
from referee.rules.cards import Player
from referee.rules.formats import End


class Count(NamedTuple):
    label: str  # "start", "end", or the number of the round or count that it follows
    cards: Mapping[Player, int]


def labelled_counts(state: MatchState) -> list[Count]:
    """A match that was joined late has no "start", since nobody saw it."""
    counts: list[Count] = []
    made = 0
    for event in (call.event for call in state.calls if call.stands):
        if event.type == EventType.WIN:
            break
        if event.cards and event.type == EventType.COUNT:
            made += 1
            counts.append(Count(str(event.round or made), event.cards))
        elif event.cards and not counts:
            played = (event.round or 1) - 1
            counts.append(Count(str(played) if played else "start", event.cards))
    is_counted = counts and counts[-1].cards == state.cards and state.end != End.LAST_CARD
    return [*counts, Count("end", state.cards)] if state.is_over and not is_counted else counts
