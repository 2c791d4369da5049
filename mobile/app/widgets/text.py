"""Measures text, and sets it for a `Pen` to tint. It reads no markup, so a name shows as it was typed."""

from functools import lru_cache
from typing import Any

from kivy.core.text import DEFAULT_FONT

from mobile.app import theme
from mobile.app.widgets.scripts import AnyScript
from referee.present.views.icons import ICONS

_PROBE_PX = 100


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
def lettering(text: str, px: int, bold: bool = True, font: str = DEFAULT_FONT, width: int | None = None) -> Any:
    label = AnyScript(
        text=text, font_size=max(px, 4), bold=bold, font_name=font, text_size=(width, None), halign="center"
    )
    label.refresh()
    return label


def glyph(icon: str, px: float) -> Any:
    return lettering(ICONS[icon], round(px), False, theme.ICON_FONT)
