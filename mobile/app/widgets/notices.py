"""The banner for a call, and the toast."""

from typing import Any

from mobile.app import theme
from mobile.app.widgets.part import Part
from mobile.app.widgets.pen import Pen
from mobile.app.widgets.text import Paragraph, breadth
from referee.present.views import palette
from referee.present.views.commands import Command
from referee.present.views.window import Banner, Toast


def least_banner() -> float:
    return theme.sized(124, 76)


class BannerPart(Part[Banner]):
    """A tap puts it away."""

    is_upside_down = False

    def state(self) -> object:
        return self.is_upside_down

    def height_for(self, width: float) -> float:
        return max(self._detail(width).height + theme.sized(76, 46), least_banner())

    def draw(self, pen: Pen, width: float, height: float) -> None:
        banner, detail, pad = self.block, self._detail(width), theme.sized(10, 5)
        line = height - detail.height - 2 * pad
        size = min(line / 1.15, (width - 32) / (breadth(banner.said.headline) + 1.25), 104)
        size = max(size, min(line / 1.15, 20))
        wide = min(breadth(banner.said.headline) * size, width - 32 - size * 1.25)
        left, top = (width - wide - size * 1.25) / 2, (height - size * 1.15 - detail.height) / 2
        pen.patch((0, 0, width, height), banner.ground, 16)
        with pen.turned((width / 2, height / 2), 180 * self.is_upside_down):
            pen.icon(banner.icon, (left + size / 2, top + size * 0.58), size, banner.ink)
            at = left + size * 1.25, top + size * 0.58
            pen.label(banner.said.headline, at, size, banner.ink, anchor="start", widest=wide + 1, least=size)
            pen.paragraph(detail, 12, top + size * 1.15, banner.ink)

    def on_touch_down(self, touch: Any) -> bool:
        if is_touched := self.is_touched(touch):
            self.link.send(Command("dismiss"), None)
        return is_touched

    def _detail(self, width: float) -> Paragraph:
        """A long one is set smaller."""
        text = self.block.said.detail
        size = theme.sized(26, 17) if breadth(text) * theme.sized(26, 17) < width - 24 else theme.sized(19, 14)
        return Paragraph(text, size, width - 24, bold=True, align="center")


class ToastPart(Part[Toast]):
    """Touches pass through it."""

    def least_width(self) -> float:
        return min(breadth(self.block.text) * 16 + 76, 620)

    def height_for(self, width: float) -> float:
        return max(self._words(width).height + 24, 52)

    def draw(self, pen: Pen, width: float, height: float) -> None:
        pen.patch((0, 0, width, height), palette.INK, 16)
        pen.icon(self.block.icon, (28, height / 2), 26, palette.DARK_INK)
        pen.paragraph(self._words(width), 52, (height - self._words(width).height) / 2, palette.DARK_INK)

    def _words(self, width: float) -> Paragraph:
        return Paragraph(self.block.text, 16, width - 66, bold=True)
