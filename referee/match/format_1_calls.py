"""Format 1 stored a call's sentences without their facts. This puts the facts back, and never changes the text."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache

from referee.judging.counts import worded
from referee.judging.events import Event
from referee.rules.house import Game
from referee.rules.phrases import Fact, Phrase, Says

_RANK = "(?:10|[2-9AJQK])"
_CARD, _NUMBER = f"{_RANK}[CDHS]", r"\d{1,4}"
# Each kind of fact: what comes before it, the fact, and what comes after.
_WRITTEN = {
    "who": ("", "[AB]", ""),
    "card": ("", _CARD, ""),
    "rank": ("", _RANK, ""),
    "a_rank": ("an? ", _RANK, ""),
    "ranks": ("", _RANK, "s"),
    "number": ("", _NUMBER, ""),
    "cards": ("", _NUMBER, " cards?"),
    "stockpiles": ("", _NUMBER, " stockpiles?"),
    "about": ("", "(?:about )?", ""),
    "side": ("", "left|right", ""),
    "sizes": ("", r"[\d-]+", ""),
    "card_list": ("", ".+", ""),
    "place": ("", "(?:the|a|pile) .*?", ""),
    "phrase": ("", ".*?", ""),
}
_LONGEST = 300


def with_facts(event: Event) -> Event:
    if event.cards:
        return next((one for game in Game if (one := worded(event, game)).reason == event.reason), event)
    return replace(event, reason=event.reason and _known(event.reason), remedy=event.remedy and _known(event.remedy))


@lru_cache(1024)
def _known(text: str) -> str:
    """The phrase that gives exactly that text, or else the text."""
    for says in Says if len(text) < _LONGEST else ():
        if says != Says.SHARED and (found := _pattern(says).fullmatch(text)):
            blanks = [(name, kind) for _, name, kind in says.parts() if name]
            facts = {name: _fact(part, kind) for (name, kind), part in zip(blanks, found.groups(), strict=True)}
            with suppress(ValueError):
                if (phrase := Phrase(says, facts)) == text:
                    return phrase
    return text


def _fact(text: str, kind: str | None) -> Fact:
    if kind in ("number", "cards", "stockpiles"):
        return int(text)
    if kind in ("phrase", "place"):
        return _known(text)
    return bool(text) if kind == "about" else text.replace(" and ", " ")


@cache
def _pattern(says: Says) -> re.Pattern[str]:
    parts = (re.escape(words) + ("{}({}){}".format(*_WRITTEN[kind]) if kind else "") for words, _, kind in says.parts())
    return re.compile("".join(parts))
