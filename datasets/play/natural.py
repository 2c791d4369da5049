"""Hands that move as people's do: they hover, cut corners, toss cards and shove piles about."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from datasets.chance import Chance
from datasets.play.fan import Fan
from datasets.play.grips import Grip, pinch
from datasets.play.habits import Habits
from datasets.play.manner import Manner
from datasets.play.motions import LAYER_S, Motions
from datasets.play.script import GRIP_CM, SIDE, Feint, Hand, Key, Script, Spell
from datasets.play.shot import larger
from datasets.render.stage import Pose
from referee.rules.cards import Card, Player

_WALK_CM = 2  # how far a pile strays from its place
_SAME_PLACE_CM = 4
_TOP_SPEED = 150  # of a hand, in centimetres a second over a whole move
_LEANING = 14  # degrees by which cards in the palm follow the arm


class _Pause(NamedTuple):
    """A card waits in the air, face up."""

    over: Pose
    lift: float
    seconds: float


def motions_for(chance: Chance, habits: Habits, reach: float) -> Motions:
    return (NaturalMotions if habits.natural else Motions)(chance, habits, reach)


class NaturalMotions(Motions):
    def __init__(self, chance: Chance, habits: Habits, reach: float) -> None:
        self._manners = dict(zip(Player, habits.manners or (Manner.draw(chance), Manner.draw(chance)), strict=True))
        self._fans: dict[Player, Fan] = {}
        self._held_up: dict[Hand, Key] = {}  # where each fan or pack is kept
        self._idling: dict[Hand, Key] = {}  # where each hand is drifting to, for want of anything to do
        self._touched: list[tuple[float, Pose]] = []  # all of them, since an idle off hand is many turns behind
        self._not_before = 0.0
        super().__init__(chance, habits, reach)
        self.script.manners = self._manners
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

    def together(self, seconds: float) -> float:
        slowest = max(self._usual_seconds(player, 22, hurry=False) for player in Player)
        return self.now + max(self.patience(seconds), 2 * slowest)

    def soonest(self, player: Player, card: Card, at: Pose) -> float:
        hand, source = Hand(player), self.where(card)
        reach, travel = (
            1.15 * self._usual_seconds(player, _apart(source, end) + 3, hurry=True) for end in (self._at(hand), at)
        )
        held = max(self._free(hand) + reach, self._ready(hand, [card], at))
        return held + max(travel, 0.24) + 0.04

    def pounces(self, player: Player) -> bool:
        return self.chance.often(0.4 * self._manners[player].pounces)

    def feints(self, player: Player) -> bool:
        return self.chance.often(0.1 * self._manners[player].feints)

    def feint(self, player: Player, card: Card, at: Pose) -> None:
        chance, hand, home = self.chance, Hand(player), self.script.cards[card][-1]
        over = self.near(at.x, at.y + SIDE[player], 1, 12)
        pause = _Pause(over, chance.uniform(1.5, 8), chance.scale(0.3, 1.5))
        self._bring(hand, [card], home.holder or home.pose, 0, home.face_up, hurry=True, pause=pause)
        *_, out, back, _ = self.script.cards[card]
        self.script.feints.append(Feint(out.until, back.t, player, card))
        self._drift_off(hand)

    def hold_pack(self, player: Player, cards: Sequence[Card]) -> None:
        self._hold_up(player, self.chance.uniform(4, 14), 18, self._manners[player].fan_lift_cm / 2)
        super().hold_pack(player, cards)

    def hold_fan(self, player: Player, cards: Sequence[Card]) -> None:
        manner = self._manners[player]
        self._hold_up(player, self.chance.uniform(-1, 5), 15, manner.fan_lift_cm)
        fan = self._fans[player] = Fan(self.chance, SIDE[player], _LEANING * self.script.handed(player))
        for card in cards:
            fan.add(card)
        self.put(cards, -99, Hand(player, off=True), manner.shows_fan)

    def add_to_fan(self, player: Player, card: Card, earliest: float = 0, *, hurry: bool = False) -> None:
        self._fans[player].add(card)
        face_up = self._manners[player].shows_fan
        self.carry(Hand(player), [card], Hand(player, off=True), earliest, face_up=face_up, hurry=hurry)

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
            fan = self._fans.get(to.player)
            for card in cards:
                at, spells = self._in_palm(to, card), self.script.cards[card]
                # A card goes into a gap in the fan, and any pack lies over the whole of it.
                level = fan.places[card] * LAYER_S - 100 if fan and card in fan.places else None
                at = at if level else replace(self.near(0, 0, 0.1, 0), angle=self.chance.gauss(at.angle, 2))
                spells[-1] = replace(spells[-1], pose=at, grip=(at.x, at.y), in_palm=True, landed=level)

    def where(self, card: Card) -> Pose:
        at, spell = super().where(card), self.script.cards[card][-1]
        return Pose(at.x + spell.grip[0], at.y + spell.grip[1], spell.pose.angle)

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
        landed = self._bring(hand, cards, to, earliest, face_up, hurry)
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
        if hand.player in self._fans:
            self._fans[hand.player].places.pop(card, None)
        if loose and chance.often(0.3 * manner.hesitates):
            short = chance.uniform(0, 8)
            over = Pose(chance.gauss(to.x, 1 + short / 3), to.y + SIDE[hand.player] * short, chance.gauss(to.angle, 10))
            pause = _Pause(over, chance.uniform(1.5, 8), chance.scale(0.15, 0.9))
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

    def _in_palm(self, hand: Hand, card: Card) -> Pose:
        fan = self._fans.get(hand.player)
        return fan.pose(card) if fan and card in fan.places else Pose(0, 0, _LEANING * self.script.handed(hand.player))

    def _bring(
        self,
        hand: Hand,
        cards: Sequence[Card],
        to: Pose | Hand,
        earliest: float,
        up: bool,
        hurry: bool,
        *,
        toss: bool = False,
        pause: _Pause | None = None,
    ) -> float:
        chance, last, grip = self.chance, self.script.cards[cards[-1]][-1], self._grip(hand)
        source, target = self.where(cards[-1]), self._target(to, cards[-1])
        start, was_up = (pause.over, True) if pause else (source, last.face_up)  # of the last leg
        reach = self._seconds(hand, self._at(hand), source, hurry)
        first_leg = self._seconds(hand, source, start, hurry, flips=not last.face_up) if pause else 0
        travel = self._seconds(hand, start, target, hurry, flips=up != was_up)
        in_hand = 0.04 + first_leg + (pause.seconds if pause else 0) + travel
        earliest = max(earliest, self._last_touched(target) + 0.03)
        self._set_off(hand, max(earliest - in_hand, self._ready(hand, cards, to)) - reach)
        self._reach(hand, grip, source, reach, self._lift_at(last.holder, 0))
        held = self.lifted[cards[-1]] = self._linger(hand, 0.04)
        if pause:
            self._fly(hand, grip, cards, _turned_near(start, source), first_leg, pause.lift, up=True)
            self._linger(hand, pause.seconds)
        share, set_off = chance.uniform(0.5, 0.75) if toss else 1, self.script.hands[hand][-1].t
        x, y = start.x + (target.x - start.x) * share, start.y + (target.y - start.y) * share
        lift = self._lift_at(to, 2 if toss else 0.5)
        let_go = self._fly(hand, grip, cards, Pose(x, y, target.angle), travel * share**0.5, lift, up=up)
        self._linger(hand, 0.04 if toss or isinstance(to, Hand) else self._dwell(hand.player))
        self.put(cards, let_go, to if isinstance(to, Hand) else target, up)
        landed = set_off + travel + chance.uniform(0.04, 0.12) if toss else let_go
        if toss:
            astray = Pose(x - target.x, y - target.y, chance.gauss(0, 12))
            self.script.cards[cards[-1]][-1] = Spell(let_go, target, up, None, astray, landed - let_go, landed)
        for other in _other_hands(hand, last.holder, to):
            self.stay(other, landed if other == to else held)
        self._touched += [(held, source)] * (not last.holder) + [(landed, target)] * isinstance(to, Pose)
        self.script.knocks.append((landed, chance.scale(0.015, 0.05 if toss else 0.12)))
        return landed

    def _fly(
        self, hand: Hand, grip: Grip, cards: Sequence[Card], to: Pose, seconds: float, lift: float, *, up: bool
    ) -> float:
        """The cards go with the hand, from wherever they are."""
        t, here = self.script.hands[hand][-1].t, self._in(hand)
        for layer, card in enumerate(cards):
            last = self.script.spell(card, t + LAYER_S * len(cards))
            was = _turned_near(last.pose, to)
            astray = Pose(was.x - here.x, was.y - here.y, was.angle - to.angle)
            spell = Spell(t + layer * LAYER_S, to, up, hand, astray, seconds, flips=up != last.face_up)
            self.script.cards[card].append(spell)
        return self._reach(hand, grip, to, seconds, lift)

    def _target(self, to: Pose | Hand, card: Card) -> Pose:
        if isinstance(to, Pose):
            return _turned_near(to, self.script.cards[card][-1].pose)
        palm, at = self._in(to), self._in_palm(to, card)
        return Pose(palm.x + at.x, palm.y + at.y, at.angle)

    def _ready(self, hand: Hand, cards: Sequence[Card], to: Pose | Hand) -> float:
        """When the cards can be picked up."""
        lying = max(self.script.cards[card][-1].until for card in cards)
        others = (self.script.hands[h][-1].t for h in _other_hands(hand, self.script.cards[cards[-1]][-1].holder, to))
        return max(lying, self._last_touched(self.where(cards[-1])) + 0.1, *others)

    def _grip(self, hand: Hand) -> Grip:
        manner = self._manners[hand.player]
        if hand.off:
            return Grip.NEAR_END
        return self.chance.choice(list(Grip)) if self.chance.often(0.4 * manner.regrips) else manner.grip

    def _lift_at(self, place: Pose | Hand | None, on_the_table: float) -> float:
        return self.script.hands[place][-1].lift + 0.5 if isinstance(place, Hand) else on_the_table

    def _dwell(self, player: Player) -> float:
        return self._manners[player].dwell_s * self.chance.scale(0.7, 1.4) / self.habits.pace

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
        was, to = last.pose, _turned_near(to, last.pose)
        astray = Pose(was.x - to.x, was.y - to.y, was.angle - to.angle)
        self.script.cards[card].append(Spell(t, to, last.face_up, None, astray, seconds, last.level))

    def _seconds(self, hand: Hand, start: Pose, end: Pose, hurry: bool, *, flips: bool = False) -> float:
        seconds = self._usual_seconds(hand.player, _apart(start, end), hurry) * self.chance.uniform(0.88, 1.15)
        return max(seconds, 0.24) if flips else seconds

    def _usual_seconds(self, player: Player, centimetres: float, hurry: bool) -> float:
        quickness = self.habits.pace * (1.4 if hurry else 1) / self._manners[player].flight
        return max((0.17 + centimetres / 130) / quickness, centimetres / _TOP_SPEED)

    def _at(self, hand: Hand) -> Pose:
        """Where it would hold a card, at the moment when it is free."""
        key = self.script.hand(hand, self._free(hand))
        return Pose(key.x, key.y - SIDE[hand.player] * GRIP_CM)

    def _reach(self, hand: Hand, grip: Grip, card: Pose, seconds: float, lift: float) -> float:
        keys, y = self.script.hands[hand], card.y + SIDE[hand.player] * GRIP_CM
        fingertips = pinch(grip, card, self.script.shoulder(hand), self.script.outward(hand.player))
        arc = self.chance.uniform(2, 6) * min(math.dist((keys[-1].x, keys[-1].y), (card.x, y)) / 8, 1)
        keys.append(Key(keys[-1].t + seconds, card.x, y, lift, arc=arc, pinch=fingertips))
        return keys[-1].t

    def _linger(self, hand: Hand, seconds: float) -> float:
        keys = self.script.hands[hand]
        keys.append(replace(keys[-1], t=keys[-1].t + seconds, arc=0))
        return keys[-1].t

    def _last_touched(self, at: Pose) -> float:
        near = (t for t, pose in self._touched if math.dist((pose.x, pose.y), (at.x, at.y)) < _SAME_PLACE_CM)
        return max(near, default=0)

    def _drift_off(self, hand: Hand) -> None:
        self.go_home(hand, self.chance.uniform(0.3, 0.45) * self._manners[hand.player].flight)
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


def _other_hands(hand: Hand, *places: Pose | Hand | None) -> list[Hand]:
    return [place for place in places if isinstance(place, Hand) and place != hand]


def _apart(one: Pose, other: Pose) -> float:
    return math.dist((one.x, one.y), (other.x, other.y))


def _turned_near(pose: Pose, other: Pose) -> Pose:
    """A card looks the same turned half round, so it need never turn more than a quarter."""
    return replace(pose, angle=other.angle + (pose.angle - other.angle + 90) % 180 - 90)
