"""Puts the best story's actions to the policy, and withdraws a call that the stories no longer hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import Any

from referee.judging import grounds
from referee.judging.cards import Action, Known
from referee.judging.decoder import DECIDED_S, Story, Strain
from referee.judging.events import Event, EventType, Notice, notice, withdrawal
from referee.judging.evidence import Evidence
from referee.judging.policy import Decision, Policy
from referee.judging.scales import BEAT_S, LONG_S, MOMENT_S, PAUSE_S, RULED_OUT, SURE, TRIP_S
from referee.judging.tracks import KEPT_S, Tracks
from referee.rules.cards import Card, Pile
from referee.tracking.rivals import rivals

LANDINGS = (EventType.PLAY, EventType.ILLEGAL, EventType.TOO_LATE, EventType.SPIT)


@dataclass(eq=False)
class _Said:
    action: Action
    event: Event | None  # None if it was passed over in silence
    held: float  # when the stories last held it
    is_final: bool = False  # the players have ruled on it, or the referee said that it could not follow


@dataclass
class _Pending:
    action: Action
    noticed: float  # when the best story first held it
    claim: Event | None = None  # None if it cannot be put into a call
    chance: float = 0


class Caller:
    def __init__(self, tracks: Tracks, places: Sequence[Pile | int], policy: Policy) -> None:
        """`places` names each pile."""
        self._tracks, self._places, self._policy = tracks, places, policy
        self._said: list[_Said] = []
        self._withdrawn: list[_Said] = []  # `held` is when
        self._waiting: list[_Pending] = []
        self.has_spoken = False
        self.gave_up = 0  # how many cards it could not follow

    @property
    def is_waiting(self) -> bool:
        """The best story holds an action that has not been called."""
        return bool(self._waiting)

    def calls(
        self, stories: Sequence[Story[Any]], strains: Sequence[Strain] = (), *, at_once: bool = False
    ) -> list[Event]:
        now = self._tracks.now
        self._said, self._withdrawn = (
            [said for said in kept if said.action.t > now - 2 * KEPT_S] for kept in (self._said, self._withdrawn)
        )
        calls = self._withdrawals(stories)
        pending = [self._weighed(action, stories, strains) for action in self._uncalled(stories[0].actions)]
        self._waiting = []
        for number, one in enumerate(pending):
            # A pile's cards are called in order, and a foul does not wait for the cards under it.
            pile = one.action.pile
            is_behind = pile is not None and any(other.action.pile == pile for other in self._waiting)
            is_under_a_foul = any(
                later.action.pile == pile and later.action.blames and self._decision(later, False) == Decision.CALL
                for later in pending[number + 1 :]
            )
            if at_once and one.claim and not one.action.blames:  # the round's end vouches for the cards that led to it
                one.chance = max(one.chance, min(self._weight(one.action, stories), SURE))
            decision = self._decision(one, at_once or is_under_a_foul or self._is_overdue(one, stories[0]))
            if decision == Decision.WAIT or is_behind:
                self._waiting.append(one)
            elif event := self._say(one, decision):
                calls.append(event)
        self.has_spoken |= bool(calls)
        return calls

    def ruled_on(self, event: Event) -> Known | None:
        """The players have corrected that call, so it is theirs from now on. Returns its card."""
        for said in self._said:
            if said.event and (said.event.t, said.event.pile, said.event.place) == (event.t, event.pile, event.place):
                said.is_final = True
                return said.action.card
        return None

    def let_pass(self, event: Event) -> Known | None:
        """A house rule may allow what that call blames, so the stories have no more to say of it. Returns its card."""
        said = next((said for said in self._said if said.event and said.event.id == event.id), None)
        if said:
            said.is_final = True
        return said.action.card if said else None

    def _weighed(self, action: Action, stories: Sequence[Story[Any]], strains: Sequence[Strain]) -> _Pending:
        tracks = self._tracks
        noticed = next((old.noticed for old in self._waiting if self._is_same(action, old.action)), tracks.now)
        if not (claim := self._claim(action)):
            return _Pending(action, noticed)
        weight = self._weight(action, stories)
        basis = grounds.of_the_table(tracks, weight, strains, action.t)
        basis = grounds.of_a_card(tracks, action, stories[0], basis)._replace(
            contradicts=self._contradicts(action),
            dropped_rivals=grounds.of_those_dropped(weight, strains, partial(self._holds, action)),
        )
        return _Pending(action, noticed, claim, self._policy.chance(claim, basis))

    def _decision(self, one: _Pending, is_overdue: bool) -> Decision:
        action, now = one.action, self._tracks.now
        # A hand that hides the top card can make the one beneath look uncovered, for a look or two.
        is_take_back = action.type == EventType.RETRACT or action.notice == Notice.PUT_RIGHT
        # A foul other than an illegal card rests on more that is unseen.
        is_early = (
            now < one.noticed + MOMENT_S if is_take_back else action.type == EventType.FOUL and now < action.t + BEAT_S
        )
        return self._policy.decide(action.type, 0 if is_early and not is_overdue else one.chance, is_overdue=is_overdue)

    def _is_overdue(self, one: _Pending, story: Story[Any]) -> bool:
        action, now = one.action, self._tracks.now
        if now < max(action.t + (PAUSE_S if action.blames and one.chance > 0.5 else LONG_S), one.noticed + TRIP_S):
            return False
        return now > action.t + DECIDED_S or not grounds.is_in_the_air(self._tracks, action, story)

    def _say(self, one: _Pending, decision: Decision) -> Event | None:
        is_called = decision == Decision.CALL
        event = replace(one.claim, chance=one.chance) if one.claim and is_called else self._unsure(one.action)
        self._said.append(_Said(one.action, event, self._tracks.now, is_final=not is_called))
        self.gave_up += bool(event and not is_called and not one.action.blames)
        return event

    def _uncalled(self, actions: tuple[Action, ...]) -> list[Action]:
        unmatched, fresh = list(self._said), []
        for action in actions:
            there = [said for said in unmatched if abs(said.action.t - action.t) < LONG_S]  # as in `_is_there`
            there.sort(key=lambda said: abs(said.action.t - action.t))
            if nearest := next((said for said in there if self._is_said(action, said)), None):
                unmatched.remove(nearest)
            elif action.t > self._tracks.now - KEPT_S:
                fresh.append(action)
        return fresh

    def _withdrawals(self, stories: Sequence[Story[Any]]) -> list[Event]:
        now, calls = self._tracks.now, []
        for said in [said for said in self._said if not said.is_final and said.action.t > now - KEPT_S + LONG_S]:
            weights = (story.weight for story in stories if self._holds(said.action, story))
            if any(so_far > 2 * RULED_OUT for so_far in accumulate(weights)):
                said.held = now
            elif now - said.held > TRIP_S and said.event:
                self._said.remove(said)
                self._withdrawn.append(replace(said, held=now))
                if said.event.type != EventType.NOTICE:
                    calls.append(withdrawal(said.event, now))
        return calls

    def _weight(self, action: Action, stories: Sequence[Story[Any]]) -> float:
        return sum(story.weight for story in stories if self._holds(action, story))

    def _holds(self, action: Action, story: Story[Any]) -> bool:
        kind, t = action.type, action.t
        near = [other for other in story.actions if other.type is kind and -LONG_S < other.t - t < LONG_S]
        return action in near or any(self._is_same(action, other) for other in near)

    def _is_said(self, action: Action, said: _Said) -> bool:
        """While one call on a card stands, only blame may be added to it."""
        if (said.is_final or not action.blames) and _lands(action) and _lands(said.action):
            return _is_there(action, said.action) and self._tracks.is_one_card(action.card, said.action.card)
        return self._is_same(action, said.action)

    def _is_same(self, one: Action, other: Action) -> bool:
        return one is other or (
            _is_there(one, other)
            and (one.type, one.player, one.notice) == (other.type, other.player, other.notice)
            and (one.verdict and one.verdict.is_foul) == (other.verdict and other.verdict.is_foul)
            and self._tracks.is_one_card(one.card, other.card)
            and (one.type != EventType.ILLEGAL or self._tracks.is_one_card(one.on, other.on))
        )

    def _contradicts(self, action: Action) -> bool:
        """Stories have lost their way if they blame a card that was called good, or swap one foul for another."""
        if not action.blames:
            return False
        is_one_card, said = self._tracks.is_one_card, [one.action for one in self._said + self._withdrawn if one.event]
        plays = [one for one in said if one.type == EventType.PLAY and is_one_card(one.card, action.card)]
        if any(one.action.blames and one.action.pile == action.pile and action.t < one.held for one in self._withdrawn):
            return True
        if action.type == EventType.FOUL:
            return bool(action.card) and any(play.t > action.t + LONG_S for play in plays)
        renamed = [one for one in said if one.blames and one.player == action.player and is_one_card(one.on, action.on)]
        return any(_is_there(one, action) for one in plays + renamed)

    def _claim(self, action: Action) -> Event | None:
        """A call names its card."""
        tracks, verdict, card = self._tracks, action.verdict, action.card
        if action.notice == Notice.UNSURE or (card and not card.tracks):
            return None
        if action.notice == Notice.PUT_RIGHT:
            return replace(notice(action.t, Notice.PUT_RIGHT, player=action.player), called_at=tracks.now)
        names_on = action.type == EventType.ILLEGAL or not isinstance(self._places[0], Pile)
        sureness = tuple(tracks.sureness(one) for one in (card, action.on) if one)
        return replace(
            self._at(action),
            player=action.player,
            card=card and tracks.name(card),
            on=tracks.name(action.on) if names_on and action.on else None,
            kind=verdict.breach if verdict else None,
            cause=verdict.cause if verdict else None,
            evidence=Evidence(
                sureness,
                action.player if _lands(action) else None,
                action.could_move,
                onto=action.onto and tracks.name(action.onto),
                rivals=self._rivals(action),
            ),
        )

    def _rivals(self, action: Action) -> tuple[Card, ...]:
        """A card that the players dispute is most likely one that would have fitted."""
        tracks, card = self._tracks, action.card
        if not (card and _lands(action)):
            return ()
        fits = tracks.legal @ tracks.odds(action.on) + RULED_OUT if action.on else 1
        return rivals(tracks.as_read(card.tracks) * fits, tracks.name(card))

    def _unsure(self, action: Action) -> Event | None:
        if not _lands(action):
            return None
        owner = None if action.type == EventType.SPIT else action.player
        return replace(self._at(action), type=EventType.NOTICE, kind=Notice.UNSURE, evidence=Evidence(owner=owner))

    def _at(self, action: Action) -> Event:
        now, place = self._tracks.now, None if action.pile is None else self._places[action.pile]
        event = Event(t=min(action.t, now), called_at=now, type=action.type)
        return replace(event, pile=place) if isinstance(place, Pile) else replace(event, place=place)


def _is_there(one: Action, other: Action) -> bool:
    """Stories put one action at times that are this far apart."""
    return one.pile == other.pile and abs(one.t - other.t) < LONG_S


def _lands(action: Action) -> bool:
    return action.type in LANDINGS or action.notice == Notice.UNSURE
