"""All that is settled before a match begins."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from referee.judging.interrupted import Way
from referee.rules.cards import Player
from referee.rules.formats import Format
from referee.rules.house import Rules
from referee.session.settings import Settings
from referee.store.saved import SavedMatch
from referee.tracking.zones import Zones


@dataclass(frozen=True)
class Plan:
    rules: Rules = field(default_factory=Rules)
    names: Mapping[Player, str] = field(default_factory=dict)
    format: Format = field(default_factory=Format)
    handicap: int = 0
    cards: int | None = None  # how many A has, to take up a match that the referee has not seen
    resumed: SavedMatch | None = None
    way: Way = Way.PLAY_ON  # with the round that it was left in
    zones: Zones | None = None
    upside_down: bool = False

    @classmethod
    def as_set(cls, settings: Settings) -> "Plan":
        game = settings.rules.game
        return cls(settings.rules, dict(settings.names), settings.format_for(game), settings.handicap_for(game))

    @classmethod
    def of_saved(cls, match: SavedMatch) -> "Plan":
        return cls(match.rules, match.names, match.format, match.handicap, resumed=match)

    def again(self) -> "Plan":
        """A new match on the same terms."""
        return replace(self, cards=None, resumed=None)

    def swapped(self) -> "Plan":
        return replace(self, names={p: self.names.get(p.opponent, "") for p in Player}, handicap=-self.handicap)
