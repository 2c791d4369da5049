"""Two names of one player cannot be opponents."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from referee.errors import RefereeError
from referee.match.aliases import Aliases
from referee.match.checks import checked_names
from referee.match.profiles import aliases
from referee.match.spelling import identity, in_order
from referee.rules.cards import Player

if TYPE_CHECKING:
    from referee.store.saved import Store

_WHY = "so that my calls and your records tell you apart"


def checked_opponents(names: Mapping[Player, str], store: Store) -> dict[Player, str]:
    """`checked_names` for a new match. A store that cannot be read does not stop it, and only spelling then counts."""
    checked = checked_names(names)
    if len(checked) < len(Player):
        return checked
    a, b = (checked[player] for player in Player)
    if identity(a) == identity(b):
        raise RefereeError(f"You have the same name. Change one, {_WHY}.")
    try:
        known = aliases(store)
    except RefereeError:
        known = Aliases()
    if identity(known.name(a)) == identity(known.name(b)):
        said = f"{in_order(a)} and {in_order(b)} are two names of one player. Change one, {_WHY}."
        raise RefereeError(
            f"{said} If you are two people, separate the names in Rivals.",
            in_terminal=f"{said} If you are two people, use `spit-referee matches separate`.",
        )
    return checked
