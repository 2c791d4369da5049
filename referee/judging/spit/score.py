"""Keeps each player's count from round to round.

What the round has shown so far is always weighed against the count as it stood before the deal, so whatever the stories
take back is taken back here too.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from referee.capture.arrays import Array
from referee.judging import priors
from referee.judging.events import Event, EventType, Notice, notice
from referee.judging.evidence import Evidence
from referee.judging.scales import RULED_OUT, SURE
from referee.judging.spit.count import Count, Way, about, errors, exactly, likeliest, out_by
from referee.judging.spit.holdings import Holdings
from referee.judging.tally import UNKNOWN, Laid, Shown, Tally
from referee.rules.cards import Pile, Player
from referee.rules.causes import Cause, Why
from referee.rules.house import Rules
from referee.rules.spit.deals import deal_for
from referee.rules.spit.match import Finish, Share, has_race, share, split, wins_outright

_PLAYS_PER_SPIT = 9  # typical, for guessing at what was missed


class _Deals(NamedTuple):
    """One player's, for each of A's counts."""

    stockpiles: Array
    in_row: Array
    reserve: Array


class _Won(NamedTuple):
    call: Event
    shared: Share
    otherwise: Score  # if the winner had cards after all


class Score:
    def __init__(self, rules: Rules, a_has: int | None = None) -> None:
        self.rules = rules
        self._won: _Won | None = None  # until the next deal
        self._begin(1, Count.unnamed(exactly(a_has or rules.half, len(rules.deck))), estimate=False)
        self.is_assumed = a_has is None  # nothing but habit says that this deal is the first

    def _begin(self, number: int, count: Count, *, estimate: bool) -> None:
        self.round, self.is_assumed, self.is_estimate = number, False, estimate
        self.earlier = Tally()  # of this round, from before the table was last found
        self.rows: Mapping[Player, range] = {}  # how many stockpiles each was seen to deal
        self.is_misdealt = False
        self._is_turned: bool | None = False  # None until it is asked
        self.count = self._before = count
        self._said, self._shown, self._fits = count.likeliest, tuple[Shown, ...](), np.ones(self._deck + 1)

    def play_by(self, rules: Rules) -> None:
        self.rules = rules
        if more := (self._deck - self.count.deck) // 2:
            self._before, self.count = (count.with_deck(self._deck) for count in (self._before, self.count))
            self._said, self._fits, self._won = self._said + more, np.ones(self._deck + 1), None

    @property
    def _deck(self) -> int:
        return len(self.rules.deck)

    def _even(self, lost: float = priors.RARE) -> Count:
        return Count.unnamed(exactly(self.rules.half, self._deck), lost)

    @property
    def cards(self) -> dict[Player, int]:
        """As dealt for this round."""
        return split(self.count.likeliest, self._deck)

    @property
    def may_be_any(self) -> bool:
        """Nothing but habit says that this deal is a match's first, or the win before it may have been false."""
        return self.is_assumed or self._won is not None

    def stockpiles(self, player: Player) -> tuple[int, ...] | None:
        """None unless it is sure."""
        return _stockpiles(self.rules, self.count, player) if not self.is_misdealt else None

    def has_more_than(self, player: Player, spits: int) -> float:
        """The chance that their reserve was larger than that."""
        return 0.5 if self.is_misdealt else _has_more_than(self.rules, self.count, player, spits)

    def chance_of(self, player: Player, stockpiles: range) -> float:
        """That the rules have them deal so many."""
        return _deals_so_many(self.rules, self.count, player, stockpiles)

    def see(self, tally: Tally, no_reserve: Collection[Player] = (), finisher: Player | None = None) -> None:
        """Takes all of the round so far. Those with `no_reserve` have let the other spit alone."""
        fits = self._fits_rows()
        for player in Player:
            deals, spat = _deals(self.rules, player), tally.by(player, spat=True)
            spare = deals.reserve - spat
            fits *= out_by(np.minimum(spare, 0), priors.ODD) * out_by(
                np.maximum(spare, 0) * (player in no_reserve), tally.doubt
            )
            fits *= out_by(deals.in_row - tally.by(player, spat=False), tally.doubt + 1) if player == finisher else 1
        self._shown, self._fits, self._is_turned = tally.shown, fits, None if self.round > 1 else False
        self.count = self._before_or_uneven().given(tally.shown, fits)
        self.is_estimate = self.count.chance < SURE
        self.is_misdealt = any(self.chance_of(player, stockpiles) < SURE for player, stockpiles in self.rows.items())

    def is_turned_round(self) -> bool:
        """The cards that each has shown were the other's."""
        if self._is_turned is None:
            turned = self._before_or_uneven().given([card.turned_round() for card in self._shown], self._fits[::-1])
            self._is_turned = turned.evidence - self.count.evidence > math.log(SURE / (1 - SURE) / priors.RARE)
        return self._is_turned

    def turn_round(self) -> None:
        """What has been seen of this round is put down to the other player."""
        self.earlier, self.rows = self.earlier.turned_round(), {p.opponent: shown for p, shown in self.rows.items()}
        self.see(self.earlier)

    def recount(self, now: float) -> list[Event]:
        """Once the cards have shown that the last count was wrong."""
        count = self.count
        if self.is_estimate or self.is_assumed or count.likeliest == self._said:
            return []
        self._said, cause = count.likeliest, Cause(Why.SWAPPED, a_has=count.likeliest)
        if not count.ways[0].is_swapped:
            cause = replace(self._proof(), a_has=count.likeliest)
        event = notice(now, Notice.RECOUNT, replace(cause, deck=self._deck))
        return [replace(event, chance=count.chance, evidence=Evidence(dealt_for_certain=True))]

    def take_up(self, number: int, a_has: int, estimate: bool) -> None:
        ways = [way for way in self._before.ways if likeliest(way.holdings.counts) == a_has and way.weight > RULED_OUT]
        if not estimate:
            self._before = self._before.told(a_has)
        elif ways and self._before.chances[a_has] < SURE:
            self._before = Count.of(ways)
        else:
            self._before = Count.unnamed(about(a_has, 1, self._deck), priors.UNUSUAL)
        self.count, self._said = self._before, a_has
        self.round, self.is_assumed, self.is_estimate = number, False, estimate

    def close_the_match(self) -> None:
        """The players have spoken since the win, so no deal can take it back."""
        self._won = None

    def join_late(self) -> None:
        self.earlier += Tally(doubt=UNKNOWN)
        if self.is_assumed:
            self.count = self._before = self._even(lost=1)
            self.is_estimate = True

    def skip_round(self) -> None:
        """The next deal is on the table, and the last round's end was never seen."""
        self._begin(self.round + 1, Count.unnamed(about(self.count.likeliest, UNKNOWN // 2, self._deck)), estimate=True)

    def start(self, t: float, now: float, *, again: bool = False) -> Event:
        evidence = Evidence(dealt_again=again)
        event = Event(t=t, called_at=now, type=EventType.ROUND_START, round=self.round, evidence=evidence)
        return replace(event, cards=self.cards, estimate=self.is_estimate)

    def disproves_the_win(self, tally: Tally, now: float) -> tuple[Event, Event] | None:
        """At a deal, which may be the next of the same match. Gives the win, and the count that takes its place."""
        if not (won := self._won):
            return None
        self._won, otherwise = None, won.otherwise
        otherwise.rows = self.rows
        otherwise.see(tally)
        sure, fresh = min(won.call.chance or 0, 1 - RULED_OUT), self._before.given(tally.shown, self._fits_rows())
        if math.log((1 - sure) / max(sure, RULED_OUT)) + otherwise.count.evidence - fresh.evidence < 0:
            return None
        vars(self).update(vars(otherwise), _said=otherwise.count.likeliest)
        assert won.call.evidence.finish
        finish = _giving(won.call.evidence.finish, self.count.likeliest - won.shared.cards[Player.A])
        call = replace(
            won.call, called_at=now, chance=self.count.chance, evidence=replace(won.call.evidence, finish=finish)
        )
        return won.call, as_count(call, self.rules, replace(won.shared, cards=self.cards), finish, self.is_estimate)

    def finish(self, tally: Tally, finisher: Player | None, in_rows: Mapping[Player, int]) -> tuple[Finish, int]:
        """The table's counts as the round ends, and how many cards out they may be."""
        deals = {player: deal_for(self.rules, cards) for player, cards in self.cards.items()}
        in_use = {card.pile for card in tally.laid}
        known = list(Player) if tally.doubt >= UNKNOWN else [finisher] if finisher else []
        played = {p: sum(deals[p].stockpiles) - in_rows[p] for p in known if self.stockpiles(p) or tally.doubt}
        played = {p: n if p == finisher else max(n, tally.by(p, spat=False)) for p, n in played.items()}
        tally = tally.shared_out(played)
        unseen = sum(played[p] - tally.by(p, spat=False) for p in played)
        tally = tally.mended(played)
        laid = list(tally.laid)
        for player, pile in zip(Player, Pile, strict=True):
            if tally.doubt >= UNKNOWN:
                spits = unseen // _PLAYS_PER_SPIT + (not any(card.spat for card in tally.laid if card.pile == pile))
                laid += [Laid(player, pile, True)] * min(spits, deals[player].reserve - tally.by(player, spat=True))
        has_one_pile = not self.is_estimate and not all(deal.reserve for deal in deals.values())
        if has_one_pile and len(in_use) == 1:
            laid = [replace(card, pile=min(in_use)) for card in laid]
        left = {p: self.cards[p] - sum(card.player == p for card in laid) for p in Player}
        piles = {pile: sum(card.pile == pile for card in laid) for pile in Pile}
        return Finish(self.cards, left, piles, finisher), tally.doubt

    def settle(
        self,
        finish: Finish,
        doubt: int,
        first: Player | None,
        touched: Pile | None,
        t: float,
        sure: float | None = None,
        rivals: Sequence[tuple[float, Finish]] = (),
    ) -> Event:
        """Shares out the piles. The event is the count, or the win; the caller sets when it was called.

        `sure` is the chance that `finish` is right, and `rivals` are those of other stories, with their weights.
        """
        rules, sure = self.rules, (1 - RULED_OUT) / (1 + doubt) if sure is None else sure
        shared = share(rules, finish, first, touched)
        a_has, a_takes = shared.cards[Player.A], shared.pile if shared.player == Player.A else shared.pile.other
        wrong = errors(
            sure,
            doubt,
            self._deck,
            [(w, share(rules, one, first, touched).cards[Player.A] - a_has) for w, one in rivals],
        )
        seen = self.count if self.count.seen else self._as_ruled().given((), self._fits)
        ruled, other = (seen.after(finish, pile, wrong) for pile in (a_takes, a_takes.other))
        is_undecided = first is None and (has_race(rules, finish) or not shared.winner)
        chances = (ruled.counts + other.counts) / 2 if is_undecided else ruled.counts
        if finish.finisher and shared.winner and wins_outright(rules, finish):
            chance = 1 - self.has_more_than(finish.finisher, 0)
        else:
            a_has = a_has if shared.winner else min(max(a_has, 1), self._deck - 1)
            shared, chance = replace(shared, cards=split(a_has, self._deck)), float(chances[a_has])
        evidence = Evidence(
            finish=finish, doubt=max(doubt, int(sure < SURE)), dealt_for_certain=not self.is_estimate, chosen=touched
        )
        event = Event(t=t, called_at=t, type=EventType.WIN, round=self.round, chance=chance, evidence=evidence)
        swapped = 0.5 if is_undecided else priors.UNUSUAL
        # Cards may be counted out afresh, and then their names say nothing.
        ways = [Way(1 - swapped, ruled), Way(swapped, other, True), Way(RULED_OUT, Holdings.unnamed(ruled.counts))]
        self._begin(self.round + 1, Count.of(ways[:1] if shared.winner else ways), estimate=chance < SURE)
        if not shared.winner:
            self._said = a_has
            return as_count(event, rules, shared, finish, self.is_estimate)
        event = replace(event, player=shared.winner, estimate=self.is_estimate)
        self._won = _Won(event, shared, copy(self))
        self._begin(1, self._even(), estimate=False)
        self.is_assumed = bool(event.estimate)
        return event

    def question(self, count: Event) -> Event:
        """For whoever has fewer to count."""
        assert count.cards
        player = min(Player, key=count.cards.__getitem__)
        chances = self.count.chances if player == Player.A else self.count.chances[::-1]
        others = [n for n in np.argsort(-chances).tolist() if n != count.cards[player]]
        cause = Cause(Why.HOW_MANY, likely=(count.cards[player], *others[: len(Player) + 1]))
        return notice(count.called_at, Notice.QUESTION, cause, player)

    def _as_ruled(self) -> Count:
        """With no card to tell, the piles are taken to have gone to those who earned them."""
        return Count.of([way for way in self._before.ways if not way.is_swapped or way.weight > 2 * priors.UNUSUAL])

    def _before_or_uneven(self) -> Count:
        """A first deal that only an uneven count would give is taken for one from the middle of a match."""
        fits = self._fits_rows()
        return self._even(lost=1) if self.is_assumed and fits[self.rules.half] < fits.max() == 1 else self._before

    def _fits_rows(self) -> Array:
        fits = np.ones(self._deck + 1)
        for player, shown in self.rows.items():
            due = _deals(self.rules, player).stockpiles
            fits *= priors.MISDEAL ** (np.maximum(shown.start - due, 0) + np.maximum(due - shown[-1], 0))
        return fits

    def _proof(self) -> Cause:
        """The card that is most plainly on the wrong side, if any is."""
        names, owners = self.count.seen[0].names, self._before.ways[0].holdings.owners
        gained = Player.A if self.count.likeliest > self._before.likeliest else Player.B
        theirs = np.array(
            [(card.from_a > SURE, card.from_a < 1 - SURE)[gained == Player.B] for card in self._shown], float
        )
        moved = (theirs @ names) * (1 - owners if gained == Player.A else owners)
        card = self.rules.deck[moved.argmax()]
        return Cause(Why.RECOUNTED, card, player=gained) if moved.max() > 0.5 else Cause(Why.RECOUNTED)


def as_count(event: Event, rules: Rules, shared: Share, finish: Finish, estimate: bool) -> Event:
    """`event` gives the times, the round and the evidence."""
    deals = {player: deal_for(rules, count) for player, count in shared.cards.items()}
    event = replace(event, type=EventType.COUNT, player=shared.player, pile=shared.pile, piles=finish.piles)
    return replace(event, cards=shared.cards, deals=deals, estimate=estimate)


def _giving(finish: Finish, to_a: int) -> Finish:
    return replace(finish, left={Player.A: finish.left[Player.A] + to_a, Player.B: finish.left[Player.B] - to_a})


@lru_cache
def _stockpiles(rules: Rules, count: Count, player: Player) -> tuple[int, ...] | None:
    in_row = _deals(rules, player).in_row
    is_sure = count.chances @ (in_row == in_row[count.likeliest]) > SURE
    return deal_for(rules, split(count.likeliest, count.deck)[player]).stockpiles if is_sure else None


@lru_cache
def _has_more_than(rules: Rules, count: Count, player: Player, spits: int) -> float:
    return float(count.chances @ (_deals(rules, player).reserve > spits))


@lru_cache
def _deals_so_many(rules: Rules, count: Count, player: Player, stockpiles: range) -> float:
    due = _deals(rules, player).stockpiles
    return float(count.chances @ ((stockpiles.start <= due) & (due < stockpiles.stop)))


@cache
def _deals(rules: Rules, player: Player) -> _Deals:
    deck = len(rules.deck)
    deals = [deal_for(rules, split(a_has, deck)[player]) for a_has in range(deck + 1)]
    return _Deals(*np.array([(len(deal.stockpiles), sum(deal.stockpiles), deal.reserve) for deal in deals]).T)
