"""Spit, for the decoder: every way to explain a card that appears, and every way to settle what is overdue."""

from collections.abc import Hashable, Iterator, Mapping
from functools import partial

from referee.judging import centre, likelihood, priors
from referee.judging.cards import Action, Came, Known, Step, Threshold, breach
from referee.judging.centre import Heap
from referee.judging.events import EventType
from referee.judging.looks import Zone
from referee.judging.scales import BEAT_S, LONG_S, LOOK_S, MOMENT_S, NEGLIGIBLE, TRIP_S, UNLIKE
from referee.judging.spit.depths import Depths
from referee.judging.spit.rows import Rows
from referee.judging.spit.score import Score
from referee.judging.spit.spits import Spits
from referee.judging.spit.table import Slot, SpitTable
from referee.judging.tracks import Tracks
from referee.judging.visits import Sign, Visit
from referee.rules.cards import DECK, Player
from referee.rules.spit.round import TWO_HANDS, laid_with_another, on_the_empty_place
from referee.tracking.observations import STILL_THERE, Track

_UNSEEN_AT_MOST = 2  # cards, in one visit
_WAYS = 4  # to settle what is overdue, that are worked out


class SpitModel:
    def __init__(self, tracks: Tracks, score: Score, levels: Mapping[Player, float], saw_the_deal: bool) -> None:
        self.depths = Depths(tracks, score, saw_the_deal)
        self.spits = Spits(tracks, self.depths, score)
        self._tracks, self._score, self._saw_the_deal = tracks, score, saw_the_deal
        self._rows, self._centre = Rows(tracks, self.depths, levels), (levels[Player.B] / 2, levels[Player.A] / 2)

    def counts(self, table: SpitTable) -> Hashable:
        return tuple(map(len, table.piles)), sum(card.owner == Player.A for heap in table.piles for card in heap)

    def explain(self, table: SpitTable, track: Track, threshold: Threshold) -> Iterator[Step[SpitTable]]:
        zone = Zone.CENTRE if self._centre[0] < track.at.imag < self._centre[1] else Zone.ROW
        yield Step(centre.passing(self._tracks, track, table.loose() + table.tops, zone), table)
        yield from self._rows.explain(table, track, threshold)
        for near, pile in centre.nearby(track.at, self._tracks.piles):
            if threshold.admits(near * len(DECK)):
                yield from map(Step(near, table).then, self._on_pile(table, pile, track, threshold.after(near)))

    def elapse(self, table: SpitTable, t: float) -> list[Step[SpitTable]]:
        ways = self.spits.judge_lone(table) if self.spits.due(table) < t else self._overdue(table, t)
        steps = [way.then(later) for way in ways if way.chance > NEGLIGIBLE for later in self.elapse(way.table, t)]
        return sorted(steps, key=lambda step: -step.chance)[:_WAYS] if steps else [Step(1.0, table)]

    def _on_pile(self, table: SpitTable, pile: int, track: Track, threshold: Threshold) -> Iterator[Step[SpitTable]]:
        tracks, heap = self._tracks, table.piles[pile]
        for step in centre.seen_again(tracks, heap, pile, track):
            if threshold.admits(step.chance):
                after = _in_hands(table.with_pile(pile, step.table), heap[len(step.table) :], track.since)
                yield Step(step.chance, after, step.actions)
        covers, novelty = centre.covers(tracks, heap, track), tracks.novelty(table.cards(), track)
        yield _onto(table, pile, centre.stray(tracks, heap, pile, track), covers)
        if not heap and not self._saw_the_deal:
            yield Step(priors.PLAY * novelty, table.with_pile(pile, (Known((track.id,), track.id, None, track.since),)))
        at_most = 2 * max(novelty, priors.PLAY * tracks.likest(table.loose(), track))
        for before in self._unseen(table, pile, track, threshold.after(covers * at_most), _UNSEEN_AT_MOST):
            start = before._replace(chance=before.chance * covers)
            yield from map(start.then, self._lands(start.table, pile, track, novelty, threshold.after(start.chance)))

    def _unseen(
        self, table: SpitTable, pile: int, track: Track, threshold: Threshold, most: int
    ) -> Iterator[Step[SpitTable]]:
        """The table as it is, and with cards that were laid on that pile and covered before they could be seen."""
        yield Step(1.0, table)
        tracks, heap = self._tracks, table.piles[pile]
        ago = track.since - BEAT_S
        visit = tracks.visit(heap[-1], track.since) if heap else Visit(ago, ago, track.since, Sign.GONE)
        t = max((visit.began + visit.ended) / 2 - LOOK_S, ago)
        for player, by_the_arms in zip(Player, track.under, strict=True) if most else ():
            odds = min(likelihood.unseen(visit, by_the_arms), 1)
            # Those odds are for any card, and only one that fits can have been played.
            known = min(odds * tracks.choice / priors.PLAY, 1)

            def chance_of(card: Known, known: float = known) -> float:
                is_another = tracks.likeness(card, track) < len(DECK) * UNLIKE
                return known * priors.PLAY * tracks.fits(card, heap[-1]) * is_another

            lifts = self._rows.lifts(table.row(player), track.since - LOOK_S, threshold, chance_of) if heap else ()
            for leaves, card, without in lifts:
                laid = card._replace(t=min(max(t, card.t + LOOK_S), centre.landed_at(track) - NEGLIGIBLE))
                play = next(centre.played(tracks, heap, pile, laid))
                step = _onto(table.with_row(player, without), pile, play, leaves * known)
                yield from map(step.then, self._unseen(step.table, pile, track, threshold.after(step.chance), most - 1))
            if most == _UNSEEN_AT_MOST and threshold.admits(odds):
                stranger, unread = Known((), None, player, t), Step(odds, table)
                yield from map(unread.then, self.spits.spit(table, pile, stranger, threshold.after(odds)))
                yield from map(unread.then, self._never_read(table, pile, stranger, threshold.after(odds)))

    def _lands(
        self, table: SpitTable, pile: int, track: Track, novelty: float, threshold: Threshold
    ) -> Iterator[Step[SpitTable]]:
        tracks, t, other = self._tracks, centre.landed_at(track), table.piles[1 - pile]
        hands = {player: centre.by_hand(track, player) for player in Player}
        for player, hand in hands.items():
            alike = partial(tracks.likeness, track=track)
            for leaves, card, without in self._rows.lifts(
                table.row(player), track.since, threshold.after(hand * priors.PLAY), alike
            ):
                start = Step(hand * leaves * alike(card), table.with_row(player, without))
                yield from map(start.then, self._plays(start.table, pile, card, track))
        for player, hand in hands.items():
            stranger, new = Known((track.id,), track.id, player, t), Step(hand * novelty, table)
            yield from map(new.then, self.spits.spit(table, pile, stranger, threshold.after(new.chance)))
            yield from map(new.then, self._never_read(table, pile, stranger, threshold.after(new.chance)))
        if (
            other and other[-1].owner and tracks.likeness(other[-1], track) > len(DECK) * UNLIKE
        ):  # moved to the other pile
            chance = tracks.likeness(other[-1], track) * centre.takes_back(tracks, other[-1:], track.since)
            start = Step(
                chance, table.with_pile(1 - pile, other[:-1]), centre.retractions(tracks, other[-1:], 1 - pile, t)
            )
            yield from map(start.then, self._plays(start.table, pile, other[-1], track))

    def _plays(self, table: SpitTable, pile: int, lifted: Known, track: Track) -> Iterator[Step[SpitTable]]:
        assert lifted.owner
        tracks, heap, player = self._tracks, table.piles[pile], lifted.owner
        card = lifted.seen_as(track.id)._replace(t=centre.landed_at(track))
        table = table._replace(lone=None) if table.lone and table.lone.is_called else table
        if not heap:
            card = card._replace(came=Came.PLAYED, goes_back=True)
            is_one_pile = any(self._score.has_more_than(p, 0) < 0.5 or table.row(p).has_no_reserve for p in Player)
            foul = Action(EventType.ILLEGAL, card.t, player, card, pile, None, on_the_empty_place(tracks.name(card)))
            yield Step(priors.ILLEGAL * is_one_pile, table.with_pile(pile, (card,)), (foul,))
            return
        on, before = heap[-1], tracks.visit(heap[-2:][0], track.since)
        is_hurried = on.rest is None and on.owner == player and before.hidden_s < TRIP_S  # for two trips
        left_early = lifted.t < before.began - MOMENT_S and tracks.faces[card.tracks[-2]].gone < before.began
        for step in centre.played(tracks, heap, pile, card):
            yield self._one_handed(_onto(table, pile, step, priors.UNUSUAL ** (is_hurried * (1 + left_early))), pile)
            if is_hurried and left_early and on.tracks and step.actions[0].type == EventType.PLAY:
                foul = breach(card.t, player, laid_with_another(tracks.name(card)), card)
                upper = step.table[-1]._replace(goes_back=True, fits=None)
                yield _onto(table, pile, Step(step.chance, (*heap, upper), (*step.actions, foul)), 2)

    def _one_handed(self, step: Step[SpitTable], pile: int) -> Step[SpitTable]:
        """One hand cannot leave a card on each pile at the same moment."""
        heap, other = step.table.piles[pile], step.table.piles[1 - pile]
        card, beside = heap[-1], other[-1] if other else None
        if (
            self._tracks.rules.both_hands
            or not beside
            or (beside.owner, beside.came) != (card.owner, Came.PLAYED)
            or abs(beside.t - card.t) > LOOK_S
        ):
            return step
        were_seen = card.rest is not None and beside.rest is not None
        are_timed = were_seen and all(self._tracks.visit(h[-2:][0], h[-1].t).hidden_s < TRIP_S for h in (heap, other))
        notice = (breach(card.t, card.owner, TWO_HANDS),) if are_timed else ()
        return Step(step.chance * (priors.ODD if are_timed else 0.5), step.table, step.actions + notice)

    def _never_read(self, table: SpitTable, pile: int, card: Known, threshold: Threshold) -> Iterator[Step[SpitTable]]:
        """A card that was turned up and played without being read in its row."""
        assert card.owner
        tracks, heap = self._tracks, table.piles[pile]
        if heap and threshold.admits(
            priors.NEVER_READ * (priors.PLAY * tracks.choice * tracks.fits(card, heap[-1]) + priors.ILLEGAL)
        ):
            for chance, without in self._rows.never_read(table, card.owner, card.t):
                for step in list(centre.played(tracks, heap, pile, card, tracks.choice))[: None if card.tracks else 1]:
                    yield self._one_handed(_onto(table.with_row(card.owner, without), pile, step, chance), pile)

    def _overdue(self, table: SpitTable, t: float) -> Iterator[Step[SpitTable]]:
        """The first card that left its slot a while ago and has not been seen to come down."""
        tracks = self._tracks
        for player in Player:
            row, loose = table.row(player), []
            if row.in_hand and row.in_hand[0].t + LONG_S < t:
                loose.append((row.in_hand[0], row._replace(in_hand=row.in_hand[1:])))
            for number, slot in enumerate(row.slots):
                if slot.faces and tracks.seen(slot.faces[-1]) + BEAT_S < t and self._missed(slot) + MOMENT_S < t:
                    loose.append(self._rows.lifted(row, number))
            for card, without in loose[:1]:
                yield Step(
                    priors.PLAY if card.t < tracks.long_blind else priors.LOST,
                    table.with_row(player, without._replace(lost=(*without.lost, card))),
                )
                for pile, heap in enumerate(table.piles):
                    if heap and (visit := tracks.visit(heap[-1], card.t + TRIP_S)).sign < Sign.STAYED:
                        play = next(
                            centre.played(tracks, heap, pile, card._replace(t=max(visit.began, card.t) + MOMENT_S))
                        )
                        yield _onto(table.with_row(player, without), pile, play, 1)
                return

    def _missed(self, slot: Slot) -> float:
        """When the slot was first seen without its top card."""
        if rest := self._tracks.rest(slot.faces[-1]):
            return rest.gone
        shown = self._tracks.beneath(slot.at, slot.faces[-1].t)
        return min((one.since for one in shown if one.is_settled and one.since > slot.faces[-1].t), default=STILL_THERE)


def _onto(table: SpitTable, pile: int, step: Step[Heap], times: float) -> Step[SpitTable]:
    return Step(step.chance * times, table.with_pile(pile, step.table), step.actions)


def _in_hands(table: SpitTable, cards: Heap, t: float) -> SpitTable:
    """Cards that were taken off a pile, on their way back to their rows. A spit goes back to its reserve."""
    for card in cards:
        if card.owner and card.came != Came.SPAT:
            row = table.row(card.owner)
            table = table.with_row(card.owner, row._replace(in_hand=(*row.in_hand, card._replace(rest=None, t=t))))
    return table
