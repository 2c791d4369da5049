"""What the hands do on the centre piles: the race at the end of a round, and slaps that come too early."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import compress, pairwise

import numpy as np

from referee.judging.events import Event, EventType
from referee.judging.evidence import Contact, Evidence
from referee.rules.cards import SIDE, Pile, Player
from referee.slap.beliefs import RACE_S, REACTS_S, SETTLES_S, STRIKE_S
from referee.slap.race import Ending, Spell
from referee.slap.strikes import WRIST
from referee.slap.verdict import DEADLINE_S, Slap
from referee.slap.witnesses import BEFORE_A_BANG_S, KEPT_S, LoneSlap, Witnesses, forget, race_since
from referee.tracking.observations import Hand, Observation
from referee.vision.geometry import project

_A_HAND = 0.15  # share of a pile that one covers, at the least
_AN_ARM = 0.25  # share of the way to a pile that one hides, at the least
_A_HEAD = 0.65  # share of that way, or of a pile, that one arm alone does not hide
_BOTH_DOWN = 10  # the odds that a round is over when both hands rest on the piles
_AFTER_A_BANG = 2000  # the same odds, if they came down with one
_LIFTS_AGAIN_S = DEADLINE_S + REACTS_S  # for a hand that came down with a bang to lift, and show that it laid no card
_LANDINGS = (EventType.SPIT, EventType.PLAY, EventType.ILLEGAL, EventType.TOO_LATE)

Hands = Mapping[Player, Hand]


@dataclass(frozen=True)
class Race:
    call: Event  # it names no player if the race is too close to call
    a_first: float  # the chance that A's hand was first, either way


class Slaps:
    """Every answer is as of the last observation."""

    def __init__(self) -> None:
        self._witnesses = Witnesses()
        self._looks: deque[tuple[float, Hands]] = deque()
        self._seen: Observation | None = None  # the latest look
        self._now = 0.0

    def see(self, observation: Observation, in_play: bool) -> None:
        """Takes every frame, before any question about it."""
        if not in_play:
            self._witnesses.bangs.clear()
            self._witnesses.pace = 1
        self._now = observation.t
        self._witnesses.add(observation.t, observation.movements, observation.knocks, observation.deaf)
        if observation.tracks is not None:
            self._seen = observation
        if observation.hands:
            self._looks.append((observation.t, observation.hands))
            forget(self._looks, lambda look: look[0], observation.t - KEPT_S)

    def hear(self, calls: Iterable[Event]) -> None:
        """Takes every frame's calls, which say when cards landed."""
        self._witnesses.landings.extend(call.t for call in calls if call.type in _LANDINGS)

    def motion_since(self, ending: Ending | None) -> float | None:
        """From when the forearms' motion is needed, if it is."""
        if ending:
            return race_since(ending)
        bangs = self._witnesses.bangs
        return bangs[0] - BEFORE_A_BANG_S if bangs and self._now > bangs[0] + DEADLINE_S else None

    def odds_over(self, since: float) -> float:
        """How much likelier it is that the round ended at that time, from what the hands are doing."""
        looks = self._since(self._now - 2 * STRIKE_S)
        if self._now < since + SETTLES_S or not all(_are_both_down(hands) for _, hands in looks):
            return 1
        return _AFTER_A_BANG if any(bang > since + REACTS_S for bang in self._witnesses.bangs) else _BOTH_DOWN

    def lone_slap(self) -> LoneSlap | None:
        """A hand that came down alone with a bang, and has had time to lift again. Each is given once."""
        bangs = self._witnesses.bangs
        if not bangs or self._now < bangs[0] + _LIFTS_AGAIN_S:
            return None
        bang = bangs[0]
        stop = self._witnesses.lone_slap(bang)
        bangs[:] = [other for other in bangs if other > bang + (REACTS_S if stop else STRIKE_S / 2)]
        return stop

    def race(self, ending: Ending) -> Race | None:
        """None while it may still be on."""
        looks = self._since(race_since(ending))
        hidden = {player: _under_a_head(looks, player) for player in Player}
        if not (slap := self._witnesses.race(ending, hidden, min(self.odds_over(ending.by), _BOTH_DOWN))):
            return None
        return Race(self._call(self._on_the_covered_pile(slap)), slap.chances[Player.A] / sum(slap.chances.values()))

    def chosen(self, ending: Ending) -> Pile | None:
        """Where the finisher chooses, there is no race: the pile that their hand settles on is theirs."""
        if not ending.finisher or self._now < ending.by + SETTLES_S:
            return None
        overs = [hands[ending.finisher].over for _, hands in self._since(self._now - REACTS_S)]
        under = {tuple(compress(Pile, (share > _A_HAND for share in over))) for over in overs}
        return piles[0] if len(under) == 1 and len(piles := under.pop()) == 1 else None

    def is_too_late(self, ending: Ending) -> bool:
        """Nobody is going to take a pile any more."""
        return self._now > ending.by + RACE_S / self._witnesses.pace

    def _since(self, t: float) -> list[tuple[float, Hands]]:
        return [look for look in self._looks if look[0] >= t]

    def _on_the_covered_pile(self, slap: Slap) -> Slap:
        """A forearm that comes in at a slant seems to point at the other pile. The arm mask shows where hands lie."""
        looks = [hands for t, hands in self._since(slap.t) if t < slap.t + REACTS_S / self._witnesses.pace]
        first = max(slap.chances, key=slap.chances.__getitem__)
        # Where two hands meet, the mask may give much of one to the other.
        covers = [np.add(hands[first].over, np.divide(hands[first.opponent].over, 2)) for hands in looks]
        covered = dict(zip(Pile, np.max(covers or [np.zeros(len(Pile))], axis=0), strict=True))
        most = max(covered, key=covered.__getitem__)
        if slap.pile == most or covered[most] < (covered[slap.pile] if slap.pile else 0) + _A_HAND:
            return slap
        hands = tuple(replace(hand, pile=most) if hand.pile == slap.pile else hand for hand in slap.hands)
        return replace(slap, pile=most, hands=hands)

    def _call(self, slap: Slap) -> Event:
        contacts, seen = [], self._seen
        for stop in slap.hands:
            if (pile := stop.pile or slap.pile) and seen and seen.layout and seen.to_picture is not None:
                points = np.array([(stop.wrist, WRIST * SIDE[stop.player]), seen.layout.piles[list(Pile).index(pile)]])
                (x, y), (pile_x, pile_y) = project(seen.to_picture, points).round().astype(int).tolist()
                contacts.append(Contact(stop.player, stop.t, (x, y), (pile_x, pile_y)))
        return Event(
            t=slap.t,
            called_at=self._now,
            type=EventType.SLAP,
            player=slap.player,
            pile=slap.pile,
            margin_ms=slap.margin_ms,
            uncertainty_ms=slap.uncertainty_ms,
            chance=slap.chances[slap.player] if slap.player else None,
            evidence=Evidence(contacts=tuple(contacts), knocks=slap.knocks, underneath=slap.underneath),
        )


def _are_both_down(hands: Hands) -> bool:
    """Two hands on one pile are one shape in the mask, so an arm that leads to a covered pile counts too."""
    covered = [sum(shares) > _A_HEAD for shares in zip(*(hand.over for hand in hands.values()), strict=True)]
    return all(
        max(hand.over) > _A_HAND or any(way > _AN_ARM for way in compress(hand.across, covered))
        for hand in hands.values()
    )


def _under_a_head(looks: list[tuple[float, Hands]], player: Player) -> list[Spell]:
    """The spells in which something broader than an arm lay over that player's way to a pile.

    To a low camera the striking arm is as broad, so a spell counts only once it has outlasted a strike.
    """
    spells: list[Spell] = []
    for (start, before), (end, after) in pairwise(looks):
        if all(max(hands[player].across, default=0) > _A_HEAD for hands in (before, after)):
            spells.append((spells.pop()[0] if spells and spells[-1][1] == start else start, end))
    return [(start + REACTS_S, end) for start, end in spells if end > start + REACTS_S]
