"""A player's record in words and as series to chart, for every front end."""

from collections.abc import Callable
from dataclasses import dataclass

from referee.match.records import Outing, Record, Tally
from referee.rules.house import Game
from referee.rules.reference import NAMES

CHARTED = 12  # the latest matches; more bars would not fit a phone
NOBODY = "No players yet. Give the players names when you start a match, and their records are kept here."


@dataclass(frozen=True)
class Trend:
    title: str
    values: tuple[float | None, ...]  # one for each match, the oldest first; None where it was not measured
    places: int = 0

    @property
    def heights(self) -> list[float | None]:
        """From 0 to 1. They start from nothing, so that a small change looks small."""
        top = max(value or 0 for value in self.values) or 1
        return [None if value is None else value / top for value in self.values]

    @property
    def labels(self) -> list[str]:
        return ["-" if value is None else f"{value:.{self.places}f}" for value in self.values]


def results(tally: Tally) -> str:
    return f"Won {tally.won}, lost {tally.lost}{_caveats(tally)}"


def head_to_head(name: str, rival: str, tally: Tally) -> str:
    if tally.won == tally.lost:
        return (
            f"Level at {tally.won} each{_caveats(tally)}"
            if tally.won + tally.drawn
            else f"No result yet{_caveats(tally)}"
        )
    fewer, more = sorted((tally.won, tally.lost))
    return f"{name if tally.won > tally.lost else rival} leads {more} to {fewer}{_caveats(tally)}"


def bests(record: Record) -> list[tuple[str, str, Outing]]:
    """What each is for, its value, and the match in which it was set."""
    paces = record.best_paces()
    found = [
        (f"Best pace at {NAMES[game]}", f"{one.pace or 0:.0f} cards a minute", one)
        for game in Game
        if (one := paces.get(game))
    ]
    if slap := record.fastest_slap():
        found.append(("Fastest slap", f"{(slap.fastest_slap_ms or 0) / 1000:.2f} s", slap))
    return found


def occasion(outing: Outing) -> str:
    return f"{outing.started.day} {outing.started:%b %Y}{f', against {outing.opponent}' if outing.opponent else ''}"


def trends(record: Record, game: Game) -> list[Trend]:
    """A match in which they played no card is left out, or it would pass for one with no fouls."""
    played = [one for one in record.outings if one.game == game and one.figures.plays][-CHARTED:]

    def trend(title: str, value: Callable[[Outing], float | None], places: int = 0) -> Trend:
        return Trend(title, tuple(map(value, played)), places)

    found = [trend("Cards a minute", lambda one: one.pace)]
    if game == Game.SPIT:
        found += [
            trend("Seconds to slap", lambda one: one.time_to_slap_ms and one.time_to_slap_ms / 1000, 2),
            trend("Slaps won", lambda one: one.figures.slaps_won),
        ]
    found.append(trend("Fouls", lambda one: one.figures.fouls))
    return [one for one in found if any(value is not None for value in one.values)]


def charted(game: Game, count: int) -> str:
    return (
        f"The last match of {NAMES[game]}" if count == 1 else f"The last {count} matches of {NAMES[game]}, oldest first"
    )


def _caveats(tally: Tally) -> str:
    estimated = f" ({tally.estimated} on an estimated count)" if tally.estimated else ""
    drawn = f", {tally.drawn} drawn" if tally.drawn else ""
    return drawn + estimated + (f", {tally.unfinished} unfinished" if tally.unfinished else "")
