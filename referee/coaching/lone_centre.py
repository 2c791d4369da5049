"""Follows a lone player's centre piles: each card that lands is a play, a wrong card or a spit."""

from dataclasses import replace

from referee.coaching.lone_plane import Seen, is_in_centre
from referee.coaching.lone_table import LEARNER, Laid, LoneTable, call_of, is_alike, is_the_same
from referee.coaching.surface import OPEN, is_well_read, name_of, uppermost
from referee.judging.events import Event, EventType, breach
from referee.judging.scales import LANDS_BEFORE_SEEN_S, LONG_S, PAUSE_S, TRIP_S
from referee.rules.cards import Pile
from referee.rules.causes import Cause, Why
from referee.rules.house import Rules, check_play
from referee.rules.spit.actions import Play
from referee.rules.spit.round import check_spits
from referee.tracking.observations import Track

_GUESSED = 0.6  # the chance given to a play whose card was not followed all the way
_SKIDDED, _ON_PILE, _OFF_ITS_PILE = 0.7, 1.0, 1.6  # card widths


class LoneCentre:
    def __init__(self, table: LoneTable, rules: Rules) -> None:
        self._table, self._rules = table, rules
        self.may_lie = True  # the piles were seen in the last look, or were hidden

    def watch(self, seen: Seen) -> list[Event]:
        table, calls, there = self._table, [], dict[Pile, list[Track]]()
        for track in sorted(seen.cards, key=lambda one: one.since):
            if track.at.imag < 0 and is_in_centre(track) and (pile := self._pile_of(track)):
                there.setdefault(pile, []).append(track)
                if not table.piles.setdefault(pile, []):
                    calls += self._land(pile, track, seen.t)
        for pile, tracks in there.items():
            if (top := uppermost(tracks)) and table.piles[pile]:
                calls += self._show(pile, top, seen.t)
        tops = [cards[-1].track for cards in table.piles.values() if cards]
        self.may_lie = bool(there) or not tops or any(seen.covered(top.quad) > OPEN for top in tops)
        return calls

    def _pile_of(self, track: Track) -> Pile | None:
        apart = {pile: abs(cards[-1].track.at - track.at) for pile, cards in self._table.piles.items() if cards}
        if not apart:
            return Pile.LEFT if track.at.real < 0 else Pile.RIGHT
        nearest = min(apart, key=apart.__getitem__)
        if len(apart) < len(Pile):
            return nearest if apart[nearest] < _ON_PILE else nearest.other
        return nearest if apart[nearest] < _OFF_ITS_PILE else None

    def _show(self, pile: Pile, top: Track, now: float) -> list[Event]:
        """That card is the one on top of the pile."""
        cards = self._table.piles[pile]
        depth = next((n for n, one in enumerate(reversed(cards)) if is_the_same(one.track, top)), None)
        if depth is None:
            return self._land(pile, top, now) if top.since > cards[-1].track.since else []
        if depth == 0:
            cards[-1].track = top if top.id == cards[-1].track.id or is_well_read(top) else cards[-1].track
            return []
        # Part of an old card can show from under a sprawling pile, so the newer one must have gone.
        if top.on_top < now or now < cards[-1].track.seen + TRIP_S or not top.let_go:
            return []
        return [self._table.take_back(pile, one, now) for one in cards[: -depth - 1 : -1]]

    def _land(self, pile: Pile, track: Track, now: float) -> list[Event]:
        table, calls = self._table, list[Event]()
        cards, other = table.piles[pile], table.piles.get(pile.other, [])
        has_skidded = bool(cards) and abs(track.at - cards[-1].track.at) > _SKIDDED
        if (track.touched or has_skidded or not is_well_read(track)) and now < track.since + LONG_S:
            return []  # a card can wait in the air, dead still, or beside its pile until it is pushed on
        if other and is_alike(other[-1].track, track) and other[-1].track.seen < track.since:  # it was slid across
            table.pick_up(pile.other, other[-1], now)
        fits_beneath = cards[1:] and check_play(self._rules, name_of(track), name_of(cards[-2].track)).is_legal
        if fits_beneath and cards[-1].is_wrong:  # that was taken back, under the hand that brought this one
            calls.append(table.take_back(pile, cards[-1], now))
        source, on = table.source(track), cards[-1].track if cards else None
        verdict = check_play(self._rules, name_of(track), name_of(on)) if on else None
        if not (on and verdict and (source or (verdict.is_legal and table.may_have_played and not table.spat))):
            return calls + self._spit(pile, track, now)
        is_sure = bool(source) and is_well_read(track) and is_well_read(on)
        if not verdict.is_legal and not track.let_go and now < track.since + PAUSE_S:
            return calls  # nobody is blamed for a card until their fingers have left it
        if source:
            table.lift(source)
        may_lie_between = table.lifted or table.lost > on.since or table.spat or track.since > on.on_top + PAUSE_S
        may_have_lain_beneath = source and source.seen < cards[-1].t  # and shows now that the other is taken back
        is_wrong = not verdict.is_legal and is_sure and track.let_go and not (may_lie_between or may_have_lain_beneath)
        cards.append(Laid(track, track.since - LANDS_BEFORE_SEEN_S, is_played=True, is_wrong=is_wrong))
        table.spat, table.changed, table.is_stuck = None, now, False
        call = replace(call_of(EventType.PLAY, track, now), pile=pile, on=name_of(on))
        if is_wrong:
            return [*calls, replace(call, type=EventType.ILLEGAL, kind=verdict.breach, cause=verdict.cause)]
        return [*calls, call if is_sure and verdict.is_legal else replace(call, chance=_GUESSED)]

    def _spit(self, pile: Pile, track: Track, now: float) -> list[Event]:
        """Alone, a spit is a card for each pile."""
        table, calls = self._table, [replace(call_of(EventType.SPIT, track, now), pile=pile)]
        if table.spat and table.spat[0] != pile:
            calls += [breach(track.since, now, LEARNER, check_spits(missed))] if (missed := table.spat[1]) else []
            table.spat = None
        else:
            if not table.is_stuck and table.is_stalled(self._rules):  # they saw it before it was called
                calls.insert(0, Event(t=table.changed, called_at=now, type=EventType.STALEMATE))
            table.spat = pile, self._missed_play()
        table.piles[pile].append(Laid(track, track.since - LANDS_BEFORE_SEEN_S))
        table.changed, table.is_stuck = now, False
        return calls

    def _missed_play(self) -> Cause | None:
        table = self._table
        for play in table.actions(self._rules) if table.is_plain and not table.lifted else ():
            if isinstance(play, Play) and (face := table.slots[play.slot].face):
                on = name_of(table.piles[play.pile][-1].track)
                return Cause(Why.COULD_PLAY, name_of(face), on=on, player=LEARNER)
        return None
