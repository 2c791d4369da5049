"""A table of Spit, and what each action does to it. Legal or not, players do it anyway."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from referee.rules.cards import Card, Pile, Player
from referee.rules.house import Rules, check_play, playable
from referee.rules.spit.actions import Move, Play, TurnUp
from referee.rules.spit.deals import deal_for
from referee.rules.spit.round import check_new_stockpile, check_slap, check_stacking, on_the_empty_place
from referee.rules.spit.stalemate import is_stalemate
from referee.rules.spit.table import Stockpile
from referee.rules.spit.table import Table as RowsAndCentre
from referee.rules.verdicts import Verdict


@dataclass(frozen=True)
class Spit:
    player: Player
    pile: Pile


@dataclass(frozen=True)
class TakeBack:
    player: Player
    slot: int
    pile: Pile


Action = Spit | Play | TakeBack | Move | TurnUp


@dataclass(frozen=True, slots=True)
class Debt:
    """A centre card that has to go back to the slot it came from."""

    pile: Pile
    player: Player
    slot: int


@dataclass(frozen=True, slots=True)
class Table(RowsAndCentre):
    reserves: Mapping[Player, tuple[Card | None, ...]]
    debts: tuple[Debt, ...] = ()  # illegal cards and those played on them, the oldest first

    def debts_on(self, pile: Pile) -> list[Debt]:
        return [debt for debt in self.debts if debt.pile == pile]

    def has_cleared(self, player: Player) -> bool:
        """An illegal last card clears nothing, unless it is played on."""
        if any(self.rows[player]):
            return False
        return all([debt.player for debt in self.debts_on(pile)] != [player] for pile in Pile)

    def cards_of(self, player: Player) -> list[Card | None]:
        """What is left of their stockpiles and reserve."""
        stock = (card for pile in self.rows[player] for card in (*pile.face_down, *pile.face_up))
        return [*stock, *self.reserves[player]]

    def stockpile(self, player: Player, slot: int) -> Stockpile:
        """Beyond the end of the row lies bare table."""
        return self.rows[player][slot] if slot < len(self.rows[player]) else Stockpile()

    def with_stockpile(self, player: Player, slot: int, stockpile: Stockpile) -> Table:
        row = self.rows[player]
        rows = {**self.rows, player: (*row[:slot], stockpile, *row[slot + 1 :])}
        return Table(rows, self.centre, self.reserves, self.debts)

    def with_centre(self, pile: Pile, cards: tuple[Card, ...], debts: tuple[Debt, ...]) -> Table:
        return Table(self.rows, {**self.centre, pile: cards}, self.reserves, debts)


def lay_out(rules: Rules, pack: Sequence[Card], sizes: Sequence[int]) -> tuple[tuple[Stockpile, ...], tuple[Card, ...]]:
    """A row with its tops up, and the reserve."""
    left, row = tuple(pack), []
    for size in sizes:
        row.append(Stockpile(left[: size - 1], left[size - 1 : size]))
        left = left[size:]
    return (*row, *[Stockpile()] * (rules.stockpiles - len(row))), left


def deal(rules: Rules, packs: Mapping[Player, Sequence[Card]]) -> Table:
    laid = {player: lay_out(rules, pack, deal_for(rules, len(pack)).stockpiles) for player, pack in packs.items()}
    return Table({p: laid[p][0] for p in laid}, dict.fromkeys(Pile, ()), {p: laid[p][1] for p in laid})


def check(rules: Rules, table: Table, action: Play | Move) -> Verdict:
    """Raises ValueError when there is no such card to pick up."""
    after, player = apply(rules, table, action), action.player
    card = table.rows[player][action.slot].face_up[-1]
    if isinstance(action, Play):
        return check_play(rules, card, on) if (on := table.top(action.pile)) else on_the_empty_place(card)
    if (onto := table.stockpile(player, action.to_slot)) and action.to_slot != action.slot:
        return check_stacking(rules, card, onto.top)
    before, now = (sum(map(bool, state.rows[player])) for state in (table, after))
    return check_new_stockpile(rules, card, now if now > before else 0)


def finisher(table: Table) -> Player | None:
    return next((player for player in table.rows if table.has_cleared(player)), None)


def is_over(rules: Rules, table: Table) -> bool:
    can_go_on = any(table.reserves.values()) or not is_stalemate(rules, table)
    return check_slap(is_row_cleared=bool(finisher(table)), can_move_or_spit=can_go_on).is_legal


def apply(rules: Rules, table: Table, action: Action) -> Table:
    """The table afterwards. Raises ValueError when there is no such card to pick up."""
    player = action.player
    match action:
        case Play(slot=slot, pile=pile):
            on, (card, table) = table.top(pile), _lift(table, player, slot)
            stands = on and card in playable(rules)[on] and not table.debts_on(pile)
            debts = table.debts if stands else (*table.debts, Debt(pile, player, slot))
            return table.with_centre(pile, (*table.centre[pile], card), debts)
        case Spit(pile=pile):
            reserve = table.reserves[player]
            table = table.with_centre(pile, (*table.centre[pile], _last(reserve, "in the reserve")), debts=())
            return replace(table, reserves={**table.reserves, player: reserve[:-1]})
        case TakeBack(slot=slot, pile=pile):
            card, paid = _last(table.centre[pile], f"on the {pile} pile"), table.debts_on(pile)[-1:]
            debts = tuple(debt for debt in table.debts if not any(debt is other for other in paid))
            return _lay(table.with_centre(pile, table.centre[pile][:-1], debts), player, slot, card)
        case Move(slot=slot, to_slot=to_slot):
            card, table = _lift(table, player, slot)
            return _lay(table, player, to_slot, card)
        case TurnUp(slot=slot):
            stockpile = table.stockpile(player, slot)
            card = _last(() if stockpile.face_up else stockpile.face_down, "face down on top of that stockpile")
            return table.with_stockpile(player, slot, Stockpile(stockpile.face_down[:-1], (card,)))


def _last(cards: tuple[Card | None, ...], where: str) -> Card:
    if not cards or cards[-1] is None:
        raise ValueError(f"there is no known card {where}")
    return cards[-1]


def _lift(table: Table, player: Player, slot: int) -> tuple[Card, Table]:
    stockpile = table.stockpile(player, slot)
    card = _last(stockpile.face_up, "face up in that slot")
    return card, table.with_stockpile(player, slot, Stockpile(stockpile.face_down, stockpile.face_up[:-1]))


def _lay(table: Table, player: Player, slot: int, card: Card) -> Table:
    stockpile = table.stockpile(player, slot)
    return table.with_stockpile(player, slot, Stockpile(stockpile.face_down, (*stockpile.face_up, card)))
