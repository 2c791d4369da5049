"""Simulated players of California Speed. Each holds their pack in the off hand."""

from datasets.chance import Chance
from datasets.play.habits import Habits
from datasets.play.natural import motions_for
from datasets.play.script import SIDE, Hand, Script
from datasets.play.unfilmed import halves
from datasets.render.stage import Pose
from referee.rules.california import CaliforniaTable
from referee.rules.cards import Player


class CaliforniaPlayers:
    def __init__(self, chance: Chance, habits: Habits, piles: int) -> None:
        self._chance, self._habits, self._piles = chance, habits, piles
        self._motions, self._pitch = motions_for(chance, habits, 10), chance.uniform(8.6, 10)
        self._motions.room = 0.4
        self._note = self._motions.script.note
        packs = halves(chance)
        for player, pack in packs.items():
            self._motions.put(pack, -99, Hand(player, off=True), False)
        self._table = CaliforniaTable.dealt(packs, piles)
        self._landed = 0.0

    def play(self, deals: int) -> Script:
        """Stops at the win, or after so many `deals`."""
        motions = self._motions
        for number in range(1, deals + 1):
            motions.wait(0.5)
            for pile, (player, cards) in enumerate(zip(self._table.sides, self._table.piles, strict=True)):
                self._landed = motions.carry(Hand(player), cards, self._place(pile, 0.2, 3))
            motions.wait(1)
            while self._table.coverable and not self._table.winner:
                self._take_turn(motions.whose_turn(list(Player)))
            if self._table.winner:
                self._note(self._landed, "win", player=self._table.winner)
                break
            stalled = motions.now
            motions.wait(self._chance.uniform(2.2, 2.8))
            self._note(stalled, "stalemate", until=round(motions.now + 0.3, 3))
            packs = self._table.gathered()
            self._note(stalled, "count", cards={str(player): len(pack) for player, pack in packs.items()})
            if number < deals:
                for player, cards in zip(self._table.sides, self._table.piles, strict=True):
                    motions.carry(Hand(player), cards, Hand(player, off=True), face_up=False)
                self._table = CaliforniaTable.dealt(packs, self._piles)
        return motions.finish(6 if self._table.winner else 2.5)

    def _take_turn(self, player: Player) -> None:
        chance, motions, table = self._chance, self._motions, self._table
        good = [pile for pile in range(len(table.piles)) if table.check(player, pile).is_legal]
        wrong = [pile for pile in range(len(table.piles)) if pile not in good]
        fouls = bool(wrong) and len(table.packs[player]) > 1 and chance.often(self._habits.fouls)
        pile, card = chance.choice(wrong if fouls else good), table.packs[player][-1]
        earliest = self._landed + motions.reaction(player, (1.1 if fouls else 0.7) / self._habits.pace)
        at, hurry = self._place(pile, 0.45, 10), self._habits.natural
        self._landed = motions.lay(Hand(player), card, at, table.piles[pile], earliest, hurry=hurry, loose=True)
        self._note(self._landed, "illegal" if fouls else "play", player=player, card=card, on=table.piles[pile][-1])
        if fouls and chance.often(self._habits.takes_back):
            motions.wait(chance.uniform(1, 1.6))
            motions.carry(Hand(player), [card], Hand(player, off=True), face_up=False)
            self._note(motions.lifted[card], "retract", player=player, card=card)
            motions.wait(0.3)
            return
        self._table = table.covered(player, pile)
        if fouls and not self._table.coverable:
            motions.wait(2.5)
        motions.fidget(player)

    def _place(self, pile: int, slip: float, spin: float) -> Pose:
        each, side = self._piles // 2, SIDE[self._table.sides[pile]]
        return self._motions.near((pile % each - (each - 1) / 2) * self._pitch * side, 6 * side, slip, spin)
