"""What each call says of the house rules: how likely it is under each of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import NamedTuple

from referee.judging import priors
from referee.judging.events import Event, EventType, Notice, is_unfollowed
from referee.judging.learning.rivals import Likelihood
from referee.judging.likelihood import REMEMBERED
from referee.judging.scales import PAUSE_S, RULED_OUT, SURE
from referee.rules.cards import DECK, JOKERS, RANKS, Card, Pile
from referee.rules.causes import Why
from referee.rules.house import Rules, SlapRule, check_play, playable
from referee.rules.spit.deals import check_deal, deal_for
from referee.rules.spit.match import has_race, share
from referee.rules.spit.round import check_stacking
from referee.rules.spit.stalemate import is_stalemate
from referee.rules.spit.table import Table
from referee.rules.verdicts import Breach
from referee.tracking.observations import NEVER

ON_PLAY = ("alternating_colours", "ace_low", "same_rank", "same_rank_in_spit", "equal_rank_stacking")
_FOULS = priors.ILLEGAL / priors.PLAY  # as a share of the cards played
_NEAR_MISSES = len(RANKS)  # about so many cards nearly fit a pile, and most fouls are one of them

Allows = Callable[[Rules], bool]


class Clue(NamedTuple):
    rule: str  # one of those that it bears on
    likelihood: Likelihood


@dataclass
class _Shared:
    """How a round's piles were shared out, until the next round has shown whether they really were."""

    count: Event
    slap: Event


class Clues:
    """It hears every call in order."""

    def __init__(self, table_before: Callable[[float], Table | None]) -> None:
        self._table_before = table_before
        self._tops: dict[Pile | None, Card | None] = {}  # None where it is not sure
        self._stall: tuple[float, Table | None] = NEVER, None  # at the latest spit
        self._slap: Event | None = None
        self._shared: _Shared | None = None
        self._joker_may_be: set[str] | None = (
            None  # the ranks that would explain the cards next to it, once one is seen
        )
        self._is_misdealt = False

    def allows(self, call: Event) -> Allows | None:
        """Of a complaint: whether there would be none under those rules. Ask after `of`."""
        card, cause = call.card, call.cause
        if call.type == EventType.ILLEGAL and card and (on := call.on):
            return lambda rules: check_play(rules, card, on).is_legal
        if call.kind == Breach.STACKING and card:
            return lambda rules: check_stacking(rules, card, call.evidence.onto).is_legal
        if call.kind == Breach.TWO_HANDS:
            return lambda rules: rules.both_hands
        if cause and cause.why == Why.MISDEALT and cause.deal:
            cards = sum(cause.deal.stockpiles) + cause.deal.reserve
            return lambda rules: check_deal(rules, cards, cause.stockpiles).is_legal
        if call.kind == Breach.MISSED_PLAY or call.why == Why.SPAT_EARLY:
            table = self._stall[1]
        else:
            table = self._table_before(call.called_at) if call.kind == Notice.STILL_A_MOVE else None
        return (lambda rules: not _has_a_play(rules, table)) if table else None

    def of(self, call: Event, rules: Rules) -> Iterator[Clue]:
        """`rules` are those in force."""
        if call.card and call.type in (EventType.SPIT, EventType.PLAY, EventType.ILLEGAL, EventType.TOO_LATE):
            yield from self._of_a_card(call, call.card, rules)
        elif call.type == EventType.RETRACT or call.kind == Notice.WITHDRAWN or is_unfollowed(call):
            self._tops[call.pile] = None
        elif call.type == EventType.ROUND_START or call.kind in (Notice.LOST_TRACK, Notice.FOUND_TABLE):
            self._tops.clear()
        elif is_an_equal_stack(call):  # a move is called on less evidence than a foul, and comes first
            chance = priors.UNUSUAL if call.type == EventType.MOVE else priors.ODD / priors.UNUSUAL
            yield Clue("equal_rank_stacking", lambda rival: 1 if rival.equal_rank_stacking else chance)
        elif call.kind == Breach.TWO_HANDS:
            yield Clue("both_hands", lambda rival: 1 if rival.both_hands else priors.UNUSUAL)
        yield from self._of_a_deal(call, rules)
        yield from self._of_an_ending(call, rules)

    def _of_a_card(self, call: Event, card: Card, rules: Rules) -> Iterator[Clue]:
        on, is_sure = call.on or self._tops.get(call.pile), min(call.evidence.sureness, default=0) > SURE
        self._tops[call.pile] = card if is_sure else None
        if card.is_joker and self._joker_may_be is None:
            self._joker_may_be = set(RANKS)
            yield Clue("wild_jokers", lambda rival: 1 if rival.wild_jokers else RULED_OUT)
        elif rules.wild_jokers and self._joker_may_be is None:
            yield Clue("wild_jokers", lambda rival: len(DECK) / len(rival.deck))
        if call.type == EventType.SPIT and call.t > self._stall[0] + PAUSE_S:
            self._stall = call.t, (table := self._table_before(call.t))
            if table:
                yield Clue("ace_low", partial(_of_a_spit, table, rules))
        if call.type not in (EventType.PLAY, EventType.ILLEGAL) or not (on and is_sure):
            return
        if not rules.both_hands:
            yield Clue("both_hands", lambda rival: 1 - priors.ODD * rival.both_hands)
        if card.is_joker or on.is_joker:
            yield from self._of_a_joker(on if card.is_joker else card, rules)
        elif call.type == EventType.ILLEGAL or check_play(rules, card, on).is_legal:  # or one went down unseen
            yield Clue("ace_low", partial(_of_a_play, card, on, rules))

    def _of_a_joker(self, neighbour: Card, rules: Rules) -> Iterator[Clue]:
        """An ornate ace can be read as a joker every time. It is wild only if no one rank explains its neighbours."""
        if neighbour.is_joker or not self._joker_may_be:
            return
        fitting = {card.rank for card in DECK if check_play(rules, card, neighbour).is_legal}
        is_first, both = len(self._joker_may_be) == len(RANKS), self._joker_may_be & fitting
        self._joker_may_be = both or fitting
        if not is_first:
            as_wild, as_misread = (priors.OVERLOOKED, 1) if both else (1, priors.UNUSUAL)
            yield Clue("wild_jokers", lambda rival: as_wild if rival.wild_jokers else as_misread)

    def _of_a_deal(self, call: Event, rules: Rules) -> Iterator[Clue]:
        """A deal counts once, although it may be pointed out and then be called a foul."""
        if call.why == Why.MISDEALT and not self._is_misdealt and (allows := self.allows(call)):
            self._is_misdealt = True
            yield Clue("short_deal", lambda rival: 1 if allows(rival) else priors.ODD)
        elif call.evidence.finish:
            fewest, was_misdealt, self._is_misdealt = min(call.evidence.finish.dealt.values()), self._is_misdealt, False
            piles = len(deal_for(rules, fewest).stockpiles)
            if not was_misdealt and call.evidence.dealt_for_certain:
                yield Clue(
                    "short_deal", lambda rival: 1 if check_deal(rival, fewest, piles).is_legal else priors.UNUSUAL
                )

    def _of_an_ending(self, call: Event, rules: Rules) -> Iterator[Clue]:
        is_swapped = call.why == Why.SWAPPED
        if (shared := self._shared) and (is_swapped or call.type == EventType.ROUND_END):
            self._shared = None
            yield Clue("slap", partial(_of_the_piles_taken, shared, is_swapped))
        if call.type in (EventType.ROUND_END, EventType.SLAP):
            self._slap = call if call.type == EventType.SLAP else None
        elif call.kind == Notice.WITHDRAWN and not call.card:
            self._shared = None
        elif call.type == EventType.COUNT and (finish := call.evidence.finish) and has_race(rules, finish):
            slap = self._slap
            if slap and slap.player and slap.pile:
                self._shared = _Shared(call, slap)
            if finish.finisher:
                was_raced = slap and (slap.margin_ms is not None or slap.player == finish.finisher.opponent)
                yield Clue("slap", partial(_of_a_race, bool(was_raced)))


