"""What a player can do with a card, and what that does to the table. Legal or not, players do it anyway."""

from dataclasses import dataclass, replace

from referee.rules.cards import Card, Pile, Player
from referee.rules.house import Rules, playable
from referee.rules.spit.table import Debt, Stockpile, Table


@dataclass(frozen=True)
class Spit:
    player: Player
    pile: Pile


@dataclass(frozen=True)
class Play:
    player: Player
    slot: int
    pile: Pile


@dataclass(frozen=True)
class TakeBack:
    player: Player
    slot: int
    pile: Pile


@dataclass(frozen=True)
class Move:
    player: Player
    slot: int
    to_slot: int


@dataclass(frozen=True)
class TurnUp:
    player: Player
    slot: int


Action = Spit | Play | TakeBack | Move | TurnUp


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
