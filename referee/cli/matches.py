"""`spit-referee matches`: list, show, star and delete saved matches, see players' records, and cap disk use."""

import sys
import warnings
from typing import Annotated

import typer

from referee.cli.output import Json, complain, messages, print_call, print_json, results
from referee.errors import RecordingWarning, RefereeError
from referee.judging.events import EventType, counted, holdings
from referee.match.records import Record, records
from referee.match.state import MatchState
from referee.match.store.logs import DamagedMatchError
from referee.present import records as words
from referee.present.share.exports import json_lines
from referee.rules.cards import Player
from referee.rules.reference import NAMES, house_rules
from referee.saved import SavedMatch, Store

app = typer.Typer(rich_markup_mode=None)

Match = Annotated[int, typer.Argument(metavar="MATCH", help="Its number, from `spit-referee matches`.")]
CallNumber = Annotated[int, typer.Argument(metavar="CALL", help="Its number, from `spit-referee matches show`.")]


@app.callback(invoke_without_command=True)
def matches(context: typer.Context, as_json: Json = False) -> None:
    """List, show and delete saved matches."""
    if context.invoked_subcommand is None:
        list_matches(as_json=as_json)


@app.command("list")
def list_matches(
    player: Annotated[str, typer.Option(help="Only those in which a name holds this text.")] = "", as_json: Json = False
) -> None:
    """One line for each saved match."""
    store = Store()
    with warnings.catch_warnings(record=True) as left_out:
        warnings.simplefilter("always", RecordingWarning)
        found = store.matches(player)
    damaged = [str(warning.message) for warning in left_out if warning.category is RecordingWarning]
    for match in found:
        try:
            if as_json:
                print_json(match.to_dict())
            else:
                standing = result(match, match.state())
                results.print(f"{match.number:>3}  {match.started:%Y-%m-%d %H:%M}  {_players(match)}: {standing}")
        except DamagedMatchError as error:
            damaged.append(str(error))
    if found or damaged:
        messages.print(_disk_use(store))
    else:
        messages.print("No match has a player of that name." if player else "No matches yet. Try `demo --save`.")
    for message in damaged:
        complain(message)
    raise typer.Exit(1 if damaged else 0)


@app.command()
def show(
    number: Match,
    every: Annotated[bool, typer.Option("--all", help="Every play and move too.")] = False,
    as_json: Json = False,
) -> None:
    """A match's calls and corrections, by number."""
    match = Store().match(number)
    if as_json:
        sys.stdout.write(json_lines(match))
        return
    state = match.state()
    results.print(f"Match {number}: {_players(match)}, {house_rules(match.rules)}", style="bold")
    clips = match.clips()
    for call in state.calls:
        if every or call.is_changed or call.event.type not in (EventType.PLAY, EventType.MOVE, EventType.SPIT):
            print_call(call, {None: "", False: " [clip]", True: " [starred clip]"}[clips.get(call.number or 0)])
    for correction in state.corrections:
        results.print(f"Correction {correction.number}: {correction}")
    results.print(result(match, state), style="bold")


@app.command()
def players(
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="Leave it out to list everyone.")] = "",
    as_json: Json = False,
) -> None:
    """Players' wins, rivalries and personal bests."""
    with warnings.catch_warnings(record=True) as left_out:
        warnings.simplefilter("always", RecordingWarning)
        found = records(Store(), name)
    damaged = [warning.message for warning in left_out if warning.category is RecordingWarning]
    for record in found:
        if as_json:
            print_json(record.to_dict())
        elif name:
            _print_record(record)
        else:
            results.print(f"{record.name}: {words.results(record.tally)}")
    for message in damaged:
        complain(message)
    if not found and name:
        raise RefereeError(f"Nobody called {name} has played. `spit-referee matches players` lists those who have.")
    if not found:
        messages.print(words.NOBODY)
    raise typer.Exit(1 if damaged else 0)


@app.command()
def delete(number: Match, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Delete a match, with its clips."""
    store = Store()
    try:
        about = _players(store.match(number))
    except DamagedMatchError:
        about = "which is damaged"
    if not yes:
        typer.confirm(f"Delete match {number}, {about}, and all its clips, for good?", abort=True)
    store._delete(number)
    results.print(f"Deleted match {number}.")


@app.command()
def star(
    number: Match, call: CallNumber, off: Annotated[bool, typer.Option("--off", help="Take the star away.")] = False
) -> None:
    """Keep a call's clip whatever the cap."""
    Store().match(number).star(call, not off)
    results.print(f"The clip of call {call} {'may now make way for newer ones' if off else 'will be kept'}.")


@app.command()
def cap(megabytes: Annotated[int | None, typer.Argument(help="Leave it out to see the cap.")] = None) -> None:
    """Cap disk use. The oldest clips go first; logs and starred clips are kept."""
    store = Store()
    if megabytes is not None:
        with warnings.catch_warnings(record=True) as notices:
            warnings.simplefilter("always")
            store.cap_mb = megabytes
        for notice in notices:
            complain(notice.message)
    results.print(_disk_use(store))


def result(match: SavedMatch, state: MatchState) -> str:
    if state.winner:
        return f"{match._setup.who(state.winner)} {'seems to have won' if state.estimate else 'won'}."
    calls = counted(len(state.calls), "call")
    return f"Unfinished after {calls}. {holdings(state.cards, state.estimate)}"


def _print_record(record: Record) -> None:
    results.print(f"{record.name}: {words.results(record.tally)}", style="bold")
    for rival, tally in record.rivals().items():
        results.print(f"Against {rival}: {words.head_to_head(record.name, rival, tally)}")
    for what, value, outing in words.bests(record):
        results.print(f"{what}: {value} (match {outing.match}, {words.occasion(outing)})")
    for game in record.games:
        if trends := words.trends(record, game):
            results.print(words.charted(game, len(trends[0].values)), style="bold")
        for trend in trends:
            results.print(f"  {trend.title:<15}{''.join(f' {label:>4}' for label in trend.labels)}")


def _players(match: SavedMatch) -> str:
    return f"{NAMES[match.rules.game]}, {' v '.join(map(match._setup.who, Player))}"


def _disk_use(store: Store) -> str:
    return f"{store.used_mb:.0f} MB of {store.cap_mb} MB used, in {store.folder}"
