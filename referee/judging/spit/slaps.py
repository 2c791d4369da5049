"""What the hands do on the centre piles: the race at the end of a round, and slaps that come too early."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from referee.judging.events import Event, EventType
from referee.judging.evidence import Contact, Evidence
from referee.rules.cards import SIDE, Pile, Player
from referee.slap.race import HELD_S, LIFTS_S, Ending, Slap
from referee.slap.stops import Stop
from referee.slap.strikes import WRIST
from referee.slap.witnesses import RUN_UP_S, Witnesses
from referee.tracking.observations import Hand, Observation
from referee.vision.geometry import project

_AN_ARM, _BROADER_THAN_AN_ARM = 0.25, 0.65  # shares of the way to a pile
_LIFTS_AGAIN_S = 1.3  # for a hand that came down with a bang to lift, and show that it laid no card
_RACE_S = 10.0  # nobody is going to slap after this long
_RACING = (10, 2000)  # the odds that a round is over when both hands rest on the piles: in silence, and after a bang

Looks = Iterable[tuple[float, Mapping[Player, Hand]]]


@dataclass(frozen=True)
class Race:
    call: Event  # it names no player if the race is too close to call
    a_first: float  # the chance that A's hand was first, either way


class Slaps:
    """Every answer is as of the last observation."""

    def __init__(self) -> None:
        self._witnesses = Witnesses()
        self._looks: deque[tuple[float, Mapping[Player, Hand]]] = deque(maxlen=130)
        self._seen: Observation | None = None  # the latest look
        self._resting: tuple[list[Pile], float] = [], 0
        self._now = 0.0

    def see(self, observation: Observation, in_play: bool) -> None:
        """Takes every frame, before any question about it."""
        if not in_play:
            self._witnesses.bangs.clear()
        self._now = observation.t
        self._witnesses.add(observation.t, observation.movements, observation.knocks, observation.deaf)
        if observation.tracks is not None:
            self._seen = observation
            if observation.layout:
                self._looks.append((observation.t, observation.hands))

    def hear(self, calls: Iterable[Event]) -> None:
        """Takes every frame's calls, which say when cards landed."""
        self._witnesses.landings.extend(call.t for call in calls if call.type in (EventType.PLAY, EventType.SPIT))

    def motion_since(self, ending: Ending | None) -> float | None:
        """From when the forearms' motion is needed, if it is."""
        if ending:
            return ending.after - RUN_UP_S
        bangs = self._witnesses.bangs
        return bangs[0] - 2 * RUN_UP_S if bangs and self._now > bangs[0] + _LIFTS_AGAIN_S - 0.2 else None

    def odds_over(self, since: float) -> float:
        """How much likelier it is that the round ended at that time, from what the hands are doing."""
        looks = [hands for t, hands in self._looks if t > self._now - 0.2]
        are_down = self._now > since + 0.5 and all(map(are_both_down, looks))
        return _RACING[any(bang > since + 0.3 for bang in self._witnesses.bangs)] if are_down else 1

    def lone_slap(self) -> Stop | None:
        """A hand that came down alone with a bang, and has had time to lift again. Each is given once."""
        bangs = self._witnesses.bangs
        if not bangs or self._now < bangs[0] + _LIFTS_AGAIN_S:
            return None
        bang = bangs[0]
        stop = self._witnesses.lone_slap(bang)
        bangs[:] = [other for other in bangs if other > bang + (0.3 if stop else 0.05)]
        return stop

    def race(self, ending: Ending) -> Race | None:
        """None while it may still be on."""
        assert self._seen
        if not (slap := self._witnesses.race(ending, self._now)):
            return None
        slap = unless_leant_over(on_the_covered_pile(slap, self._looks), self._looks)
        return Race(slap_call(slap, self._seen, self._now), float(slap.player == Player.A) if slap.player else 0.5)

    def chosen(self, ending: Ending) -> Pile | None:
        """Where the finisher chooses, there is no race: the pile that their hand settles on is theirs."""
        if not ending.finisher or not self._looks or not (hands := self._looks[-1][1]):
            return None
        t = self._looks[-1][0]
        under = [pile for pile, over in zip(Pile, hands[ending.finisher].over, strict=True) if over > 0.1]
        if under != self._resting[0] or self._resting[1] < ending.after:
            self._resting = under, t
        has_settled = t > max(self._resting[1], ending.by + LIFTS_S) + HELD_S
        return under[0] if len(under) == 1 and has_settled else None

    def is_too_late(self, ending: Ending) -> bool:
        """Nobody is going to take a pile any more."""
        return self._now > ending.by + _RACE_S


def are_both_down(hands: Mapping[Player, Hand]) -> bool:
    """Two hands on one pile are one shape in the mask, so an arm that leads to a covered pile counts too."""
    covered = [sum(shares) > 0.6 for shares in zip(*(hand.over for hand in hands.values()), strict=True)]
    return all(
        max(hand.over) > 0.15 or any(way > _AN_ARM for way in compress(hand.across, covered)) for hand in hands.values()
    )


def on_the_covered_pile(slap: Slap, recent: Looks) -> Slap:
    """A forearm that comes in at a slant seems to point at the other pile. The arm mask shows where the hands lie."""
    looks = [hands.values() for t, hands in recent if slap.t <= t < slap.t + HELD_S]
    covered = {
        pile: max((sum(hand.over[n] for hand in look) for look in looks), default=0) for n, pile in enumerate(Pile)
    }
    if slap.pile is None or covered[slap.pile.other] < 2 * covered[slap.pile] + 0.2:
        return slap
    return replace(slap, pile=slap.pile.other, hands=tuple(replace(hand, pile=slap.pile.other) for hand in slap.hands))


def unless_leant_over(slap: Slap, recent: Looks) -> Slap:
    """Nobody wins a race that a head hid from start to finish. The motion on that side was not the forearm's."""
    looks = [hands.values() for t, hands in recent if -0.2 < t - slap.t < 0.1]
    pile = slap.pile == Pile.RIGHT
    hidden = min((max((hand.across[pile] for hand in look if hand.across), default=0) for look in looks), default=0)
    return replace(slap, player=None, margin_ms=None, uncertainty_ms=None) if hidden > _BROADER_THAN_AN_ARM else slap


def slap_call(slap: Slap, seen: Observation, now: float) -> Event:
    def in_picture(stop: Stop) -> Contact:
        assert seen.layout and seen.to_picture is not None
        points = np.array([(stop.wrist, WRIST * SIDE[stop.player]), seen.layout.piles[list(Pile).index(stop.pile)]])
        (x, y), (pile_x, pile_y) = project(seen.to_picture, points).round().astype(int).tolist()
        return Contact(stop.player, stop.t, (x, y), (pile_x, pile_y))

    contacts = tuple(map(in_picture, slap.hands)) if seen.layout else ()
    return Event(
        t=slap.t,
        called_at=now,
        type=EventType.SLAP,
        player=slap.player,
        pile=slap.pile,
        margin_ms=slap.margin_ms,
        uncertainty_ms=slap.uncertainty_ms,
        evidence=Evidence(contacts=contacts, knocks=slap.knocks, underneath=slap.underneath),
    )
