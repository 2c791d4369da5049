"""Keeps the facts behind a call's sentences in the log, beside their text."""

from dataclasses import replace
from typing import Any

from cattrs import Converter

from referee.judging.events import Event
from referee.match.format_1_calls import with_facts
from referee.rules.phrases import Fact, Phrase, Says


def keep_phrases(codec: Converter) -> None:
    """Call this after the codec's other hooks are in place."""
    unstructure, structure = codec.get_unstructure_hook(Event), codec.get_structure_hook(Event)

    def write(event: Event) -> dict[str, Any]:
        texts = {"reason": event.reason, "remedy": event.remedy}
        facts = {name: _plain(text) for name, text in texts.items() if text is not None}
        return dict(unstructure(event)) | ({"facts": facts} if facts else {})

    def read(stored: dict[str, Any], _: object) -> Event:
        event: Event = structure(stored, Event)
        if "facts" not in stored:
            return with_facts(event)
        return replace(event, **{name: _fact(stored["facts"].get(name)) for name in ("reason", "remedy")})

    codec.register_unstructure_hook(Event, write)
    codec.register_structure_hook(Event, read)


def _plain(fact: Fact) -> object:
    if isinstance(fact, Phrase):
        return {"says": fact.says.name} | {name: _plain(inner) for name, inner in fact.facts.items()}
    return fact


def _fact(stored: Any) -> Any:
    if isinstance(stored, dict):
        return Phrase(Says[stored["says"]], {name: _fact(inner) for name, inner in stored.items() if name != "says"})
    return stored
