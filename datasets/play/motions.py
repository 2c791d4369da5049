"""What hands do with cards in any game. Each motion is added to the script after that hand's last."""

from collections.abc import Sequence
from dataclasses import replace

from datasets.chance import Chance
from datasets.play.habits import Habits
from datasets.play.script import GRIP_CM, HANDS, SIDE, Hand, Key, Script, Spell
from datasets.render.stage import Pose
from referee.rules.cards import Card, Player

LAYER_S = 1e-4  # cards laid together keep their order by being this far apart in time


class Motions:
    def __init__(self, chance: Chance, habits: Habits, reach: float) -> None:
        """`reach` is how far each player's nearest cards lie from the middle of the table."""
        self.chance, self.habits, self.reach = chance, habits, reach
        self.script = Script({hand: [Key(0, *self.rest(hand))] for hand in HANDS}, chatter=habits.messy)
        self.lifted: dict[Card, float] = {}  # when each card was last picked up
        self.room = 1.0  # for piles to spread in, where 1 is plenty

    def rest(self, hand: Hand) -> tuple[float, float]:
        x, y = (-27, self.reach + (7 if self.habits.messy else 45)) if hand.off else (5, self.reach + 15)
        return SIDE[hand.player] * x, SIDE[hand.player] * y

    def resting_lift(self, hand: Hand) -> float:
        return 0 if hand.off else 5

    def holds_reserve(self, player: Player) -> bool:
        return not self.habits.reserves_in_view or (self.habits.messy and player == Player.A)

    def bounces(self, player: Player) -> bool:
        return self.habits.messy and self.chance.often(0.3)

    def reaction(self, player: Player, seconds: float) -> float:
        """How long this player takes to answer a card, where a steady one takes `seconds`."""
        return seconds

    def blunder(self, player: Player, seconds: float) -> float:
        """The same, for a card that does not fit."""
        return seconds

    def second_thoughts(self, player: Player, seconds: float) -> float:
        """The same, for taking a card back."""
        return seconds

    def patience(self, seconds: float) -> float:
        """How long both wait before something that they do together."""
        return seconds

    def together(self, seconds: float) -> float:
        """When both will lay a card, after a count that takes steady players `seconds`."""
        return self.now + seconds

    def soonest(self, player: Player, card: Card, at: Pose) -> float:
        """A time by which this player can surely have laid that card, in a hurry."""
        return self.free(player) + 0.4

    def pounces(self, player: Player) -> bool:
        """On the opponent's card, with one that is already on its way."""
        return False

    def feints(self, player: Player) -> bool:
        return False

    def feint(self, player: Player, card: Card, at: Pose) -> None:
        """Holds the card face up over the pile `at` that place, and puts it back. Only natural players do."""

    def hold_pack(self, player: Player, cards: Sequence[Card]) -> None:
        """From the start, and for the whole game."""
        self.put(cards, -99, Hand(player, off=True), False)

    def hold_fan(self, player: Player, cards: Sequence[Card]) -> None:
        self.hold_pack(player, cards)

    def add_to_fan(self, player: Player, card: Card, earliest: float = 0, *, hurry: bool = False) -> None:
        self.carry(Hand(player), [card], Hand(player, off=True), earliest, face_up=False, hurry=hurry)

    def near(self, x: float, y: float, slip: float, spin: float) -> Pose:
        return Pose(self.chance.gauss(x, slip), self.chance.gauss(y, slip), self.chance.gauss(0, spin))

    def free(self, player: Player) -> float:
        return self.script.hands[Hand(player)][-1].t

    @property
    def now(self) -> float:
        return max(keys[-1].t for keys in self.script.hands.values())

    def wait(self, seconds: float) -> None:
        """Both finish what they are doing, and sit."""
        until = self.now + seconds
        for keys in self.script.hands.values():
            keys.append(replace(keys[-1], t=until, strike=False))

    def go(self, hand: Hand, x: float, y: float, seconds: float, lift: float = 0, *, strike: bool = False) -> float:
        keys = self.script.hands[hand]
        keys.append(Key(keys[-1].t + seconds, x, y, lift, strike))
        return keys[-1].t

    def stay(self, hand: Hand, until: float) -> None:
        keys = self.script.hands[hand]
        keys.append(replace(keys[-1], t=max(until, keys[-1].t), strike=False, flat=keys[-1].flat or keys[-1].strike))

    def go_home(self, hand: Hand, seconds: float = 0.3) -> None:
        self.go(hand, *self.rest(hand), seconds, self.resting_lift(hand))

    def put(self, cards: Sequence[Card], t: float, to: Pose | Hand, face_up: bool, slip: float = 0.12) -> None:
        """From `t` the cards are there, the first lowest."""
        for layer, card in enumerate(cards):
            if isinstance(to, Hand):
                spell = Spell(t + layer * LAYER_S, self.near(0, 0, 0, 5), face_up, to)
            else:
                near = self.near(to.x, to.y, slip * bool(layer), 15 * slip * bool(layer))
                spell = Spell(t + layer * LAYER_S, replace(near, angle=near.angle + to.angle), face_up)
            spells = self.script.cards.setdefault(card, [])
            assert not spells or spells[-1].t <= spell.t, f"{card} is in two places"
            spells.append(spell)

    def where(self, card: Card) -> Pose:
        spell = self.script.cards[card][-1]
        return self._in(spell.holder) if spell.holder else spell.pose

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
        """Fetches cards that lie together and lays them down, no sooner than `earliest`. Returns when they land.

        In a `hurry` the hand does not draw back after its last card, and takes a third of a second in all.
        """
        keys, grip = self.script.hands[hand], SIDE[hand.player] * GRIP_CM
        pace = 2.7 if hurry else self.habits.pace
        reach, travel = (self.chance.uniform(0.85, 1.2) * seconds / pace for seconds in (0.3, 0.32))
        if hurry and len(keys) > 1 and keys[-1].lift == 5 and keys[-2].lift == 1:
            keys.pop()
        last = self.script.cards[cards[-1]][-1]
        source, target = self.where(cards[-1]), self._in(to) if isinstance(to, Hand) else to
        self.stay(hand, max(earliest - reach - travel - 0.05, last.t + 0.01 - reach))
        self.go(hand, source.x, source.y + grip, reach)
        held = self.lifted[cards[-1]] = self.go(hand, source.x, source.y + grip, 0.05)
        landed = self.go(hand, target.x, target.y + grip, travel, 1)
        self.go(hand, target.x, target.y + grip, 0.05, 1)
        leave = self.chance.uniform(0.2, 0.29) / self.habits.pace
        self.go(hand, target.x * 0.7, SIDE[hand.player] * (self.reach + 13), leave, 5)
        for layer, card in enumerate(cards):
            self.script.cards[card].append(Spell(held + layer * LAYER_S, target, last.face_up, hand))
        self.put(cards, landed, to, face_up)
        self.script.knocks.append((landed, 0.04))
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
        """Plays a card on the pile of `under`, whose place is `at`. If `loose`, a natural player may toss it."""
        return self.carry(hand, [card], at, earliest, hurry=hurry)

    def fidget(self, player: Player) -> None:
        if self.habits.messy and self.chance.often(0.04):
            self.raise_arm(player)

    def square_up(self, player: Player, cards: Sequence[Card], at: Pose) -> None:
        self.wait(0)
        hand, lies = Hand(player), self.where(cards[-1])
        self.go(hand, lies.x, lies.y + SIDE[player] * 2, 0.4, 1)
        self.put(cards, self.go(hand, at.x, at.y + SIDE[player] * 2, 0.35, 1) - 0.15, at, True, 0.08)
        self.go_home(hand)
        self.wait(0.2)

    def raise_arm(self, player: Player) -> None:
        """Close under the camera, an arm hides much of the table."""
        hand = Hand(player)
        up = self.go(hand, self.chance.uniform(-12, 12), SIDE[player] * self.chance.uniform(-2, 8), 0.4, 38)
        self.stay(hand, up + self.chance.uniform(0.4, 1.4))
        self.go_home(hand, 0.4)

    def shuffle(self, packs: dict[Player, list[Card]]) -> None:
        """Each shuffles the pack in their off hand, whose bottom card flashes now and then."""
        self.wait(0)
        until = self.now + self.habits.shuffle_s
        for player, pack in packs.items():
            main, off, side = Hand(player), Hand(player, True), SIDE[player]
            outward = self.script.outward(player)
            self.go(off, -outward * 5, side * (self.reach + 4), 0.4, 4)
            while self.free(player) < until:
                for x, lift in ((-1, 6), (self.chance.uniform(5, 10), 9)):
                    t = self.go(main, outward * x, side * (self.reach + self.chance.uniform(2, 6)), 0.25, lift)
                    self.put(pack[-1:], t, main if x < 0 else off, self.chance.often(0.15))
            self.stay(off, self.free(player))
            self.put(pack, self.free(player) + 0.01, off, False)
            self.go_home(off, 0.4)
        self.wait(0.1)

    def whose_turn(self, able: Sequence[Player]) -> Player:
        favourite = Player.A if self.habits.edge > 0 else Player.B
        return favourite if favourite in able and self.chance.often(abs(self.habits.edge)) else min(able, key=self.free)

    def finish(self, seconds: float) -> Script:
        self.script.duration = self.now + seconds
        self.script.events.sort(key=lambda event: event["t"])
        return self.script

    def _in(self, hand: Hand) -> Pose:
        key = self.script.hands[hand][-1]
        return Pose(key.x, key.y - SIDE[hand.player] * GRIP_CM)
