"""Turns the deeds that the stories agree on into calls, and withdraws a call that they no longer hold."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from referee.judging import centre, priors
from referee.judging.cards import Came, Deed, Known
from referee.judging.decoder import DECIDED_S, REMEMBERED_S, Story
from referee.judging.events import Event, EventType, Notice, notice, withdrawal
from referee.judging.evidence import Evidence
from referee.judging.tracks import Tracks
from referee.rules.cards import Pile
from referee.rules.verdicts import Breach
from referee.tracking.observations import NEVER, Track

LANDINGS = (EventType.PLAY, EventType.ILLEGAL, EventType.TOO_LATE, EventType.SPIT)
_SAME_S = 1.2  # stories put one deed at times this far apart
_SETTLES_S = 0.7  # after the table was out of sight, nobody is blamed for this long
_HELD_S = 0.4  # the stories must keep to a doubtful deed, or against one that was called, for this long
_BACK_S = 0.25  # and to a take-back for this long


@dataclass
class _Said:
    deed: Deed
    event: Event | None  # None if it was passed over in silence
    held: float  # when the stories last held it
    is_final: bool = False  # the players have ruled on it, or the referee said that it could not follow


class Caller:
    def __init__(self, tracks: Tracks, places: Sequence[Pile | int]) -> None:
        """`places` names each pile."""
        self._tracks, self._places = tracks, places
        self._said: list[_Said] = []
        self._let_pass = deque[Deed](maxlen=30)
        self._mistaken: dict[int | None, float] = {}  # when a foul on each pile was last withdrawn
        self._noticed: list[tuple[Deed, float]] = []  # when the best story first held each deed that is waiting
        self.has_spoken = False
        self.gave_up = 0  # how many cards it could not follow
        self.is_waiting = False  # the best story holds a deed that has not been called

    def calls(self, stories: Sequence[Story[Any]], *, at_once: bool = False) -> list[Event]:
        now = self._tracks.now
        self._said = [said for said in self._said if said.deed.t > now - 2 * REMEMBERED_S]
        calls, fresh = self._withdrawals(stories), self._uncalled(stories[0].deeds)
        chances = [self._chance(deed, stories) for deed in fresh]
        noticed = [next((t for old, t in self._noticed if self._is_same(deed, old)), now) for deed in fresh]
        self._noticed = list(zip(fresh, noticed, strict=True))
        waiting: list[Deed] = []
        for n, (deed, chance) in enumerate(zip(fresh, chances, strict=True)):
            is_sure = chance > (priors.SURE_OF_A_PLAY if deed.type == EventType.PLAY else priors.SURE)
            is_sure &= deed.type != EventType.FOUL or now > deed.t + priors.SECOND_THOUGHTS_S
            is_held = _lands(deed) and self._is_held(deed, stories[0])
            is_sure &= not is_held and (deed.type != EventType.ILLEGAL or self._was_let_go(deed, stories[0]))
            # A hand that hides the top card can make the one beneath look uncovered, for a look or two.
            is_take_back = deed.type == EventType.RETRACT or deed.notice == Notice.PUT_RIGHT
            is_sure &= not is_take_back or now >= noticed[n] + _BACK_S
            patience = priors.BLAME_PATIENCE_S if deed.blames else priors.PATIENCE_S
            is_overdue = now >= max(deed.t + patience, noticed[n] + _HELD_S)
            is_overdue &= not is_held or now > deed.t + DECIDED_S
            # A pile's cards are called in order, and a foul does not wait for the cards under it.
            is_behind = deed.pile is not None and any(other.pile == deed.pile for other in waiting)
            later = zip(fresh[n + 1 :], chances[n + 1 :], strict=True)
            is_under_a_foul = any(one.pile == deed.pile and one.blames and sure > priors.SURE for one, sure in later)
            if not at_once and (is_behind or not (is_sure or is_overdue or is_under_a_foul)):
                waiting.append(deed)
                continue
            is_callable = is_sure or (chance > priors.LIKELIER[self._tracks.is_hurried] and deed.verdict is None)
            may_say = is_callable and self._may_say(deed, stories[0].table.cards())
            event = self._event(deed) if may_say else self._unsure(deed)
            self._said.append(_Said(deed, event, now, is_final=not may_say))
            self._let_pass += [deed] * (may_say and deed.type == EventType.PLAY)
            self.gave_up += bool(event and not may_say and not deed.blames)
            calls += [event] if event else []
        self.is_waiting, self.has_spoken = bool(waiting), self.has_spoken or bool(calls)
        return calls

    def ruled_on(self, event: Event) -> Known | None:
        """The players have corrected that call, so it is theirs from now on. Returns its card."""
        for said in self._said:
            if said.event and (said.event.t, said.event.pile, said.event.place) == (event.t, event.pile, event.place):
                said.is_final = True
                return said.deed.card
        return None

    def _uncalled(self, deeds: tuple[Deed, ...]) -> list[Deed]:
        unmatched, fresh = list(self._said), []
        for deed in deeds:
            alike = [said for said in unmatched if self._is_said(deed, said)]
            if alike:
                unmatched.remove(min(alike, key=lambda said: abs(said.deed.t - deed.t)))
            elif deed.t > self._tracks.now - REMEMBERED_S:
                fresh.append(deed)
        return fresh

    def _withdrawals(self, stories: Sequence[Story[Any]]) -> list[Event]:
        now, calls = self._tracks.now, []
        for said in [said for said in self._said if not said.is_final and said.deed.t > now - REMEMBERED_S + _SAME_S]:
            if self._chance(said.deed, stories) > priors.OVERTURNED:
                said.held = now
            elif now - said.held > _HELD_S and said.event:
                self._said.remove(said)
                if said.deed.blames:
                    self._mistaken[said.deed.pile] = now
                calls += [withdrawal(said.event, now)] * (said.event.type != EventType.NOTICE)
        return calls

    def _chance(self, deed: Deed, stories: Sequence[Story[Any]]) -> float:
        near = (
            s.weight
            for s in stories
            if any(other.type is deed.type and self._is_same(deed, other) for other in s.deeds)
        )
        return sum(near)

    def _is_said(self, deed: Deed, said: _Said) -> bool:
        if said.is_final and deed.pile == said.deed.pile and _lands(deed) and _lands(said.deed):
            return abs(deed.t - said.deed.t) < _SAME_S and self._is_one_card(deed.card, said.deed.card)
        return self._is_same(deed, said.deed)

    def _is_same(self, one: Deed, other: Deed) -> bool:
        return one is other or (
            abs(one.t - other.t) < _SAME_S
            and (one.type, one.player, one.pile, one.notice) == (other.type, other.player, other.pile, other.notice)
            and (one.verdict and one.verdict.is_foul) == (other.verdict and other.verdict.is_foul)
            and self._is_one_card(one.card, other.card)
            and (one.type != EventType.ILLEGAL or self._is_one_card(one.on, other.on))
        )

    def _is_one_card(self, one: Known | None, other: Known | None) -> bool:
        if not (one and other and one.tracks and other.tracks):
            return bool(one and one.tracks) == bool(other and other.tracks)
        return not set(one.tracks).isdisjoint(other.tracks) or self._tracks.name(one) == self._tracks.name(other)

    def _is_held(self, deed: Deed, story: Story[Any]) -> bool:
        """It is in the air over its pile, for all that can be seen."""
        rests = self._rests(deed, story)
        is_in_view = any(rest.seen > self._tracks.now - _HELD_S for rest in rests)
        return is_in_view and all(rest.held for rest in rests) and not _is_played_on(deed, story)

    def _was_let_go(self, deed: Deed, story: Story[Any]) -> bool:
        """A card that was only glimpsed over a pile may have been on its way back from a lost race."""
        return any(rest.is_settled and not rest.touched for rest in self._rests(deed, story))

    def _rests(self, deed: Deed, story: Story[Any]) -> list[Track]:
        cards = (card for card in story.table.cards() if abs(card.t - deed.t) < _SAME_S)
        same = (card for card in cards if card.came == Came.PLAYED and self._is_one_card(card, deed.card))
        return [rest for card in (deed.card, *same) if card and (rest := self._tracks.rest(card))]

    def _may_say(self, deed: Deed, cards: Iterable[Known]) -> bool:
        """A call names its card. It blames nobody for what led up to it unseen, or on a name that two cards have."""
        is_named = deed.card is None or (bool(deed.card.tracks) and self._tracks.sureness(deed.card) > 0.5)
        blind = self._tracks.long_blind if _lands(deed) and not deed.blames else self._tracks.blind
        was_blind = (deed.blames or _lands(deed)) and deed.t < blind + (_SETTLES_S if deed.blames else 0.1)
        names = [self._tracks.name(card) for card in cards if card.tracks] if deed.blames else []
        has_twin = any(names.count(self._tracks.name(card)) > 1 for card in (deed.card, deed.on) if card)
        # By then the decoder drops rival stories, so the rest agree with no new evidence.
        is_stale = deed.blames and self._tracks.now > deed.t + DECIDED_S - _HELD_S
        is_doubtful = was_blind or has_twin or is_stale or self._turns_round(deed) or self._may_be_misread(deed)
        # Where a card came during an interruption, this one may only have been uncovered as that was taken back.
        is_doubtful |= bool(deed.blames and deed.on and deed.on.came == Came.STRAY and not deed.on.owner)
        return is_named and not is_doubtful and deed.notice != Notice.UNSURE

    def _may_be_misread(self, deed: Deed) -> bool:
        is_misfit = deed.verdict is not None and deed.verdict.breach in (Breach.WRONG_RANK, Breach.WRONG_COLOUR)
        return bool(
            is_misfit and deed.card and deed.on and centre.fits_as_it_was_read(self._tracks, deed.card, deed.on)
        )

    def _turns_round(self, deed: Deed) -> bool:
        """Stories have lost their way if they blame a card that was called good, or swap one foul for another."""
        if deed.blames and deed.t < self._mistaken.get(deed.pile, NEVER):
            return True
        if deed.type == EventType.ILLEGAL and any(self._is_renamed(deed, said.deed) for said in self._said):
            return True
        plays = [play for play in self._let_pass if self._is_one_card(play.card, deed.card)]
        if deed.type == EventType.FOUL:
            return bool(deed.card) and any(play.t > deed.t + _SAME_S for play in plays)
        same = (play.pile == deed.pile and abs(play.t - deed.t) < _SAME_S for play in plays)
        return deed.type == EventType.ILLEGAL and any(same)

    def _is_renamed(self, deed: Deed, said: Deed) -> bool:
        """Nobody takes an illegal card back and lays another in its place so soon."""
        is_alike = (deed.type, deed.player, deed.pile) == (said.type, said.player, said.pile)
        return is_alike and abs(deed.t - said.t) < _SAME_S and self._is_one_card(deed.on, said.on)

    def _event(self, deed: Deed) -> Event:
        tracks, verdict = self._tracks, deed.verdict
        if deed.notice == Notice.PUT_RIGHT:
            return replace(notice(deed.t, Notice.PUT_RIGHT, player=deed.player), called_at=tracks.now)
        names_on = deed.on and (deed.type == EventType.ILLEGAL or not isinstance(self._places[0], Pile))
        sureness = tuple(tracks.sureness(card) for card in (deed.card, deed.on) if card)
        return replace(
            self._at(deed),
            player=deed.player,
            card=deed.card and tracks.name(deed.card),
            on=tracks.name(deed.on) if names_on and deed.on else None,
            kind=verdict.breach if verdict else None,
            cause=verdict.cause if verdict else None,
            evidence=Evidence(sureness, deed.player if _lands(deed) else None, deed.could_move),
        )

    def _unsure(self, deed: Deed) -> Event | None:
        if not _lands(deed):
            return None
        owner = None if deed.type == EventType.SPIT else deed.player
        return replace(self._at(deed), type=EventType.NOTICE, kind=Notice.UNSURE, evidence=Evidence(owner=owner))

    def _at(self, deed: Deed) -> Event:
        now, place = self._tracks.now, None if deed.pile is None else self._places[deed.pile]
        event = Event(t=min(deed.t, now), called_at=now, type=deed.type)
        return replace(event, pile=place) if isinstance(place, Pile) else replace(event, place=place)


def _is_played_on(deed: Deed, story: Story[Any]) -> bool:
    return any(other.on and deed.card and set(other.on.tracks) & set(deed.card.tracks) for other in story.deeds)


def _lands(deed: Deed) -> bool:
    return deed.type in LANDINGS or deed.notice == Notice.UNSURE
