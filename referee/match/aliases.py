"""Which names belong to which player. A log keeps the names as they were typed, so renaming rewrites none."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.match.spelling import identity, tidied
from referee.rules.cards import Player


@dataclass
class Aliases:
    profiles: dict[str, str] = field(default_factory=dict)  # from a name's identity to its player's chosen name

    def __post_init__(self) -> None:
        """Earlier releases left invisible marks in the keys. Where two keys are now one, that with none stands."""
        marked_first = sorted(self.profiles.items(), key=lambda alias: identity(alias[0]) == alias[0])
        self.profiles = {identity(key): tidied(name) for key, name in marked_first if identity(key) and tidied(name)}

    def name(self, typed: str) -> str:
        return self.profiles.get(identity(typed), tidied(typed))

    def names(self, typed: Mapping[Player, str]) -> dict[Player, str]:
        """Two who met on another device stay two, even if their names have been merged on this one."""
        names = {player: self.name(name) for player, name in typed.items()}
        if len({*map(identity, names.values())}) < len({*map(identity, typed.values())}):
            return {player: tidied(name) for player, name in typed.items()}
        return names

    def adopt(self, imported: "Aliases") -> None:
        """Where the two disagree, these stand."""
        self.profiles = {key: self.name(name) for key, name in imported.profiles.items()} | self.profiles
