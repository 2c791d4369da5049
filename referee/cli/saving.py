"""`watch` and `demo`, when the match is kept."""

import sys
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from pathlib import Path

import typer

from referee.cli.asking import print_live
from referee.cli.following import follow
from referee.cli.output import complain, messages
from referee.errors import RefereeError
from referee.judging.interrupted import Way
from referee.match.corrections import EndMatch
from referee.match.numbers import counted
from referee.match.questions import open_question
from referee.match.state import Call
from referee.pipeline import Moment
from referee.present.interruption import is_interrupted, what_to_do
from referee.rules.house import Rules
from referee.session.live import LiveMatch
from referee.store.journal import Kept
from referee.store.saved import SavedMatch, Store

_ANSWERS = {b"yes": True, b"y": True, b"no": False, b"n": False}


def resumable(store: Store, number: int, rules: Rules, has_other_terms: bool) -> SavedMatch:
    match = store.match(number)
    if rules not in (Rules(), match.rules) or has_other_terms:
        raise RefereeError(
            "A resumed match keeps its rules, names, format and count, and is saved. Give --resume alone."
        )
    return match


def resumed(
    number: int, where: Path | int, rules: Rules, has_other_terms: bool, microphone: bool, way: Way
) -> LiveMatch:
    match = resumable(Store(), number, rules, has_other_terms)
    if isinstance(where, int) and is_interrupted(state := match.state()):
        messages.print(what_to_do(state, match.names_now(), way))
    return LiveMatch.resume(match, where, microphone=microphone, way=way)


def watch_and_save(live: LiveMatch, out: Path | None, as_json: bool, *, record: bool = False) -> None:
    names, game = live.journal.setup.names, live.journal.setup.rules.game
    if record:
        live.journal.record()
        messages.print("Recording this match. It stays on this computer unless you send it.", style="bold red")

    def show(call: Call) -> None:
        print_live(live, call, as_json)

    def moments() -> Generator[Moment, None, None]:
        with closing(live.moments()) as watched:
            for count, (moment, calls) in enumerate(watched):
                if count == 0 and not live.source.path and sys.stdin and sys.stdin.isatty():
                    messages.print(
                        "Press Enter to challenge a moment. Type yes or no to a question about a rule, "
                        "or end to end the match. Ctrl-C stops."
                    )
                    threading.Thread(target=take_keys, daemon=True).start()
                for call in calls:
                    show(call)
                yield moment

    def take(word: bytes) -> None:
        question = open_question(state := live.state())
        if question and question.rule and word in _ANSWERS:
            live.correct(question.on_the_rule(state, yes=_ANSWERS[word]))
        elif word == b"end":
            live.correct(EndMatch())
        else:
            show(live.challenge())

    def take_keys() -> None:
        with suppress(OSError), open(0, "rb", 0, closefd=False) as keys:  # buffered, it would block exit
            while line := keys.readline():
                try:
                    take(line.strip().lower())
                except RefereeError as error:
                    complain(error)

    try:
        follow(live.source, moments(), game, out, as_json, names)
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
