"""Shapes for any canvas: cards, a hand, tags and arrows. Call these inside `with canvas:`."""

import math
from collections.abc import Sequence

from kivy.clock import Clock
from kivy.graphics import (
    Color,
    Line,
    PopMatrix,
    PushMatrix,
    Rectangle,
    Rotate,
    Scale,
    SmoothEllipse,
    SmoothRoundedRectangle,
    SmoothTriangle,
    Translate,
)
from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.widgets.text import lettering
from referee.present.views.icons import ICONS
from referee.rules.cards import Card

Point = tuple[float, float]
SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_LENGTH = 1.42


class Drawing(Widget):
    """Draws itself again whenever it moves."""

    def __init__(self) -> None:
        super().__init__()
        soon = Clock.create_trigger(self.redraw, -1)  # `center` is out of date while `pos` is being set
        self.bind(pos=soon, size=soon)

    def redraw(self, *_: object) -> None:
        self.canvas.clear()
        if min(self.size) > 1:
            with self.canvas:
                self.draw()

    def draw(self) -> None:
        raise NotImplementedError


def rounded(at: Point, size: Point, colour: theme.Colour, radius: float) -> None:
    """`at` is the middle, as for all these shapes."""
    Color(*colour)
    SmoothRoundedRectangle(pos=(at[0] - size[0] / 2, at[1] - size[1] / 2), size=size, radius=[radius])


def disc(at: Point, radius: float, colour: theme.Colour) -> None:
    Color(*colour)
    SmoothEllipse(pos=(at[0] - radius, at[1] - radius), size=(2 * radius, 2 * radius))


def words(text: str, at: Point, px: float, colour: theme.Colour, font: str | None = None) -> None:
    if text:
        texture = lettering(text, round(px), font).texture
        Color(*colour)
        Rectangle(
            texture=texture,
            size=texture.size,
            pos=(round(at[0] - texture.width / 2), round(at[1] - texture.height / 2)),
        )


def icon(name: str, at: Point, px: float, colour: theme.Colour) -> None:
    words(ICONS[name], at, px, colour, theme.ICON_FONT)


def tag(text: str, at: Point, px: float, ground: theme.Colour, ink: theme.Colour, font: str | None = None) -> None:
    texture = lettering(text, round(px), font).texture
    rounded(at, (texture.width + px * 0.8, px * 1.45), ground, px * 0.4)
    words(text, at, px, ink, font)


def card(face: Card | None, at: Point, width: float, angle: float = 0, squeeze: float = 1) -> None:
    """With no `face`, its back. `squeeze` narrows it as it is turned over."""
    PushMatrix()
    Translate(*at)
    Rotate(angle=angle)
    Scale(squeeze, 1, 1)
    size = (width, width * _LENGTH)
    rounded((0, -width * 0.015), (size[0] * 1.04, size[1] * 1.04), (0, 0, 0, 0.3), width * 0.12)
    rounded((0, 0), size, theme.PAPER, width * 0.1)
    if face is None:
        rounded((0, 0), (size[0] - width * 0.16, size[1] - width * 0.16), theme.BLUE, width * 0.05)
        words(SUIT_SIGNS["D"], (0, 0), width * 0.5, theme.faded(theme.PAPER, 0.45), theme.SUIT_FONT)
    else:
        ink = theme.RED if face.is_red else theme.DARK_INK
        words(face.rank, (0, width * 0.28), width * 0.58, ink)
        words(SUIT_SIGNS[face.suit], (0, -width * 0.3), width * 0.62, ink, theme.SUIT_FONT)
    PopMatrix()


def hand(at: Point, px: float) -> None:
    icon("slap", (at[0] + px * 0.03, at[1] - px * 0.03), px, (0, 0, 0, 0.35))
    icon("slap", at, px, theme.SKIN)


def outline(points: Sequence[Point], colour: theme.Colour, width: float = 1.3) -> None:
    Color(*colour)
    Line(points=[n for point in points for n in point], close=True, width=dp(width), joint="bevel", cap="none")


def dashes(points: Sequence[Point], colour: theme.Colour, *, close: bool = True) -> None:
    Color(*colour)
    for start, end in zip(points, [*points[1:], *points[:close]], strict=False):
        count = max(round(math.dist(start, end) / dp(8)) // 2 * 2 + 1, 3)
        ends = [[a + (b - a) * n / count for a, b in zip(start, end, strict=True)] for n in range(count + 1)]
        for n in range(0, count, 2):
            Line(points=[*ends[n], *ends[n + 1]], width=dp(1.3), cap="none")


def arrow(start: Point, end: Point, colour: theme.Colour, width: float) -> None:
    """With a dark edge, so that it shows on any table."""
    tail, tip = complex(*start), complex(*end)
    along = (tip - tail) / max(abs(tip - tail), 1)
    for shade, grown in ((theme.NIGHT, dp(1.5)), (colour, 0)):
        neck, head = tip - along * (width * 5 + grown), (width * 3 + grown * 2) * along * 1j
        Color(*shade)
        Line(points=[tail.real, tail.imag, neck.real, neck.imag], width=width + grown)
        corners = (tip + along * grown * 2, neck + head, neck - head)
        SmoothTriangle(points=[n for corner in corners for n in (corner.real, corner.imag)])
