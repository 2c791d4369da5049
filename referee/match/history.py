"""All the matches that have been played, summed up, from which profiles and records are worked out."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from referee.match.aliases import Aliases
from referee.match.statistics import Figures
from referee.rules.cards import Player
from referee.rules.formats import End
from referee.rules.house import Game


@dataclass(frozen=True)
class Stretch:
    """The part of a video in which a match had calls, on the video's own clock."""

    video: str
    start: float
    end: float

    def overlaps(self, other: "Stretch") -> bool:
        """By half of the shorter, since one match's last call may come just after the next one's first."""
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared >= min(self.end - self.start, other.end - other.start) / 2


@dataclass(frozen=True)
class Summary:
    """What the records need of one match."""

    started: datetime
    game: Game
    names: Mapping[Player, str]  # as typed
    handicap: int
    figures: Mapping[Player, Figures]
    winner: Player | None = None
    end: End | None = None
    estimate: bool = False
    is_corrected: bool = False
    is_demo: bool = False
    filmed: tuple[Stretch, ...] = ()


@dataclass(frozen=True)
class History:
    summaries: Mapping[int, Summary]  # by the matches' numbers, the oldest first
    aliases: Aliases

    def really_played(self) -> dict[int, Summary]:
        """The demo counts for nobody, whatever names it was watched under. A video judged twice counts once."""
        played = {number: one for number, one in self.summaries.items() if not one.is_demo}

        def claim(number: int) -> tuple[object, ...]:
            one = played[number]
            return len(one.names), one.end is not None, one.is_corrected, one.started.timestamp(), number

        counted = defaultdict[str, list[Stretch]](list)
        for number in sorted((number for number in played if played[number].filmed), key=claim, reverse=True):
            filmed = played[number].filmed
            if any(one.overlaps(other) for one in filmed for other in counted[one.video]):
                del played[number]
                continue
            for one in filmed:
                counted[one.video].append(one)
        return played
