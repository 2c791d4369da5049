"""The list of commands."""

from importlib.metadata import version
from typing import Annotated

import typer

from referee.cli import correcting, matches, screens, sharing, storage
from referee.cli.doctor import doctor
from referee.cli.flags import plain_app
from referee.cli.judging_again import rejudge
from referee.cli.observing import observe
from referee.cli.output import results
from referee.cli.reading import read
from referee.cli.rules import print_rules
from referee.cli.watching import demo, watch
from referee.cli.web import web

app = plain_app()


def _print_version(wanted: bool) -> None:
    if wanted:
        results.print(f"spit-referee {version('spit-referee')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def options(
    context: typer.Context,
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A camera referee for the card game Spit. With no command, it opens the app."""
    if context.invoked_subcommand is None:
        screens.open_app_or_help(context)


app.command()(watch)
app.command("rules")(print_rules)
app.command()(read)
app.command()(demo)
app.command("app")(screens.open_app)
app.command()(screens.phone)
app.command()(web)
matches.app.command()(rejudge)
matches.app.command()(storage.send)
app.add_typer(matches.app, name="matches")
app.add_typer(correcting.app, name="correct")
app.command()(sharing.replay)
app.command()(sharing.export)
app.command()(sharing.highlights)
app.add_typer(storage.app, name="storage")
app.command("wrong-call")(storage.save_wrong_call)
app.command()(observe)
app.command()(doctor)
