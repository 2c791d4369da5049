"""A small bar chart, with each bar's value written over it."""

from kivy.metrics import dp

from mobile.app import theme
from mobile.app.widgets import drawing
from mobile.app.widgets.drawing import Drawing
from referee.present.records import Trend


class Bars(Drawing):
    """The latest is on the right, in gold."""

    def __init__(self, trend: Trend) -> None:
        self.trend = trend
        super().__init__()
        self.size_hint_y, self.height = None, dp(92)

    def draw(self) -> None:
        heights, labels = self.trend.heights, self.trend.labels
        pitch, foot = min(self.width / len(heights), dp(64)), self.y + dp(2)
        px = min(dp(14), pitch * 1.7 / max(map(len, labels)))
        drawing.rounded((self.center_x, foot - dp(1)), (self.width, dp(2)), theme.LINE, dp(1))
        for n, (part, label) in enumerate(zip(heights, labels, strict=True)):
            x, tall = self.x + (n + 0.5) * pitch, (part or 0) * (self.height - dp(24))
            is_latest = n == len(heights) - 1
            if tall >= 1:
                colour = theme.GOLD if is_latest else theme.SOFT
                drawing.rounded((x, foot + tall / 2), (pitch * 0.62, tall), colour, dp(3))
            drawing.words(label, (x, foot + tall + dp(11)), px, theme.INK if is_latest else theme.SOFT)
