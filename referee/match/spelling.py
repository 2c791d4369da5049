"""A player's name as Unicode text: what shows of it, and what makes two spellings one name."""

import re
import unicodedata
from functools import lru_cache

FROM_THE_LEFT = "\N{LEFT-TO-RIGHT MARK}"  # unlike an isolate, it does no harm when a line is cut or wrapped
_TAGS = "\U000e0020-\U000e007f"  # after a black flag they spell a country, such as Wales
_FLAG = f"\U0001f3f4[{_TAGS}]+"
# Joiners and selectors. They show nothing themselves, but Persian, Indic and Mongolian spelling and emoji need them.
_SHAPING = "\u034f\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef"
# The rest of Unicode's Default_Ignorable_Code_Point, which holds the direction controls, and the annotation marks.
_IDLE = (
    "\u00ad\u061c\u115f\u1160\u17b4\u17b5\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff0-\ufffb"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e00ff\U000e01f0-\U000e0fff"
)
_INVISIBLE = re.compile(f"[{_SHAPING}{_IDLE}]")
_UNSEEN, _UNNEEDED = (re.compile(f"({_FLAG})|[{marks}]") for marks in (_SHAPING + _IDLE, _IDLE))
_BLANK = "\N{BRAILLE PATTERN BLANK}"
_JOINER, _SKIN_TONES = "\N{ZERO WIDTH JOINER}", "\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"
_HALF_A_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]")


@lru_cache(4096)
def identity(name: str) -> str:
    """The same for all spellings that differ only in case, Unicode form, spacing or invisible marks."""
    seen = _UNSEEN.sub(r"\1", name).replace(_BLANK, " ")
    return " ".join(unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", seen).casefold()).split())


@lru_cache(4096)
def tidied(name: str) -> str:
    """Without direction controls, or other marks that are no part of its spelling. Empty if nothing shows."""
    kept = unicodedata.normalize("NFC", _UNNEEDED.sub(r"\1", name)).replace(_BLANK, " ").strip()
    return kept if identity(kept) else ""


def in_order(name: str) -> str:
    """For a sentence. Marks round a name that is written from the right keep the rest running from the left."""
    name = tidied(name)
    return f"{FROM_THE_LEFT}{name}{FROM_THE_LEFT}" if runs_from_right(name) else name


def is_invisible(letter: str) -> bool:
    return bool(_INVISIBLE.match(letter))


def runs_from_right(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in text)


def characters(text: str) -> list[str]:
    """As a reader would count them: a letter with its accents is one, and so is a flag or a family of emoji."""
    found: list[str] = []
    for letter in text:
        if found and not letter.isascii() and _continues(found[-1], letter):
            found[-1] += letter
        else:
            found.append(letter)
    return found


def is_emoji(character: str) -> bool:
    first = character[0]
    return "\U0001f000" <= first <= "\U0001faff" or unicodedata.category(first) == "So" or "\ufe0f" in character


def _continues(character: str, letter: str) -> bool:
    if _HALF_A_FLAG.match(letter):
        return bool(_HALF_A_FLAG.fullmatch(character))
    is_mark = unicodedata.category(letter).startswith("M") or letter in _SKIN_TONES or is_invisible(letter)
    return is_mark or (character.endswith(_JOINER) and is_emoji(character) and is_emoji(letter))
