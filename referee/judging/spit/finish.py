"""From the end of a round until its piles are shared out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from referee.capture.arrays import Array
from referee.judging.events import Event, EventType
from referee.judging.evidence import Contact, Evidence
from referee.judging.spit.deal import row_of
from referee.judging.spit.score import Score
from referee.judging.tracks import Tracks
from referee.judging.umpire import Play
from referee.rules.cards import SIDE, Pile, Player
from referee.rules.causes import Cause, Why
from referee.rules.house import Rules, SlapRule
from referee.rules.spit.match import Finish, has_race, wins_outright
from referee.slap.race import HELD_S, LIFTS_S, Ending, Slap
from referee.slap.stops import Stop
from referee.slap.strikes import WRIST
from referee.tracking.layout import Layout
from referee.tracking.observations import Hand, Observation, Track
from referee.vision.geometry import project

_AN_ARM, _BROADER_THAN_AN_ARM = 0.25, 0.65  # shares of the way to a pile
_IN_DOUBT_S = 12.0  # nobody gathers, shuffles and deals again this soon
_LAIN_S = 1.0  # a card that is being swept up does not keep still for this long


@dataclass
class Ended:
    ending: Ending
    play: Play
    finish: Finish  # as it first seemed
    call: Event
    score: Score  # as it would be if the round went on
    played: list[Array]  # the odds on each card in the centre
    resting: tuple[list[Pile], float] = ([], 0)

    def is_belied(self, tracks: Tracks, layout: Layout) -> bool:
        """The piles still lie there, and so does a card that could not if the round were over."""
        now, heaps, finisher = tracks.now, self.play.heaps, self.ending.finisher
        if now > self.call.called_at + _IN_DOUBT_S:
            return False
        middle = [track for track in tracks.lying() if layout.is_in_centre(track.at) and track.on_top > now - _LAIN_S]
        rows = {player: row_of(tracks, layout, player, now) for player in Player}
        if len(middle) < sum(map(bool, heaps)) or not all(rows.values()):
            return False

        def is_unplayed(track: Track) -> bool:
            """A pile that is dragged home shows cards that were played."""
            has_lain = track.let_go and track.on_top > max(track.since, self.call.called_at) + _LAIN_S
            return has_lain and all(odds @ track.odds < 0.1 for odds in self.played)

        return any(map(is_unplayed, rows[finisher] if finisher else middle))

    def chosen(self, observation: Observation) -> Pile | None:
        """Where the finisher chooses, there is no race: the pile that their hand settles on is theirs."""
        if not self.ending.finisher or not observation.hands:
            return None
        under = [
            pile for pile, over in zip(Pile, observation.hands[self.ending.finisher].over, strict=True) if over > 0.1
        ]
        if under != self.resting[0]:
            self.resting = under, observation.t
        has_settled = observation.t > max(self.resting[1], self.ending.by + LIFTS_S) + HELD_S
        return under[0] if len(under) == 1 and has_settled else None


def what_next(rules: Rules, finish: Finish) -> Cause | None:
    if not has_race(rules, finish):
        return None if wins_outright(rules, finish) else Cause(Why.FINISHER_CHOOSES)
    return Cause(Why.RACE_FOR_EITHER if rules.slap == SlapRule.TOUCHED else Why.RACE_FOR_SMALLER)


def are_both_down(hands: Mapping[Player, Hand]) -> bool:
    """Two hands on one pile are one shape in the mask, so an arm that leads to a covered pile counts too."""
    covered = [sum(shares) > 0.6 for shares in zip(*(hand.over for hand in hands.values()), strict=True)]
    return all(
        max(hand.over) > 0.15 or any(way > _AN_ARM for way in compress(hand.across, covered)) for hand in hands.values()
    )


def on_the_covered_pile(slap: Slap, tracks: Tracks) -> Slap:
    """A forearm that comes in at a slant seems to point at the other pile. The arm mask shows where the hands lie."""
    looks = [hands.values() for t, hands in tracks.hands if slap.t <= t < slap.t + HELD_S]
    covered = {
        pile: max((sum(hand.over[n] for hand in look) for look in looks), default=0) for n, pile in enumerate(Pile)
    }
    if slap.pile is None or covered[slap.pile.other] < 2 * covered[slap.pile] + 0.2:
        return slap
    return replace(slap, pile=slap.pile.other, hands=tuple(replace(hand, pile=slap.pile.other) for hand in slap.hands))


def unless_leant_over(slap: Slap, tracks: Tracks) -> Slap:
    """Nobody wins a race that a head hid from start to finish. The motion on that side was not the forearm's."""
    looks = [hands.values() for t, hands in tracks.hands if -0.2 < t - slap.t < 0.1]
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
