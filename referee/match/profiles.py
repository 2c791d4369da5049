"""Everyone who has played under a name, and the matches that count for them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from referee.errors import RefereeError
from referee.match.aliases import Aliases
from referee.match.checks import checked_text
from referee.match.spelling import identity, in_order
from referee.store import logs
from referee.store.summaries import Summary
from referee.store.videos import Stretch, is_the_demo

if TYPE_CHECKING:
    from referee.store.saved import Store


@dataclass(frozen=True)
class Profile:
    name: str  # as chosen, or else as it was last spelled
    other_names: tuple[str, ...]  # under which they have played
    matches: tuple[int, ...]  # the oldest first
    last_played: datetime


def aliases(store: Store) -> Aliases:
    with store._database.reading() as reader:
        return Aliases.read(reader)


def demos(store: Store) -> set[int]:
    with store._reading() as reader:
        return {number for number, entry in logs.first_entries(reader) if is_the_demo(entry)}


def really_played(store: Store, *, warns: bool = True) -> dict[int, Summary]:
    """The demo may be watched under anyone's name, and counts for nobody. A video that was judged twice counts once."""
    played = {number: one for number, one in store._summaries(warns=warns).items() if not one.is_demo}

    def claim(number: int) -> tuple[object, ...]:
        one = played[number]
        return len(one.names), one.end is not None, one.is_corrected, one.started.timestamp(), number

    counted = defaultdict[str, list[Stretch]](list)
    for number in sorted((number for number in played if played[number].filmed), key=claim, reverse=True):
        filmed = played[number].filmed
        if any(one.overlaps(other) for one in filmed for other in counted[one.video]):
            del played[number]
            continue
        for one in filmed:
            counted[one.video].append(one)
    return played


def profiles(store: Store) -> list[Profile]:
    """Whoever played last is first."""
    known, played = aliases(store), defaultdict[str, list[tuple[str, int, datetime]]](list)
    for number, summary in really_played(store, warns=False).items():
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


def profile(store: Store, name: str) -> Profile:
    """By any name that they have played under."""
    if found := _find(store, name):
        return found
    said = f"Nobody called {in_order(name)} has played."
    raise RefereeError(said, in_terminal=f"{said} `spit-referee matches players` lists those who have.")


def rename(store: Store, old: str, new: str) -> Profile:
    one, new = profile(store, old), checked_text(new, "name")
    if not identity(new):
        raise RefereeError("A player needs a name. Type one.")
    if (other := _find(store, new)) and other != one:
        raise RefereeError(f"{in_order(other.name)} has that name already. If they are the same person, merge the two.")
    with _changing(store) as known:
        _point(known, one, new)
    return profile(store, new)


def merge(store: Store, name: str, into: str) -> Profile:
    """The matches of the first count as the second's, until `separate`."""
    one, other = profile(store, name), profile(store, into)
    if one == other:
        raise RefereeError(f"{in_order(name)} and {in_order(into)} are one player already.")
    if met := set(one.matches) & set(other.matches):
        said = f"{in_order(one.name)} played against {in_order(other.name)}"
        raise RefereeError(
            f"{said}, so they are two people.", in_terminal=f"{said} in match {min(met)}, so they are two people."
        )
    with _changing(store) as known:
        _point(known, one, other.name)
    return profile(store, into)


def separate(store: Store, name: str) -> Profile:
    """The matches played under that name go back to a player of their own."""
    if identity(name) == identity(profile(store, name).name):
        raise RefereeError(
            f"{in_order(name)} is a player's own name. Only a name that was merged or changed can be separated."
        )
    with _changing(store) as known:
        known.profiles.pop(identity(name), None)
    return profile(store, name)


def _find(store: Store, name: str) -> Profile | None:
    key = identity(aliases(store).name(name))
    return next((one for one in profiles(store) if identity(one.name) == key), None)


def _point(known: Aliases, one: Profile, name: str) -> None:
    was = identity(one.name)
    keys = [key for key, chosen in known.profiles.items() if identity(chosen) == was]
    known.profiles |= dict.fromkeys((*keys, was, identity(name)), name)


@contextmanager
def _changing(store: Store) -> Iterator[Aliases]:
    with store._database.writing() as writer:
        known = Aliases.read(writer)
        yield known
        known.write(writer)
