"""The flags that say how long a match lasts, and its handicap."""

from typing import Annotated

import typer

from referee.match.checks import checked_format, checked_handicap
from referee.rules.formats import Format
from referee.session.settings import Settings

Rounds = Annotated[int | None, typer.Option(help="End the match after this many rounds. Fewer cards wins.")]
Minutes = Annotated[
    int | None, typer.Option(help="End the match with the round in which this many minutes of play are up.")
]
Handicap = Annotated[
    int | None,
    typer.Option(metavar="CARDS", help="In Spit: player A starts with this many more than 26; -4 for four fewer."),
]


def apply(settings: Settings, rounds: int | None, minutes: int | None, handicap: int | None) -> None:
    """What is not given stays as it was last chosen."""
    if rounds is not None or minutes is not None:
        settings.format = checked_format(Format(rounds, minutes), settings.rules.game)
    if handicap is not None:
        settings.handicap = checked_handicap(handicap, settings.rules.game)
