"""Hands that move as people's do: they hover, cut corners, toss cards and shove piles about."""

import cmath
import math
from collections.abc import Sequence

from datasets.chance import Chance
from datasets.play.carrying import LEANING, Carrying, Pause, turned_near
from datasets.play.fan import Fan
from datasets.play.grips import Grip
from datasets.play.habits import Habits
from datasets.play.motions import Motions
from datasets.play.script import GRIP_CM, SIDE, Feint, Hand, Key, Script, Spell
from datasets.play.shot import larger
from datasets.render.stage import Pose
from referee.rules.cards import Card, Player

_WALK_CM = 2  # how far a pile strays from its place


def motions_for(chance: Chance, habits: Habits, reach: float) -> Motions:
    return (NaturalMotions if habits.natural else Motions)(chance, habits, reach)


class NaturalMotions(Carrying):
    def __init__(self, chance: Chance, habits: Habits, reach: float) -> None:
        self._held_up: dict[Hand, Key] = {}  # where each fan or pack is kept
        super().__init__(chance, habits, reach)
        self.script.chatter = sum(manner.talks for manner in self._manners.values())

    def rest(self, hand: Hand) -> tuple[float, float]:
        manner, chance = self._manners[hand.player], self.chance
        if hand in self._held_up:
            return self._held_up[hand].x, self._held_up[hand].y
        if not hand.off:
            x = chance.gauss(4 + 10 * manner.diagonal, 2 + 4 * manner.hover)
            y = self.reach + 16 - manner.hover * chance.uniform(11, 21)
        elif self.habits.reserves_in_view:
            x, y = chance.gauss(-26, 0.6), self.reach + 12 - 8 * manner.two_hands
        else:
            x, y = -27, self.reach + 45
        return SIDE[hand.player] * (-x if manner.left_handed else x), SIDE[hand.player] * y

    def resting_lift(self, hand: Hand) -> float:
        if hand in self._held_up:
            return self._held_up[hand].lift
        return 1 if hand.off else self.chance.uniform(4, 9)

    def holds_reserve(self, player: Player) -> bool:
        return self._manners[player].two_hands > 0.4 or not self.habits.reserves_in_view

    def bounces(self, player: Player) -> bool:
        return self.chance.often(0.5 * self._manners[player].bounces)

    def reaction(self, player: Player, seconds: float) -> float:
        manner = self._manners[player]
        keenness = 1 - manner.bursts * self.chance.uniform(0.3, 0.6)
        return seconds * manner.reaction * keenness * self.chance.scale(0.85, 1.2)

    def blunder(self, player: Player, seconds: float) -> float:
        """Often the card was on its way before the last one landed."""
        return self.chance.uniform(0.1, 0.6) if self.chance.often(0.35) else self.reaction(player, seconds)

    def second_thoughts(self, player: Player, seconds: float) -> float:
        return seconds * self._manners[player].take_back

    def patience(self, seconds: float) -> float:
        return seconds * max(manner.patience for manner in self._manners.values())

    def pounces(self, player: Player) -> bool:
        return self.chance.often(0.4 * self._manners[player].pounces)

    def feints(self, player: Player) -> bool:
        return self.chance.often(0.1 * self._manners[player].feints)

    def feint(self, player: Player, card: Card, at: Pose) -> None:
        chance, hand, home = self.chance, Hand(player), self.script.cards[card][-1]
        over = self.near(at.x, at.y + SIDE[player], 1, 12)
        pause = Pause(over, chance.uniform(1.5, 8), chance.scale(0.3, 1.5))
        self._bring(hand, [card], home.holder or home.pose, 0, home.face_up, hurry=True, pause=pause)
        *_, out, back, _ = self.script.cards[card]
        self.script.feints.append(Feint(out.until, back.t, player, card))
        self._drift_off(hand)

    def hold_pack(self, player: Player, cards: Sequence[Card]) -> None:
        self._hold_up(player, self.chance.uniform(4, 14), 18, self._manners[player].fan_lift_cm / 2)
        super().hold_pack(player, cards)

    def hold_fan(self, player: Player, cards: Sequence[Card]) -> None:
        manner = self._manners[player]
        self._hold_up(player, self.chance.uniform(-2, 4), 15, manner.fan_lift_cm)
        fan = self._fans[player] = Fan(self.chance, SIDE[player], LEANING * self.script.handed(player))
        for card in cards:
            fan.add(card)
        self.put(cards, -99, Hand(player, off=True), manner.shows_fan)

    def add_to_fan(self, player: Player, card: Card, earliest: float = 0, *, hurry: bool = False) -> None:
        self._fans[player].add(card)
        face_up = self._manners[player].shows_fan
        self.carry(Hand(player), [card], Hand(player, off=True), earliest, face_up=face_up, hurry=hurry)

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
        if hand.player in self._fans:
            self._fans[hand.player].places.pop(card, None)
        if loose and chance.often(0.3 * manner.hesitates):
            short = chance.uniform(0, 8)
            over = Pose(chance.gauss(to.x, 1 + short / 3), to.y + SIDE[hand.player] * short, chance.gauss(to.angle, 10))
            pause = Pause(over, chance.uniform(1.5, 8), chance.scale(0.15, 0.9))
            landed = self._bring(hand, [card], to, earliest, True, hurry, pause=pause)
        elif loose and self.room == 1 and chance.often(0.06 * manner.skids):
            landed = self._skid(hand, card, to, earliest)
        else:
            toss = loose and chance.often(0.8 * manner.toss)
            landed = self._bring(hand, [card], to, earliest, True, hurry, toss=toss)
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

    def _hold_up(self, player: Player, aside: float, nearest: float, lift: float) -> None:
        """Seen from above, the cards are between `nearest` and the edge of the picture."""
        if self.habits.reserves_in_view:
            hand, away = Hand(player, off=True), nearest + (29 - nearest) * (1 - self._manners[player].holds_out)
            x, y = -self.script.outward(player) * aside, SIDE[player] * (away / larger(lift) + GRIP_CM)
            self._held_up[hand] = self.script.hands[hand][0] = Key(0, x, y, lift)

    def _skid(self, hand: Hand, card: Card, to: Pose, earliest: float) -> float:
        """The card overshoots, away from the other pile. It counts as played once it has been pushed back."""
        off = Pose(to.x + math.copysign(self.chance.uniform(4.5, 7), to.x), to.y - SIDE[hand.player], to.angle + 25)
        stopped = self._bring(hand, [card], off, max(earliest, self._last_touched(to) + 0.1), True, True, toss=True)
        self.stay(hand, stopped + self.chance.uniform(0.05, 0.2))
        grip = SIDE[hand.player] * GRIP_CM
        self._slide(card, self._reach(hand, Grip.NEAR_END, off, 0.25, 0), to, 0.22)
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
        was, to = last.pose, turned_near(to, last.pose)
        astray = Pose(was.x - to.x, was.y - to.y, was.angle - to.angle)
        self.script.cards[card].append(Spell(t, to, last.face_up, None, astray, seconds, last.level))
