"""What can come of a card from a reserve: was it time to spit, and did both?"""

from collections.abc import Iterator
from dataclasses import replace

from referee.judging import priors
from referee.judging.cards import Action, Came, Known, Step, Threshold, breach, put_right
from referee.judging.events import EventType
from referee.judging.scales import BEAT_S, LOOK_S, MOMENT_S, PAUSE_S
from referee.judging.spit.depths import Depths
from referee.judging.spit.position import Position
from referee.judging.spit.score import Score
from referee.judging.spit.table import Lone, SpitTable
from referee.judging.tracks import Tracks
from referee.judging.visits import Sign
from referee.rules.cards import Player
from referee.rules.spit.round import check_lone_spit, check_spits, open_move
from referee.rules.spit.stalemate import is_stalemate

_AGREES_S = 1.5  # it takes the players this long to agree that they are stuck


class Spits:
    def __init__(self, tracks: Tracks, depths: Depths, score: Score) -> None:
        self._tracks, self._depths, self._score = tracks, depths, score

    def has_a_reserve(self, table: SpitTable, player: Player) -> float:
        score = self._score
        spat = len(table.laid(player, Came.SPAT)) + score.earlier.by(player, spat=True)
        unseen = score.earlier.doubt + 2 * table.strays
        chance = (score.has_more_than(player, spat) + score.has_more_than(player, spat + unseen)) / 2
        return min(max(chance * (not table.row(player).has_no_reserve), priors.RARE), 1 - priors.RARE)

    def spit(self, table: SpitTable, pile: int, card: Known, threshold: Threshold) -> Iterator[Step[SpitTable]]:
        assert card.owner
        if not threshold.admits(1):
            return
        player, lone, heap = card.owner, table.lone, table.piles[pile]
        is_partner = lone and lone.pile != pile and lone.card.owner != player
        paused = min(max(card.t - max([top.t for top in table.tops]), 0) / _AGREES_S, 1) ** 2 if heap else 1
        if heap and not is_partner and not threshold.admits(priors.FOUL + priors.SPIT * (1 + priors.ODD) * paused):
            return
        card = card._replace(came=Came.SPAT)
        spat: tuple[Action, ...] = (Action(EventType.SPIT, card.t, player, card, pile),)
        if lone and is_partner:
            if lone.is_called:
                spat += (put_right(card.t, player),)
            elif not (verdict := check_spits(lone.open_move)).is_legal:
                spat += (breach(lone.card.t, None, verdict)._replace(could_move=lone.could_move),)
            paired = table.with_row(player, table.row(player)._replace(has_no_reserve=False, was_asked=False))
            chance = max(self.has_a_reserve(paired, player), priors.FOUL)
            yield Step(chance, paired.with_pile(pile, (*heap, card))._replace(lone=None), spat)
            return
        spits = [
            n for n, cards in enumerate(table.piles) for one in cards if (one.owner, one.came) == (player, Came.SPAT)
        ]
        latest_first = [*spits[::-1], int(player == Player.B)]
        usual = max(latest_first, key=latest_first.count)
        alone = self.has_a_reserve(table, player.opponent) < 0.5
        chance = self.has_a_reserve(table, player)
        chance *= 1 if pile == usual or alone else priors.UNUSUAL ** min(1 + spits.count(usual), 2)
        chance *= priors.FOUL if lone and not lone.is_called else 1
        lone = Lone(card, pile, None, ())
        if heap:
            position = Position(self._tracks, self._depths, table, card.t)
            if not threshold.admits(chance * (priors.FOUL + priors.SPIT * (no_play := position.no_play()))):
                return
            stuck = no_play * priors.ODD + position.stalled()  # they may overlook a move in a row
            chance *= priors.FOUL + priors.SPIT * stuck * paused
            if not threshold.admits(chance):
                return
            if position.has_surely_a_move():
                rules, lay = self._tracks.rules, position.for_the_rules(0.5)
                movers = [p for p in Player if not is_stalemate(rules, replace(lay, rows={**lay.rows, p.opponent: ()}))]
                lone = Lone(card, pile, open_move(rules, lay), tuple(movers))
        elif alone:  # or else the other's card is waited for
            verdict = check_lone_spit(None, other_has_reserve=False, on_empty_place=bool(table.tops))
            if verdict.is_foul:
                card, chance = card._replace(goes_back=True), chance * priors.FOUL
                spat += (breach(card.t, player, verdict, card),)
        yield Step(chance, table.with_pile(pile, (*heap, card))._replace(lone=lone), spat)

    def due(self, table: SpitTable) -> float:
        """When a spit that has no partner must be judged."""
        lone = table.lone
        if lone is None or lone.is_called:
            return float("inf")
        return lone.card.t + (PAUSE_S if lone.is_late else BEAT_S)

    def judge_lone(self, table: SpitTable) -> Iterator[Step[SpitTable]]:
        lone = table.lone
        assert lone and lone.card.owner
        player, heap, other = lone.card.owner, table.piles[lone.pile], table.piles[1 - lone.pile]
        at = next((n for n, card in enumerate(heap) if card.t == lone.card.t), None)
        if at is None:
            yield Step(priors.LEFT_ALONE, table._replace(lone=None))
            return
        has_reserve, rival = self.has_a_reserve(table, player.opponent), table.row(player.opponent)
        if (
            not lone.is_late
            and other
            and other[-1].t < lone.card.t
            and (unseen := self._unseen_on(other[-1], lone.card.t))
        ):
            partner = Known((), None, player.opponent, lone.card.t)
            for step in self.spit(table, 1 - lone.pile, partner, Threshold([0], 1)):
                yield step._replace(chance=step.chance * unseen)
        # Something that came down on the other pile at that moment may have been the partner after all.
        is_plain = all(abs(card.t - lone.card.t) > BEAT_S or card.came == Came.PLAYED for card in other[-2:])
        # Only a story in which the other has a reserve goes on waiting for them.
        verdict = check_lone_spit(lone.open_move, other_has_reserve=lone.is_late)
        blamed = breach(lone.card.t, player, verdict, lone.card)._replace(on=heap[at - 1] if at else None)
        foul = (blamed,) if is_plain else ()
        if verdict.is_legal:
            gone = table.with_row(player.opponent, rival._replace(has_no_reserve=True))
            yield Step(1 - has_reserve, gone._replace(lone=None))
            yield Step(has_reserve * priors.LEFT_ALONE, table._replace(lone=lone._replace(is_late=True)))
        elif lone.open_move:
            marked = table.with_pile(lone.pile, (*heap[:at], heap[at]._replace(goes_back=True), *heap[at + 1 :]))
            yield Step(priors.SPITS_AHEAD, marked._replace(lone=None), foul)
        else:
            asked = table.with_row(player.opponent, rival._replace(has_no_reserve=True, was_asked=True))
            yield Step(1.0, asked._replace(lone=lone._replace(is_called=True)), foul)

    def _unseen_on(self, top: Known, t: float) -> float:
        """That a spit came down on that card then: its pile has been hidden since, or it looks just like it."""
        if self._tracks.visit(top, t + BEAT_S - MOMENT_S).sign < Sign.STAYED:
            return priors.SPIT / 2
        was_visited = any(self._tracks.visit(top, t + after).hidden_s > LOOK_S for after in (0, MOMENT_S))
        return priors.ODD if was_visited else 0
