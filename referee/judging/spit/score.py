"""Keeps each player's count from round to round.

Nobody can see how thick a pile is, so counts come from arithmetic alone. Beside the likeliest count it
keeps every count that is still possible. What the table shows narrows those, so an estimate can become exact.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache

from referee.judging.events import Event, EventType
from referee.judging.evidence import Evidence
from referee.judging.tally import UNKNOWN, Laid, Tally
from referee.rules.cards import DECK, Pile, Player
from referee.rules.deal import Deal
from referee.rules.house import Rules
from referee.rules.spit.deals import deal_for
from referee.rules.spit.match import EVEN, Finish, Share, has_race, share, split

_ANY = frozenset(range(1, len(DECK)))
_PLAYS_PER_SPIT = 9  # typical, for guessing at what was missed


class Score:
    def __init__(self, rules: Rules, a_has: int | None = None) -> None:
        self.round = 1
        self.is_assumed = a_has is None  # nothing but habit says that this deal is the first
        self.earlier = Tally()  # of this round, from before the table was last found
        self.misdealt = False
        self._rules = rules
        self._likeliest = a_has or EVEN
        self._possible = frozenset({self._likeliest})
        self._swapped: int | None = None  # A's count if the piles were taken the other way round

    @property
    def cards(self) -> dict[Player, int]:
        """As dealt for this round."""
        return split(self._likeliest)

    @property
    def is_estimate(self) -> bool:
        return len(self._possible) > 1

    def stockpiles(self, player: Player) -> tuple[int, ...] | None:
        """None unless it is certain."""
        options = {deal.stockpiles for deal in self._deals(player)}
        return options.pop() if len(options) == 1 and not self.misdealt else None

    def reserve(self, player: Player) -> range:
        """The sizes it may have been dealt at."""
        sizes = [deal.reserve for deal in self._deals(player)]
        return range(UNKNOWN) if self.misdealt else range(min(sizes), max(sizes) + 1)

    def allows(self, player: Player, stockpiles: range) -> bool:
        return any(len(deal.stockpiles) in stockpiles for deal in self._deals(player))

    def learn(self, player: Player, fits: Callable[[Deal], bool], *, for_certain: bool = True) -> None:
        """Keeps the counts whose deal fits what was seen. If none does, the count was wrong or may have been."""
        fitting = {n for n in _ANY if fits(deal_for(self._rules, split(n)[player]))}
        if not fitting or (self._possible & fitting and not for_certain):
            return
        self._possible = (self._possible & fitting) or frozenset(fitting)
        if for_certain:
            self._likeliest = min(self._possible, key=lambda n: abs(n - self._likeliest))
        else:
            self._possible |= {self._likeliest}

    def swap_if(self, stockpiles: Mapping[Player, range]) -> bool:
        """Follows the players if the layout shows that they took the piles the other way round."""
        if self._swapped is None or self._swapped not in _ANY:
            return False
        deals = {player: deal_for(self._rules, cards) for player, cards in split(self._swapped).items()}
        if swapped := all(len(deals[player].stockpiles) in stockpiles[player] for player in Player):
            self._likeliest, self._possible, self._swapped = self._swapped, frozenset({self._swapped}), None
        return swapped

    def take_up(self, number: int, a_has: int, estimate: bool) -> None:
        self._likeliest, self._possible, self._swapped = a_has, _ANY if estimate else frozenset({a_has}), None
        self.round, self.is_assumed = number, False

    def go_back_to(self, before: "Score") -> None:
        """The layout was misjudged, so what has been learnt from it since that copy was made is wrong."""
        vars(self).update(vars(before))

    def join_late(self) -> None:
        self.earlier += Tally(doubt=UNKNOWN)
        self._possible = _ANY if self.is_assumed else self._possible

    def skip_round(self) -> None:
        """The next deal is on the table, and the last round's end was never seen."""
        self._next_round(self._likeliest, _ANY, None)

    def start(self, t: float, now: float, *, again: bool = False) -> Event:
        evidence = Evidence(dealt_again=again)
        event = Event(t=t, called_at=now, type=EventType.ROUND_START, round=self.round, evidence=evidence)
        return replace(event, cards=self.cards, estimate=self.is_estimate)

    def finish(self, tally: Tally, finisher: Player | None, in_rows: Mapping[Player, int]) -> tuple[Finish, int]:
        """The table's counts as the round ends, and how many cards out they may be."""
        deals = {player: deal_for(self._rules, cards) for player, cards in self.cards.items()}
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
        left = {p: self.cards[p] - sum(card.player == p for card in laid) for p in Player}
        piles = {pile: sum(card.pile == pile for card in laid) for pile in Pile}
        return Finish(self.cards, left, piles, finisher), tally.doubt

    def settle(self, finish: Finish, doubt: int, first: Player | None, touched: Pile | None, t: float) -> Event:
        """Shares out the piles. The event is the count, or the win; the caller sets when it was called."""
        shared = share(self._rules, finish, first, touched)
        other_way = (
            finish.left[Player.A] + finish.piles[shared.pile.other if shared.player == Player.A else shared.pile]
        )
        outcomes = {shared.cards[Player.A]}
        if first is None and (has_race(self._rules, finish) or not shared.winner):
            outcomes.add(other_way)
        offsets = {n - self._likeliest + slip for n in self._possible for slip in range(-2 * doubt, 2 * doubt + 1)}
        possible = {outcome + offset for outcome in outcomes for offset in offsets}
        event = Event(t=t, called_at=t, type=EventType.WIN, round=self.round, estimate=len(possible) > 1)
        event = replace(
            event, evidence=Evidence(finish=finish, doubt=doubt, dealt_for_certain=not self.is_estimate, chosen=touched)
        )
        if shared.winner:
            self._next_round(EVEN, frozenset({EVEN}), None)
            self.round, self.is_assumed = 1, bool(event.estimate)
            return replace(event, player=shared.winner)
        likeliest = min(max(shared.cards[Player.A], min(_ANY)), max(_ANY))
        self._next_round(likeliest, frozenset({likeliest, *(possible & _ANY)}), other_way)
        return as_count(event, self._rules, replace(shared, cards=self.cards), finish, self.is_estimate)

    def _next_round(self, likeliest: int, possible: frozenset[int], swapped: int | None) -> None:
        self._likeliest, self._possible, self._swapped = likeliest, possible, swapped
        self.round, self.earlier, self.is_assumed, self.misdealt = self.round + 1, Tally(), False, False

    def _deals(self, player: Player) -> list[Deal]:
        return _deals(self._rules, self._possible, player)


def as_count(event: Event, rules: Rules, shared: Share, finish: Finish, estimate: bool) -> Event:
    """`event` gives the times, the round and the evidence."""
    deals = {player: deal_for(rules, count) for player, count in shared.cards.items()}
    event = replace(event, type=EventType.COUNT, player=shared.player, pile=shared.pile, piles=finish.piles)
    return replace(event, cards=shared.cards, deals=deals, estimate=estimate)


@lru_cache(64)
def _deals(rules: Rules, possible: frozenset[int], player: Player) -> list[Deal]:
    return [deal_for(rules, split(n)[player]) for n in possible]
