"""Hands that move as people's do: they hover, cut corners, toss cards and shove piles about."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

from datasets.chance import Chance
from datasets.play.habits import Habits
from datasets.play.manner import Manner
from datasets.play.motions import LAYER_S, Motions
from datasets.play.script import GRIP_CM, SIDE, Hand, Key, Script, Spell
from datasets.render.stage import Pose
from referee.rules.cards import Card, Player

_WALK_CM = 2  # how far a pile strays from its place
_SAME_PLACE_CM = 4


def motions_for(chance: Chance, habits: Habits, reach: float) -> Motions:
    return (NaturalMotions if habits.natural else Motions)(chance, habits, reach)


class NaturalMotions(Motions):
    def __init__(self, chance: Chance, habits: Habits, reach: float) -> None:
        self._manners = dict(zip(Player, habits.manners or (Manner.draw(chance), Manner.draw(chance)), strict=True))
        self._quickness = {player: habits.pace * chance.uniform(0.88, 1.12) for player in Player}
        self._idling: dict[Hand, Key] = {}  # where each hand is drifting to, for want of anything to do
        self._touched: list[tuple[float, Pose]] = []  # all of them, since an idle off hand is many turns behind
        self._not_before = 0.0
        super().__init__(chance, habits, reach)
        self.script.manners = self._manners
        self.script.chatter = sum(manner.talks for manner in self._manners.values())

    def rest(self, hand: Hand) -> tuple[float, float]:
        manner, chance = self._manners[hand.player], self.chance
        if not hand.off:
            x, y = chance.gauss(4, 2 + 4 * manner.hover), self.reach + 16 - manner.hover * chance.uniform(11, 21)
        elif self.habits.reserves_in_view:
            x, y = chance.gauss(-26, 0.6), self.reach + 12 - 8 * manner.two_hands
        else:
            x, y = -27, self.reach + 45
        return SIDE[hand.player] * x, SIDE[hand.player] * y

    def holds_reserve(self, player: Player) -> bool:
        return self._manners[player].two_hands > 0.4 or not self.habits.reserves_in_view

    def bounces(self, player: Player) -> bool:
        return self.chance.often(0.5 * self._manners[player].bounces)

    def reaction(self, player: Player, seconds: float) -> float:
        keen = self._manners[player].bursts
        return seconds * (1 - keen * self.chance.uniform(0.3, 0.6)) * self.chance.scale(0.85, 1.2)

    def free(self, player: Player) -> float:
        return self._free(Hand(player))

    def wait(self, seconds: float) -> None:
        until = self.now + seconds
        for hand in [hand for hand in self._idling if self._is_idling(hand) and not hand.off]:
            while (left := until - self.script.hands[hand][-1].t) > 1:
                self.go(hand, *self.rest(hand), min(left, self.chance.uniform(0.9, 2)), self.chance.uniform(4, 9))
        for hand in self.script.hands:
            self.stay(hand, until)
            if self.script.hands[hand][-1].lift > 2:
                self._idling[hand] = self.script.hands[hand][-1]
        self._not_before = until

    def put(self, cards: Sequence[Card], t: float, to: Pose | Hand, face_up: bool, slip: float = 0.12) -> None:
        super().put(cards, t, to, face_up, slip)
        if isinstance(to, Hand) and to.off:
            for card in cards:
                aside, side = self.chance.uniform(-1, 1) * self.fan_in_hand, SIDE[to.player]
                pose, grip = Pose(0, 0, 12 + aside * 12), (side * (2 + aside), side * 1.5)
                self.script.cards[card][-1] = replace(self.script.cards[card][-1], pose=pose, grip=grip)

    def carry(
        self,
        hand: Hand,
        cards: Sequence[Card],
        to: Pose | Hand,
        earliest: float = 0,
        *,
        face_up: bool = True,
        hurry: bool = False,
    ) -> float:
        landed = self._bring(hand, cards, to, earliest, face_up, hurry, toss=False)
        self._drift_off(hand)
        return landed

    def lay(
        self,
        hand: Hand,
        card: Card,
        at: Pose,
        under: Sequence[Card],
        earliest: float,
        *,
        hurry: bool = False,
        loose: bool = False,
    ) -> float:
        manner, chance = self._manners[hand.player], self.chance
        to = self._aim(at, under, manner.sprawl * self.room)
        if loose and self.room == 1 and chance.often(0.06 * manner.skids):
            landed = self._skid(hand, card, to, earliest)
        else:
            toss = loose and chance.often(0.8 * manner.toss)
            landed = self._bring(hand, [card], to, earliest, True, hurry, toss)
        self._shove(under, landed, -SIDE[hand.player], manner.sprawl * self.room)
        self._drift_off(hand)
        return landed

    def fidget(self, player: Player) -> None:
        if self.chance.often(0.03 * self._manners[player].raises_arm):
            self.raise_arm(player)

    def square_up(self, player: Player, cards: Sequence[Card], at: Pose) -> None:
        """The other player carries on meanwhile, but not on this pile."""
        hand, lies = Hand(player), self.where(cards[-1])
        self._set_off(hand, max(self.script.cards[card][-1].until for card in cards))
        keys, palm = self.script.hands[hand], SIDE[player] * 3
        keys.append(Key(keys[-1].t + 0.35, lies.x, lies.y + palm, 0.5, flat=True))
        for card in cards:
            self._slide(card, keys[-1].t, self.near(at.x, at.y, 0.12, 2), 0.45)
        keys.append(Key(keys[-1].t + 0.5, at.x, at.y + palm, 0.5, flat=True))
        self._touched.append((keys[-1].t, at))
        self._drift_off(hand)

    def finish(self, seconds: float) -> Script:
        script = super().finish(seconds)
        for player, manner in self._manners.items():
            side, chance = SIDE[player], self.chance
            keys = script.heads[player] = [Key(0, 0, side * 60, 35)]
            while manner.leans and keys[-1].t < script.duration:
                t, x = keys[-1].t + chance.uniform(2, 14) / manner.leans, chance.gauss(0, 5)
                y, stays = side * (self.reach + 13 - manner.leans * chance.uniform(2, 9)), chance.uniform(0.8, 3)
                keys += [Key(t, x, side * 45, 35), Key(t + 0.8, x, y, 28)]
                keys += [Key(t + 0.8 + stays, x + chance.gauss(0, 3), y, 28), Key(t + 1.7 + stays, 0, side * 60, 35)]
        return script

    def _bring(
        self, hand: Hand, cards: Sequence[Card], to: Pose | Hand, earliest: float, up: bool, hurry: bool, toss: bool
    ) -> float:
        chance, grip, last = self.chance, SIDE[hand.player] * GRIP_CM, self.script.cards[cards[-1]][-1]
        source, target = self.where(cards[-1]), self._in(to) if isinstance(to, Hand) else _turned_near(to, last.pose)
        other_hands = [other for other in (last.holder, to) if isinstance(other, Hand) and other != hand]
        ready = max(self.script.cards[card][-1].until for card in cards)
        ready = max(ready, self._last_touched(source) + 0.1, *(self.script.hands[h][-1].t for h in other_hands))
        here = self.script.hand(hand, self._free(hand))
        reach = self._seconds(hand, math.dist((here.x, here.y - grip), (source.x, source.y)), hurry)
        travel = self._seconds(hand, math.dist((source.x, source.y), (target.x, target.y)), hurry)
        travel = max(travel, 0.24) if up != last.face_up else travel
        earliest = max(earliest, self._last_touched(target) + 0.03)
        self._set_off(hand, max(earliest - travel - 0.04, ready) - reach)
        self._arc(hand, source.x, source.y + grip, reach, 0)
        held = self.lifted[cards[-1]] = self.go(hand, source.x, source.y + grip, 0.04)
        share = chance.uniform(0.5, 0.75) if toss else 1
        x, y = source.x + (target.x - source.x) * share, source.y + (target.y - source.y) * share
        let_go = self._arc(hand, x, y + grip, travel * share**0.5, 2 if toss else 0.5)
        self.go(hand, x, y + grip, 0.04, 2 if toss else 0.5)
        for layer, card in enumerate(cards):
            was = _turned_near(self.where(card), target)
            astray = Pose(was.x - source.x, was.y - source.y, was.angle - target.angle)
            spell = Spell(held + layer * LAYER_S, target, up, hand, astray, let_go - held, flips=up != last.face_up)
            self.script.cards[card].append(spell)
        self.put(cards, let_go, to if isinstance(to, Hand) else target, up)
        landed = held + travel + chance.uniform(0.04, 0.12) if toss else let_go
        if toss:
            astray = Pose(x - target.x, y - target.y, chance.gauss(0, 12))
            self.script.cards[cards[-1]][-1] = Spell(let_go, target, up, None, astray, landed - let_go, landed)
        for other in other_hands:
            self.stay(other, landed if other == to else held)
        self._touched += [(held, source), (landed, target)]
        self.script.knocks.append((landed, chance.scale(0.015, 0.05 if toss else 0.12)))
        return landed

    def _skid(self, hand: Hand, card: Card, to: Pose, earliest: float) -> float:
        """The card overshoots, away from the other pile. It counts as played once it has been pushed back."""
        off = Pose(to.x + math.copysign(self.chance.uniform(4.5, 7), to.x), to.y - SIDE[hand.player], to.angle + 25)
        stopped = self._bring(hand, [card], off, max(earliest, self._last_touched(to) + 0.1), True, True, toss=True)
        self.stay(hand, stopped + self.chance.uniform(0.05, 0.2))
        grip = SIDE[hand.player] * GRIP_CM
        self._slide(card, self._arc(hand, off.x, off.y + grip, 0.25, 0), to, 0.22)
        landed = self.go(hand, to.x, to.y + grip, 0.22)
        self._touched.append((landed, to))
        return landed

    def _aim(self, at: Pose, under: Sequence[Card], sprawl: float) -> Pose:
        """People aim at the pile as it lies, so it walks."""
        place = complex(at.x, at.y)
        lying = [complex(pose.x, pose.y) for pose in map(self.where, under[-3:])] or [place]
        far, way = cmath.polar(sum(lying) / len(lying) - place)
        to = place + cmath.rect(min(far, _WALK_CM * sprawl), way)
        x, y = (centre + max(min(self.chance.gauss(0, 0.9 * sprawl), 2), -2) for centre in (to.real, to.imag))
        x = math.copysign(max(abs(x), 3), at.x)  # two piles may touch, but each card belongs to one
        return Pose(x, y, at.angle + self.chance.gauss(0, 60 * sprawl))

    def _shove(self, under: Sequence[Card], t: float, way: int, sprawl: float) -> None:
        dx, dy, turn = (self.chance.gauss(mean, spread) for mean, spread in ((0, 0.25), (0.2 * way, 0.2), (0, 4)))
        for depth, card in enumerate(reversed(under[-4:] if sprawl else ())):
            last, share = self.script.cards[card][-1], sprawl * 0.7**depth
            if last.until <= t and not last.holder:
                was = last.pose
                self._slide(card, t, Pose(was.x + dx * share, was.y + dy * share, was.angle + turn * share), 0)

    def _slide(self, card: Card, t: float, to: Pose, seconds: float) -> None:
        """The card keeps its place in its pile."""
        last = self.script.cards[card][-1]
        was, to = last.pose, _turned_near(to, last.pose)
        astray = Pose(was.x - to.x, was.y - to.y, was.angle - to.angle)
        self.script.cards[card].append(Spell(t, to, last.face_up, None, astray, seconds, last.level))

    def _seconds(self, hand: Hand, centimetres: float, hurry: bool) -> float:
        quickness = self._quickness[hand.player] * (1.4 if hurry else 1)
        return (0.17 + centimetres / 130) * self.chance.uniform(0.88, 1.15) / quickness

    def _arc(self, hand: Hand, x: float, y: float, seconds: float, lift: float) -> float:
        keys = self.script.hands[hand]
        keys.append(Key(keys[-1].t + seconds, x, y, lift, arc=self.chance.uniform(2, 6)))
        return keys[-1].t

    def _last_touched(self, at: Pose) -> float:
        near = (t for t, pose in self._touched if math.dist((pose.x, pose.y), (at.x, at.y)) < _SAME_PLACE_CM)
        return max(near, default=0)

    def _drift_off(self, hand: Hand) -> None:
        self.go(hand, *self.rest(hand), self.chance.uniform(0.3, 0.45), 1 if hand.off else self.chance.uniform(4, 9))
        self._idling[hand] = self.script.hands[hand][-1]

    def _is_idling(self, hand: Hand) -> bool:
        return self._idling.get(hand) is self.script.hands[hand][-1]

    def _free(self, hand: Hand) -> float:
        keys = self.script.hands[hand]
        return max(keys[-2 if self._is_idling(hand) else -1].t, self._not_before)

    def _set_off(self, hand: Hand, t: float) -> None:
        """A hand that is only drifting back turns round wherever it has got to."""
        keys, t = self.script.hands[hand], max(t, self._free(hand))
        if t < keys[-1].t:
            keys[-1] = self.script.hand(hand, t, steady=True)
        else:
            self.stay(hand, t)


def _turned_near(pose: Pose, other: Pose) -> Pose:
    """A card looks the same turned half round, so it need never turn more than a quarter."""
    return replace(pose, angle=other.angle + (pose.angle - other.angle + 90) % 180 - 90)
