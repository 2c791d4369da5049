"""`spit-referee app` and `phone`. Each loads its packages only when it is asked for."""

import time
from contextlib import closing, suppress
from typing import Annotated

import typer

from referee.cli.asking import print_live
from referee.cli.flags import Cards, Host, Learn, Resume, RuleFlags, Terms, with_groups
from referee.cli.output import Json, complain, messages, print_json
from referee.cli.saving import resumable, say_what_was_saved
from referee.cli.watching import file_or_camera
from referee.errors import RefereeError
from referee.match.checks import checked_format, checked_handicap
from referee.match.state import Call
from referee.pipeline import open_source
from referee.session.awake import staying_awake
from referee.session.desk import Desk
from referee.session.plan import Plan
from referee.session.refereeing import Refereeing
from referee.session.session import Session
from referee.session.sources import Own
from referee.store.saved import Store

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
    host: Host = None,
    port: _Port = None,
) -> None:
    """Open the tablet app."""
    from mobile import launch
    from mobile.host import Computer

    where = None if source is None else file_or_camera(source)
    if where is not None:
        open_source(where)  # a bad file is refused before any window opens
    if not launch.has_display():
        raise RefereeError(_NO_DISPLAY)
    launch.run(where, Computer(host, port))


@with_groups
def phone(
    host: Host = None,
    port: _Port = None,
    as_json: Json = False,
    cards: Cards = None,
    resume: Resume = None,
    learn: Learn = True,
    *,
    terms: Terms,
    flags: RuleFlags,
) -> None:
    """Referee through a phone's camera, with nothing to install on it. Ctrl-C stops it."""
    rules, store = flags.chosen(), Store()
    if resume is None:
        format, handicap = checked_format(terms.format, rules.game), checked_handicap(terms.handicap, rules.game)
        plan = Plan(rules, terms.names, format, handicap, cards, learns=flags.unchosen() if learn else ())
    else:
        plan = Plan.of_saved(resumable(store, resume, rules, bool(cards or terms != Terms())))
    _referee_for_phones(plan, store, host, port, as_json)


def _referee_for_phones(plan: Plan, store: Store, host: str | None, port: int | None, as_json: bool) -> None:
    """The phones may leave that match and begin others. Each one's calls are printed."""
    from mobile.host import Computer
    from mobile.phone.instructions import in_a_terminal
    from referee.present.screens.pairing import NO_PHONE_YET

    computer, matches = Computer(host, port), list[Refereeing]()
    computer.cameras, desk = (), Desk(computer, store)

    def note(session: Session | None) -> None:
        if isinstance(session, Refereeing) and session not in matches:
            matches.append(session)

    def show(session: Session, call: Call) -> None:
        note(session)
        if isinstance(session, Refereeing):
            print_live(session.live, call, as_json)

    desk.on_call.append(show)
    desk.on_warning.append(lambda text: complain(f"Warning: {text}"))
    with closing(computer), desk.showing_warnings(), closing(desk), suppress(KeyboardInterrupt), staying_awake():
        phones = desk.serve_phones()
        desk.sources.choose(Own.PHONE)
        desk.run(first := Refereeing(phones.feed, plan, store))
        note(first)
        messages.print(in_a_terminal(phones.url, phones.scoreboard_url))
        if as_json:
            print_json({"type": "pairing", "url": phones.url, "scoreboard_url": phones.scoreboard_url})
        has_advised = False
        while not matches[-1].snapshot.failure:
            if phones.is_unreached and not has_advised:
                has_advised = True
                complain(NO_PHONE_YET)
            time.sleep(0.2)
            note(desk.session)
    for match in [one for one in matches if one.live.number] or matches[-1:]:
        say_what_was_saved(match.live)
    if matches and (failure := matches[-1].snapshot.failure):
        raise RefereeError(failure)
