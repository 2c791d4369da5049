"""The commands and their flags."""

import errno
import io
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import cv2
import typer

from referee.bundled import DEMO_CLIP
from referee.cli import correcting, matches, screens, sharing, storage, terms
from referee.cli import rules as flags
from referee.cli.doctor import doctor
from referee.cli.observing import observe, watch_observations
from referee.cli.output import Json, complain, messages, results
from referee.cli.reading import read_photos
from referee.cli.watching import file_or_camera, resumable, watch_and_save, watch_source
from referee.cli.web import web
from referee.errors import RefereeError
from referee.judging.interrupted import Way
from referee.present.interruption import is_interrupted, what_to_do
from referee.rules.cards import Player
from referee.rules.formats import Format
from referee.rules.house import Game, Rules
from referee.session.live import LiveMatch
from referee.store.observations_file import SUFFIX as OBSERVATIONS
from referee.store.saved import Store
from referee.vision.runtimes import spare_the_cores

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

_VideoOut = Annotated[Path | None, typer.Option("--out", help="Write an annotated video (.mp4, .mov or .mkv) here.")]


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


@app.command()
def watch(
    source: Annotated[
        str,
        typer.Argument(
            metavar="VIDEO|CAMERA", help="A video, a camera's number (0 is the first) or a file from `observe`."
        ),
    ],
    out: _VideoOut = None,
    as_json: Json = False,
    cards: Annotated[
        int | None, typer.Option(min=1, max=51, help="To take up a match of Spit: how many cards player A has.")
    ] = None,
    save: Annotated[
        bool | None,
        typer.Option(help="Keep the match and its clips. A camera's is kept unless you say.", show_default=False),
    ] = None,
    resume: Annotated[
        int | None, typer.Option(metavar="MATCH", help="Go on with the saved match of that number.")
    ] = None,
    way: Annotated[Way, typer.Option(help="With --resume: what you do about an interrupted round.")] = Way.PLAY_ON,
    microphone: Annotated[bool, typer.Option(help="With a camera: listen for the slap.")] = True,
    name_a: Annotated[str, typer.Option(help="Player A's name, for the saved match.", show_default=False)] = "",
    name_b: Annotated[str, typer.Option(help="Player B's name.", show_default=False)] = "",
    rounds: terms.Rounds = None,
    minutes: terms.Minutes = None,
    handicap: terms.Handicap = None,
    file: flags.File = None,
    game: flags.WhichGame = None,
    stockpiles: flags.Stockpiles = None,
    alternating_colours: flags.Colours = None,
    equal_rank_stacking: flags.Stacking = None,
    ace_low: flags.AceLow = None,
    slap: flags.Slap = None,
    short_deal: flags.Short = None,
    same_rank: flags.SameRank = None,
) -> None:
    """Referee a match from a video file or a camera. Ctrl-C stops it."""
    in_force = flags.chosen(file, locals())
    where, names = file_or_camera(source), {Player.A: name_a, Player.B: name_b}
    format = Format(rounds, minutes)
    needs_saving = bool(name_a or name_b or handicap or format != Format())
    if isinstance(where, Path) and where.suffix.lower() == OBSERVATIONS:
        if out or save or resume is not None or needs_saving:
            raise RefereeError(f"{where} holds no pictures, so it can only be judged. To draw or save, give the video.")
        watch_observations(where, in_force, cards, as_json)
    elif resume is not None:
        match = resumable(Store(), resume, in_force, bool(cards or needs_saving or save is False))
        if isinstance(where, int) and is_interrupted(state := match.state()):
            messages.print(what_to_do(state, match.names_now(), way))
        live = LiveMatch.resume(match, where, microphone=microphone, way=way)
        watch_and_save(where, live, match.rules.game, out, as_json)
    elif isinstance(where, int) if save is None else save:
        live = LiveMatch(
            where, in_force, cards=cards, names=names, microphone=microphone, format=format, handicap=handicap or 0
        )
        watch_and_save(where, live, in_force.game, out, as_json)
    elif needs_saving:
        what = "Names" if name_a or name_b else "Limits and handicaps"
        raise RefereeError(f"{what} go with a saved match. Add --save, or leave them out.")
    else:
        watch_source(where, in_force, cards, out, as_json, microphone)


@app.command()
def rules(
    as_json: Json = False,
    toml: Annotated[bool, typer.Option("--toml", help="Print them as a file for --rules.")] = False,
    file: flags.File = None,
    game: flags.WhichGame = None,
    stockpiles: flags.Stockpiles = None,
    alternating_colours: flags.Colours = None,
    equal_rank_stacking: flags.Stacking = None,
    ace_low: flags.AceLow = None,
    slap: flags.Slap = None,
    short_deal: flags.Short = None,
    same_rank: flags.SameRank = None,
) -> None:
    """Print the rules in force, with a quick-reference card."""
    flags.print_rules(flags.chosen(file, locals()), as_json, toml)


@app.command()
def read(
    photos: Annotated[
        list[Path], typer.Argument(metavar="PHOTO...", readable=False, help="JPEG, HEIC, PNG or WebP files.")
    ],
    out: Annotated[
        Path | None, typer.Option(help="Write an annotated picture here; a folder, for several photos.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Name the cards that lie on top in photos."""
    if not read_photos(photos, out, as_json):
        raise typer.Exit(1)


@app.command()
def demo(
    out: _VideoOut = None,
    as_json: Json = False,
    save: Annotated[bool, typer.Option("--save", help="Keep it as a match, to replay and correct.")] = False,
) -> None:
    """Referee a short rendered round with a foul, a stalemate and a slap."""
    messages.print("Refereeing a rendered round. A sits at the bottom of the picture and B at the top.")
    if save:
        watch_and_save(DEMO_CLIP, LiveMatch(DEMO_CLIP), Game.SPIT, out, as_json)
    else:
        watch_source(DEMO_CLIP, Rules(), None, out, as_json)


app.command("app")(screens.open_app)
app.command()(screens.phone)
app.command()(web)
app.add_typer(matches.app, name="matches")
app.add_typer(correcting.app, name="correct")
app.command()(sharing.replay)
app.command()(sharing.export)
app.command()(sharing.highlights)
app.add_typer(storage.app, name="storage")
app.command("wrong-call")(storage.save_wrong_call)
app.command()(observe)
app.command()(doctor)


def main() -> None:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    spare_the_cores()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for file names that the terminal cannot spell
    try:
        app(prog_name="spit-referee")
    except RefereeError as error:
        complain(error)
        sys.exit(1)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        complain("Cannot write the output, because the disk is full. Free some space, or send it elsewhere.")
        sys.exit(1)
