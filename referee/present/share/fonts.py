"""Finds a font for each letter of a name: the DejaVu Sans that comes with Kivy, or else one of the system's."""

import os
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from PIL import ImageFont, features

from referee.match.spelling import FROM_THE_LEFT, is_invisible, runs_from_right

_SYSTEM = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "/system/fonts",
    f"{os.environ.get('WINDIR', 'C:/Windows')}/Fonts",
)
DIRECTION: Final = "ltr" if features.check("raqm") else None  # of a line, even one that opens with an Arabic name
_PROBE_PX = 16
NO_SUCH_LETTER = "\U0010ffff"


@cache
def main_font() -> Path:
    kivy = find_spec("kivy")  # importing it would set up its logging and configuration
    assert kivy and kivy.origin
    return Path(kivy.origin).parent / "data" / "fonts" / "DejaVuSans.ttf"


@cache
def font_for(letter: str) -> Path | None:
    return next((path for path in _candidates() if has_letter(path, letter)), None)


def runs(text: str) -> list[tuple[str, Path]]:
    """The text in pieces, each with a font that has its letters."""
    found: list[tuple[str, Path]] = []
    for letter in text:
        if found and has_letter(found[-1][1], letter):
            found[-1] = found[-1][0] + letter, found[-1][1]
        else:
            found.append((letter, font_for(letter) or main_font()))
    return found


def sized_runs(text: str, size: float, bold: bool) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    """In the app's own typeface, if it has every letter. A name between direction marks is set by itself."""
    own = main_font().with_name("Roboto-Bold.ttf" if bold else "Roboto-Regular.ttf")
    parts = text.split(FROM_THE_LEFT)
    if not DIRECTION:  # Pillow would draw a box for each mark
        parts = ["".join(letter for letter in part if not is_invisible(letter)) for part in parts]
    found = [
        run
        for part in parts
        if part
        for run in ([(part, own)] if all(has_letter(own, c) for c in part) else runs(part))
    ]
    return [(run, _font(path, size)) for run, path in found]


def can_draw(text: str) -> bool:
    """Scripts that join or reorder their letters need Pillow's Raqm, which some systems lack."""
    kinds = {unicodedata.category(letter) for letter in text if not is_invisible(letter)}
    shaped = runs_from_right(text) or kinds & {"Mn", "Mc"}
    return (not shaped or bool(DIRECTION)) and all(font_for(letter) for letter in set(text))


@lru_cache(4096)
def has_letter(path: Path, letter: str) -> bool:
    if letter.isspace() or is_invisible(letter):
        return True
    try:
        font = ImageFont.truetype(path, _PROBE_PX, layout_engine=ImageFont.Layout.BASIC)
        drawn, missing = (bytes(font.getmask(text)) for text in (letter, NO_SUCH_LETTER))
    except OSError:  # not a font, or one of pictures at a fixed size
        return False
    return any(drawn) and drawn != missing


@lru_cache(64)
def _font(path: Path, size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


def _candidates() -> Iterator[Path]:
    yield main_font()
    yield from system_fonts()


@cache
def system_fonts() -> list[Path]:
    """Plain sans-serif ones first."""
    found = [path for folder in _SYSTEM for path in Path(folder).expanduser().rglob("*.[oOtT][tT][fFcC]")]
    return sorted(found, key=lambda p: ("Sans" not in p.name, any(s in p.name for s in ("Bold", "Italic")), p.name))
