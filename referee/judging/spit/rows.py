"""What can happen in a player's row."""

import math
from collections.abc import Callable, Iterator, Mapping

from referee.judging import centre, priors
from referee.judging.cards import Action, Came, Known, Step, Threshold, breach, put_right
from referee.judging.decoder import LEAST
from referee.judging.events import EventType
from referee.judging.scales import (
    LANDS_BEFORE_SEEN_S,
    LONG_S,
    MOMENT_S,
    PAUSE_S,
    SAME_PLACE,
    SIDE_BY_SIDE,
    TABLE_REACH,
    TRIP_S,
)
from referee.judging.spit.depths import Depths
from referee.judging.spit.table import Row, Slot, SpitTable
from referee.judging.tracks import Tracks
from referee.rules.cards import DECK, Player
from referee.rules.spit.round import check_new_stockpile, check_stacking
from referee.tracking.observations import Shows, Track

_SLOTS_TRIED = 3  # for a card that was never read
_HELD_S = 4.0  # a card that has been missing for longer is more likely buried in the centre


class Rows:
    def __init__(self, tracks: Tracks, depths: Depths, levels: Mapping[Player, float]) -> None:
        self._tracks, self._depths, self._levels = tracks, depths, levels

    def lifts(
        self, row: Row, by: float, threshold: Threshold, suits: Callable[[Known], float]
    ) -> Iterator[tuple[float, Known, Row]]:
        """Each card that could have been brought somewhere by then, its chance, and the row without it.

        Only those are given that clear the threshold, when that chance is multiplied by how well the card `suits`.
        """
        for number, slot in enumerate(row.slots):
            if slot.faces and threshold.admits(suited := suits(slot.faces[-1])):
                chance = self._tracks.could_leave(slot.faces[-1], by)
                if threshold.admits(chance * suited):
                    yield chance, *self.lifted(row, number)
        for card in row.in_hand:
            if threshold.admits(suits(card)):
                yield 1.0, card, row._replace(in_hand=tuple(other for other in row.in_hand if other is not card))
        for card in row.lost:
            if threshold.admits((chance := 1.0 if by - card.t < _HELD_S else priors.ODD) * suits(card)):
                yield chance, card, row._replace(lost=tuple(other for other in row.lost if other is not card))

    def never_read(
        self, table: SpitTable, player: Player, by: float, but: int | None = None
    ) -> list[tuple[float, Row]]:
        """The likeliest slots from which a card was turned up and brought somewhere by then, without being read."""
        row = table.row(player)
        ways = [(priors.NEVER_READ, row)] if self._depths.unfound(table, player) and but is None else []
        slots = [n for n, slot in enumerate(row.slots) if not slot.faces and slot.cleared < by - TRIP_S and n != but]
        more = self._depths.more(table, player, by - 2 * TRIP_S) if slots else []
        for n in slots:
            slot, shown = row.slots[n], self._tracks.beneath(row.slots[n].at, by - TRIP_S)
            was_watched = any(one.on_top > by - MOMENT_S and one.back_in_view < by - TRIP_S for one in shown)
            chance = priors.NEVER_READ * more[n] * (priors.RARE if was_watched else 1)
            ways.append((chance, row.with_slot(n, slot._replace(turned=slot.turned + 1, cleared=by - MOMENT_S))))
        return sorted(ways, key=lambda way: -way[0])[:_SLOTS_TRIED]

    def lifted(self, row: Row, number: int) -> tuple[Known, Row]:
        slot = row.slots[number]
        card, seen = slot.faces[-1], self._tracks.seen(slot.faces[-1])
        under = (*slot.faces[:-2], slot.faces[-2]._replace(rest=None, t=seen)) if len(slot.faces) > 1 else ()
        home = card.home if card.goes_back else slot.at
        lifted = Known(card.tracks, None, card.owner, seen, card.came, card.fits, card.goes_back, home)
        return lifted, row.with_slot(number, Slot(slot.at, under, slot.turned, seen, slot.is_used_up))

    def explain(self, table: SpitTable, track: Track, threshold: Threshold) -> Iterator[Step[SpitTable]]:
        player = Player.A if track.at.imag > 0 else Player.B
        row, off_line = table.row(player), abs(track.at.imag - self._levels[player])
        number = min(range(len(row.slots)), key=lambda n: abs(row.slots[n].at.real - track.at.real), default=0)
        # A card that is turned up may come down well off its stockpile, where there is no room for another.
        if row.slots and abs(row.slots[number].at.real - track.at.real) < (
            SAME_PLACE if row.slots[number].faces else SIDE_BY_SIDE
        ):
            off_line = min(off_line, abs(track.at.imag - row.slots[number].at.imag))
        else:
            number = len(row.slots)
        here = math.exp(-((off_line / SAME_PLACE) ** 2) / 2) * (abs(track.at.real) < TABLE_REACH)
        # However close the rows lie, nobody lets a stockpile overlap a centre pile.
        here *= priors.ODD if any(abs(track.at - pile) < SIDE_BY_SIDE for pile in self._tracks.piles) else 1
        if here < LEAST or not threshold.admits(here * len(DECK)):
            return
        if number == len(row.slots):
            row = row.with_slot(number, Slot(track.at, cleared=track.since - PAUSE_S))
        table, slot = table.with_row(player, row), row.slots[number]
        starts = [Step(here, table)]
        if slot.faces:
            card, without = self.lifted(row, number)
            leaves = self._tracks.could_leave(slot.faces[-1], track.since) * (
                1 if track.since - card.t > TRIP_S else priors.ODD
            )
            starts.append(
                Step(here * leaves / 2, table.with_row(player, without._replace(in_hand=(*row.in_hand, card))))
            )
        for start in starts:
            if threshold.admits(start.chance * len(DECK)):
                after = threshold.after(start.chance)
                yield from map(
                    start.then, self._arrivals(start.table, player, number, track, after, start is starts[0])
                )

    def _arrivals(
        self, table: SpitTable, player: Player, number: int, track: Track, threshold: Threshold, as_it_was: bool
    ) -> Iterator[Step[SpitTable]]:
        tracks, row, t = self._tracks, table.row(player), centre.landed_at(track)
        slot = row.slots[number]

        def put(table: SpitTable, row: Row, card: Known, turned: int = 0, is_used_up: bool = False) -> SpitTable:
            was, card = row.slots[number], card.seen_as(track.id)._replace(t=t, came=Came.DEALT, fits=None)
            is_used_up = is_used_up or (was.is_used_up and not turned)
            now = Slot(track.at, (*was.faces, card), was.turned + turned, was.cleared, is_used_up)
            return table.with_row(player, row.with_slot(number, now))

        def comes_home(card: Known) -> float:
            """On its way home a card passes over other slots."""
            return (
                1
                if _is_home(card, track)
                else centre.covers(tracks, slot.faces, track) * (1 if track.let_go else priors.UNUSUAL)
            )

        more = 0 if slot.faces else self._depths.more(table, player, track.since)[number]
        if slot.faces:
            top = slot.faces[-1]
            again = slot._replace(at=track.at, faces=(*slot.faces[:-1], top.seen_as(track.id)))
            chance = tracks.likeness(top, track) * (1 if top.rest is None else priors.UNUSUAL * track.is_settled)
            yield Step(chance, table.with_row(player, row.with_slot(number, again)))
        else:
            is_unfound = not slot.turned and not slot.is_used_up and self._depths.unfound(table, player)
            chance = 0.5 if is_unfound else max(more, priors.RARE)
            novelty = tracks.novelty(table.cards(), track)
            if threshold.admits(chance * novelty):
                yield Step(chance * novelty, put(table, row, Known((), None, player, t), turned=1))
            if threshold.admits(is_free := novelty * priors.MOVE * (1 - more)):
                for chance, without in self.never_read(table, player, t, number):
                    moved = Action(EventType.MOVE, t, player, card := Known((track.id,), track.id, player, t))
                    yield Step(is_free * chance, put(table, without, card, is_used_up=True), (moved,))
        for pile, heap in enumerate(table.piles):
            for depth in (1, 2):
                if (
                    len(heap) >= depth
                    and (card := heap[-depth]).owner == player
                    and (alike := tracks.likeness(card, track)) > 0.5
                ):
                    back = put(
                        _taken_off(table, pile, depth),
                        _with_own(row, heap[-depth:][1:], player),
                        card._replace(goes_back=False),
                    )
                    chance = alike * centre.takes_back(tracks, heap[-depth:], track.since - LANDS_BEFORE_SEEN_S)
                    yield Step(
                        chance * comes_home(card), back, centre.retractions(tracks, heap[-depth:], pile, track.since)
                    )
        for leaves, card, without in self.lifts(
            row, track.since, threshold.after(priors.TAKE_BACK), lambda card: tracks.likeness(card, track)
        ):
            chance = leaves * tracks.likeness(card, track)
            is_own_top = slot.faces[-1:] and slot.faces[-1].tracks == card.tracks
            if is_own_top:
                continue
            is_home = _is_home(card, track)
            moved = Action(EventType.MOVE, t, player, card.seen_as(track.id))
            if card.came != Came.DEALT or (is_home and not card.goes_back):  # taken back, or put down where it lay
                yield Step(
                    chance * priors.MOVE * comes_home(card) * (as_it_was or card.came != Came.DEALT),
                    put(table, without, card._replace(goes_back=False)),
                )
            elif is_home:
                yield Step(
                    chance * priors.TAKE_BACK,
                    put(table, without, card._replace(goes_back=False)),
                    (moved, put_right(t, player)),
                )
            else:
                for way in self._moves(table.with_row(player, without), number, more, moved, track):
                    is_legal = not way.actions
                    after = put(table, without, card._replace(goes_back=not is_legal), is_used_up=way.table)
                    stacked = moved._replace(onto=slot.faces[-1]) if slot.faces else moved
                    yield Step(chance * way.chance, after, (stacked, *way.actions))

    def _moves(self, table: SpitTable, number: int, more: float, moved: Action, track: Track) -> Iterator[Step[bool]]:
        """The ways to move a card to that slot. Each says whether the slot was empty, and holds its foul, if any."""
        assert moved.card and moved.player
        row = table.row(moved.player)
        tracks, rules, slot, name = self._tracks, self._tracks.rules, row.slots[number], self._tracks.name(moved.card)
        if slot.faces:
            verdict = check_stacking(rules, name, tracks.name(slot.faces[-1]))
            last_seen = tracks.seen(slot.faces[-1])
            has_left = any(one.since > last_seen for one in tracks.beneath(track.at, last_seen, track.since))
            covers = centre.covers(tracks, slot.faces, track) * (priors.RARE if has_left else 1)
            if rules.equal_rank_stacking:
                yield Step(covers * priors.MOVE * tracks.same_rank(moved.card, slot.faces[-1]), False)
            if verdict.is_foul:
                foul = breach(moved.t, moved.player, verdict, moved.card)._replace(onto=slot.faces[-1])
                yield Step(covers * priors.FOUL, False, (foul,))
            return
        on_a_back = breach(moved.t, moved.player, check_stacking(rules, name, None), moved.card)
        shown = tracks.beneath(track.at, slot.cleared, track.since)[-1:]
        is_back = [
            one.shows == Shows.BACK and abs(one.at - track.at) < SAME_PLACE and one.on_top > track.since - 2 * TRIP_S
            for one in shown
        ]
        # A slot that was out of sight may have lost its last card meanwhile.
        is_full = more * (1 if any(is_back) else 1 - priors.NEVER_READ if not shown else priors.NEVER_READ)
        yield Step(priors.FOUL * is_full, False, (on_a_back,))
        if any(
            abs(tracks.faces[earlier].at - track.at) < SAME_PLACE
            for earlier in moved.card.tracks[:-1]
            if tracks.faces[earlier].let_go
        ):
            yield Step(
                priors.UNUSUAL * is_full, False
            )  # it goes back where it lay, so the move from there was the foul
        full = self._depths.more(table, moved.player, track.since + LONG_S) if len(row.slots) > rules.stockpiles else []
        # A card that lies well off its stockpile gets a slot of its own, but two stockpiles cannot overlap.
        taken, others = [track.at.real], []
        chances = [
            1.0 if len(other.faces) > 1 or any(tracks.seen(top) > track.since for top in other.faces) else chance
            for other, chance in zip(row.slots, full, strict=False)
        ]
        for chance, other in sorted(zip(chances, row.slots, strict=False), key=lambda pair: -pair[0]):
            if all(abs(other.at.real - x) > SIDE_BY_SIDE for x in taken):
                taken.append(other.at.real)
                others.append(chance)
        crowded = math.prod(sorted(others)[-rules.stockpiles :]) if len(others) >= rules.stockpiles else 0
        yield Step(priors.MOVE * (1 - is_full) * (1 - crowded), True)
        if crowded:
            verdict = check_new_stockpile(rules, name, rules.stockpiles + 1)
            yield Step(priors.FOUL * crowded, True, (breach(moved.t, moved.player, verdict, moved.card),))


def _is_home(card: Known, track: Track) -> bool:
    return card.home is not None and abs(card.home.real - track.at.real) < SAME_PLACE


def _taken_off(table: SpitTable, pile: int, depth: int) -> SpitTable:
    return table.with_pile(pile, table.piles[pile][:-depth])


def _with_own(row: Row, cards: tuple[Known, ...], player: Player) -> Row:
    return row._replace(in_hand=(*row.in_hand, *(card._replace(rest=None) for card in cards if card.owner == player)))
