"""What can happen in a player's row."""

import math
from collections.abc import Callable, Iterator, Mapping

from referee.judging import centre, priors
from referee.judging.cards import Bar, Came, Deed, Known, Step, breach, put_right
from referee.judging.events import EventType
from referee.judging.spit.depths import Depths
from referee.judging.spit.table import Row, Slot, SpitTable
from referee.judging.tracks import Tracks
from referee.rules.cards import DECK, Player
from referee.rules.spit.round import check_new_stockpile, check_stacking
from referee.tracking.observations import Shows, Track

SAME_SLOT = 0.62  # card widths along the row
_CROOKED = 0.6  # card widths that a card typically lies off the line of its row
_SIDE_BY_SIDE = 0.9  # card widths
_ON_A_PILE = 0.9  # card widths from its middle
_HELD_S = 4.0  # a card that has been missing for longer is more likely buried in the centre
_CARRIED_S = 0.2  # the least from the centre to a slot
_ONE_TRIP_S = 0.5  # the least in which a hand takes one card away and brings another


class Rows:
    def __init__(self, tracks: Tracks, depths: Depths, levels: Mapping[Player, float]) -> None:
        self._tracks, self._depths, self._levels = tracks, depths, levels

    def lifts(
        self, row: Row, by: float, bar: Bar, suits: Callable[[Known], float]
    ) -> Iterator[tuple[float, Known, Row]]:
        """Each card that could have been brought somewhere by then, its chance, and the row without it.

        Only those are given that clear the bar, when that chance is multiplied by how well the card `suits`.
        """
        for number, slot in enumerate(row.slots):
            if slot.faces and bar.admits(
                (chance := self._tracks.could_leave(slot.faces[-1], by)) * suits(slot.faces[-1])
            ):
                yield chance, *self.lifted(row, number)
        for card in row.in_hand:
            if bar.admits(suits(card)):
                yield 1.0, card, row._replace(in_hand=tuple(other for other in row.in_hand if other is not card))
        for card in row.lost:
            if bar.admits((chance := 1.0 if by - card.t < _HELD_S else priors.LOST) * suits(card)):
                yield chance, card, row._replace(lost=tuple(other for other in row.lost if other is not card))

    def never_read(
        self, table: SpitTable, player: Player, by: float, but: int | None = None
    ) -> list[tuple[float, Row]]:
        """The likeliest slots from which a card was turned up and brought somewhere by then, without being read."""
        row = table.row(player)
        ways = [(priors.NEVER_READ, row)] * (bool(self._depths.unfound(table, player)) and but is None)
        slots = [
            n for n, slot in enumerate(row.slots) if not slot.faces and slot.cleared < by - _ONE_TRIP_S and n != but
        ]
        more = self._depths.more(table, player, by - 2 * _ONE_TRIP_S) if slots else []
        for n in slots:
            slot, shown = row.slots[n], self._tracks.beneath(row.slots[n].at, by - _ONE_TRIP_S)
            was_watched = any(one.on_top > by - 0.3 and one.back_in_view < by - _ONE_TRIP_S for one in shown)
            chance = priors.NEVER_READ * more[n] * (priors.STILL_SHOWING if was_watched else 1)
            ways.append((chance, row.with_slot(n, slot._replace(turned=slot.turned + 1, cleared=by - 0.3))))
        return sorted(ways, key=lambda way: -way[0])[:3]

    def lifted(self, row: Row, number: int) -> tuple[Known, Row]:
        slot = row.slots[number]
        card, seen = slot.faces[-1], self._tracks.seen(slot.faces[-1])
        under = (*slot.faces[:-2], *(one._replace(rest=None, t=seen) for one in slot.faces[-2:-1]))
        home = card.home if card.owed else slot.at
        return card._replace(rest=None, t=seen, home=home), row.with_slot(
            number, slot._replace(faces=under, cleared=seen)
        )

    def explain(self, table: SpitTable, track: Track, bar: Bar) -> Iterator[Step[SpitTable]]:
        player = Player.A if track.at.imag > 0 else Player.B
        row, off_line = table.row(player), abs(track.at.imag - self._levels[player])
        number = min(range(len(row.slots)), key=lambda n: abs(row.slots[n].at.real - track.at.real), default=0)
        if row.slots and abs(row.slots[number].at.real - track.at.real) < SAME_SLOT:
            off_line = min(off_line, abs(track.at.imag - row.slots[number].at.imag))
        else:
            number, row = len(row.slots), row._replace(slots=(*row.slots, Slot(track.at, cleared=track.since - 3)))
        here = math.exp(-((off_line / _CROOKED) ** 2) / 2) * (abs(track.at.real) < 5.5)
        here *= priors.ROW_ON_A_PILE if any(abs(track.at - pile) < _ON_A_PILE for pile in self._tracks.piles) else 1
        if here < 1e-3 or not bar.admits(here * len(DECK)):
            return
        table, slot = table.with_row(player, row), row.slots[number]
        starts = [Step(here, table)]
        if slot.faces:
            card, without = self.lifted(row, number)
            leaves = self._tracks.could_leave(slot.faces[-1], track.since) * (
                1 if track.since - card.t > _ONE_TRIP_S else 0.05
            )
            starts.append(
                Step(here * leaves / 2, table.with_row(player, without._replace(in_hand=(*row.in_hand, card))))
            )
        for start in starts:
            yield from map(
                start.then,
                self._arrivals(start.table, player, number, track, bar.after(start.chance), start is starts[0]),
            )

    def _arrivals(
        self, table: SpitTable, player: Player, number: int, track: Track, bar: Bar, as_it_was: bool
    ) -> Iterator[Step[SpitTable]]:
        tracks, row, t = self._tracks, table.row(player), centre.landed_at(track)
        slot = row.slots[number]

        def put(table: SpitTable, row: Row, card: Known, turned: int = 0, is_used_up: bool = False) -> SpitTable:
            was, card = row.slots[number], card.seen_as(track.id)._replace(t=t, came=Came.DEALT, fits=None)
            is_used_up = is_used_up or (was.is_used_up and not turned)
            now = Slot(track.at, (*was.faces, card), was.turned + turned, was.cleared, is_used_up)
            return table.with_row(player, row.with_slot(number, now))

        def goes_back(card: Known) -> float:
            """On its way home a card passes over other slots."""
            return 1 if _is_home(card, track) else comes_down * centre.covers(tracks, slot.faces, track)

        more = self._depths.more(table, player, track.since)
        comes_down = 1 if track.let_go else priors.HIDDEN**2
        if slot.faces:
            top = slot.faces[-1]
            again = slot._replace(at=track.at, faces=(*slot.faces[:-1], top.seen_as(track.id)))
            chance = tracks.likeness(top, track) * (1 if top.rest is None else 2 * priors.NUDGED * track.is_settled)
            yield Step(chance, table.with_row(player, row.with_slot(number, again)))
        else:
            is_unfound = not slot.turned and not slot.is_used_up and self._depths.unfound(table, player)
            chance = 0.3 if is_unfound else max(more[number], priors.MISCOUNT)
            turned_up = put(table, row, Known((), None, player, t), turned=1)
            novelty = tracks.novelty(table.cards(), track)
            yield Step(chance * novelty, turned_up)
            if bar.admits(is_free := novelty * priors.MOVE * (1 - more[number])):
                for chance, without in self.never_read(table, player, t, number):
                    moved = Deed(EventType.MOVE, t, player, card := Known((track.id,), track.id, player, t))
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
                        card._replace(owed=False),
                    )
                    chance = alike * centre.takes_back(tracks, heap[-depth:], track.since - _CARRIED_S)
                    yield Step(
                        chance * goes_back(card), back, centre.retractions(tracks, heap[-depth:], pile, track.since)
                    )
        for leaves, card, without in self.lifts(
            row, track.since, bar.after(priors.TAKE_BACK), lambda card: tracks.likeness(card, track)
        ):
            chance = leaves * tracks.likeness(card, track)
            is_own_top = slot.faces[-1:] and slot.faces[-1].tracks == card.tracks
            if is_own_top:
                continue
            is_home = _is_home(card, track)
            moved = Deed(EventType.MOVE, t, player, card.seen_as(track.id))
            if card.came != Came.DEALT or (is_home and not card.owed):  # taken back, or put down where it lay
                yield Step(
                    chance * priors.MOVE * goes_back(card) * (as_it_was or card.came != Came.DEALT),
                    put(table, without, card._replace(owed=False)),
                )
            elif is_home:
                yield Step(
                    chance * priors.TAKE_BACK,
                    put(table, without, card._replace(owed=False)),
                    (moved, put_right(t, player)),
                )
            else:
                for way in self._moves(table.with_row(player, without), number, more[number], moved, track):
                    is_legal = not way.deeds
                    after = put(table, without, card._replace(owed=not is_legal), is_used_up=way.table)
                    yield Step(chance * way.chance * comes_down, after, (moved, *way.deeds))

    def _moves(self, table: SpitTable, number: int, more: float, moved: Deed, track: Track) -> Iterator[Step[bool]]:
        """The ways to move a card to that slot. Each says whether the slot was empty, and holds its foul, if any."""
        assert moved.card and moved.player
        row = table.row(moved.player)
        tracks, rules, slot, name = self._tracks, self._tracks.rules, row.slots[number], self._tracks.name(moved.card)
        if slot.faces:
            verdict = check_stacking(rules, name, tracks.name(slot.faces[-1]))
            last_seen = tracks.seen(slot.faces[-1])
            has_left = any(one.since > last_seen for one in tracks.beneath(track.at, last_seen, track.since))
            covers = centre.covers(tracks, slot.faces, track) * (priors.STILL_SHOWING if has_left else 1)
            if rules.equal_rank_stacking:
                yield Step(covers * priors.MOVE * tracks.same_rank(moved.card, slot.faces[-1]), False)
            if verdict.is_foul:
                yield Step(covers * priors.FOUL, False, (breach(moved.t, moved.player, verdict, moved.card),))
            return
        on_a_back = breach(moved.t, moved.player, check_stacking(rules, name, None), moved.card)
        shown = tracks.beneath(track.at, slot.cleared, track.since)[-1:]
        is_back = [
            one.shows == Shows.BACK and abs(one.at - track.at) < 0.6 and one.on_top > track.since - 2 * _ONE_TRIP_S
            for one in shown
        ]
        # A slot that was out of sight may have lost its last card meanwhile.
        is_full = more * (1 if any(is_back) else 1 - priors.NEVER_READ if not shown else priors.NEVER_READ)
        yield Step(priors.FOUL * is_full, False, (on_a_back,))
        full = (
            self._depths.more(table, moved.player, track.since + _ONE_TRIP_S)
            if len(row.slots) > rules.stockpiles
            else []
        )
        # A card that lies well off its stockpile gets a slot of its own, but two stockpiles cannot overlap.
        taken, others = [track.at.real], []
        chances = [
            1.0 if len(other.faces) > 1 or any(tracks.seen(top) > track.since for top in other.faces) else chance
            for other, chance in zip(row.slots, full, strict=False)
        ]
        for chance, other in sorted(zip(chances, row.slots, strict=False), key=lambda pair: -pair[0]):
            if all(abs(other.at.real - x) > _SIDE_BY_SIDE for x in taken):
                taken.append(other.at.real)
                others.append(chance)
        crowded = math.prod(sorted(others)[-rules.stockpiles :]) if len(others) >= rules.stockpiles else 0
        yield Step(priors.MOVE * (1 - is_full) * (1 - crowded), True)
        if crowded:
            verdict = check_new_stockpile(rules, name, rules.stockpiles + 1)
            yield Step(priors.FOUL * crowded, True, (breach(moved.t, moved.player, verdict, moved.card),))


def _is_home(card: Known, track: Track) -> bool:
    return card.home is not None and abs(card.home.real - track.at.real) < SAME_SLOT


def _taken_off(table: SpitTable, pile: int, depth: int) -> SpitTable:
    return table.with_pile(pile, table.piles[pile][:-depth])


def _with_own(row: Row, cards: tuple[Known, ...], player: Player) -> Row:
    return row._replace(in_hand=(*row.in_hand, *(card._replace(rest=None) for card in cards if card.owner == player)))
