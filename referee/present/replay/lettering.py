"""Lays text out with no font at hand. A `Label` shrinks to its `widest` if these estimates fall short."""

import unicodedata

from referee.present.words import Names

_NARROW, _WIDE = " \u00a0.,:;'!|()iljtfrI", "MWmw%♣♦♥♠"


def ems(text: str) -> float:
    """Roughly how many times its size the text is wide, in bold."""
    return sum(map(_width, text))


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


def in_order(names: Names) -> Names:
    """Marks around a name that is written from the right keep a sentence running from the left."""
    return {player: f"\u200e{name}\u200e" if runs_from_right(name) else name for player, name in names.items()}


def runs_from_right(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def _fitting(text: str, most: float) -> str:
    return text[: next((n for n in range(1, len(text)) if ems(text[: n + 1]) > most), len(text))]


def _width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1
    return 0.3 if letter in _NARROW else 0.88 if letter in _WIDE else 0.66 if letter.isupper() else 0.57
