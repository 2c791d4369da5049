"""Verdicts on what can happen in a round. They ask only for what a camera can tell."""

from referee.rules.cards import Card, Player
from referee.rules.causes import Cause, Why
from referee.rules.house import Rules
from referee.rules.spit.actions import Move, Play, TurnUp
from referee.rules.spit.stalemate import useful_actions
from referee.rules.spit.table import Table
from referee.rules.verdicts import LEGAL, Breach, Verdict

TWO_HANDS = Verdict(Breach.TWO_HANDS, Cause(Why.BOTH_HANDS))


def on_the_empty_place(card: Card) -> Verdict:
    return Verdict(Breach.EMPTY_PILE, Cause(Why.NO_PILE, card))


def laid_with_another(card: Card) -> Verdict:
    """`card` is the upper of two that went on a pile together."""
    return Verdict(Breach.SEVERAL_CARDS, Cause(Why.SECOND_CARD, card))


def check_stacking(rules: Rules, card: Card, on: Card | None) -> Verdict:
    """May `card` go onto its owner's stockpile, which shows `on`, or a back?"""
    if rules.equal_rank_stacking and on and on.rank == card.rank:
        return LEGAL
    why = Why.NOT_A_SLOT_OR_RANK if rules.equal_rank_stacking else Why.NOT_A_SLOT
    return Verdict(Breach.STACKING, Cause(why, card))


def check_new_stockpile(rules: Rules, card: Card, stockpiles: int) -> Verdict:
    """`card` has been moved to bare table, and the row now has that many stockpiles."""
    if stockpiles <= rules.stockpiles:
        return LEGAL
    cause = Cause(Why.ROW_TOO_LONG, card, stockpiles=stockpiles, due=rules.stockpiles)
    return Verdict(Breach.TOO_MANY_STOCKPILES, cause)


def open_move(rules: Rules, table: Table) -> Cause | None:
    """What makes it too soon to spit: a play if there is one, or else another move. None at a stalemate."""
    actions = [action for player in Player for action in useful_actions(rules, table, player)]
    match min(actions, key=lambda action: not isinstance(action, Play), default=None):
        case Play(player, slot, pile):
            return Cause(Why.COULD_PLAY, table.rows[player][slot].top, on=table.top(pile), player=player)
        case Move(player, slot):
            return Cause(Why.COULD_MOVE, table.rows[player][slot].top, player=player)
        case TurnUp(player):
            return Cause(Why.COULD_TURN_UP, player=player)
    return None


def check_spits(move: Cause | None) -> Verdict:
    """Both players have spat, with that `open_move`."""
    return Verdict(Breach.MISSED_PLAY, move) if move else LEGAL


def check_lone_spit(move: Cause | None, *, other_has_reserve: bool, on_empty_place: bool = False) -> Verdict:
    """One player has spat, with that `open_move`. A round has an empty place if it began with one card."""
    if move:
        return Verdict(Breach.SPIT_ALONE, Cause(Why.SPAT_EARLY))
    if other_has_reserve:
        return Verdict(Breach.SPIT_ALONE, Cause(Why.SPAT_ALONE))
    return Verdict(Breach.EMPTY_PILE, Cause(Why.ONE_PILE)) if on_empty_place else LEGAL


def check_slap(*, is_row_cleared: bool, can_move_or_spit: bool) -> Verdict:
    """The race is on once the round is over."""
    return LEGAL if is_row_cleared or not can_move_or_spit else Verdict(Breach.EARLY_SLAP, Cause(Why.SLAPPED_EARLY))
