"""A game as the camera will see it: where every hand and card is at any time."""

from bisect import bisect_right
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from datasets.render.stage import Pose
from referee.rules.cards import Card, Player

SIDE = {Player.A: 1, Player.B: -1}  # the sign of y on each player's half of the table
GRIP_CM = 6.5  # from the knuckles to the middle of a card being held


class Hand(NamedTuple):
    player: Player
    off: bool = False  # not the one they play with

    @property
    def shoulder(self) -> tuple[float, float]:
        return SIDE[self.player] * (-26 if self.off else 10), SIDE[self.player] * 60


HANDS = tuple(Hand(player, off) for off in (True, False) for player in Player)


@dataclass(frozen=True)
class Key:
    """A hand gets here at time `t`. A strike arrives flat and at full speed; anything else slows down first."""

    t: float
    x: float
    y: float
    lift: float = 0
    strike: bool = False
    flat: bool = False


@dataclass(frozen=True)
class Spell:
    """From `t` a card lies at `pose`, on top of earlier ones, or is carried there by `holder`."""

    t: float
    pose: Pose
    face_up: bool
    holder: Hand | None = None


@dataclass
class Script:
    hands: dict[Hand, list[Key]] = field(default_factory=dict)
    cards: dict[Card, list[Spell]] = field(default_factory=dict)
    events: list[dict[str, Any]] = field(default_factory=list)
    knocks: list[tuple[float, float]] = field(default_factory=list)  # time and loudness
    chatter: bool = False
    duration: float = 0

    def hand(self, hand: Hand, t: float) -> Key:
        keys = self.hands[hand]
        later = bisect_right(keys, t, key=lambda key: key.t)
        if later in (0, len(keys)):
            return keys[max(later - 1, 0)]
        start, end = keys[later - 1], keys[later]
        part = (t - start.t) / (end.t - start.t)
        part = part**1.5 if end.strike else part * part * (3 - 2 * part)
        x, y, lift = (a + (b - a) * part for a, b in ((start.x, end.x), (start.y, end.y), (start.lift, end.lift)))
        return Key(t, x, y, lift, flat=end.flat or end.strike)

    def lying(self, t: float) -> list[tuple[Card, Spell]]:
        """Every card, the lowest first. One that is held has the pose of that moment."""
        now = [(card, spells[bisect_right(spells, t, key=lambda s: s.t) - 1]) for card, spells in self.cards.items()]
        hands = {hand: self.hand(hand, t) for hand in self.hands}
        for number, (card, spell) in enumerate(now):
            if spell.holder:
                key = hands[spell.holder]
                pose = Pose(key.x, key.y - SIDE[spell.holder.player] * GRIP_CM, spell.pose.angle)
                now[number] = card, replace(spell, pose=pose)
        return sorted(now, key=lambda pair: pair[1].t)

    def note(self, t: float, event: str, **keys: object) -> None:
        """Records a true event, in the form that `spit-referee watch --json` prints."""
        written = {name: v if v is None or isinstance(v, int | float | dict) else str(v) for name, v in keys.items()}
        self.events.append({"t": round(t, 3), "type": event, **written})
