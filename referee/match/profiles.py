"""Everyone who has played under a name, and the matches that count for them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from referee.match.history import History
from referee.match.spelling import identity


@dataclass(frozen=True)
class Profile:
    name: str  # as chosen, or else as it was last spelled
    other_names: tuple[str, ...]  # under which they have played
    matches: tuple[int, ...]  # the oldest first
    last_played: datetime


def profiles(history: History) -> list[Profile]:
    """Whoever played last is first."""
    known, played = history.aliases, defaultdict[str, list[tuple[str, int, datetime]]](list)
    for number, summary in history.really_played().items():
        for player, name in known.names(summary.names).items():
            if key := identity(name):
                played[key].append((summary.names[player], number, summary.started))
    found = []
    for key, own in played.items():
        others = {identity(typed): typed for typed, *_ in own if identity(typed) != key}
        numbers, (latest, _, when) = tuple(dict.fromkeys(number for _, number, _ in own)), own[-1]
        name = known.name(latest) if identity(known.name(latest)) == key else latest
        found.append(Profile(name, tuple(others.values()), numbers, when))
    return sorted(found, key=lambda one: (one.last_played.timestamp(), one.matches[-1]), reverse=True)
