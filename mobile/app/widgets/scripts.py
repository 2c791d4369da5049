"""Kivy draws a label in one font. This draws each script in it with a font that has that script."""

import re
import unicodedata
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

from kivy.core.text import DEFAULT_FONT
from kivy.core.text.text_sdl2 import LabelSDL2
from kivy.uix import label, textinput

from mobile.app import theme
from referee.match.spelling import FROM_THE_LEFT, characters, is_emoji, is_invisible

_FOREIGN = r"[^\0-\u017f\u0386-\u03ce\u0400-\u04ff\u1ea0-\u1ef9\u2013-\u2026]+"
_NOT_IN_ROBOTO = re.compile(f"({_FOREIGN}(?: {_FOREIGN})*)")  # words that run right to left must stay together
_ANY_EMOJI = "\N{WHITE SMILING FACE}"  # a label has one colour, so it cannot use the system's emoji
# The scripts that join or reorder their letters: how Unicode names those, and the tag that SDL shapes them by.
_SHAPED = {
    "ARABIC": "Arab",
    "BENGALI": "Beng",
    "DEVANAGARI": "Deva",
    "GUJARATI": "Gujr",
    "GURMUKHI": "Guru",
    "HEBREW": "Hebr",
    "KANNADA": "Knda",
    "KHMER": "Khmr",
    "MALAYALAM": "Mlym",
    "MYANMAR": "Mymr",
    "SINHALA": "Sinh",
    "TAMIL": "Taml",
    "TELUGU": "Telu",
    "THAI": "Thai",
}


class AnyScript(LabelSDL2):
    def get_extents(self, text: str) -> tuple[int, int]:
        width, height = super().get_extents(text)
        runs = self._runs(text)
        return width if runs is None else sum(font.get_extents(run)[0] for run, font in runs), height

    def _render_text(self, text: str, x: int, y: int) -> None:
        runs = self._runs(text)
        for run, font in [(text, self)] if runs is None else runs:
            self._surface.render(font, run, x, y + self.get_ascent() - font.get_ascent())
            x += font.get_extents(run)[0]

    def _runs(self, text: str) -> list[tuple[str, Any]] | None:
        """None, if its own font will do."""
        if self.options["font_name"] != DEFAULT_FONT or not _NOT_IN_ROBOTO.search(text):
            return None
        style = {name: self.options[name] for name in ("font_size", "bold", "color")}
        return [(run, LabelSDL2(font_name=font, **style, **_shaping(run[0]))) for run, font in _with_fonts(text)]


def _shaping(letter: str) -> dict[str, str]:
    script = _SHAPED.get(unicodedata.name(letter, "").partition(" ")[0], "Latn")
    is_leftward = unicodedata.bidirectional(letter) in ("R", "AL")
    return {"font_script_name": script, "font_direction": "rtl" if is_leftward else "ltr"}


@lru_cache(1000)
def _with_fonts(text: str) -> list[tuple[str, str]]:
    """A name between direction marks is set by itself."""
    found = []
    for part in text.split(FROM_THE_LEFT):
        for number, piece in enumerate(_NOT_IN_ROBOTO.split(part)):
            # Without Pillow there is no telling which letters a font has.
            if number % 2 and piece.strip("♣♦♥♠ ") and find_spec("PIL"):
                found += _in_any_font(piece)
            elif piece:
                found.append((piece, theme.SUIT_FONT if number % 2 else DEFAULT_FONT))
    return [(run, font) for run, font in found if not all(map(is_invisible, run))]  # SDL refuses text of no width


def _in_any_font(text: str) -> list[tuple[str, str]]:
    from referee.present.share.fonts import can_draw, runs

    shown = "".join(_ANY_EMOJI if is_emoji(one) and not can_draw(one) else one for one in characters(text))
    return [(run, str(font)) for run, font in runs(shown)]


def use_everywhere() -> None:
    """Kivy's `Label` and `TextInput` take no argument for this."""
    label.CoreLabel = textinput.Label = AnyScript
