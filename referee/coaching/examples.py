"""Short animations of a table, which need no camera. Lengths are card widths, with the learner at positive y."""

from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from referee.rules.cards import Card

Spot = tuple[float, float]
LEFT, RIGHT, OWN_RESERVE, FAR_RESERVE = (-0.75, 0.0), (0.75, 0.0), (-3.3, 0.2), (3.3, -0.2)
_ROW_Y, _PITCH, _LAYER = 1.9, 1.3, 0.035
_AWAY_Y = 4.2  # where a hand waits, out of sight
_RESTS_S = 1.4
_STEPS = 6  # in each trip. It is even, so that a card is edge on at one of them


def slot(number: int, slots: int = 5, *, far: bool = False) -> Spot:
    side = -1 if far else 1
    return side * (number - (slots - 1) / 2) * _PITCH, side * _ROW_Y


class Pose(NamedTuple):
    t: float
    x: float
    y: float
    face: float  # from -1, its back, through 0, edge on, to 1


@dataclass(frozen=True)
class Spell:
    """A card, or with none a hand, for as long as it shows the same side and lies over the same things."""

    card: Card | None
    is_face_up: bool
    poses: list[Pose]


@dataclass(frozen=True)
class _Key:
    t: float
    at: Spot
    face: float
    order: int


@dataclass
class Example:
    """Built by saying what happens, in order."""

    plays: list[tuple[Card, Card]] = field(default_factory=list)  # each card played, and the one it went on
    _tracks: list[tuple[Card | None, list[_Key]]] = field(default_factory=list)
    _piles: dict[Spot, list[int]] = field(default_factory=dict)
    _captions: list[tuple[float, str]] = field(default_factory=list)
    _t: float = 0.7
    _order: int = 0

    @property
    def seconds(self) -> float:
        return self._t + _RESTS_S

    def lay(self, spot: Spot, top: str | None = None, *, under: int = 0) -> "Example":
        """A pile as it lies at the start. A `top` in brackets is face down."""
        for name in ["(2C)"] * under + ([top] if top else []):
            self._tracks.append((Card.parse(name.strip("()")), []))
            self._land(len(self._tracks) - 1, spot, 0, -1 if name.startswith("(") else 1)
        return self

    def carry(self, *trips: tuple[Spot, Spot], face: float = 1, seconds: float = 0.6) -> "Example":
        """The top cards go, all at once. A card carried to where it lies is turned over."""
        for source, target in trips:
            number = self._piles[source].pop()
            last = self._tracks[number][1][-1]
            self._tracks[number][1].append(_Key(self._t, last.at, last.face, self._order + 1))
            self._land(number, target, self._t + seconds, face)
        self._t += seconds * 1.25
        return self

    def play(self, source: Spot, pile: Spot) -> "Example":
        card, on = (self._tracks[self._piles[spot][-1]][0] for spot in (source, pile))
        assert card and on
        self.plays.append((card, on))
        return self.say(f"{card.rank} on {on.rank}").carry((source, pile)).wait(0.6)

    def play_by_hand(self, source: Spot, pile: Spot) -> "Example":
        """A play, with the hand that makes it."""
        start = self._t
        self.wait(0.4).play(source, pile)
        lifts, lands = (key.t for key in self._tracks[self._piles[pile][-1]][1][-2:])
        held, laid = ((x + 0.3, y + 0.7) for x, y in (source, pile))  # by the corner, so that the rank shows
        away = source[0], _AWAY_Y
        return self._hand((0, away), (start, away), (lifts, held), (lands, laid), (lands + 0.4, away))

    def slap(self, pile: Spot) -> "Example":
        away = pile[0], _AWAY_Y
        return self._hand((0, away), (self._t, away), (self._t + 0.22, pile)).wait(1)

    def gather(self, sources: list[Spot], target: Spot) -> "Example":
        """Whole piles go onto one, face down."""
        for source in sources:
            self.carry(*[(source, target)] * len(self._piles[source]), face=-1, seconds=0.5)
        return self

    def say(self, caption: str) -> "Example":
        self._captions.append((self._t, caption))
        return self

    def wait(self, seconds: float) -> "Example":
        self._t += seconds
        return self

    def captions(self) -> list[tuple[float, float, str]]:
        """Each with its start and its end."""
        timed = pairwise([*self._captions, (self.seconds, "")])
        return [(start, end, caption) for (start, caption), (end, _) in timed if end > start]

    def spells(self) -> list[Spell]:
        """The lowest first."""
        found = []
        for card, keys in self._tracks:
            trips = [(a, b) for a, b in pairwise([*keys, replace(keys[-1], t=self.seconds)]) if b.t > a.t]
            steps = [
                (a.order, one.face + then.face > 0, one, then) for a, b in trips for one, then in pairwise(_eased(a, b))
            ]
            for (order, is_face_up), alike in groupby(steps, key=lambda step: step[:2]):
                run = list(alike)
                found.append((order, Spell(card, is_face_up, [run[0][2], *(step[3] for step in run)])))
        return [spell for _, spell in sorted(found, key=lambda pair: pair[0])]

    def _hand(self, *path: tuple[float, Spot]) -> "Example":
        self._order += 1
        self._tracks.append((None, [_Key(t, at, 1, self._order) for t, at in path]))
        return self

    def _land(self, number: int, spot: Spot, t: float, face: float) -> None:
        pile = self._piles.setdefault(spot, [])
        self._order += 1
        depth = min(len(pile), 10) * _LAYER
        self._tracks[number][1].append(_Key(t, (spot[0] - depth, spot[1] - depth), face, self._order))
        pile.append(number)


def _eased(start: _Key, end: _Key) -> list[Pose]:
    """It sets off slowly and lands slowly."""
    before, after = (*start.at, start.face), (*end.at, end.face)
    poses = []
    for part in (0, 1) if before == after else (step / _STEPS for step in range(_STEPS + 1)):
        way = part * part * (3 - 2 * part)
        x, y, face = (a + (b - a) * way for a, b in zip(before, after, strict=True))
        poses.append(Pose(start.t * (1 - part) + end.t * part, x, y, face))
    return poses
