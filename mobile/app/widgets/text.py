"""Labels. None reads markup, so a name shows as it was typed."""

from functools import lru_cache
from typing import Any

from kivy.core.text import DEFAULT_FONT
from kivy.metrics import dp
from kivy.uix.label import Label

from mobile.app import theme
from mobile.app.widgets.scripts import AnyScript
from referee.present.views.icons import ICONS


class Text(Label):
    """As wide as it is given, and as tall as it needs. On `one_line` it is cut short instead."""

    def __init__(
        self,
        text: str = "",
        size: float = 16,
        colour: theme.Colour = theme.INK,
        *,
        bold: bool = False,
        align: str = "left",
        one_line: bool = False,
    ) -> None:
        super().__init__(font_size=dp(size), color=colour, bold=bold, halign=align, size_hint_y=None)
        self.shorten, self.shorten_from, self.pos_hint = one_line, "right", {"center_y": 0.5}
        self.line_height = 1 if one_line else 1.08
        self.text, self.height = text, dp(size) * 1.2 if text else 0

    def on_width(self, *_: object) -> None:
        self.text_size = (max(self.width, dp(20)), None)

    def on_texture_size(self, *_: object) -> None:
        self.height = self.texture_size[1] if self.text else 0


class FittedText(Label):
    """One line, as large as its box and `largest` allow."""

    def __init__(self, text: str, largest: float, colour: theme.Colour = theme.INK, **placing: Any) -> None:
        self._largest = largest
        super().__init__(text=text, color=colour, bold=True, **placing)
        self.bind(size=self._fit, text=self._fit)
        self._fit()

    def _fit(self, *_: object) -> None:
        width = AnyScript(font_size=100, bold=True).get_extents(self.text)[0]
        self.font_size = max(int(min(dp(self._largest), self.height / 1.2, 97 * self.width / max(width, 1))), 6)


class Icon(Label):
    def __init__(self, name: str, size: float = 24, colour: theme.Colour = theme.INK) -> None:
        super().__init__(text=ICONS[name], font_name=theme.ICON_FONT, font_size=dp(size), color=colour)
        self.size_hint, self.size, self.pos_hint = (None, None), (dp(size),) * 2, {"center_x": 0.5, "center_y": 0.5}


@lru_cache(400)
def lettering(text: str, px: int, font: str | None = None) -> Any:
    """A label's texture, in white, for drawing straight on a canvas."""
    label = AnyScript(text=text, font_size=max(px, 4), bold=font is None, font_name=font or DEFAULT_FONT)
    label.refresh()
    return label  # a texture fills itself from its label, which must be kept
