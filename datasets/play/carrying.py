"""How a natural hand fetches a card and lays it down: its grip, its path, and how long each part takes."""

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
from datasets.play.script import GRIP_CM, SIDE, Hand, Key, Spell
from datasets.render.stage import Pose
from referee.rules.cards import Card, Player

_SAME_PLACE_CM = 4
_TOP_SPEED = 150  # of a hand, in centimetres a second over a whole move
LEANING = 14  # degrees by which cards in the palm follow the arm


class Pause(NamedTuple):
    """A card waits in the air, face up."""

    over: Pose
    lift: float
    seconds: float


class Carrying(Motions):
    def __init__(self, chance: Chance, habits: Habits, reach: float) -> None:
        self._manners = dict(zip(Player, habits.manners or (Manner.draw(chance), Manner.draw(chance)), strict=True))
        self._fans: dict[Player, Fan] = {}
        self._idling: dict[Hand, Key] = {}  # where each hand is drifting to, for want of anything to do
        self._touched: list[tuple[float, Pose]] = []  # all of them, since an idle off hand is many turns behind
        self._not_before = 0.0
        super().__init__(chance, habits, reach)
        self.script.manners = self._manners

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
                if fan and card in fan.places:
                    level = fan.places[card] * LAYER_S - 100
                else:
                    at, level = replace(self.near(0, 0, 0.1, 0), angle=self.chance.gauss(at.angle, 2)), spells[-1].t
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

    def _in_palm(self, hand: Hand, card: Card) -> Pose:
        fan = self._fans.get(hand.player)
        return fan.pose(card) if fan and card in fan.places else Pose(0, 0, LEANING * self.script.handed(hand.player))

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
        pause: Pause | None = None,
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
            self._fly(hand, grip, cards, turned_near(start, source), first_leg, pause.lift, up=True)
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
            was = turned_near(last.pose, to)
            astray = Pose(was.x - here.x, was.y - here.y, was.angle - to.angle)
            spell = Spell(t + layer * LAYER_S, to, up, hand, astray, seconds, flips=up != last.face_up)
            self.script.cards[card].append(spell)
        return self._reach(hand, grip, to, seconds, lift)

    def _target(self, to: Pose | Hand, card: Card) -> Pose:
        if isinstance(to, Pose):
            return turned_near(to, self.script.cards[card][-1].pose)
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


def turned_near(pose: Pose, other: Pose) -> Pose:
    """A card looks the same turned half round, so it need never turn more than a quarter."""
    return replace(pose, angle=other.angle + (pose.angle - other.angle + 90) % 180 - 90)
