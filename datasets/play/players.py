"""Two simulated players. They follow `Rules`, apart from the mistakes they are asked to make."""

from dataclasses import dataclass

from datasets.chance import Chance
from datasets.play.script import Key, Script, Spell
from datasets.render.stage import Pose
from referee.rules.actions import Move, Play, Spit, TakeBack, TurnUp, apply
from referee.rules.cards import DECK, Card, Pile, Player
from referee.rules.spit import Rules

SIDE = {Player.A: 1, Player.B: -1}  # the sign of y on each player's half of the table
_OWN_PILE = {Player.A: Pile.LEFT, Player.B: Pile.RIGHT}


@dataclass(frozen=True)
class Habits:
    pace: float = 1.0  # above 1 is faster
    fouls: float = 0.07  # the chance of an illegal card, at each play
    takes_back: float = 0.7  # the chance that it is noticed
    races: float = 0.25  # the chance of a too-late card, when the opponent has one that fits
    pauses: float = 0.02  # the chance that both sit still with a move open
    reserves_in_view: bool = True
    slap_margin_s: float = 0.08


def play_round(seed: int, habits: Habits) -> Script:
    return _Round(Chance(f"round {seed}"), habits).play()


class _Round:
    def __init__(self, chance: Chance, habits: Habits) -> None:
        self._chance, self._habits, self._rules = chance, habits, Rules()
        cards = chance.sample(DECK, len(DECK))
        self._table = self._rules.deal({Player.A: cards[:26], Player.B: cards[26:]})
        self._pitch, self._row, self._apart = chance.uniform(7.3, 8.6), chance.uniform(12, 14), chance.uniform(5.2, 7)
        self._script = Script({player: [Key(0, *self._rest(player))] for player in Player})
        self._landed = dict.fromkeys(Pile, 0.0)
        for player in Player:
            for slot, stockpile in enumerate(self._table.rows[player]):
                for depth, card in enumerate((*stockpile.face_down, *stockpile.face_up)):
                    self._deal(card, Spell(depth - 99, self._slot(player, slot), card == stockpile.top))
            aside = (-23, 3) if habits.reserves_in_view else (-20, 70)
            for depth, card in enumerate(self._table.reserves[player]):
                pose = self._near(aside[0] * SIDE[player], aside[1] * SIDE[player], 0.12, 2)
                self._deal(card, Spell(depth - 99, pose, False))

    def play(self) -> Script:
        self._wait(1.2)
        self._spit()
        while not self._rules.is_over(self._table):
            if self._rules.is_stalemate(self._table):
                stalled = max(map(self._free, Player))
                self._wait(self._chance.uniform(2, 2.6))
                self._script.note(stalled, "stalemate", until=round(self._free(Player.A) + 0.4, 3))
                self._spit()
            else:
                self._take_turn()
        finisher = next((player for player in Player if self._table.has_cleared(player)), None)
        if finisher:
            self._script.note(max(self._landed.values()), "round_end", player=finisher)
        else:
            stalled = max(map(self._free, Player))
            self._script.note(stalled, "stalemate", until=round(stalled + 2, 3))
            self._script.note(stalled, "round_end", player=None)
        self._wait(0.1 if finisher else 1.8)
        self._slap()
        self._script.events.sort(key=lambda event: float(str(event["t"])))
        return self._script

    def _take_turn(self) -> None:
        chance = self._chance
        options = {player: list(self._rules.useful_actions(self._table, player)) for player in Player}
        player = min((player for player in Player if options[player]), key=self._free)
        action = chance.choice([a for a in options[player] if isinstance(a, TurnUp)] or options[player])
        if chance.often(self._habits.pauses):
            self._wait(chance.uniform(2.5, 4))
        if isinstance(action, TurnUp):
            self._turn_up(action)
        elif isinstance(action, Move):
            card = self._top(player, action.slot)
            self._script.note(
                self._carry(player, card, self._slot(player, action.to_slot)), "move", player=player, card=card
            )
            self._table = apply(self._table, action)
        elif (wrong := self._misplays(player)) and chance.often(self._habits.fouls):
            self._foul(chance.choice(wrong))
        else:
            rivals = [a for a in options[player.opponent] if isinstance(a, Play) and a.pile == action.pile]
            self._play(action, rivals[0] if rivals and chance.often(self._habits.races) else None)

    def _play(self, play: Play, rival: Play | None) -> None:
        if rival and min(sum(map(len, row)) for row in self._table.rows.values()) > 1:
            self._wait(0)
            landed = self._lay(play, "play", self._free(play.player) + 0.9)
            self._lay(rival, "too_late", landed + self._chance.uniform(0.15, 0.35))
            self._take_back(rival, 0.1)
        else:
            self._lay(play, "play", self._landed[play.pile] + 0.85 / self._habits.pace)

    def _misplays(self, player: Player) -> list[Play]:
        row = self._table.rows[player]
        plays = [Play(player, slot, pile) for slot in range(len(row)) for pile in Pile if row[slot].top]
        return [play for play in plays if sum(map(len, row)) > 1 and self._rules.check(self._table, play).is_foul]

    def _foul(self, play: Play) -> None:
        self._lay(play, "illegal", self._landed[play.pile] + 1.1, on=self._table.top(play.pile))
        if self._chance.often(self._habits.takes_back):
            self._take_back(play, self._chance.uniform(1, 1.6))
        elif self._rules.is_stalemate(self._table):
            self._wait(self._rules.take_back_s - 0.5)

    def _lay(self, play: Play, kind: str, earliest: float, **more: object) -> float:
        card = self._top(play.player, play.slot)
        landed = self._landed[play.pile] = self._carry(play.player, card, self._pile(play.pile), earliest)
        self._table = apply(self._table, play)
        self._script.note(landed, kind, player=play.player, card=card, pile=play.pile, **more)
        return landed

    def _take_back(self, play: Play, after: float) -> None:
        self._wait(after)
        card = self._table.centre[play.pile][-1]
        self._carry(play.player, card, self._slot(play.player, play.slot))
        self._table = apply(self._table, TakeBack(play.player, play.slot, play.pile))
        self._script.note(self._script.cards[card][-2].t, "retract", player=play.player, card=card, pile=play.pile)
        self._wait(0)

    def _turn_up(self, action: TurnUp) -> None:
        self._table = apply(self._table, action)
        self._carry(action.player, self._top(action.player, action.slot), self._slot(action.player, action.slot))

    def _spit(self) -> None:
        together = self._free(Player.A) + 0.9
        for player, pile in _OWN_PILE.items():
            if self._table.reserves[player]:
                self._table = apply(self._table, Spit(player, pile))
                card = self._table.centre[pile][-1]
                self._landed[pile] = self._carry(
                    player, card, self._pile(pile), together + self._chance.uniform(0, 0.15)
                )
                self._script.note(self._landed[pile], "spit", player=player, card=card, pile=pile)
        self._wait(0.2)

    def _slap(self) -> None:
        chance, script, margin = self._chance, self._script, self._habits.slap_margin_s
        script.flat_hands_from = self._free(Player.A)
        first, pile = chance.choice(list(Player)), min(Pile, key=lambda pile: len(self._table.centre[pile]))
        contact = script.flat_hands_from + chance.uniform(0.6, 0.8)
        for player, t in ((first, contact), (first.opponent, contact + margin)):
            at = self._pile(pile if player == first or chance.often(0.75) else chance.choice(list(Pile)))
            keys, y = script.hands[player], at.y + SIDE[player] * 1.5
            if player != first and chance.often(0.25):  # hovers, and strikes late
                keys += [
                    Key(contact - 0.25, at.x, y + SIDE[player] * 3, 9),
                    Key(t - 0.08, at.x, y + SIDE[player] * 3, 9),
                ]
            else:
                keys.append(Key(t - chance.uniform(0.16, 0.26), *self._rest(player), 8))
            keys.append(Key(t, at.x, y, 0, strike=True))
            script.knocks.append((t, chance.uniform(0.5, 0.9)))
        script.note(contact, "slap", player=first, pile=pile, margin_ms=round(margin * 1000))
        script.duration = contact + 1.6

    def _carry(self, player: Player, card: Card, to: Pose, earliest: float = 0) -> float:
        """Fetches a card and lays it down face up, no sooner than `earliest`. Returns when it lands."""
        keys, spells = self._script.hands[player], self._script.cards[card]
        reach, travel, leave = (self._chance.uniform(0.85, 1.2) * s / self._habits.pace for s in (0.3, 0.32, 0.24))
        start = max(self._free(player), earliest - reach - travel - 0.06)
        held, grip = start + reach + 0.06, SIDE[player] * 6.5
        landed, source = held + travel, spells[-1]
        keys += [
            Key(start, keys[-1].x, keys[-1].y, keys[-1].lift),
            Key(start + reach, source.pose.x, source.pose.y + grip),
            Key(held, source.pose.x, source.pose.y + grip),
            Key(landed, to.x, to.y + grip, 1),
            Key(landed + 0.05, to.x, to.y + grip, 1),
            Key(landed + 0.05 + leave, to.x * 0.7, SIDE[player] * (self._row + 13), 5),
        ]
        spells += [Spell(held, to, source.face_up, player), Spell(landed, to, True)]
        self._script.knocks.append((landed, 0.04))
        return landed

    def _wait(self, seconds: float) -> None:
        """Both finish what they are doing, and sit."""
        until = max(map(self._free, Player)) + seconds
        for keys in self._script.hands.values():
            keys.append(Key(until, keys[-1].x, keys[-1].y, keys[-1].lift))

    def _free(self, player: Player) -> float:
        return self._script.hands[player][-1].t

    def _top(self, player: Player, slot: int) -> Card:
        return self._table.rows[player][slot].face_up[-1]

    def _deal(self, card: Card | None, spell: Spell) -> None:
        assert card
        self._script.cards[card] = [spell]

    def _rest(self, player: Player) -> tuple[float, float]:
        return SIDE[player] * 5, SIDE[player] * (self._row + 15)

    def _slot(self, player: Player, slot: int) -> Pose:
        return self._near((slot - 2) * self._pitch * SIDE[player], self._row * SIDE[player], 0.2, 3)

    def _pile(self, pile: Pile) -> Pose:
        return self._near(self._apart * (-1 if pile == Pile.LEFT else 1), 0, 0.55, 13)

    def _near(self, x: float, y: float, slip: float, spin: float) -> Pose:
        return Pose(self._chance.gauss(x, slip), self._chance.gauss(y, slip), self._chance.gauss(0, spin))
