"""Emoji in names: in colour where the system has a font of them, and otherwise left out or put into words."""

import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

from referee.match.spelling import characters, identity, is_emoji, is_invisible, tidied
from referee.present.share import fonts
from referee.rules.cards import Player

_SIZES = (109, 160)  # fonts of pictures open only at a size that they hold: Noto's, and one of Apple's


def drawable(names: Mapping[Player, str]) -> dict[Player, str]:
    """An emoji with no font is left out, unless the name needs it. A name whose letters have none is left out whole."""
    whole = {player: characters(tidied(name)) for player, name in names.items()}
    short = {player: " ".join("".join(filter(_can_keep, name)).split()) for player, name in whole.items()}
    are_alike = len(set(map(identity, short.values()))) < len(short)
    found = {player: name if name and not are_alike else _spelled(whole[player]) for player, name in short.items()}
    return {
        player: name
        for player, name in found.items()
        if name and fonts.can_draw("".join(one for one in characters(name) if not picture_of(one)))
    }


@lru_cache(256)
def picture_of(character: str) -> Image.Image | None:
    """None for what a font of letters draws as well, such as a suit."""
    is_plain = len(character) == 1 and character < "\U0001f000" and is_emoji(character) and fonts.font_for(character)
    if not is_emoji(character) or is_plain or (font := _colour_font()) is None:
        return None
    # Without Raqm a family is drawn as its members, side by side.
    text = character if fonts.DIRECTION else "".join(letter for letter in character if not is_invisible(letter))
    drawn = _drawn(text, font)
    return drawn if drawn.getbbox() and drawn != _drawn(fonts.NO_SUCH_LETTER, font) else None


def _can_keep(character: str) -> bool:
    return not is_emoji(character) or bool(picture_of(character)) or fonts.can_draw(character)


def _spelled(name: list[str]) -> str:
    return " ".join("".join(one if _can_keep(one) else f" {_in_words(one)} " for one in name).split())


def _in_words(emoji: str) -> str:
    names = [unicodedata.name(letter, "emoji") for letter in emoji if not is_invisible(letter)]
    if names[0].startswith("REGIONAL INDICATOR"):
        return "".join(name[-1] for name in names)
    return " ".join(name for name in names if not name.startswith("EMOJI MODIFIER")).capitalize() or "Emoji"


def _drawn(text: str, font: ImageFont.FreeTypeFont) -> Image.Image:
    ascent, descent = font.getmetrics()
    picture = Image.new("RGBA", (max(round(font.getlength(text)), 1), ascent + descent))
    ImageDraw.Draw(picture).text((0, 0), text, font=font, embedded_color=True)
    return picture


@cache
def _colour_font() -> ImageFont.FreeTypeFont | None:
    paths = [path for path in fonts.system_fonts() if "emoji" in path.name.lower() or path.stem.lower() == "seguiemj"]
    for path in paths:
        for size in _SIZES:
            try:
                font = ImageFont.truetype(path, size)
                if _drawn("\N{GRINNING FACE}", font).getbbox():
                    return font
            except OSError:
                continue
    return None
