"""Results go to standard output; progress, warnings and errors to standard error."""

import json
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated

import typer
from rich.console import Console
from rich.prompt import Confirm
from rich.text import Text

from referee.errors import DamagedVideoWarning, RecordingWarning, RefereeError
from referee.judging.events import Event, EventType, Notice
from referee.match.numbers import clock
from referee.match.state import Call
from referee.present.json_lines import event_line
from referee.present.voice import LETTERS, Voice
from referee.present.words import Names, in_full, in_words, written

# File names are the user's text: no markup or emoji codes are read in them, and no line is wrapped.
results = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
messages = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines, for scripts.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]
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
    EventType.CHALLENGE: "magenta",
}


def voice_for(names: Names | None) -> Voice:
    """Letters until somebody has a name, and no suit symbols where the terminal cannot show them."""
    if not names or not any(names.values()):
        return LETTERS
    return written(names) if results.encoding.startswith("utf") else replace(written(names), card=str)


def print_event(event: Event, as_json: bool) -> None:
    """Of a match that is not saved, so it has no number and its players no names."""
    if as_json:
        print_json(event_line(event))
    else:
        results.print(f"{clock(event.t)}  {in_words(event, LETTERS)}", style=_style(event))


def print_call(call: Call, note: str = "", names: Names | None = None) -> None:
    style, words = _style(call.event) if call.stands else "dim", in_full(call, voice_for(names))
    results.print(f"{call.number or '+':>4}  {clock(call.event.t)}  {words}{note}", style=style)


def _style(event: Event) -> str | None:
    is_in_doubt = event.kind == Notice.QUESTION or (event.type == EventType.WIN and event.estimate)
    return "bold yellow" if is_in_doubt else _STYLES.get(event.type)


def print_json(line: Mapping[str, object]) -> None:
    sys.stdout.write(json.dumps(line) + "\n")
    sys.stdout.flush()


def agrees(question: str) -> bool:
    """No, if there is nobody to answer."""
    try:
        return Confirm.ask(Text(question), console=messages, default=False, show_default=False)
    except EOFError:
        messages.print("\nNo answer, so no. --yes says yes.")
        return False


def complain(message: object, lead: str = "") -> None:
    text = message.in_terminal if isinstance(message, RefereeError | RecordingWarning) else str(message)
    messages.print(" ".join(f"{lead}{text}".splitlines()), style="yellow")


@contextmanager
def showing_warnings(lead: str = "Warning: ") -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"):
        for ours in (DamagedVideoWarning, RecordingWarning):
            warnings.simplefilter("always", ours)
        warnings.showwarning = lambda message, *_, **__: complain(message, lead)
        yield


@contextmanager
def naming_damage() -> Iterator[list[warnings.WarningMessage]]:
    """What is whole is still dealt with. The damage is named at the end, and the exit status is 1."""
    with warnings.catch_warnings(record=True, action="ignore") as damage:
        warnings.simplefilter("always", RecordingWarning)
        yield damage
    for warning in damage:
        complain(warning.message)
    if damage:
        raise typer.Exit(1)
