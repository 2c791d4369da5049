"""Follows a lone player's row: each card that shows in a slot was turned up, moved there or taken back."""

from referee.coaching.lone_plane import REACH, Seen, is_in_centre
from referee.coaching.lone_table import LoneTable, Slot, call_of, is_alike, is_the_same
from referee.coaching.surface import OPEN, is_face, is_well_read, uppermost
from referee.judging.events import Event, EventType
from referee.judging.scales import APART, BEAT_S, PAUSE_S, SAME_PLACE, WELL_SEEN
from referee.rules.house import Rules
from referee.tracking.observations import Track

_IN_SLOT = 0.75  # card widths


class LoneRow:
    def __init__(self, table: LoneTable, rules: Rules, *, is_dealt: bool) -> None:
        self._table, self._rules, self._is_dealt = table, rules, is_dealt

    def watch(self, seen: Seen) -> list[Event]:
        table, now, calls = self._table, seen.t, list[Event]()
        shown = self._by_slot(seen)
        for slot in table.slots:
            top = uppermost([one for one in shown.get(slot, ()) if one.seen >= slot.read])
            if top and is_face(top):
                calls += self._show(slot, top, now)
            elif top:
                table.leave(slot, now)
                slot.last, slot.shows_a_back, slot.bare_since, slot.read = top, True, None, top.seen
            elif seen.covered(slot.quad) < OPEN or any(abs(one.at - slot.at) < _IN_SLOT for one in seen.bare):
                table.leave(slot, now)
                slot.bare_since, slot.read = slot.bare_since or now, now
                if now > slot.bare_since + (PAUSE_S if slot.shows_a_back else BEAT_S):
                    slot.shows_a_back, slot.is_spent = False, True
        awaited = [(track, t) for track, t in table.lifted if now < t + 2 * PAUSE_S]
        if len(awaited) < len(table.lifted):
            table.lifted, table.lost = awaited, now
        return calls

    def _by_slot(self, seen: Seen) -> dict[Slot, list[Track]]:
        """A hand often stays by the row, so a card that has stopped right on a slot need not have been let go."""
        shown = dict[Slot, list[Track]]()
        for tracks, within in ((seen.cards, _IN_SLOT), (seen.stopped, SAME_PLACE)):
            for track in tracks:
                if abs(track.at.imag) < APART and abs(track.at.real) < REACH + APART:
                    if is_face(track) and track.let_go and not self._slot_of(track):
                        self._make_room(track)
                    if slot := self._slot_of(track, within):
                        shown.setdefault(slot, []).append(track)
        return shown

    def _slot_of(self, track: Track, within: float = _IN_SLOT) -> Slot | None:
        nearest = min(self._table.slots, key=lambda slot: abs(slot.at - track.at))
        return nearest if abs(nearest.at - track.at) <= within else None

    def _make_room(self, track: Track) -> None:
        """A card that is laid between slots, or beyond them, takes the place of the nearest empty one."""
        slots = self._table.slots
        if len(slots) < self._rules.stockpiles:
            slots.append(Slot(track, bare_since=track.since, turned=0, is_spent=True))
        elif empty := [slot for slot in slots if slot.bare_since is not None]:
            min(empty, key=lambda slot: abs(slot.at - track.at)).last = track

    def _show(self, slot: Slot, top: Track, now: float) -> list[Event]:
        table = self._table
        if slot.face and is_the_same(slot.face, top):
            slot.face = top if top.id == slot.face.id or is_well_read(top) else slot.face
            slot.last, slot.read = top, top.seen
            return []
        may_be_passing = top.touched and table.source(top)
        if (may_be_passing or not is_well_read(top)) and now < top.since + BEAT_S:
            return []
        laid = (one for cards in table.piles.values() for one in cards[-WELL_SEEN:])
        if any(is_alike(one.track, top) and one.track.since > top.seen for one in laid):  # it has been played since
            return []
        calls = self._explain(slot, top, now)
        slot.face, slot.last, slot.shows_a_back, slot.bare_since, slot.read = top, top, False, None, top.seen
        table.changed, table.is_stuck = now, False
        return calls

    def _explain(self, slot: Slot, top: Track, now: float) -> list[Event]:
        """Where a card that is new to the slot came from."""
        table, was = self._table, slot.face
        was_empty = not (was or slot.shows_a_back) and (slot.bare_since is not None or not table.face_down(slot))
        laid = ((pile, one) for pile, cards in table.piles.items() for one in cards[-WELL_SEEN:])
        missing = ((pile, one) for pile, one in laid if one.track.seen < top.since)
        if slot.under and is_alike(slot.under[-1], top):
            table.leave(slot, now)
            slot.under.pop()
        elif back := next(((pile, one) for pile, one in missing if is_alike(one.track, top)), None):
            call = table.take_back(*back, now)
            self._cover(slot, top)
            return [call]
        elif source := table.source(top):
            is_put_back = self._slot_of(source) is slot or is_in_centre(source)
            self._cover(slot, source)
            return [call_of(EventType.MOVE, top, now)] if was_empty and not is_put_back else []
        elif any(is_the_same(face, top) for face, _ in table.lifted):  # it was only lost sight of
            self._cover(slot, top)
        elif was and not slot.shows_a_back:  # the card that lay here has not shown anywhere else, or was misread
            table.leave(slot, now)
            slot.turned += 1
            table.replaced.append((was, top.since))
        elif self._is_dealt and (not was_empty or table.face_down(slot) or self._can_only_be_new(top)):
            table.turned_up += [top.since] if slot.turned else []  # or it is a top that was late to show
            slot.turned += 1
        return []

    def _can_only_be_new(self, top: Track) -> bool:
        """Every card that has been face up is accounted for, so a back lay unseen in that slot."""
        tops = sum(slot.turned > 0 for slot in self._table.slots)
        return tops == self._rules.stockpiles and not self._table.lifted and is_well_read(top)

    def _cover(self, slot: Slot, with_card: Track) -> None:
        self._table.lift(with_card)
        slot.under += filter(None, [slot.face])
