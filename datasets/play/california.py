"""Simulated players of California Speed. Each holds their pack in the off hand."""

from datasets.chance import Chance
from datasets.play.habits import Habits
from datasets.play.natural import motions_for
from datasets.play.rulings import is_close_behind, note_stalemate
from datasets.play.script import SIDE, Hand, Script
from datasets.play.unfilmed import halves
from datasets.render.stage import Pose
from datasets.tables.california import CaliforniaTable
from referee.rules.cards import Player


class CaliforniaPlayers:
    def __init__(self, chance: Chance, habits: Habits, piles: int) -> None:
        self._chance, self._habits, self._piles = chance, habits, piles
        self._motions, self._pitch = motions_for(chance, habits, 10), chance.uniform(8.6, 10)
        self._motions.room = 0.4
        self._note = self._motions.script.note
        packs = halves(chance)
        for player, pack in packs.items():
            self._motions.hold_pack(player, pack)
        self._table = CaliforniaTable.dealt(packs, piles)
        self._landed = 0.0

    def play(self, deals: int) -> Script:
        """Stops at the win, or after so many `deals`."""
        motions = self._motions
        for number in range(1, deals + 1):
            motions.wait(0.5)
            for pile, (player, cards) in enumerate(zip(self._table.sides, self._table.piles, strict=True)):
                self._landed = motions.carry(Hand(player), cards, self._place(pile, 0.2, 3))
            motions.wait(motions.patience(1))
            while self._table.coverable and not self._table.winner:
                self._take_turn(motions.whose_turn(list(Player)))
            if self._table.winner:
                self._note(self._landed, "win", player=self._table.winner)
                break
            stalled = motions.now
            motions.wait(motions.patience(self._chance.uniform(2.2, 2.8)))
            note_stalemate(motions.script, stalled, motions.now + 0.3)
            packs = self._table.gathered()
            self._note(stalled, "count", cards={str(player): len(pack) for player, pack in packs.items()})
            if number < deals:
                for player, cards in zip(self._table.sides, self._table.piles, strict=True):
                    motions.carry(Hand(player), cards, Hand(player, off=True), face_up=False)
                self._table = CaliforniaTable.dealt(packs, self._piles)
        return motions.finish(6 if self._table.winner else 2.5)

    def _take_turn(self, player: Player) -> None:
        chance, motions, table, habits = self._chance, self._motions, self._table, self._habits
        for anyone in Player:
            if motions.feints(anyone):
                motions.feint(anyone, table.packs[anyone][-1], self._place(chance.randrange(len(table.piles)), 0, 0))
        good, is_last = _open_piles(table, player), len(table.packs[player]) == 1
        wrong = [pile for pile in range(len(table.piles)) if pile not in good]
        fouls = bool(wrong) and (habits.natural or not is_last) and chance.often(habits.fouls)
        pile = chance.choice(wrong if fouls else good)
        delay = motions.blunder(player, 1.1 / habits.pace) if fouls else motions.reaction(player, 0.7 / habits.pace)
        if habits.natural and not fouls and not is_last and (answers := self._answers(player, pile)):
            other, answer, gap = player.opponent, chance.choice(answers), chance.uniform(0.1, 0.4)
            ready = motions.soonest(other, table.packs[other][-1], self._place(answer, 0, 0))
            self._cover(player, pile, max(self._landed + delay, ready - gap), loose=False)
            self._cover(other, answer, self._landed + gap, loose=False)
        else:
            self._cover(player, pile, self._landed + delay, loose=True)

    def _answers(self, player: Player, pile: int) -> list[int]:
        """Where the opponent may lay a card hard on this one's heels: on the same pile in a race, or on an open one."""
        if self._chance.often(self._habits.races / 4):  # there is always another pile to go for
            return [pile]
        pounces = self._motions.pounces(player.opponent)
        return _open_piles(self._table.covered(player, pile), player.opponent) if pounces else []

    def _cover(self, player: Player, pile: int, earliest: float, *, loose: bool) -> None:
        chance, motions, table = self._chance, self._motions, self._table
        card, under, at = table.packs[player][-1], table.piles[pile], self._place(pile, 0.45, 10)
        self._landed = motions.lay(Hand(player), card, at, under, earliest, hurry=self._habits.natural, loose=loose)
        fits = table.check(player, pile).is_legal
        late = not fits and is_close_behind(motions.script, player, under[-1], self._landed, laid_as=["play"])
        event = "play" if fits else "too_late" if late else "illegal"
        self._note(self._landed, event, player=player, card=card, on=under[-1])
        if not fits and (late or len(table.packs[player]) == 1 or chance.often(self._habits.takes_back)):
            motions.wait(motions.second_thoughts(player, chance.uniform(1, 1.6) / (2 if late else 1)))
            motions.carry(Hand(player), [card], Hand(player, off=True), face_up=False)
            self._note(motions.lifted[card], "retract", player=player, card=card)
            motions.wait(0.3)
            return
        self._table = table.covered(player, pile)
        if not fits and not self._table.coverable and not self._habits.natural:
            motions.wait(2.5)
        motions.fidget(player)

    def _place(self, pile: int, slip: float, spin: float) -> Pose:
        each, side = self._piles // 2, SIDE[self._table.sides[pile]]
        return self._motions.near((pile % each - (each - 1) / 2) * self._pitch * side, 6 * side, slip, spin)


def _open_piles(table: CaliforniaTable, player: Player) -> list[int]:
    return [pile for pile in range(len(table.piles)) if table.check(player, pile).is_legal]
