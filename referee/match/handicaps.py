"""Suggests the uneven first deal that would give two players a close match of Spit."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile

from referee.match.history import History
from referee.match.records import Record, Tally, records
from referee.rules.cards import Player
from referee.rules.formats import MOST_HANDICAP, has_handicap

_LATEST = 5  # matches
_CLEAR_LEAD = 2  # in wins; one may be luck
_CARDS_A_WIN = 2


@dataclass(frozen=True)
class Suggestion:
    handicap: int  # how many more than half the deck the player should start with
    tally: Tally  # of their latest matches at one handicap
    was: int  # that handicap


def suggest_handicap(history: History, names: Mapping[Player, str]) -> Suggestion | None:
    """For player A."""
    a, b = (names.get(player, "").strip() for player in Player)
    found = records(history, a) if a and b else []
    return suggestion(found[0], history.aliases.name(b)) if found else None


def suggestion(record: Record, rival: str) -> Suggestion | None:
    """A ladder: the handicap stays until one of them has a clear lead with it. None if an even deal will do."""
    met = [one for one in reversed(record.against(rival).outings) if one.result and has_handicap(one.game)]
    if not met:
        return None
    was = met[0].handicap
    tally = Tally.of(takewhile(lambda one: one.handicap == was, met[:_LATEST]))
    lead = tally.won - tally.lost
    handicap = min(max(was + _CARDS_A_WIN * lead * (abs(lead) >= _CLEAR_LEAD), -MOST_HANDICAP), MOST_HANDICAP)
    return Suggestion(handicap, tally, was) if handicap or was else None
