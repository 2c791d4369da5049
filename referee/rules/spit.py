"""Standard Spit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from referee.rules.actions import Action, Move, Play, Spit, TakeBack, TurnUp, apply
from referee.rules.cards import DECK, RANKS, Card, Pile, Player
from referee.rules.table import Stockpile, Table
from referee.rules.verdicts import Breach, Verdict


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The rules in force, as one value.

    Everything that judges or simulates asks this object. House rules combine freely, so each belongs here
    as a field that defaults to the standard game, and not in a subclass.
    """

    stockpiles: ClassVar[int] = 5
    race_s: ClassVar[float] = 0.5  # two cards this close together were racing to the pile
    take_back_s: ClassVar[float] = 3.0  # no stalemate this soon after a foul

    def check_play(self, card: Card, on: Card) -> Verdict:
        """May `card` be played on a centre pile that shows `on`?"""
        gap = (RANKS.index(card.rank) - RANKS.index(on.rank)) % len(RANKS)
        if gap in (1, len(RANKS) - 1):
            return Verdict(f"{card.rank} is next to {on.rank}")
        if gap == 0:
            return Verdict(f"{card.rank} cannot go on another {on.rank}", Breach.WRONG_RANK)
        return Verdict(f"{card.rank} is not next to {on.rank}", Breach.WRONG_RANK)

    def check_race(self, card: Card, on: Card, before: Card, seconds_behind: float) -> Verdict:
        """As `check_play`, when the opponent has just played `on` over `before`."""
        verdict = self.check_play(card, on)
        if not verdict.is_legal and seconds_behind <= self.race_s and self.check_play(card, before).is_legal:
            return Verdict(f"the {on.rank} got there first", Breach.TOO_LATE)
        return verdict

    def check(self, table: Table, action: Action) -> Verdict:
        try:
            after = apply(table, action)
        except ValueError as missing:
            return Verdict(str(missing), Breach.NO_CARD)
        match action:
            case Play(pile=pile) if table.centre[pile]:
                return self.check_play(after.centre[pile][-1], table.centre[pile][-1])
            case Play():
                return Verdict("a pile starts with a spit, not with a play", Breach.EMPTY_PILE)
            case Move(player=player, to_slot=slot) if table.rows[player][slot]:
                return Verdict("a card may only move to an empty slot", Breach.STACKING)
            case Move():
                return Verdict("any card may move to an empty slot")
            case Spit(pile=pile) if table.centre[pile] and not self.is_stalemate(table):
                return Verdict("there is still a move, so it is too soon to spit", Breach.EARLY_SPIT)
            case Spit():
                return Verdict("nobody can move, so it is time to spit")
            case TakeBack(pile=pile):
                *under, card = table.centre[pile]
                if under and not self.check_play(card, under[-1]).is_legal:
                    return Verdict("a card that does not fit goes back")
                return Verdict("a good card stays on the pile", Breach.NOTHING_TO_TAKE_BACK)
            case TurnUp():
                return Verdict("a face-down card on top is turned up")

    def useful_actions(self, table: Table, player: Player) -> Iterator[Play | Move | TurnUp]:
        """The legal actions that hold off a stalemate. Sliding a lone card between slots is not one."""
        row = table.rows[player]
        for slot, stockpile in enumerate(row):
            if stockpile.top:
                yield from (play for pile in Pile if self.check(table, play := Play(player, slot, pile)).is_legal)
                if len(stockpile) > 1:
                    yield from (Move(player, slot, empty) for empty in range(len(row)) if not row[empty])
            elif stockpile:
                yield TurnUp(player, slot)

    def is_stalemate(self, table: Table) -> bool:
        return not any(any(self.useful_actions(table, player)) for player in Player)

    def is_over(self, table: Table) -> bool:
        """Someone has cleared their stockpiles, or nobody can move and there is nothing left to spit."""
        return any(map(table.has_cleared, Player)) or (self.is_stalemate(table) and not any(table.reserves.values()))

    @property
    def reserve_cards(self) -> int:
        """How many cards the two reserves hold together when both rows are dealt in full."""
        return len(DECK) - self.stockpiles * (self.stockpiles + 1)

    def deal(self, packs: dict[Player, Sequence[Card]]) -> Table:
        """As many whole stockpiles of 1, 2, 3... cards as each pack allows; the rest is the reserve."""
        rows, reserves = {}, {}
        for player, pack in packs.items():
            left, row = tuple(pack), []
            for size in range(1, self.stockpiles + 1):
                dealt, left = (left[:size], left[size:]) if len(left) >= size else ((), left)
                row.append(Stockpile(dealt[:-1], dealt[-1:]))
            rows[player], reserves[player] = tuple(row), left
        return Table(rows, dict.fromkeys(Pile, ()), reserves)
