"""Short animations of a table, which need no camera. Lengths are card widths, with the learner at positive y."""

from dataclasses import dataclass, field

from referee.rules.cards import Card

Spot = tuple[float, float]
LEFT, RIGHT, OWN_RESERVE, FAR_RESERVE = (-0.75, 0.0), (0.75, 0.0), (-3.3, 0.2), (3.3, -0.2)
_ROW_Y, _PITCH, _LAYER = 1.9, 1.3, 0.035
_AWAY_Y = 4.2  # where a hand waits, out of sight
_RESTS_S = 1.4


def slot(number: int, slots: int = 5, *, far: bool = False) -> Spot:
    side = -1 if far else 1
    return side * (number - (slots - 1) / 2) * _PITCH, side * _ROW_Y


@dataclass(frozen=True)
class Piece:
    """A card, or with none, a hand."""

    card: Card | None
    x: float
    y: float
    face: float  # from -1, its back, through 0, edge on, to 1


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
        for name in ["(2C)"] * under + [top] * (top is not None):
            assert name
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

    def caption(self, t: float) -> str:
        return next((caption for since, caption in reversed(self._captions) if since <= t), "")

    def pieces(self, t: float) -> list[Piece]:
        """The lowest first."""
        placed = []
        for card, keys in self._tracks:
            start = next(key for key in reversed(keys) if key.t <= t)
            end = next((key for key in keys if key.t > t), start)
            part = (t - start.t) / (end.t - start.t) if end is not start else 0
            part = part * part * (3 - 2 * part)
            x, y, face = (a + (b - a) * part for a, b in zip((*start.at, start.face), (*end.at, end.face), strict=True))
            placed.append((start.order, Piece(card, x, y, face)))
        return [piece for _, piece in sorted(placed, key=lambda pair: pair[0])]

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
