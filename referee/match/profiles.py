"""Everyone who has played under a name. Only the matches' names are read for this, so it is quick."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from referee.errors import RefereeError
from referee.match.aliases import Aliases, identity
from referee.match.checks import checked_text
from referee.match.store import logs

if TYPE_CHECKING:
    from referee.saved import SavedMatch, Store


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
    with store._database.reading() as reader:
        return logs.demos(reader)


def really_played(store: Store) -> list[SavedMatch]:
    """The demo may be watched under anyone's name, and counts for nobody."""
    watched = demos(store)
    return [match for match in store.matches() if match.number not in watched]


def profiles(store: Store) -> list[Profile]:
    """Whoever played last is first."""
    known, played = aliases(store), dict[str, list[tuple[str, "SavedMatch"]]]()
    for match in really_played(store):
        for typed in match.names.values():
            if key := identity(known.name(typed)):
                played.setdefault(key, []).append((typed, match))
    found = []
    for key, own in played.items():
        others = {identity(typed): typed for typed, _ in own if identity(typed) != key}
        numbers = tuple(dict.fromkeys(match.number for _, match in own))
        found.append(Profile(known.name(own[-1][0]), tuple(others.values()), numbers, own[-1][1].started))
    return sorted(found, key=lambda one: (one.last_played.timestamp(), one.matches[-1]), reverse=True)


def profile(store: Store, name: str) -> Profile:
    """By any name that they have played under."""
    if found := _find(store, name):
        return found
    raise RefereeError(f"Nobody called {name} has played. `spit-referee matches players` lists those who have.")


def rename(store: Store, old: str, new: str) -> Profile:
    one, new = profile(store, old), checked_text(new, "name")
    if not identity(new):
        raise RefereeError("A player needs a name. Type one.")
    if (other := _find(store, new)) and other != one:
        raise RefereeError(f"{other.name} has that name already. If they are the same person, merge the two.")
    with _changing(store) as known:
        _point(known, one, new)
    return profile(store, new)


def merge(store: Store, name: str, into: str) -> Profile:
    """The matches of the first count as the second's, until `separate`."""
    one, other = profile(store, name), profile(store, into)
    if one == other:
        raise RefereeError(f"{name} and {into} are one player already.")
    if met := set(one.matches) & set(other.matches):
        raise RefereeError(f"{one.name} played against {other.name} in match {min(met)}, so they are two people.")
    with _changing(store) as known:
        _point(known, one, other.name)
    return profile(store, into)


def separate(store: Store, name: str) -> Profile:
    """The matches played under that name go back to a player of their own."""
    if identity(name) == identity(profile(store, name).name):
        raise RefereeError(f"{name} is a player's own name. Only a name that was merged or changed can be separated.")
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
