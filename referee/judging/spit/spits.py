"""What can come of a card from a reserve: was it time to spit, and did both?"""

from collections.abc import Iterator
from dataclasses import replace
from statistics import mode

from referee.judging import priors
from referee.judging.cards import Bar, Came, Deed, Known, Step, breach, put_right
from referee.judging.events import EventType
from referee.judging.spit.depths import Depths
from referee.judging.spit.position import Position
from referee.judging.spit.score import Score
from referee.judging.spit.table import Lone, SpitTable
from referee.judging.tracks import Tracks
from referee.rules.cards import Player
from referee.rules.spit.round import check_lone_spit, check_spits, open_move
from referee.rules.spit.stalemate import is_stalemate

_TOGETHER_S = 1.0  # between the two cards of one "spit!"
_AGREES_S = 1.5  # it takes the players this long to agree that they are stuck
_FOLLOWS_S = 2.5  # the time allowed to follow a spit that was due


class Spits:
    def __init__(self, tracks: Tracks, depths: Depths, score: Score) -> None:
        self._tracks, self._depths, self._score = tracks, depths, score

    def has_a_reserve(self, table: SpitTable, player: Player) -> float:
        dealt, earlier = self._score.reserve(player), self._score.earlier
        spat = len(table.laid(player, Came.SPAT)) + earlier.by(player, spat=True)
        if table.row(player).has_no_reserve or spat >= dealt.stop - 1:
            return priors.MISCOUNT
        unseen = earlier.doubt + 2 * sum(card.came == Came.STRAY for heap in table.piles for card in heap)
        return 1 - priors.MISCOUNT / 3 if spat + unseen < dealt.start else 0.5

    def spit(self, table: SpitTable, pile: int, card: Known, bar: Bar) -> Iterator[Step[SpitTable]]:
        assert card.owner
        if not bar.admits(1):
            return
        player, lone, heap = card.owner, table.lone, table.piles[pile]
        card = card._replace(came=Came.SPAT)
        chance = self.has_a_reserve(table, player)
        spat: tuple[Deed, ...] = (Deed(EventType.SPIT, card.t, player, card, pile),)
        if lone and lone.pile != pile and lone.card.owner != player:
            if lone.is_called:
                spat += (put_right(card.t, player),)
            elif not (verdict := check_spits(lone.open_move)).is_legal:
                spat += (breach(lone.card.t, None, verdict)._replace(could_move=lone.could_move),)
            paired = table.with_row(player, table.row(player)._replace(has_no_reserve=False, was_asked=False))
            chance = max(self.has_a_reserve(paired, player), priors.SPIT_EARLY)
            yield Step(chance, paired.with_pile(pile, (*heap, card))._replace(lone=None), spat)
            return
        spits = [
            n for n, cards in enumerate(table.piles) for one in cards if (one.owner, one.came) == (player, Came.SPAT)
        ]
        usual = mode([*spits[::-1], int(player == Player.B)])
        alone = self.has_a_reserve(table, player.opponent) < 0.5
        chance *= 1 if pile == usual or alone else priors.CHANGE_PILE ** min(1 + spits.count(usual), 3)
        chance *= priors.FOUL if lone and not lone.is_called else 1
        lone = Lone(card, pile, None, ())
        if heap:
            position = Position(self._tracks, self._depths, table, card.t)
            has_paused = min(card.t - max(top.t for top in table.tops), _AGREES_S) / _AGREES_S
            if not bar.admits(chance * (priors.SPIT_EARLY + priors.SPIT * (no_play := position.no_play()))):
                return
            chance *= (
                priors.SPIT_EARLY
                + priors.SPIT
                * no_play
                * (1 if position.stalled(0.5) else priors.SPIT_EARLY * 3)
                * max(has_paused, 0) ** 3
            )
            if position.has_surely_a_move():
                rules, lay = self._tracks.rules, position.for_the_rules(0.5)
                movers = [p for p in Player if not is_stalemate(rules, replace(lay, rows={**lay.rows, p.opponent: ()}))]
                lone = Lone(card, pile, open_move(rules, lay), tuple(movers))
        elif alone:  # or else the other's card is waited for
            verdict = check_lone_spit(None, other_has_reserve=False, on_empty_place=bool(table.tops))
            if verdict.is_foul:
                card, chance = card._replace(owed=True), chance * priors.FOUL
                spat += (breach(card.t, player, verdict, card),)
        yield Step(chance, table.with_pile(pile, (*heap, card))._replace(lone=lone), spat)

    def due(self, table: SpitTable) -> float:
        """When a spit that has no partner must be judged."""
        lone = table.lone
        if lone is None or lone.is_called:
            return float("inf")
        return lone.card.t + (_FOLLOWS_S if lone.is_late else _TOGETHER_S)

    def judge_lone(self, table: SpitTable) -> Iterator[Step[SpitTable]]:
        lone = table.lone
        assert lone and lone.card.owner
        player, heap, other = lone.card.owner, table.piles[lone.pile], table.piles[1 - lone.pile]
        at = next((n for n, card in enumerate(heap) if card.t == lone.card.t), None)
        if at is None:
            yield Step(priors.FOUL * 3, table._replace(lone=None))
            return
        has_reserve, rival = self.has_a_reserve(table, player.opponent), table.row(player.opponent)
        if (
            not lone.is_late
            and other
            and other[-1].t < lone.card.t
            and self._tracks.on_top(other[-1]) < lone.card.t + _TOGETHER_S
        ):
            for step in self.spit(table, 1 - lone.pile, Known((), None, player.opponent, lone.card.t), Bar([0], 1)):
                yield step._replace(chance=step.chance * priors.unseen(_TOGETHER_S) / 2)
        # Something that came down on the other pile at that moment may have been the partner after all.
        is_plain = all(abs(card.t - lone.card.t) > _TOGETHER_S or card.came == Came.PLAYED for card in other[-3:])
        # A card that fits may have come from the row unread, and that looks just the same.
        is_plain &= not at or self._tracks.fits(heap[at], heap[at - 1]) < 0.5
        # Only a story in which the other has a reserve goes on waiting for them.
        verdict = check_lone_spit(lone.open_move, other_has_reserve=lone.is_late)
        foul = (breach(lone.card.t, player, verdict, lone.card),) * is_plain
        if verdict.is_legal:
            gone = table.with_row(player.opponent, rival._replace(has_no_reserve=True))
            yield Step(1 - has_reserve, gone._replace(lone=None))
            yield Step(has_reserve * priors.FOUL * 3, table._replace(lone=lone._replace(is_late=True)))
        elif lone.open_move:
            owed = table.with_pile(lone.pile, (*heap[:at], heap[at]._replace(owed=True), *heap[at + 1 :]))
            yield Step(priors.FOUL * 3, owed._replace(lone=None), foul)
        else:
            asked = table.with_row(player.opponent, rival._replace(has_no_reserve=True, was_asked=True))
            yield Step(0.5, asked._replace(lone=lone._replace(is_called=True)), foul)
