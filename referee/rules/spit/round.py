"""Verdicts on everything that can happen in a round."""

from collections.abc import Sequence

from referee.rules.cards import Card, Player
from referee.rules.house import Rules
from referee.rules.spit.actions import Move, Play, Spit, TakeBack, TurnUp, apply
from referee.rules.spit.stalemate import is_stalemate, useful_actions
from referee.rules.spit.table import Debt, Table
from referee.rules.verdicts import Breach, Verdict

TWO_HANDS = Verdict("cards are played with one hand only", Breach.TWO_HANDS, "Play on with one hand.")
EARLY_SLAP = Verdict(
    "the round is not over, so it is too soon to slap", Breach.EARLY_SLAP, "Play on; it earns nothing."
)
TOO_SOON = Verdict(
    "there is still a move, so it is too soon to spit", Breach.SPIT_ALONE, "Put the card back on the reserve."
)
ONE_PILE = Verdict("this round has only one pile", Breach.EMPTY_PILE, "Move the card onto the pile.")


def check(rules: Rules, table: Table, action: Play | Move | TakeBack | TurnUp) -> Verdict:
    try:
        after = apply(rules, table, action)
    except ValueError as missing:
        return Verdict(str(missing), Breach.NO_CARD)
    match action:
        case Play(pile=pile):
            card, on = after.centre[pile][-1], table.top(pile)
            return rules.check_play(card, on) if on else on_the_empty_place(card)
        case Move(player=player, slot=slot, to_slot=to_slot):
            card, onto = table.rows[player][slot].face_up[-1], table.stockpile(player, to_slot)
            if onto and to_slot != slot:
                return check_stacking(rules, card, onto.top)
            before, now = (sum(map(bool, state.rows[player])) for state in (table, after))
            return check_new_stockpile(rules, card, now if now > before else 0)
        case TakeBack(player=player, slot=slot, pile=pile):
            if table.debts_on(pile)[-1:] == [Debt(pile, player, slot)]:
                return Verdict("a card that does not stand goes back where it came from")
            return Verdict("a good card stays on the pile", Breach.NOTHING_TO_TAKE_BACK, "Put it back on the pile.")
        case TurnUp():
            return Verdict("a face-down card on top is turned up")


def on_the_empty_place(card: Card) -> Verdict:
    return Verdict("there is no pile there to play on", Breach.EMPTY_PILE, f"Take {card} back.")


def check_stacking(rules: Rules, card: Card, on: Card | None) -> Verdict:
    """May `card` go onto its owner's stockpile, which shows `on`, or a back?"""
    if rules.equal_rank_stacking and on and on.rank == card.rank:
        return Verdict(f"{card.rank} may be stacked on another {on.rank}")
    allowed = "an empty slot" + (f" or another {card.rank}" if rules.equal_rank_stacking else "")
    return Verdict(f"{card.rank} may only move to {allowed}", Breach.STACKING, f"Put {card} back where it was.")


def check_new_stockpile(rules: Rules, card: Card, stockpiles: int) -> Verdict:
    """`card` has been moved to bare table, and the row now has that many stockpiles."""
    if stockpiles <= rules.stockpiles:
        return Verdict("any card may move to an empty slot")
    reason = f"a row has {rules.stockpiles} stockpiles at most, and this one has {stockpiles}"
    return Verdict(reason, Breach.TOO_MANY_STOCKPILES, f"Put {card} back where it was.")


def check_handful(cards: Sequence[Card]) -> Verdict:
    """Cards put on one pile together, the lowest first."""
    if len(cards) == 1:
        return Verdict("one card at a time")
    remedy = f"Take {' and '.join(map(str, cards[:0:-1]))} back."
    return Verdict(f"{len(cards)} cards went down at once, and only one may", Breach.SEVERAL_CARDS, remedy)


def check_spits(rules: Rules, table: Table, spits: Sequence[Spit]) -> Verdict:
    """One "spit!": both players' cards, or a lone spitter's."""
    if not all(table.reserves[spit.player] for spit in spits):
        return Verdict("there is no card in the reserve", Breach.NO_CARD)
    opening, lone = not any(table.centre.values()), spits[0] if len(spits) == 1 else None
    if not opening and not is_stalemate(rules, table):
        return TOO_SOON if lone else missed_play(open_move(rules, table))
    if lone and table.reserves[other := lone.player.opponent]:
        return spit_without(other)
    if lone and not opening and not table.centre[lone.pile]:
        return ONE_PILE
    return Verdict("nobody can move, so it is time to spit")


def missed_play(move: str) -> Verdict:
    return Verdict(f"both spat too soon: {move}", Breach.MISSED_PLAY, "Play on.")


def spit_without(other: Player) -> Verdict:
    return Verdict(f"{other} still has a reserve, so both spit together", Breach.SPIT_ALONE, f"{other} spits now.")


def open_move(rules: Rules, table: Table) -> str:
    actions = [action for player in Player for action in useful_actions(rules, table, player)]
    action = min(actions, key=lambda action: not isinstance(action, Play))
    card = table.rows[action.player][action.slot].top
    match action:
        case Play(pile=pile):
            return f"{action.player} could have played {card} on {table.top(pile)}"
        case Move():
            return f"{action.player} could have moved {card} to uncover a card"
        case TurnUp():
            return f"{action.player} had a card to turn up"


def check_slap(rules: Rules, table: Table) -> Verdict:
    return Verdict("the round is over, so the race is on") if is_over(rules, table) else EARLY_SLAP


def finisher(table: Table) -> Player | None:
    return next((player for player in table.rows if table.has_cleared(player)), None)


def is_over(rules: Rules, table: Table) -> bool:
    """Someone has cleared their stockpiles, or nobody can move and there is nothing left to spit."""
    return bool(finisher(table)) or (not any(table.reserves.values()) and is_stalemate(rules, table))