def is_an_equal_stack(call: Event) -> bool:
    return bool(call.card and call.evidence.onto and call.card.rank == call.evidence.onto.rank)


def _of_a_play(card: Card, on: Card, in_force: Rules, rules: Rules) -> float:
    """Under strict rules fewer cards fit, so each that does is the likelier."""
    shares = _heard_of(on, in_force, rules)
    return (1 - _FOULS) * shares[card] if card in shares else _FOULS / _NEAR_MISSES


def _of_a_spit(table: Table, in_force: Rules, rules: Rules) -> float:
    """People seldom spit while they could play. They pass over a stack more readily, even where it is allowed."""
    if _has_a_play(rules, table):
        return priors.UNUSUAL
    is_suspected = rules.equal_rank_stacking and not in_force.equal_rank_stacking
    rows = replace(table, centre=dict.fromkeys(Pile, ()))
    return 0.5 if is_suspected and is_stalemate(in_force, rows) and not is_stalemate(rules, rows) else 1


def _of_a_race(was_raced: bool, rules: Rules) -> float:
    if rules.slap == SlapRule.FINISHER_CHOOSES:
        return priors.ODD if was_raced else 1
    return 1 if was_raced else priors.UNUSUAL


def _of_the_piles_taken(shared: _Shared, is_swapped: bool, rules: Rules) -> float:
    count, slap = shared.count, shared.slap
    assert count.evidence.finish
    due = share(rules, count.evidence.finish, slap.player, slap.pile)
    is_as_called = (due.player == count.player) == (due.pile == count.pile)
    return 1 if is_as_called != is_swapped else priors.ODD


def _has_a_play(rules: Rules, table: Table) -> bool:
    cards = [stockpile.top for row in table.rows.values() for stockpile in row if stockpile.top]
    return any(check_play(rules, card, on).is_legal for card in cards for pile in Pile if (on := table.top(pile)))


@lru_cache(REMEMBERED)
def _heard_of(on: Card, in_force: Rules, rules: Rules) -> dict[Card, float]:
    """Each fitting card's share of the calls.

    One that the umpire takes for a foul is called only half as often. So is one on its own rank, which may pass for the
    card beneath.
    """
    fitting, allowed = playable(rules)[on].difference(JOKERS), playable(in_force)[on]
    heard = {card: 1 if card.rank != on.rank and card in allowed else 0.5 for card in fitting}
    return {card: share / sum(heard.values()) for card, share in heard.items()}
