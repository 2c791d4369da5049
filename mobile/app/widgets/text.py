"""Text as white textures, which a `Pen` tints. None reads markup, so a name shows as it was typed."""

from functools import lru_cache
from typing import Any

from kivy.core.text import DEFAULT_FONT
from kivy.metrics import dp

from mobile.app.widgets.scripts import AnyScript

_PROBE_PX = 100


class Paragraph:
    """Wrapped to `width`. Like all that is here, it is not painted until it is first shown."""

    def __init__(self, text: str, size: float, width: float, *, bold: bool = False, align: str = "left") -> None:
        self.text = text
        self.label = _wrapped(text, round(dp(size)), max(int(dp(width)), 20), bold, align) if text.strip() else None
        self.height: float = self.label.height / dp(1) if self.label else 0


@lru_cache(2000)
def breadth(text: str, *, bold: bool = True) -> float:
    """Of one line, as a multiple of its size."""
    return AnyScript(font_size=_PROBE_PX, bold=bold).get_extents(text)[0] / _PROBE_PX * 1.02


def shortened(text: str, size: float, width: float) -> str:
    kept = text
    while len(kept) > 1 and breadth(text) * size > width:
        kept = kept[: min(len(kept) - 1, int(len(kept) * width / (breadth(text) * size)) + 1)].rstrip()
        text = kept + "…"
    return text


@lru_cache(400)
def lettering(text: str, px: int, bold: bool = True, font: str = DEFAULT_FONT) -> Any:
    return _laid_out(text=text, font_size=max(px, 4), bold=bold, font_name=font)


@lru_cache(600)
def _wrapped(text: str, px: int, width: int, bold: bool, align: str) -> Any:
    return _laid_out(text=text, font_size=px, bold=bold, halign=align, text_size=(width, None), line_height=1.08)


def _laid_out(**options: Any) -> Any:
    label = AnyScript(**options)
    label.refresh()
    return label


def forget_textures() -> None:
    lettering.cache_clear()
    _wrapped.cache_clear()
