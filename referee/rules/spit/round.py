"""Verdicts on everything that can happen in a round."""

from collections.abc import Sequence

from referee.rules.cards import Card, Player
from referee.rules.house import Rules
from referee.rules.phrases import Phrase, Says
from referee.rules.spit.actions import Move, Play, Spit, TakeBack, TurnUp, apply
from referee.rules.spit.stalemate import is_stalemate, useful_actions
from referee.rules.spit.table import Debt, Table
from referee.rules.verdicts import Breach, Verdict

TWO_HANDS = Verdict(Says.TWO_HANDS(), Breach.TWO_HANDS, Says.PLAY_ON_ONE_HANDED())
EARLY_SLAP = Verdict(Says.EARLY_SLAP(), Breach.EARLY_SLAP, Says.PLAY_ON_FOR_NOTHING())
TOO_SOON = Verdict(Says.EARLY_SPIT(), Breach.SPIT_ALONE, Says.BACK_ON_THE_RESERVE())
ONE_PILE = Verdict(Says.ONE_PILE(), Breach.EMPTY_PILE, Says.ONTO_THE_PILE())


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
            return Verdict(Says.GOOD_CARD_STAYS(), Breach.NOTHING_TO_TAKE_BACK, Says.BACK_ON_THE_PILE())
        case TurnUp():
            return Verdict("a face-down card on top is turned up")


def on_the_empty_place(card: Card) -> Verdict:
    return Verdict(Says.NO_PILE(), Breach.EMPTY_PILE, Says.TAKE_BACK(card=card))


def check_stacking(rules: Rules, card: Card, on: Card | None) -> Verdict:
    """May `card` go onto its owner's stockpile, which shows `on`, or a back?"""
    if rules.equal_rank_stacking and on and on.rank == card.rank:
        return Verdict(f"{card.rank} may be stacked on another {on.rank}")
    says = Says.ONLY_TO_A_SLOT_OR_RANK if rules.equal_rank_stacking else Says.ONLY_TO_A_SLOT
    return Verdict(says(card=card.rank), Breach.STACKING, Says.PUT_BACK(card=card))


def check_new_stockpile(rules: Rules, card: Card, stockpiles: int) -> Verdict:
    """`card` has been moved to bare table, and the row now has that many stockpiles."""
    if stockpiles <= rules.stockpiles:
        return Verdict("any card may move to an empty slot")
    reason = Says.ROW_TOO_LONG(most=rules.stockpiles, stockpiles=stockpiles)
    return Verdict(reason, Breach.TOO_MANY_STOCKPILES, Says.PUT_BACK(card=card))


def check_handful(cards: Sequence[Card]) -> Verdict:
    """Cards put on one pile together, the lowest first."""
    if len(cards) == 1:
        return Verdict("one card at a time")
    remedy = Says.TAKE_BACK_SEVERAL(cards=" ".join(map(str, cards[:0:-1])))
    return Verdict(Says.SEVERAL_CARDS(cards=len(cards)), Breach.SEVERAL_CARDS, remedy)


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
    return Verdict(Says.BOTH_SPAT_EARLY(move=move), Breach.MISSED_PLAY, Says.PLAY_ON())


def spit_without(other: Player) -> Verdict:
    return Verdict(Says.SPAT_ALONE(other=other), Breach.SPIT_ALONE, Says.SPIT_NOW(other=other))


def open_move(rules: Rules, table: Table) -> Phrase:
    actions = [action for player in Player for action in useful_actions(rules, table, player)]
    action = min(actions, key=lambda action: not isinstance(action, Play))
    card = table.rows[action.player][action.slot].top
    match action:
        case Play(pile=pile):
            return Says.COULD_PLAY(player=action.player, card=card, on=table.top(pile))
        case Move():
            return Says.COULD_MOVE(player=action.player, card=card)
        case TurnUp():
            return Says.COULD_TURN_UP(player=action.player)


def check_slap(rules: Rules, table: Table) -> Verdict:
    return Verdict("the round is over, so the race is on") if is_over(rules, table) else EARLY_SLAP


def finisher(table: Table) -> Player | None:
    return next((player for player in table.rows if table.has_cleared(player)), None)


def is_over(rules: Rules, table: Table) -> bool:
    """Someone has cleared their stockpiles, or nobody can move and there is nothing left to spit."""
    return bool(finisher(table)) or (not any(table.reserves.values()) and is_stalemate(rules, table))
