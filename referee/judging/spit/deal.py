"""Waits in silence while the cards are dealt, then holds the layout to each player's count."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from referee.judging.events import Event, EventType, Notice, breach, holdings, notice
from referee.judging.spit.score import Score
from referee.rules.cards import Player
from referee.rules.house import Rules
from referee.rules.spit.deals import Deal, check_deal
from referee.tracking.views import NEVER, Shows, TableView

_READY_S = 0.3
_REMIND_S = 3.0  # hands off a wrong layout for this long: they think that it is done


class DealJudge:
    def __init__(self, rules: Rules, score: Score, call: Callable[[Event], None]) -> None:
        self.laid_out: TableView | None = None  # before any hand went to the centre
        self._rules, self._score, self._call = rules, score, call
        self._ready = self._reminded = False

    def wait(self, view: TableView) -> None:
        if all(max(pile.touched.values()) < view.t for pile in view.piles):
            self.laid_out = view
        tops = [place.top for place in view.places if place.top and place.shows != Shows.NOTHING]
        still = view.t - max((top.since for top in tops), default=view.t)
        hands_off = view.t - max((t for place in view.places for t in place.touched.values()), default=NEVER)
        shown = {player: _stockpiles(view, player) for player in Player}
        wrong = [p for p in Player if not self._score.allows(p, range(shown[p].start, shown[p].start + 1))]
        finished = not wrong and max(piles.start for piles in shown.values()) >= self._rules.stockpiles
        if not self._ready and still > _READY_S and (finished or (self._score.is_assumed and hands_off > _REMIND_S)):
            self._ready = True
            self._call(notice(view.t, Notice.FOUND_TABLE, "I can see the deal. One, two, three, spit!"))
        elif min(still, hands_off) > _REMIND_S and not self._reminded and not self._ready:
            for player in wrong if self._is_sure(view) else ():
                self._reminded = True
                verdict = check_deal(self._rules, self._score.cards[player], shown[player].start)
                self._call(replace(breach(view.t, view.t, player, verdict), type=EventType.NOTICE))

    def carry_on_from(self, other: "DealJudge") -> None:
        self._ready, self._reminded = other._ready, other._reminded

    def judge(self, view: TableView, now: float) -> None:
        """At the opening spit. `view` is the last before it."""
        score, shown = self._score, {player: _stockpiles(view, player) for player in Player}
        seen = [player for player in Player if _is_all_in_view(view, player)]
        wrong = [player for player in seen if not score.allows(player, shown[player])]
        if wrong and not score.is_estimate and score.swap_if(shown):
            reason = f"The piles were taken the other way round. {holdings(score.cards, False)}"
            self._call(notice(now, Notice.RECOUNT, reason))
            return
        if score.is_assumed and [shown[player].start for player in seen] == [4, 4] and self._rules.stockpiles == 5:
            score.misdealt = True
            reason = "Both rows have four stockpiles. If that is your house rule, start me with it."
            self._call(notice(now, Notice.UNSURE, reason))
            return
        sure = self._is_sure(view)
        if wrong and score.is_estimate and not score.is_assumed:
            score.misdealt = True  # or the count is far out; either way no call may rest on it
        for player in seen:
            too_many = shown[player].start > self._rules.stockpiles
            if player in wrong and (sure or too_many):
                score.misdealt = True
                verdict = check_deal(self._rules, score.cards[player], shown[player].start)
                self._call(breach(view.t, now, player, verdict))
            score.learn(player, partial(_has, shown[player]), for_certain=not score.misdealt)

    def _is_sure(self, view: TableView) -> bool:
        in_view = all(_is_all_in_view(view, player) for player in Player)
        return in_view and not self._score.is_assumed and not self._score.is_estimate


def _has(stockpiles: range, deal: Deal) -> bool:
    return len(deal.stockpiles) in stockpiles


def _stockpiles(view: TableView, player: Player) -> range:
    """From the fewest there may be to the most, since a back is a reserve or a top not yet turned up."""
    shows = [place.shows for place in view.rows[player]]
    return range(shows.count(Shows.FACE), shows.count(Shows.FACE) + shows.count(Shows.BACK) + 1)


def _is_all_in_view(view: TableView, player: Player) -> bool:
    """The row has been seen since it last changed, and has no gap where a card may have been overlooked."""
    tops = [place.top for place in view.rows[player] if place.top and place.shows != Shows.NOTHING]
    steps = np.diff(sorted(top.quad[:, 0].mean() for top in tops))
    even = len(steps) == 0 or steps.max() < 1.7 * max(steps.min(), 1.1)
    return bool(tops) and bool(even) and view.rows_seen[player] > max(top.since for top in tops) + 0.1
