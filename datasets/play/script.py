"""A round as the camera will see it: where every hand and card is at any time."""

from bisect import bisect_right
from dataclasses import dataclass, field

from datasets.render.stage import Pose
from referee.rules.cards import Card, Player


@dataclass(frozen=True)
class Key:
    """A hand gets here at time `t`. A strike arrives at full speed; anything else slows down first."""

    t: float
    x: float
    y: float
    lift: float = 0
    strike: bool = False


@dataclass(frozen=True)
class Spell:
    """From `t` a card lies at `pose`, on top of earlier ones, or is carried there by `holder`."""

    t: float
    pose: Pose
    face_up: bool
    holder: Player | None = None


@dataclass
class Script:
    hands: dict[Player, list[Key]] = field(default_factory=dict)
    cards: dict[Card, list[Spell]] = field(default_factory=dict)
    events: list[dict[str, object]] = field(default_factory=list)
    knocks: list[tuple[float, float]] = field(default_factory=list)  # time and loudness
    flat_hands_from: float = float("inf")
    duration: float = 0

    def hand(self, player: Player, t: float) -> Key:
        keys = self.hands[player]
        later = bisect_right(keys, t, key=lambda key: key.t)
        if later in (0, len(keys)):
            return keys[max(later - 1, 0)]
        start, end = keys[later - 1], keys[later]
        part = (t - start.t) / (end.t - start.t)
        part = part**1.5 if end.strike else part * part * (3 - 2 * part)
        x, y, lift = (a + (b - a) * part for a, b in ((start.x, end.x), (start.y, end.y), (start.lift, end.lift)))
        return Key(t, x, y, lift)

    def lying(self, t: float) -> list[tuple[Card, Spell]]:
        """Every card, the lowest first."""
        now = [(card, spells[bisect_right(spells, t, key=lambda s: s.t) - 1]) for card, spells in self.cards.items()]
        return sorted(now, key=lambda pair: pair[1].t)

    def note(self, t: float, kind: str, **keys: object) -> None:
        """Records a true event, in the form that `spit-referee watch --json` prints."""
        written = {name: v if v is None or isinstance(v, int | float) else str(v) for name, v in keys.items()}
        self.events.append({"t": round(t, 3), "type": kind, **written})
