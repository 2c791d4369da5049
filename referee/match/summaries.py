"""What the lists and the records need of each saved match, remembered until its log grows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from referee.match.state import MatchState
from referee.match.statistics import Figures, figures
from referee.rules.cards import Player

if TYPE_CHECKING:
    from referee.saved import SavedMatch, Store


@dataclass(frozen=True)
class Summary:
    state: MatchState  # without its calls and corrections
    figures: Mapping[Player, Figures]


_known: WeakKeyDictionary[Store, dict[int, tuple[int, Summary]]] = WeakKeyDictionary()


def summary(match: SavedMatch) -> Summary:
    """A log is only appended to and a match's number is never used again, so its length tells of any change."""
    known, length = _known.setdefault(match._store, {}), log_length(match)
    if match.number not in known or known[match.number][0] != length:
        state = match.state()
        known[match.number] = length, Summary(replace(state, calls=(), corrections=()), figures(state))
    return known[match.number][1]


def log_length(match: SavedMatch) -> int:
    with match._database.reading() as reader:
        return int(reader.execute("SELECT count(*) FROM entries WHERE match = ?", (match.number,)).fetchone()[0])
