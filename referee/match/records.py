"""Players and rivalries. They are worked out afresh from the matches, so a correction or a deletion always shows."""

import unicodedata
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from statistics import median
from typing import Any, Protocol

from referee.errors import RecordingWarning
from referee.match.state import MatchState
from referee.match.statistics import Figures, figures
from referee.match.store.logs import DamagedMatchError
from referee.rules.cards import Player
from referee.rules.house import Game, Rules


class Kept(Protocol):
    """What is needed of a saved match."""

    number: int
    rules: Rules
    names: Mapping[Player, str]
    started: datetime

    def state(self) -> MatchState: ...


@dataclass(frozen=True)
class Outing:
    """One player's part in one match."""

    match: int
    started: datetime
    game: Game
    name: str
    opponent: str  # empty if unnamed
    won: bool | None  # None while it is unfinished
    estimate: bool  # the win rests on an estimated count
    figures: Figures

    @property
    def pace(self) -> float | None:
        return self.figures.plays_a_minute if self.figures.plays else None

    @property
    def time_to_slap_ms(self) -> int | None:
        return round(median(self.figures.reactions_ms)) if self.figures.reactions_ms else None

    @property
    def fastest_slap_ms(self) -> int | None:
        return min(self.figures.reactions_ms, default=None)

    def to_dict(self) -> dict[str, Any]:
        return {
            "match": self.match,
            "started": self.started.isoformat(),
            "game": str(self.game),
            "opponent": self.opponent or None,
            "won": self.won,
            "estimate": self.estimate,
            "plays": self.figures.plays,
            "plays_a_minute": self.pace and round(self.pace, 1),
            "time_to_slap_ms": self.time_to_slap_ms,
            "fastest_slap_ms": self.fastest_slap_ms,
            "slaps_won": self.figures.slaps_won,
            "fouls": self.figures.fouls,
        }


@dataclass(frozen=True)
class Tally:
    won: int
    lost: int
    unfinished: int
    estimated: int  # of those won and lost

    @classmethod
    def of(cls, outings: Iterable[Outing]) -> "Tally":
        results = [(one.won, one.estimate) for one in outings]
        won, lost, unfinished = (sum(got is wanted for got, _ in results) for wanted in (True, False, None))
        return cls(won, lost, unfinished, sum(estimate for _, estimate in results))


@dataclass(frozen=True)
class Record:
    name: str  # as it was last spelled
    outings: tuple[Outing, ...]  # the oldest first

    @property
    def tally(self) -> Tally:
        return Tally.of(self.outings)

    @property
    def games(self) -> list[Game]:
        """The latest played first."""
        return list(dict.fromkeys(one.game for one in reversed(self.outings)))

    def rivals(self) -> dict[str, Tally]:
        """By opponent, the most played first."""
        met = _grouped(self.outings, lambda one: one.opponent)
        return {outings[-1].opponent: Tally.of(outings) for outings in met}

    def best_paces(self) -> dict[Game, Outing]:
        """One for each game, since some are much quicker than others."""
        paced = sorted((one for one in self.outings if one.pace), key=lambda one: (one.pace, -one.match))
        return {one.game: one for one in paced}

    def fastest_slap(self) -> Outing | None:
        timed = [one for one in self.outings if one.figures.reactions_ms]
        return min(timed, key=lambda one: min(one.figures.reactions_ms), default=None)

    def to_dict(self) -> dict[str, Any]:
        slap = self.fastest_slap()
        return {
            "type": "player",
            "name": self.name,
            **vars(self.tally),
            "rivals": [{"name": name, **vars(tally)} for name, tally in self.rivals().items()],
            "best_pace": {
                str(game): {"match": one.match, "plays_a_minute": round(one.pace or 0, 1)}
                for game, one in self.best_paces().items()
            },
            "fastest_slap": slap and {"match": slap.match, "ms": slap.fastest_slap_ms},
            "matches": [one.to_dict() for one in self.outings],
        }


def identity(name: str) -> str:
    """The same for all spellings that differ only in case, Unicode form or spacing."""
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold()).split())


def records(matches: Iterable[Kept]) -> list[Record]:
    """From matches that come oldest first. Whoever has played most is first.

    A damaged match is left out, with a `RecordingWarning`.
    """
    outings: list[Outing] = []
    for match in matches:
        try:
            outings += _outings(match)
        except DamagedMatchError as error:
            warnings.warn(str(error), RecordingWarning, stacklevel=2)
    return [Record(own[-1].name, tuple(own)) for own in _grouped(outings, lambda one: one.name)]


def _outings(match: Kept) -> list[Outing]:
    a, b = (match.names.get(player, "").strip() for player in Player)
    if identity(a) == identity(b):  # nobody is named, or there is no telling which is which
        return []
    state = match.state()
    played, estimate = figures(state), bool(state.winner and state.estimate)
    won = {player: state.winner == player if state.winner else None for player in Player}
    return [
        Outing(match.number, match.started, match.rules.game, name, opponent, won[player], estimate, played[player])
        for player, name, opponent in ((Player.A, a, b), (Player.B, b, a))
        if name
    ]


def _grouped(outings: Iterable[Outing], name_in: Callable[[Outing], str]) -> list[list[Outing]]:
    groups: dict[str, list[Outing]] = {}
    for one in outings:
        if key := identity(name_in(one)):
            groups.setdefault(key, []).append(one)
    return [groups[key] for key in sorted(groups, key=lambda key: (-len(groups[key]), key))]
