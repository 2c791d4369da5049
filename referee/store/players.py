"""Finds, renames, merges and separates the players of a store."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from referee.errors import RefereeError
from referee.match.aliases import Aliases
from referee.match.checks import checked_names, checked_text
from referee.match.profiles import Profile, profiles
from referee.match.spelling import identity, in_order
from referee.rules.cards import Player
from referee.store import settings_table
from referee.store.saved import Store

_WHY = "so that my calls and your records tell you apart"


def everyone(store: Store) -> list[Profile]:
    """Whoever played last is first."""
    return profiles(store.history(warns=False))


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


def checked_opponents(names: Mapping[Player, str], store: Store) -> dict[Player, str]:
    """`checked_names` for a new match. A store that cannot be read does not stop it, and only spelling then counts."""
    checked = checked_names(names)
    if len(checked) < len(Player):
        return checked
    a, b = (checked[player] for player in Player)
    if identity(a) == identity(b):
        raise RefereeError(f"You have the same name. Change one, {_WHY}.")
    try:
        known = store.aliases()
    except RefereeError:
        known = Aliases()
    if identity(known.name(a)) == identity(known.name(b)):
        said = f"{in_order(a)} and {in_order(b)} are two names of one player. Change one, {_WHY}."
        raise RefereeError(
            f"{said} If you are two people, separate the names in Rivals.",
            in_terminal=f"{said} If you are two people, use `spit-referee matches separate`.",
        )
    return checked


def _find(store: Store, name: str) -> Profile | None:
    key = identity(store.aliases().name(name))
    return next((one for one in everyone(store) if identity(one.name) == key), None)


def _point(known: Aliases, one: Profile, name: str) -> None:
    was = identity(one.name)
    keys = [key for key, chosen in known.profiles.items() if identity(chosen) == was]
    known.profiles |= dict.fromkeys((*keys, was, identity(name)), name)


@contextmanager
def _changing(store: Store) -> Iterator[Aliases]:
    with store.database.writing() as writer:
        known = settings_table.read_aliases(writer)
        yield known
        settings_table.write_aliases(writer, known)
