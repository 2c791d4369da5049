"""What each track of a simulated game really was."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from datasets.play.paper import SAME_PLACE_CM
from datasets.play.script import Script
from referee.judging.looks import Zone
from referee.judging.scales import APART, LONG_S, LOOK_S, PAUSE_S
from referee.judging.visits import Visits
from referee.rules.cards import DECK, Card
from referee.tracking.layout import Layout
from referee.tracking.observations import Observation, Shows, Track

_CARD_CM = 6
_FEWEST = 8  # cards from which the table's centimetres are found
_IN_PLAY = ("spit", "play", "illegal", "too_late", "retract", "move")

Stay = tuple[Card, float]  # a card, and when it was laid where it lies


class Was(Enum):
    LANDED = auto()  # the first track of a card where it came to rest
    NUDGED = auto()
    BURIED = auto()
    UNCOVERED = auto()
    PASSING = auto()  # in a hand or in the air, or no card at all


@dataclass
class Life:
    """One track, as it stood at each look."""

    layout: Layout
    times: list[float] = field(default_factory=list)
    states: list[Track] = field(default_factory=list)
    zone: Zone | None = None  # None if it is nowhere that matters, or nobody was playing
    was: Was = Was.PASSING
    stay: Stay | None = None

    @property
    def last(self) -> Track:
        return self.states[-1]

    def at(self, t: float) -> Track:
        return self.states[max(bisect_right(self.times, t) - 1, 0)]


class Truth:
    def __init__(self, script: Script, observations: Sequence[Observation]) -> None:
        self.script, self.visits = script, Visits()
        self.stays = defaultdict[Stay, list[Life]](list)
        lives: dict[int, Life] = {}
        for seen in observations:
            for track in seen.tracks or ():
                assert seen.layout
                if (life := lives.get(track.id)) and life.layout.serial == seen.layout.serial:
                    self.visits.follow(life.last, track)
                if life is None or (life.layout.serial, life.last.since) != (seen.layout.serial, track.since):
                    life = lives[track.id] = Life(seen.layout)
                life.times.append(seen.t)
                life.states.append(track)
        self._to_cm = dict(self._tables(list(lives.values())))
        placed = sorted(
            (one for one in lives.values() if one.layout.serial in self._to_cm), key=lambda one: one.last.since
        )
        self._moments = [event["t"] for event in script.events if event["type"] in _IN_PLAY]
        for life in placed:
            life.zone = self._zone(life)
            if life.last.shows == Shows.FACE and (stay := self._stay(life)):
                self.stays[stay].append(life)
        for stay, tracks in self.stays.items():
            self._sort_out(stay, tracks)
        self.faces = [life for life in placed if life.zone and life.last.shows == Shows.FACE]
        self.others = [life for life in placed if life.zone and life.last.shows != Shows.FACE]

    def in_cm(self, life: Life) -> complex:
        return complex(np.array([life.last.at.real, life.last.at.imag, 1]) @ self._to_cm[life.layout.serial])

    def lying(self, at: complex, t: float, within_cm: float = SAME_PLACE_CM) -> list[Stay]:
        """The lowest first."""
        return [
            (card, spell.level)
            for card, spell in self.script.lying(t)
            if not spell.holder and spell.level <= t and abs(complex(spell.pose.x, spell.pose.y) - at) < within_cm
        ]

    def laid_as(self, stay: Stay) -> dict[str, str]:
        """Its true event, if it has one."""
        events = (one for one in self.script.events if one.get("card") == str(stay[0]) and one["type"] != "retract")
        return next((one for one in events if abs(one["t"] - stay[1]) < LONG_S), {})

    def _tables(self, lives: list[Life]) -> Iterator[tuple[int, np.ndarray]]:
        """For each layout that lasted, the map from its card widths to the script's centimetres."""
        for serial in {life.layout.serial for life in lives}:
            sure = [one.last for one in lives if one.layout.serial == serial and one.last.shows == Shows.FACE]
            sure = [track for track in sure if track.let_go]
            poses = [self.script.spell(DECK[track.odds.argmax()], track.on_top).pose for track in sure]
            if len(sure) >= _FEWEST:
                ours, true = (
                    np.array([(t.at.real, t.at.imag, 1) for t in sure]),
                    np.array([p.x + 1j * p.y for p in poses]),
                )
                fits = np.ones(len(sure), bool)
                for _ in range(3):
                    to_cm = np.linalg.lstsq(ours[fits], true[fits])[0]
                    fits = (out := abs(ours @ to_cm - true)) <= np.quantile(out, 0.8)
                if np.median(out) < _CARD_CM / 4:
                    yield serial, to_cm

    def _zone(self, life: Life) -> Zone | None:
        track, layout = life.last, life.layout
        if life.times[0] > track.since + LOOK_S or all(abs(t - track.since) > LONG_S for t in self._moments):
            return None
        if any(abs(track.at.imag - y) < APART for y in layout.rows.values()):
            return Zone.ROW
        is_on_a_pile = self.lying(self.in_cm(life), track.seen + LOOK_S, APART * _CARD_CM)
        return Zone.CENTRE if layout.is_in_centre(track.at) and is_on_a_pile else None

    def _stay(self, life: Life) -> Stay | None:
        """By its name, or else by its place if it lay still for long enough to have been misread."""
        track, at = life.last, self.in_cm(life)
        card = DECK[track.odds.argmax()]
        for t in np.arange(track.since, min(track.seen, track.since + PAUSE_S) + LOOK_S, LOOK_S / 2).tolist():
            spell = self.script.spell(card, t)
            is_there = abs(complex(spell.pose.x, spell.pose.y) - at) < SAME_PLACE_CM
            if is_there and spell.face_up and not spell.holder and spell.level <= t:
                return card, spell.level
        tops = self.lying(at, track.on_top)[-1:] if track.let_go else []
        return next((top for top in tops if self.script.spell(top[0], track.on_top).face_up), None)

    def _sort_out(self, stay: Stay, lives: list[Life]) -> None:
        soon = (life for life in lives if life.last.is_settled and life.last.since < lives[0].last.since + LONG_S)
        first = lives.index(next(soon, lives[0]))
        lives[first].was, lives[first].stay = Was.LANDED, stay
        for before, life in zip(lives[first:], lives[first + 1 :], strict=False):
            at, since = self.in_cm(life), life.last.since
            meanwhile = np.linspace(before.last.on_top if before.last.on_top > 0 else before.last.since, since, 5)
            covered = [self.lying(at, t)[-1:] not in ([stay], []) for t in (*meanwhile.tolist(), since + LOOK_S)]
            life.was, life.stay = Was.BURIED if covered[-1] else Was.UNCOVERED if any(covered) else Was.NUDGED, stay
