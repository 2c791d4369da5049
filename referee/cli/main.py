"""The commands and their flags."""

import io
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import cv2
import typer

from referee.bundled import DEMO_CLIP
from referee.cli import rules as flags
from referee.cli.output import complain, messages, results
from referee.cli.reading import read_photos
from referee.cli.watching import watch_source
from referee.errors import RefereeError
from referee.rules.house import Rules

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

_Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines, for scripts.")]
_VideoOut = Annotated[Path | None, typer.Option("--out", help="Write an annotated video (.mp4, .mov or .mkv) here.")]


def _print_version(wanted: bool) -> None:
    if wanted:
        results.print(f"spit-referee {version('spit-referee')}")
        raise typer.Exit


@app.callback()
def options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """A camera referee for the card game Spit. Try `spit-referee demo`."""


@app.command()
def watch(
    source: Annotated[
        str, typer.Argument(metavar="VIDEO|CAMERA", help="A video file, or a camera's number (0 is the first).")
    ],
    out: _VideoOut = None,
    as_json: _Json = False,
    cards: Annotated[
        int | None, typer.Option(min=1, max=51, help="To take up a match of Spit: how many cards player A has.")
    ] = None,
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
    is_camera = source.isdecimal() and len(source) < 6 and not Path(source).is_file()
    watch_source(int(source) if is_camera else Path(source), in_force, cards, out, as_json)


@app.command()
def rules(
    as_json: _Json = False,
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
    photos: Annotated[list[Path], typer.Argument(metavar="PHOTO...", readable=False, help="JPEG, PNG or WebP files.")],
    out: Annotated[
        Path | None, typer.Option(help="Write an annotated picture here; a folder, for several photos.")
    ] = None,
    as_json: _Json = False,
) -> None:
    """Name the cards that lie on top in photos."""
    if not read_photos(photos, out, as_json):
        raise typer.Exit(1)


@app.command()
def demo(out: _VideoOut = None, as_json: _Json = False) -> None:
    """Referee a short rendered round with a foul, a stalemate and a slap."""
    messages.print("Refereeing a rendered round. A sits at the bottom of the picture and B at the top.")
    watch_source(DEMO_CLIP, Rules(), None, out, as_json)


def main() -> None:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for file names that the terminal cannot spell
    try:
        app(prog_name="spit-referee")
    except RefereeError as error:
        complain(error)
        sys.exit(1)
