"""`spit-referee app` and `phone`. Each loads its packages only when it is asked for."""

import time
import warnings
from contextlib import suppress
from typing import Annotated

import typer

from referee.awake import staying_awake
from referee.cli import rules as flags
from referee.cli.output import Json, complain, messages, print_call, print_json
from referee.cli.watching import file_or_camera, resumable, say_what_was_saved, show_warnings
from referee.errors import RefereeError
from referee.match.state import Call
from referee.pipeline import open_source
from referee.rules.cards import Player
from referee.saved import Store
from referee.session.kinds import Refereeing

_Host = Annotated[str | None, typer.Option(help="The address that phones reach. By default, the local network's.")]
_Port = Annotated[int | None, typer.Option(min=0, max=65535, help="For phones. By default 8443, or any that is free.")]
_NO_DISPLAY = "There is no display to open the app on. Use `spit-referee phone`, `watch` or `demo` here."


def open_app_or_help(context: typer.Context) -> None:
    from mobile import launch

    if not launch.has_display():
        messages.print(context.get_help())
        complain(_NO_DISPLAY)
        raise typer.Exit(2)
    launch.run()


def open_app(
    source: Annotated[
        str | None, typer.Option(metavar="FILE|CAMERA", help="A video file, or a camera's number (0 is the first).")
    ] = None,
    host: _Host = None,
    port: _Port = None,
) -> None:
    """Open the tablet app."""
    from mobile import launch
    from mobile.device import Device

    where = None if source is None else file_or_camera(source)
    if where is not None:
        open_source(where)  # a bad file is refused before any window opens
    if not launch.has_display():
        raise RefereeError(_NO_DISPLAY)
    launch.run(where, Device(host, port))


def phone(
    host: _Host = None,
    port: _Port = None,
    as_json: Json = False,
    cards: Annotated[int | None, typer.Option(min=1, max=51, help="To take up a match: how many player A has.")] = None,
    resume: Annotated[int | None, typer.Option(metavar="MATCH", help="Go on with that saved match.")] = None,
    name_a: Annotated[str, typer.Option(help="Player A's name.", show_default=False)] = "",
    name_b: Annotated[str, typer.Option(help="Player B's name.", show_default=False)] = "",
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
    """Referee through a phone's camera, with nothing to install on it. Ctrl-C stops it."""
    rules, store = flags.chosen(file, locals()), Store()
    from mobile.phone.instructions import NO_PHONE_YET, in_a_terminal
    from mobile.phone.server import PhoneServer

    resumed = None if resume is None else resumable(store, resume, rules, bool(cards or name_a or name_b))
    server = PhoneServer(store.folder, host, port)
    session = Refereeing(server.feed, rules, {Player.A: name_a, Player.B: name_b}, store, cards=cards, resumed=resumed)

    def show(call: Call) -> None:
        print_json({"match": session.live.number} | call.to_dict()) if as_json else print_call(call)

    session.listeners.append(show)
    server.follow(session)
    server.start()
    with warnings.catch_warnings(), suppress(KeyboardInterrupt), staying_awake():
        show_warnings()
        session.start()
        messages.print(in_a_terminal(server.url))
        if as_json:
            print_json({"type": "pairing", "url": server.url})
        while not (session.snapshot.failure or server.is_unreached):
            time.sleep(0.2)
        if server.is_unreached:
            complain(NO_PHONE_YET)
        while not session.snapshot.failure:
            time.sleep(0.2)
    server.stop()
    session.stop()
    say_what_was_saved(session.live)
    if session.snapshot.failure:
        raise RefereeError(session.snapshot.failure)
