"""Paints a `Drawing`."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

import numpy as np
from kivy.graphics import PopMatrix, PushMatrix, Scale, Translate

from mobile.app.widgets.pen import Pen
from mobile.app.widgets.textures import cropped, uploaded
from referee.errors import RefereeError
from referee.present.media import Media
from referee.present.views import palette
from referee.present.views.shapes import (
    Disc,
    Drawing,
    Label,
    Moving,
    Outline,
    Patch,
    Plain,
    PlayingCard,
    Point,
    Still,
    Symbol,
)

_SHADOW = "#0000004d"


class Mover:
    """A moving shape is painted once, and then only shifted."""

    def __init__(self, pen: Pen, moving: Moving) -> None:
        self._pen, self._poses = pen, np.array(moving.poses, float).T
        self._shift, self._squeeze = Translate(), Scale(0, 0, 1)

    def go_to(self, t: float) -> None:
        times, *values = self._poses
        x, y, width = (float(np.interp(t, times, one)) for one in values)
        at, squeeze = self._pen.pixels((x, y)), (width, 1, 1) if times[0] <= t <= times[-1] else (0, 0, 1)
        if not np.allclose([*at, *squeeze], [*self._shift.xy, *self._squeeze.xyz], atol=1e-3):  # or it is redrawn
            self._shift.xy, self._squeeze.xyz = at, squeeze


def paint(pen: Pen, drawing: Drawing, media: Media, least_px: float = 0) -> list[Mover]:
    """The pen is in the drawing's units. No label is made smaller than `least_px`, unless it has a `widest`."""
    movers = []
    for shape in drawing.shapes:
        if not isinstance(shape, Moving):
            _shape(pen, shape, media, least_px)
        elif shape.poses:
            PushMatrix()
            movers.append(Mover(pen, shape))
            _shape(Pen(pen.scale, written=pen.written), shape.shape, media, least_px)
            PopMatrix()
    return movers


def _shape(pen: Pen, shape: Plain, media: Media, least_px: float) -> None:
    match shape:
        case Outline():
            _outline(pen, shape)
        case Patch(area, fill, radius):
            pen.patch(area, fill, radius)
        case Disc(at, radius, fill):
            pen.disc(at, radius, fill)
        case Label(at, text, size, colour, ground, anchor, bold, widest):
            size = max(size, least_px / pen.scale)
            pen.label(text, at, size, colour, anchor=anchor, bold=bold, widest=widest or math.inf, ground=ground)
        case Symbol(at, icon, size, colour):
            pen.icon(icon, at, size, colour)
        case PlayingCard():
            with pen.turned(shape.at, shape.degrees):
                _card(pen.within(shape.at, shape.width), shape)
        case Still(area, clip, frame, crop):
            with suppress(RefereeError):  # the screen says why its clip has gone
                pen.picture(uploaded(cropped(media.picture(clip, frame), crop), area[2] * pen.scale), area)


def _outline(pen: Pen, shape: Outline) -> None:
    points = list(shape.points)
    if shape.fill and len(points) > 2:
        pen.figure(points, shape.fill)
    if not shape.stroke or len(points) < 2:
        return
    width = max(shape.width, 1 / pen.scale)
    if shape.arrow and (along := complex(*points[-1]) - complex(*points[-2])):
        tip, length = complex(*points[-1]), min(width * 3.6, abs(along))
        neck, wing = tip - along / abs(along) * length, along / abs(along) * length * 0.55j
        pen.figure([(corner.real, corner.imag) for corner in (tip, neck + wing, neck - wing)], shape.stroke)
        points[-1] = neck.real, neck.imag
    points += points[: shape.closed]
    for piece in _dashes(points, max(width * 3, 5 / pen.scale)) if shape.dashed else [points]:
        pen.line(piece, shape.stroke, width)


def _dashes(points: Sequence[Point], length: float) -> Iterator[list[Point]]:
    """Each side starts and ends with a dash."""
    for (x, y), end in pairwise(points):
        count = round(math.dist((x, y), end) / length) // 2 * 2 + 1
        across, down = (end[0] - x) / count, (end[1] - y) / count
        for n in range(0, count, 2):
            yield [(x + across * n, y + down * n), (x + across * (n + 1), y + down * (n + 1))]


def _card(pen: Pen, card: PlayingCard) -> None:
    """The pen is at its middle, and in units of its width."""
    pen.patch((-0.52, -0.71, 1.04, 1.45), _SHADOW, 0.12)
    pen.patch((-0.5, -0.7, 1, 1.4), palette.PAPER, 0.1)
    if card.rank:
        ink = palette.RED if card.red else palette.DARK_INK
        pen.label(card.rank, (0, -0.28), 0.58, ink)
        pen.label(card.suit, (0, 0.3), 0.62, ink, bold=False)
    else:
        pen.patch((-0.42, -0.62, 0.84, 1.24), palette.BLUE, 0.05)
        pen.label("♦", (0, 0), 0.5, palette.faded(palette.PAPER, 0.45), bold=False)
