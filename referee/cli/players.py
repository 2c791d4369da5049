"""`spit-referee matches players`, `rename`, `merge` and `separate`."""

from typing import Annotated

import typer

from referee.cli.output import Json, messages, naming_damage, print_json, results
from referee.match.handicaps import suggestion
from referee.match.profiles import Profile
from referee.match.records import Record, records
from referee.match.spelling import in_order
from referee.present import records as words
from referee.present.outcome import first_deal, why_suggested
from referee.rules.cards import Player
from referee.store import players as stored
from referee.store.saved import Store

_Name = Annotated[str, typer.Argument(help="As `spit-referee matches players` lists it.")]


def players(
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="Leave it out to list everyone.")] = "",
    rival: Annotated[str, typer.Argument(metavar="[RIVAL]", help="Count only the matches against them.")] = "",
    as_json: Json = False,
) -> None:
    """Players' wins, rivalries and personal bests."""
    store = Store()
    with naming_damage():
        name, rival = (one and stored.profile(store, one).name for one in (name, rival))
        found = [record.against(rival) if rival else record for record in records(store.history(), name)]
        for record in found:
            if as_json:
                advice = suggestion(record, rival) if rival else None
                handicap = {"suggested_handicap": advice.handicap if advice else 0} if rival else {}
                print_json(record.to_dict() | handicap)
            elif name:
                _print_record(record, rival)
            else:
                results.print(f"{in_order(record.name)}: {words.results(record.tally)}")
        if not found:
            messages.print(words.NO_RECORD if name else words.NOBODY)


def rename(name: _Name, new_name: str, as_json: Json = False) -> None:
    """Change a player's name. Their old matches stay theirs."""
    _print_profile(stored.rename(Store(), name, new_name), as_json)


def merge(name: _Name, into: _Name, as_json: Json = False) -> None:
    """Count one player's matches as another's."""
    _print_profile(stored.merge(Store(), name, into), as_json)


def separate(
    name: Annotated[str, typer.Argument(help="A name that was merged or changed.")], as_json: Json = False
) -> None:
    """Undo a merge or a change of name."""
    _print_profile(stored.separate(Store(), name), as_json)


def _print_profile(profile: Profile, as_json: bool) -> None:
    if as_json:
        print_json(
            {"type": "profile", "name": profile.name, "other_names": profile.other_names, "matches": profile.matches}
        )
    else:
        also = f", also as {', '.join(map(in_order, profile.other_names))}" if profile.other_names else ""
        results.print(f"{in_order(profile.name)} has played {words.matches(len(profile.matches))}{also}.")


def _print_record(record: Record, only_rival: str) -> None:
    results.print(f"{in_order(record.name)}: {words.results(record.tally)}", style="bold")
    for rival, tally in record.rivals().items():
        results.print(f"Against {in_order(rival)}: {words.head_to_head(record.name, rival, tally)}")
    if only_rival and (advice := suggestion(record, only_rival)):
        names = {Player.A: record.name, Player.B: only_rival}
        results.print(f"Suggested handicap: {first_deal(advice.handicap, names)} {why_suggested(advice, names)}")
        results.print(f"With {in_order(record.name)} as player A, give --handicap {advice.handicap}.")
    for what, value, outing in words.bests(record):
        results.print(f"{what}: {value} (match {outing.match}, {words.occasion(outing)})")
    for game in record.games:
        if trends := words.trends(record, game):
            results.print(words.charted(game, len(trends[0].values)), style="bold")
        for trend in trends:
            results.print(f"  {trend.title:<15}{''.join(f' {label:>4}' for label in trend.labels)}")
