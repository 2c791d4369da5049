"""Judges each "spit!": was it time, and did both spit?"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from referee.judging.cards import Known
from referee.judging.events import Event, breach, put_right
from referee.judging.evidence import Evidence
from referee.judging.landings import LANDS_BEFORE_SEEN_S
from referee.judging.spit.centre import TOGETHER_S, Centre
from referee.judging.spit.position import Position
from referee.judging.spit.rows import Row
from referee.judging.spit.score import Score
from referee.rules.cards import Pile, Player
from referee.rules.house import Rules
from referee.rules.spit.actions import Spit
from referee.rules.spit.round import check_spits
from referee.rules.spit.stalemate import is_stalemate
from referee.rules.spit.table import Table

_FOLLOWS_S = 2.5  # the time allowed to follow a spit that was due


@dataclass
class _Lone:
    """A spit that has no partner so far."""

    card: Known
    spit: Spit
    before: Table
    too_soon: bool
    other_top: Known | None
    judged: bool = False
    called: bool = False


class SpitJudge:
    def __init__(
        self, rules: Rules, score: Score, centre: Centre, rows: dict[Player, Row], call: Callable[[Event], None]
    ) -> None:
        self._rules, self._score, self._centre, self._rows, self._call = rules, score, centre, rows, call
        self._lone: _Lone | None = None
        self._asked: set[Player] = set()  # to follow a spit, and has not: the count may be wrong, so once is enough

    @property
    def lacks_a_partner(self) -> bool:
        return self._lone is not None

    def spat(self, player: Player, pile: Pile, now: float) -> None:
        """Call as soon as the card has been laid."""
        card, spit, lone = self._centre.piles[pile].cards[-1], Spit(player, pile), self._lone
        if lone and lone.spit.pile != pile and (self._centre.awaited or not lone.judged):
            self._lone = self._centre.awaited = None
            lone.card.must_go_back = False
            verdict = check_spits(self._rules, lone.before, [lone.spit, spit])
            self._asked.discard(player)
            if lone.called:
                self._call(put_right(now, player))
            elif lone.too_soon:
                evidence = Evidence(could_move=tuple(p for p in Player if self._could_move(lone.before, p)))
                self._call(replace(breach(_landed(lone.card), now, None, verdict), evidence=evidence))
            return
        under = {p: under[-1] for p in Pile if (under := [c for c in self._centre.piles[p].cards if c is not card])}
        position = Position(self._rules, self._rows, under)
        # A card turned up or moved since the spit says nothing about whether it was due.
        unchanged = all(row.is_as_it_was(card.top.since) for row in self._rows.values())
        too_soon = bool(under) and unchanged and position.shows_a_move()
        before = replace(position.table(), reserves=dict.fromkeys(Player, (card.card,)))
        self._lone = _Lone(card, spit, before, too_soon, under.get(pile.other))
        self._centre.awaited = None if too_soon or self._left(player.opponent).stop <= 1 else player.opponent

    def update(self, now: float) -> None:
        lone, centre = self._lone, self._centre
        if lone is None:
            return
        own, other = centre.piles[lone.spit.pile], centre.piles[lone.spit.pile.other]
        if lone.card not in own.cards:
            self._lone = centre.awaited = None
            return
        played_on = any(top.was_played and top.top.since > lone.card.top.since for top in centre.tops.values())
        if not lone.judged and not other.waiting:
            wait = TOGETHER_S if lone.too_soon else 0.8 if played_on else _FOLLOWS_S
            unchanged_until = lone.other_top.top.seen if lone.other_top else now
            lone.judged = unchanged_until > lone.card.top.since + wait
            if lone.judged:
                self._judge(lone, now)
        if played_on and (lone.judged or centre.tops.get(other.name) is not lone.other_top):
            if lone.judged and not lone.too_soon:
                self._learn_that_reserve_is_gone(lone.spit.player.opponent, lone.called)
            self._lone = centre.awaited = None

    def _judge(self, lone: _Lone, now: float) -> None:
        player, other = lone.spit.player, self._centre.piles[lone.spit.pile.other]
        beside = lone.other_top
        if (
            beside
            and beside.top.since > lone.card.top.since - TOGETHER_S
            and (beside.earlier is None or beside.unexplained)
        ):
            return  # something did come down on the other pile, and may have been a spit
        came = other.touched[player.opponent] > lone.card.top.since - TOGETHER_S  # perhaps with a card we missed
        has_reserve = self._left(player.opponent).start > 0 and player.opponent not in self._asked
        stayed_away = has_reserve and (lone.other_top or not came)
        opens_a_pile = lone.other_top and not lone.before.centre[lone.spit.pile] and self._centre.has_one_pile
        if not any(lone.before.centre.values()) and self._score.reserve(player.opponent).start == 0:
            self._centre.has_one_pile = True
        table = lone.before if lone.too_soon else replace(lone.before, rows=dict.fromkeys(Player, ()))
        if not stayed_away:
            table = replace(table, reserves={**table.reserves, player.opponent: ()})
        verdict = check_spits(self._rules, table, [lone.spit])
        if verdict.is_foul and (lone.too_soon or stayed_away or opens_a_pile):
            lone.called = True
            if stayed_away and not lone.too_soon:
                self._asked.add(player.opponent)
            lone.card.must_go_back = lone.card.blamed = lone.too_soon or not stayed_away
            self._call(breach(_landed(lone.card), now, player, verdict, lone.card.card))

    def _could_move(self, table: Table, player: Player) -> bool:
        return not is_stalemate(self._rules, replace(table, rows={**table.rows, player.opponent: ()}))

    def _left(self, player: Player) -> range:
        """How many cards the reserve may still hold."""
        tally, dealt = self._score.earlier + self._centre.tally(), self._score.reserve(player)
        spat = tally.by(player, spat=True)
        unseen = 2 * (len(tally.gaps) + tally.doubt)  # a card that was not followed, and one under it, may be spits
        return range(max(dealt.start - spat - unseen, 0), dealt.stop - spat)

    def _learn_that_reserve_is_gone(self, player: Player, called_a_foul: bool) -> None:
        tally = self._score.earlier + self._centre.tally()
        if tally.is_clean and not self._score.misdealt:
            spat = tally.by(player, spat=True)
            self._score.learn(player, lambda deal: deal.reserve == spat, for_certain=not called_a_foul)


def _landed(card: Known) -> float:
    return card.top.since - LANDS_BEFORE_SEEN_S
