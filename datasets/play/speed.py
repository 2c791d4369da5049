"""Simulated players of Speed. Each holds their hand of five, backs to the camera, in the off hand."""

from datasets.chance import Chance
from datasets.play.habits import Habits
from datasets.play.natural import motions_for
from datasets.play.script import SIDE, Hand, Script
from datasets.play.unfilmed import OWN_PILE
from datasets.render.stage import Pose
from referee.rules.cards import DECK, Card, Pile, Player
from referee.rules.house import RACE_S, Rules
from referee.rules.speed import SpeedTable

_ALONG = {Pile.LEFT: -1, Pile.RIGHT: 1}


class SpeedPlayers:
    def __init__(self, chance: Chance, habits: Habits, rules: Rules) -> None:
        self._chance, self._habits, self._rules = chance, habits, rules
        self._motions, self._apart = motions_for(chance, habits, 12), chance.uniform(4.8, 5.6)
        self._motions.room, self._motions.fan_in_hand = 0.7, 1.8
        self._note = self._motions.script.note
        self._table = SpeedTable.dealt(chance.sample(DECK, len(DECK)))
        self._landed = dict.fromkeys(Pile, 0.0)
        self._undrawn: dict[Player, list[Card]] = {player: [] for player in Player}  # put off during a burst

    def play(self) -> Script:
        motions, table = self._motions, self._table
        for player, pile in OWN_PILE.items():
            motions.put(table.hands[player], -99, Hand(player, off=True), False)
            motions.put(table.draw_piles[player], -99, motions.near(-SIDE[player] * 12, SIDE[player] * 15, 1, 4), False)
            motions.put(table.side_piles[pile], -99, self._side(pile), False)
            motions.put(table.centre[pile], -99, self._pile(pile), False)
        motions.wait(1.2)
        self._turn_up()
        while not self._table.winner:
            if able := [player for player in Player if any(self._table.plays(self._rules, player))]:
                self._take_turn(motions.whose_turn(able))
            else:
                for player in Player:
                    self._refill(player)
                motions.wait(1.2)
                if not all(self._table.side_piles.values()):
                    self._reshuffle()
                self._table = self._table.turned()
                self._turn_up()
        self._note(max(self._landed.values()), "win", player=self._table.winner)
        return motions.finish(6)

    def _turn_up(self) -> None:
        together = self._motions.now + 0.9
        for player, pile in OWN_PILE.items():
            card = self._table.centre[pile][-1]
            self._lay(player, card, pile, "spit", together + self._chance.uniform(0, 0.15))
        left = {str(p): len(self._table.hands[p]) + len(self._table.draw_piles[p]) for p in Player}
        self._note(together, "count", cards=left)
        self._motions.wait(0.2)

    def _take_turn(self, player: Player) -> None:
        chance, motions, before = self._chance, self._motions, self._table
        plays = list(before.plays(self._rules, player))
        if all(card in self._undrawn[player] for card, _ in plays):
            self._refill(player)
        held = [card for card in before.hands[player] if card not in self._undrawn[player]]
        wrong = [(card, pile) for card in held for pile in Pile if (card, pile) not in plays]
        if wrong and len(before.hands[player]) > 1 and chance.often(self._habits.fouls):
            (card, pile), gap = chance.choice(wrong), max(motions.reaction(player, 1.1), RACE_S + 0.1)
            self._lay(player, card, pile, "illegal", self._landed[pile] + gap, on=before.centre[pile][-1])
            if chance.often(self._habits.takes_back):
                motions.wait(chance.uniform(1, 1.6))
                motions.carry(Hand(player), [card], Hand(player, off=True), face_up=False)
                self._note(motions.lifted[card], "retract", player=player, card=card, pile=pile)
                motions.wait(0)
                return
        else:
            card, pile = chance.choice([play for play in plays if play[0] in held])
            earliest = self._landed[pile] + motions.reaction(player, 0.85 / self._habits.pace)
            if self._habits.natural and chance.often(self._habits.races) and (late := self._rival(player, card, pile)):
                self._race(player, card, late, pile)
            else:
                self._lay(player, card, pile, "play", earliest)
        self._table = before.played(player, card, pile)
        self._undrawn[player] += before.draw_piles[player][-1:]
        if not (self._habits.natural and chance.often(motions.script.manners[player].bursts)):
            self._refill(player)
        motions.fidget(player)

    def _rival(self, player: Player, card: Card, pile: Pile) -> Card | None:
        """A card of the opponent's that fits that pile now, and will not once `card` is on it."""
        fitting = [other for other, on in self._table.plays(self._rules, player.opponent) if on == pile]
        losers = [other for other in fitting if not self._rules.check_play(other, card).is_legal]
        held = [other for other in losers if other not in self._undrawn[player.opponent]]
        return held[0] if held and all(len(hand) > 1 for hand in self._table.hands.values()) else None

    def _race(self, player: Player, card: Card, late: Card, pile: Pile) -> None:
        motions, loser = self._motions, player.opponent
        self._lay(player, card, pile, "play", motions.now + 0.65 / self._habits.pace)
        self._lay(loser, late, pile, "too_late", self._landed[pile] + self._chance.uniform(0.08, 0.35))
        motions.carry(Hand(loser), [late], Hand(loser, off=True), self._landed[pile] + 1, face_up=False)
        self._landed[pile] = motions.lifted[late]
        self._note(motions.lifted[late], "retract", player=loser, card=late, pile=pile)

    def _refill(self, player: Player) -> None:
        hurry = self._habits.messy or self._habits.natural
        while self._undrawn[player]:
            card = self._undrawn[player].pop(0)
            self._motions.carry(Hand(player), [card], Hand(player, off=True), face_up=False, hurry=hurry)

    def _lay(self, player: Player, card: Card, pile: Pile, event: str, earliest: float, **more: object) -> None:
        under, loose = [other for other in self._table.centre[pile] if other != card], event != "spit"
        hurry = loose and self._habits.natural
        self._landed[pile] = self._motions.lay(
            Hand(player), card, self._pile(pile), under, earliest, hurry=hurry, loose=loose
        )
        self._note(self._landed[pile], event, player=player, card=card, pile=pile, **more)

    def _reshuffle(self) -> None:
        motions, off = self._motions, Hand(Player.A, off=True)
        cards = [card for pile in self._table.centre.values() for card in pile]
        for heap in (*self._table.centre.values(), *filter(None, self._table.side_piles.values())):
            motions.carry(Hand(Player.A), heap, off, face_up=False)
        self._table = self._table.reshuffled(self._chance.sample(cards, len(cards)))
        motions.shuffle({Player.A: cards})
        for pile in Pile:
            motions.carry(Hand(Player.A), self._table.side_piles[pile], self._side(pile), face_up=False)
        motions.wait(1)

    def _pile(self, pile: Pile) -> Pose:
        return self._motions.near(self._apart * _ALONG[pile], 0, 0.45, 11)

    def _side(self, pile: Pile) -> Pose:
        return self._motions.near(3 * self._apart * _ALONG[pile], 0, 0.3, 3)
