"""Runs a source to its end in the terminal, with a progress bar, advice and a summary."""

from collections.abc import Generator
from contextlib import closing, nullcontext, suppress
from pathlib import Path

from referee.capture.frames import Source
from referee.cli.output import complain, messages, results, showing_warnings
from referee.cli.summary import summary
from referee.judging.events import Event
from referee.pipeline import Moment
from referee.present.reference import NAMES
from referee.present.words import Names
from referee.rules.house import Game
from referee.session.awake import staying_awake

_ADVISE_AFTER_S = 8.0


def follow(
    source: Source,
    moments: Generator[Moment, None, None],
    game: Game,
    out: Path | None,
    as_json: bool,
    names: Names | None = None,
) -> None:
    if out:
        from referee.present.share.annotating import draw_round
        from referee.present.share.files import VIDEO_TYPES, VideoWriter
        from referee.present.share.naming import check_target

        check_target(out, VIDEO_TYPES, [source.path] if source.path else [])
    calls: list[Event] = []
    advised, cards_seen, followed = False, False, False
    with (
        showing_warnings(),
        staying_awake(),
        VideoWriter(out) if out else nullcontext() as writer,
        suppress(KeyboardInterrupt),  # Ctrl-C is how a live match is ended
        closing(with_progress(source, moments)) as watched,
    ):
        for moment in watched:
            calls += moment.calls
            game = moment.game
            if writer:
                writer.write(moment.frame.t, draw_round(moment.frame.picture, moment.frame.t, moment.table, calls))
            cards_seen, followed = cards_seen or moment.cards_in_view, followed or bool(calls or moment.table)
            if not source.path and not followed and not advised and moment.watched_s > _ADVISE_AFTER_S:
                advised = True
                complain(_advice(source, game, cards_seen))
    if calls:
        (messages if as_json else results).print("\n" + summary(calls, game, names))
    elif not advised and not followed:
        complain(_advice(source, game, cards_seen))


def with_progress(source: Source, moments: Generator[Moment, None, None]) -> Generator[Moment, None, None]:
    if source.duration is None or not messages.is_terminal:
        return moments
    return _under_a_bar(source, moments)


def _under_a_bar(source: Source, moments: Generator[Moment, None, None]) -> Generator[Moment, None, None]:
    from rich.progress import Progress

    # Calls are routed above the bar only when both go to the terminal; a pipe must get them itself.
    bar = Progress(console=messages, transient=True, redirect_stdout=results.is_terminal)
    task = bar.add_task("Refereeing", total=source.duration)
    with bar, closing(moments):
        for moment in moments:
            bar.update(task, completed=moment.watched_s)
            yield moment


def _advice(source: Source, game: Game, cards_seen: bool) -> str:
    if cards_seen:
        needed = "both rows and the centre" if game == Game.SPIT else "all the piles between the players"
        return f"The cards in {source.name} are not laid out for {NAMES[game]}. Show {needed}, or choose a --game."
    return f"No cards in view in {source.name}. Point the camera at the table, move closer or add light."
