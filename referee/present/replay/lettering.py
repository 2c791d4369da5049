"""Lays text out with no font at hand. A `Label` shrinks to its `widest` if these estimates fall short."""

import unicodedata
from bisect import bisect_right
from itertools import accumulate

from referee.match.spelling import characters

_EMOJI_EMS = 1.25
_NARROW, _WIDE = " \u00a0.,:;'!|()iljtfrI", "MWmw%♣♦♥♠"


def ems(text: str) -> float:
    """Roughly how many times its size the text is wide, in bold."""
    return sum(map(_width, characters(text)))


def shortened(text: str, most: float) -> str:
    """To that many ems."""
    return text if ems(text) <= most else _fitting(text, most - 1).rstrip() + "…"


def wrapped(text: str, most: float) -> list[str]:
    """In lines of that many ems."""
    lines: list[str] = []
    for word in filter(None, text.split(" ")):
        if lines and ems(f"{lines[-1]} {word}") <= most:
            lines[-1] += f" {word}"
            continue
        rest = word
        while rest:
            lines.append(_fitting(rest, most))
            rest = rest[len(lines[-1]) :]
    return lines


def _fitting(text: str, most: float) -> str:
    """One character at least, and never part of one."""
    parts = characters(text)
    return "".join(parts[: max(bisect_right(list(accumulate(map(_width, parts))), most), 1)])


def _width(character: str) -> float:
    if "\U0001f000" <= character[0] <= "\U0001faff" or "\ufe0f" in character:
        return _EMOJI_EMS
    return sum(map(_letter_width, character))


def _letter_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.3 if letter in _NARROW else 0.88 if letter in _WIDE else 0.66 if letter.isupper() else 0.57
