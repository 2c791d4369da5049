"""Where to put the camera, in two drawings."""

from collections.abc import Callable

from kivy.graphics import Color, Line, Triangle
from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Sheet
from mobile.app.theme import Shape
from mobile.app.widgets import drawing
from mobile.app.widgets.boxes import column, side_by_side, sized
from mobile.app.widgets.controls import Look, PushButton
from mobile.app.widgets.drawing import Drawing, Point
from mobile.app.widgets.text import Text

_WOOD, _CARDBOARD = (0.55, 0.38, 0.24, 1.0), (0.78, 0.62, 0.4, 1.0)
_TABLET = (
    "A tablet at the side",
    "Stand it on a box, so that its front camera is about 45\xa0cm (18\xa0in) above the table. "
    "Lean it forward, with its screen towards the cards.",
)
_PHONE = (
    "A phone overhead",
    "Fix it 60 to 80 cm (about 2 ft) above the cards, looking down: a shelf or a lamp's arm will do. "
    "Lay the tablet on the table as the scoreboard.",
)


class _Placement(Drawing):
    """From the side, in centimetres from the middle of the table."""

    def __init__(self, overhead: bool) -> None:
        self._overhead = overhead
        super().__init__()

    def draw(self) -> None:
        drawing.rounded(self.center, self.size, theme.NIGHT, dp(14))
        cm = min(self.width / 135, self.height / 96)

        def at(x: float, y: float) -> Point:
            return self.center_x + x * cm, self.y + (y + 12) * cm

        middle, lens = (-8, (-8, 70)) if self._overhead else (16, (-26, 45))
        Color(*theme.faded(theme.GOLD, 0.2))
        Triangle(points=[*at(*lens), *at(middle - 28, 0), *at(middle + 28, 0)])
        drawing.rounded(at(0, -2.5), (124 * cm, 5 * cm), _WOOD, cm)
        for n in range(-2, 3):
            drawing.rounded(at(middle + n * 9.5, 1), (7.5 * cm, 2 * cm), theme.PAPER, cm / 2)
        if self._overhead:
            _rod(at, theme.SOFT, 0.7 * cm, (-52, 1), (-52, 73), (-10, 73))
            _rod(at, theme.INK, 1.2 * cm, (-15, 71), (0, 71))
            _rod(at, theme.INK, 1.1 * cm, (32, 1.2), (56, 1.2))
            drawing.words("Scoreboard", at(44, 8), 4.6 * cm, theme.SOFT)
        else:
            drawing.rounded(at(-46, 14), (26 * cm, 28 * cm), _CARDBOARD, cm)
            _rod(at, theme.SOFT, 0.7 * cm, (-52, 29), (-34, 39))
            _rod(at, theme.INK, 1.3 * cm, (-41, 29.5), (-25, 47))
        drawing.disc(at(*lens), 2 * cm, theme.GOLD)
        x, height = (26, 70) if self._overhead else (50, 45)
        drawing.dashes([at(lens[0] + 10, height), at(x, height)], theme.LINE, close=False)
        for end in (1, height):
            drawing.arrow(at(x, height / 2), at(x, end), theme.GOLD, 0.5 * cm)
        drawing.tag("60-80 cm" if self._overhead else "45 cm", at(x, height / 2), 6 * cm, theme.GOLD, theme.DARK_INK)


def _rod(at: Callable[[float, float], Point], colour: theme.Colour, width: float, *points: Point) -> None:
    Color(*colour)
    Line(points=[n for point in points for n in at(*point)], width=width)


class Guide(Sheet):
    widest = 920

    def enter(self) -> None:
        self.app.settings.has_seen_guide = True
        self.app.save_settings()

    def build(self) -> Widget:
        ways = [
            column(
                sized(_Placement(overhead), 190 if theme.is_cramped() else 280),
                Text(title, 19, bold=True),
                Text(text, colour=theme.SOFT),
                gap=8,
            )
            for overhead, (title, text) in ((False, _TABLET), (True, _PHONE))
        ]
        always = Text(
            "Either way, show both rows and the middle, and keep lamps from glaring off the cards.", bold=True
        )
        both = side_by_side(*ways, stacked=theme.shape() != Shape.WIDE, gap=20)
        done = PushButton("Got it", self.back, "check", Look.PRIMARY)
        return self.carded("Where to put the camera", both, always, footer=done)
