"""A table of Spit as both the rules and the camera see it. Each action changes the two together."""

from datasets.chance import Chance
from datasets.play.habits import Habits
from datasets.play.natural import motions_for
from datasets.play.script import SIDE, Hand
from datasets.play.spit.row import Row
from datasets.render.stage import Pose
from datasets.tables.spit import Action, Spit, Table, TakeBack, apply
from referee.rules.cards import Card, Pile, Player
from referee.rules.house import Rules
from referee.rules.spit.actions import Move, Play, TurnUp


class Board:
    table: Table

    def __init__(self, chance: Chance, habits: Habits, rules: Rules) -> None:
        self.chance, self.habits, self.rules = chance, habits, rules
        self._pitch, self._row, self._apart = chance.uniform(7.3, 8.6), chance.uniform(12, 14), chance.uniform(5.2, 7)
        if habits.natural:  # untidy cards need more room
            self._pitch, self._row = self._pitch + 0.4, self._row + 1
        self.motions = motions_for(chance, habits, self._row)
        self._rows: dict[Player, Row] = {}
        self.note = self.motions.script.note
        self.landed = dict.fromkeys(Pile, 0.0)
        self.drift = dict.fromkeys(Pile, 0j)

    def clear(self) -> None:
        """For a new deal."""
        self.drift = dict.fromkeys(Pile, 0j)
        for player, manner in self.motions.script.manners.items():
            self._rows[player] = Row(self.chance, player, manner.fanned, self.rules.stockpiles, self._pitch, self._row)

    def slot(self, player: Player, slot: int, depth: int | None = None) -> Pose:
        depth = len(self.table.stockpile(player, slot)) if depth is None else depth
        if player in self._rows:
            return self._rows[player].place(slot, depth)
        fan = (depth - 1) * 0.6 * self.habits.messy
        x = (slot - (self.rules.stockpiles - 1) / 2) * self._pitch
        return self.motions.near(x * SIDE[player], (self._row + fan) * SIDE[player], 0.2, 3)

    def pile(self, pile: Pile) -> Pose:
        at = self._apart * (-1 if pile == Pile.LEFT else 1) + self.drift[pile]
        return self.motions.near(at.real, at.imag, 0.55, 13)

    def reserve(self, player: Player) -> Pose | Hand:
        if not self.motions.holds_reserve(player):
            return self.motions.near(-23 * self.motions.script.outward(player), 3 * SIDE[player], 0.12, 2)
        return Hand(player, off=True)

    def top(self, player: Player, slot: int) -> Card:
        return self.table.rows[player][slot].face_up[-1]

    def do(self, action: Action) -> None:
        self.table = apply(self.rules, self.table, action)

    def lay(self, play: Play, earliest: float, *, off: bool = False, hurry: bool = False, loose: bool = False) -> float:
        card = self.top(play.player, play.slot)
        self.drift[play.pile] += complex(self.chance.gauss(0, 0.2), self.chance.gauss(0, 0.25)) * self.habits.messy
        hand, at, under = Hand(play.player, off), self.pile(play.pile), self.table.centre[play.pile]
        landed = self.motions.lay(hand, card, at, under, earliest, hurry=hurry, loose=loose)
        self.landed[play.pile] = landed
        self.do(play)
        return landed

    def play(
        self, play: Play, event: str, earliest: float, *, hurry: bool = False, loose: bool = False, **more: object
    ) -> float:
        card = self.top(play.player, play.slot)
        landed = self.lay(play, earliest, hurry=hurry, loose=loose)
        self.note(landed, event, player=play.player, card=card, pile=play.pile, **more)
        return landed

    def take_back(self, play: Play, after: float) -> None:
        self.motions.wait(self.motions.second_thoughts(play.player, after))
        card = self.table.centre[play.pile][-1]
        self.motions.carry(Hand(play.player), [card], self.slot(play.player, play.slot))
        self.do(TakeBack(play.player, play.slot, play.pile))
        self.note(self.motions.lifted[card], "retract", player=play.player, card=card, pile=play.pile)
        self.motions.wait(0)

    def move(self, move: Move) -> float:
        card = self.top(move.player, move.slot)
        landed = self.motions.carry(Hand(move.player), [card], self.slot(move.player, move.to_slot))
        onto = self.table.stockpile(move.player, move.to_slot).top
        self.do(move)
        self.note(landed, "move", player=move.player, card=card)
        if onto and onto.rank == card.rank:
            self.motions.script.events[-1]["stacked_on"] = str(onto)
        return landed

    def turn_up(self, action: TurnUp, off: bool = False) -> None:
        self.do(action)
        depth = len(self.table.stockpile(action.player, action.slot)) - 1
        card = self.top(action.player, action.slot)
        self.motions.carry(Hand(action.player, off), [card], self.slot(action.player, action.slot, depth))

    def spit(self, spit: Spit, earliest: float) -> float:
        self.do(spit)
        *under, card = self.table.centre[spit.pile]
        landed = self.motions.lay(Hand(spit.player), card, self.pile(spit.pile), under, earliest)
        self.landed[spit.pile] = landed
        self.note(landed, "spit", player=spit.player, card=card, pile=spit.pile)
        return landed

    def spit_together(self, spits: list[Spit]) -> float:
        if self.habits.either_pile and len(spits) == len(Pile) and self.chance.often(self.habits.either_pile):
            spits = [Spit(spit.player, spit.pile.other) for spit in spits]
        self.motions.wait(0)
        together = self.motions.together(0.9)
        landed = [self.spit(spit, together + self.chance.uniform(0, 0.15)) for spit in spits]
        self.motions.wait(0.2)
        return min(landed)

    def plays(self, player: Player) -> list[Play]:
        """Legal or not."""
        row = self.table.rows[player]
        return [Play(player, slot, pile) for slot in range(len(row)) for pile in Pile if row[slot].top]

    def cards_in_row(self, player: Player) -> int:
        return sum(map(len, self.table.rows[player]))
