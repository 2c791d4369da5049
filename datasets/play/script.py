"""A game as the camera will see it: where every hand and card is at any time."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from datasets.play.manner import Manner
from datasets.render.stage import Pose
from referee.rules.cards import Card, Player
from referee.rules.speed import HAND

SIDE = {Player.A: 1, Player.B: -1}  # the sign of y on each player's half of the table
GRIP_CM = 6.5  # from the knuckles to the middle of a card being held


class Hand(NamedTuple):
    player: Player
    off: bool = False  # not the one they play with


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
    arc: float = 0  # how much higher it passes on the way
    pinch: complex = 0  # from the middle of the card that it holds, or would hold, to its fingertips


@dataclass(frozen=True)
class Spell:
    """From `t` a card lies at `pose`, on top of earlier ones, or is carried there by `holder`."""

    t: float
    pose: Pose
    face_up: bool
    holder: Hand | None = None
    astray: Pose | None = None  # how far from there it starts
    lasts: float = 0  # the seconds it takes to get there
    landed: float | None = None  # what orders it in its pile, if not `t`
    grip: tuple[float, float] = (0, 0)  # from where the holder would hold a single card
    in_palm: bool = False  # it is part of a fan or a pack, with the fingers beneath and a thumb on top
    flips: bool = False  # it is turned over on the way
    roll: float = 0  # the radians still to turn

    @property
    def until(self) -> float:
        return self.t + self.lasts

    @property
    def level(self) -> float:
        return self.t if self.landed is None else self.landed


def between(keys: list[Key], t: float) -> Key:
    later = bisect_right(keys, t, key=lambda key: key.t)
    if later in (0, len(keys)):
        return keys[max(later - 1, 0)]
    start, end = keys[later - 1], keys[later]
    part = (t - start.t) / (end.t - start.t)
    part = part**1.5 if end.strike else part * part * (3 - 2 * part)
    x, y, lift = (a + (b - a) * part for a, b in ((start.x, end.x), (start.y, end.y), (start.lift, end.lift)))
    pinch = start.pinch + (end.pinch - start.pinch) * part
    return Key(t, x, y, lift + end.arc * 4 * part * (1 - part), flat=end.flat or end.strike, pinch=pinch)


class Feint(NamedTuple):
    """A card is held over a pile, and then put back. That is no event."""

    t: float
    until: float
    player: Player
    card: Card


@dataclass
class Script:
    hands: dict[Hand, list[Key]] = field(default_factory=dict)
    cards: dict[Card, list[Spell]] = field(default_factory=dict)
    events: list[dict[str, Any]] = field(default_factory=list)
    knocks: list[tuple[float, float]] = field(default_factory=list)  # time and loudness
    chatter: float = 0  # syllables a second
    duration: float = 0
    manners: dict[Player, Manner] = field(default_factory=dict)  # in natural play alone
    heads: dict[Player, list[Key]] = field(default_factory=dict)
    feints: list[Feint] = field(default_factory=list)

    def handed(self, player: Player) -> int:
        """1 for a right-handed player, and -1 for a left-handed one."""
        return -1 if player in self.manners and self.manners[player].left_handed else 1

    def outward(self, player: Player) -> int:
        """The sign of x on the side of the playing hand."""
        return SIDE[player] * self.handed(player)

    def shoulder(self, hand: Hand) -> complex:
        """Or rather the point that the forearm comes from, which is further out when the elbow is."""
        diagonal = self.manners[hand.player].diagonal if self.manners else 0
        aside = -26 if hand.off else 10 + 35 * diagonal
        return complex(self.outward(hand.player) * aside, SIDE[hand.player] * (60 - 10 * diagonal))

    def hand(self, hand: Hand, t: float, *, steady: bool = False) -> Key:
        """In natural play a hand in the air is never quite still, unless it is asked for `steady`."""
        key = between(self.hands[hand], t)
        if steady or not self.manners:
            return key
        sway, phase = min(max(key.lift - 2, 0) / 6, 1) * 0.5, HANDS.index(hand) * 1.9
        x, y = (math.sin(t * rate + phase) + math.sin(t * rate * 2.7 + phase) / 3 for rate in (1.9, 1.4))
        if hand.off:  # a fan wanders too
            x, y = x + 2 * math.sin(t * 0.43 + phase), y + 2 * math.sin(t * 0.31 + phase)
        return Key(key.t, key.x + x * sway, key.y + y * sway, key.lift, key.strike, key.flat, key.arc, key.pinch)

    def spell(self, card: Card, t: float) -> Spell:
        """With the card's pose at that moment. Only one that is still on its way has `astray`."""
        spells = self.cards[card]
        spell = spells[bisect_right(spells, t, key=lambda s: s.t) - 1]
        if spell.holder:
            key, (dx, dy) = self.hand(spell.holder, t), spell.grip
            pose = Pose(key.x + dx, key.y - SIDE[spell.holder.player] * GRIP_CM + dy, spell.pose.angle)
            spell = replace(spell, pose=pose)
        if not spell.astray:
            return spell
        if t >= spell.until:
            return replace(spell, astray=None)
        left, at, off = (spell.until - t) / spell.lasts, spell.pose, spell.astray
        pose = Pose(at.x + off.x * left**2, at.y + off.y * left**2, at.angle + off.angle * left**2)
        return replace(spell, pose=pose, roll=math.pi * min(max(1.6 * left - 0.4, 0), 1) * spell.flips)

    def lying(self, t: float) -> list[tuple[Card, Spell]]:
        """Every card as `spell` gives it, the lowest first."""
        return sorted(((card, self.spell(card, t)) for card in self.cards), key=lambda pair: pair[1].level)

    def held(self, t: float) -> dict[Hand, list[tuple[Card, Spell]]]:
        """The cards that show in each hand, the lowest first: all of a fan, but only the top of a pack."""
        hands: dict[Hand, list[tuple[float, Card]]] = {hand: [] for hand in HANDS}
        for card, spells in self.cards.items():
            spell = spells[bisect_right(spells, t, key=lambda s: s.t) - 1]
            if spell.holder:
                hands[spell.holder].append((spell.level, card))
        return {
            hand: [(card, self.spell(card, t)) for _, card in sorted(cards)[-2 if len(cards) > HAND else 0 :]]
            for hand, cards in hands.items()
        }

    def note(self, t: float, event: str, **keys: object) -> None:
        """Records a true event, in the form that `spit-referee watch --json` prints."""
        written = {name: v if v is None or isinstance(v, int | float | dict) else str(v) for name, v in keys.items()}
        self.events.append({"t": round(t, 3), "type": event, **written})
