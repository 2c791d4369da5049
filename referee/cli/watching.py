"""`spit-referee watch` and `demo`."""

import warnings
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from rich.progress import Progress

from referee.capture.frames import Source
from referee.cli.output import complain, messages, print_json, results
from referee.cli.summary import summary
from referee.errors import DamagedVideoWarning
from referee.judging.events import Event, EventType
from referee.judging.umpires import umpire_for
from referee.pipeline import Moment, open_source, referee_frames
from referee.record.drawing import draw_round
from referee.record.files import VIDEO_TYPES, VideoWriter, check_target
from referee.rules.house import Game, Rules
from referee.rules.reference import NAMES

_STYLES = {
    EventType.ILLEGAL: "bold red",
    EventType.FOUL: "bold red",
    EventType.ROUND_START: "bold",
    EventType.COUNT: "green",
    EventType.WIN: "bold green",
    EventType.TOO_LATE: "yellow",
    EventType.STALEMATE: "bold yellow",
    EventType.ROUND_END: "bold",
    EventType.SLAP: "bold green",
    EventType.NOTICE: "cyan",
}
_ADVISE_AFTER_S = 8.0


def watch_source(where: Path | int, rules: Rules, cards: int | None, out: Path | None, as_json: bool) -> None:
    umpire, source = umpire_for(rules, cards), open_source(where)
    if out:
        check_target(out, VIDEO_TYPES, [where] if isinstance(where, Path) else [])
    calls: list[Event] = []
    advised, cards_seen = False, False
    with ExitStack() as stack:
        warned = stack.enter_context(warnings.catch_warnings(record=True))
        warnings.simplefilter("always", DamagedVideoWarning)
        writer = stack.enter_context(closing(VideoWriter(out))) if out else None
        stack.enter_context(suppress(KeyboardInterrupt))  # Ctrl-C is how a live match is ended
        for moment in _with_progress(source, referee_frames(source, umpire), stack):
            calls += moment.calls
            for call in moment.calls:
                _show(call, as_json)
            if writer:
                writer.write(moment.frame.t, draw_round(moment.frame.picture, moment.frame.t, moment.table, calls))
            cards_seen = cards_seen or moment.cards_in_view
            if isinstance(where, int) and not calls and not advised and moment.frame.t > _ADVISE_AFTER_S:
                advised = True
                complain(_advice(source, rules.game, cards_seen))
    for warning in warned:
        if issubclass(warning.category, DamagedVideoWarning):
            complain(f"Warning: {warning.message}")
    if calls:
        (messages if as_json else results).print("\n" + summary(calls, rules.game))
    elif not advised:
        complain(_advice(source, rules.game, cards_seen))


def _with_progress(source: Source, moments: Generator[Moment, None, None], stack: ExitStack) -> Iterator[Moment]:
    # Calls are routed above the bar only when both go to the terminal; a pipe must get them itself.
    hidden = source.duration is None or not messages.is_terminal
    bar = Progress(console=messages, transient=True, disable=hidden, redirect_stdout=results.is_terminal)
    if not hidden:
        stack.enter_context(bar)
    task = bar.add_task("Refereeing", total=source.duration)
    for moment in stack.enter_context(closing(moments)):
        bar.update(task, completed=moment.frame.t - source.start)
        yield moment


def _show(call: Event, as_json: bool) -> None:
    if as_json:
        print_json(call.to_dict())
    else:
        minutes, tenths = divmod(round(max(call.t, 0) * 10), 600)
        results.print(f"{minutes}:{tenths / 10:04.1f}  {call}", style=_STYLES.get(call.type))


def _advice(source: Source, game: Game, cards_seen: bool) -> str:
    if cards_seen:
        needed = "both rows and the centre" if game == Game.SPIT else "all the piles between the players"
        return f"The cards in {source.name} are not laid out for {NAMES[game]}. Show {needed}, or choose a --game."
    return f"No cards in view in {source.name}. Point the camera at the table, move closer or add light."
