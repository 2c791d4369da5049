"""`spit-referee watch` and `demo`."""

import sys
import threading
import warnings
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import typer
from rich.progress import Progress

from referee.capture.frames import Source
from referee.cli.output import complain, messages, print_call, print_event, print_json, results
from referee.cli.summary import summary
from referee.errors import DamagedVideoWarning, RecordingWarning, RefereeError
from referee.judging.events import Event
from referee.judging.umpires import umpire_for
from referee.match.corrections import EndMatch
from referee.match.numbers import counted
from referee.match.state import Call
from referee.pipeline import Moment, open_source, referee_frames
from referee.present.reference import NAMES
from referee.present.share.annotating import draw_round
from referee.present.share.files import VIDEO_TYPES, VideoWriter
from referee.present.share.naming import check_target
from referee.present.words import Names
from referee.rules.house import Game, Rules
from referee.session.awake import staying_awake
from referee.session.live import LiveMatch
from referee.store.journal import Kept
from referee.store.saved import SavedMatch, Store

_ADVISE_AFTER_S = 8.0


def file_or_camera(source: str) -> Path | int:
    return int(source) if source.isdecimal() and len(source) < 6 and not Path(source).is_file() else Path(source)


def resumable(store: Store, number: int, rules: Rules, has_other_terms: bool) -> SavedMatch:
    match = store.match(number)
    if rules not in (Rules(), match.rules) or has_other_terms:
        raise RefereeError(
            "A resumed match keeps its rules, names, format and count, and is saved. Give --resume alone."
        )
    return match


def show_warnings() -> None:
    warnings.simplefilter("ignore")
    for ours in (DamagedVideoWarning, RecordingWarning):
        warnings.simplefilter("always", ours)
    warnings.showwarning = lambda message, *_, **__: complain(message, "Warning: ")


def watch_source(
    where: Path | int, rules: Rules, cards: int | None, out: Path | None, as_json: bool, microphone: bool = False
) -> None:
    """Saves nothing."""
    umpire, source = umpire_for(rules, cards), open_source(where, microphone=microphone)

    def moments() -> Generator[Moment, None, None]:
        for moment in referee_frames(source, umpire):
            for event in moment.calls:
                print_json(event.to_dict()) if as_json else print_event(event)
            yield moment

    _watch(where, source, moments(), rules.game, out, as_json)


def watch_and_save(where: Path | int, live: LiveMatch, game: Game, out: Path | None, as_json: bool) -> None:
    names = live.journal.setup.names

    def show(call: Call) -> None:
        print_json({"match": live.number} | call.to_dict()) if as_json else print_call(call, names=names)

    def moments() -> Generator[Moment, None, None]:
        with closing(live.moments()) as watched:
            for count, (moment, calls) in enumerate(watched):
                if count == 0 and isinstance(where, int) and sys.stdin and sys.stdin.isatty():
                    messages.print(
                        "Press Enter to challenge a moment. Type end and Enter to end the match. Ctrl-C stops."
                    )
                    threading.Thread(target=take_keys, daemon=True).start()
                for call in calls:
                    show(call)
                yield moment

    def take_keys() -> None:
        with suppress(OSError), open(0, "rb", 0, closefd=False) as keys:  # buffered, it would block exit
            while line := keys.readline():
                try:
                    live.correct(EndMatch()) if line.strip().lower() == b"end" else show(live.challenge())
                except RefereeError as error:
                    complain(error)

    try:
        _watch(where, live.source, moments(), game, out, as_json, names)
    finally:
        is_whole = say_what_was_saved(live)
    if not is_whole:
        raise typer.Exit(1)


def say_what_was_saved(live: LiveMatch) -> bool:
    """False if anything is not in the store that should be."""
    kept = [journal.kept() for journal in live.journals if journal.has_calls]
    for one in kept:
        messages.print(outcome(one))
    return all(one.is_whole for one in kept)


def outcome(kept: Kept) -> str:
    if kept.is_deleted:
        return f"Nothing is saved: match {kept.number} was deleted while it was being played."
    if kept.is_waiting:
        return "The store could not take all of this match. It is kept beside it, and goes in when it is next opened."
    if kept.number is None:
        return "This match could not be saved."
    whole = kept.saved_calls == kept.calls
    saved = "Saved" if whole else f"Only {kept.saved_calls} of its {kept.calls} calls were saved,"
    lacking = kept.lost_clips + kept.clips_over_cap
    without = f", but without {counted(lacking, 'replay')}" if lacking else ""
    return f"{saved} as match {kept.number}{without}. See it with `spit-referee matches show {kept.number}`."


def _watch(
    where: Path | int,
    source: Source,
    moments: Generator[Moment, None, None],
    game: Game,
    out: Path | None,
    as_json: bool,
    names: Names | None = None,
) -> None:
    if out:
        check_target(out, VIDEO_TYPES, [where] if isinstance(where, Path) else [])
    calls: list[Event] = []
    advised, cards_seen, followed = False, False, False
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        show_warnings()
        stack.enter_context(staying_awake())
        writer = stack.enter_context(VideoWriter(out)) if out else None
        stack.enter_context(suppress(KeyboardInterrupt))  # Ctrl-C is how a live match is ended
        for moment in with_progress(source, moments, stack):
            calls += moment.calls
            if writer:
                writer.write(moment.frame.t, draw_round(moment.frame.picture, moment.frame.t, moment.table, calls))
            cards_seen, followed = cards_seen or moment.cards_in_view, followed or bool(calls or moment.table)
            if isinstance(where, int) and not followed and not advised and moment.watched_s > _ADVISE_AFTER_S:
                advised = True
                complain(_advice(source, game, cards_seen))
    if calls:
        (messages if as_json else results).print("\n" + summary(calls, game, names))
    elif not advised and not followed:
        complain(_advice(source, game, cards_seen))


def with_progress(source: Source, moments: Generator[Moment, None, None], stack: ExitStack) -> Iterator[Moment]:
    # Calls are routed above the bar only when both go to the terminal; a pipe must get them itself.
    hidden = source.duration is None or not messages.is_terminal
    bar = Progress(console=messages, transient=True, disable=hidden, redirect_stdout=results.is_terminal)
    if not hidden:
        stack.enter_context(bar)
    task = bar.add_task("Refereeing", total=source.duration)
    for moment in stack.enter_context(closing(moments)):
        bar.update(task, completed=moment.watched_s)
        yield moment


def _advice(source: Source, game: Game, cards_seen: bool) -> str:
    if cards_seen:
        needed = "both rows and the centre" if game == Game.SPIT else "all the piles between the players"
        return f"The cards in {source.name} are not laid out for {NAMES[game]}. Show {needed}, or choose a --game."
    return f"No cards in view in {source.name}. Point the camera at the table, move closer or add light."
