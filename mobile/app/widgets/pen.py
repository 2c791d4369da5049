"""Draws on the canvas that is open, in any units, with y down."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import pairwise
from typing import Any

from kivy import graphics
from kivy.utils import get_color_from_hex

from mobile.app.widgets.text import breadth, glyph, lettering, shortened
from referee.present.views.shapes import Area, Point

_SHIFTS = {"start": 0, "middle": 0.5, "end": 1}
_SHARPEST = math.radians(100)  # of the turns in one smooth line, whose corners grow spikes beyond that
rgba = lru_cache(200)(get_color_from_hex)


class Pen:
    """`scale` is pixels to the unit. `written` holds each text's label, from which its texture fills itself."""

    def __init__(self, scale: float, corner: Point = (0, 0), written: list[Any] | None = None) -> None:
        self.scale, self._corner = scale, corner
        self.written = [] if written is None else written

    def within(self, corner: Point, factor: float = 1) -> "Pen":
        return Pen(self.scale * factor, self.pixels(corner), self.written)

    def pixels(self, point: Sequence[float]) -> Point:
        return self._corner[0] + point[0] * self.scale, self._corner[1] - point[1] * self.scale

    def patch(self, area: Area, colour: str, radius: float = 0) -> None:
        graphics.Color(*rgba(colour))
        if (rounding := min(radius, area[2] / 2, area[3] / 2) * self.scale) >= 1:
            graphics.SmoothRoundedRectangle(**self._box(area), radius=[rounding])
        else:
            graphics.Rectangle(**self._box(area))

    def disc(self, at: Point, radius: float, colour: str) -> None:
        graphics.Color(*rgba(colour))
        graphics.SmoothEllipse(**self._box((at[0] - radius, at[1] - radius, 2 * radius, 2 * radius)))

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        graphics.Color(*rgba(colour))
        half = max(width * self.scale, 1) / 2
        runs = _gentle_runs([complex(*self.pixels(point)) for point in points])
        for run in runs:
            flat = [n for point in run for n in (point.real, point.imag)]
            graphics.SmoothLine(points=flat, width=half + 0.4, overdraw_width=1.4)
            if half > 1 and (run is not runs[0] or points[0] == points[-1]):
                graphics.Ellipse(pos=(flat[0] - half, flat[1] - half), size=(2 * half, 2 * half), segments=12)

    def figure(self, points: Sequence[Point], colour: str) -> None:
        """It must be convex."""
        graphics.Color(*rgba(colour))
        corners = [n for point in points for n in (*self.pixels(point), 0, 0)]
        graphics.Mesh(vertices=corners, indices=list(range(len(points))), mode="triangle_fan")
        if rgba(colour)[3] == 1:
            self.line([*points, points[0]], colour, 0)  # to smooth its edge

    def picture(self, texture: Any, area: Area) -> None:
        graphics.Color(1, 1, 1)
        graphics.Rectangle(texture=texture, **self._box(area))

    def paragraph(self, text: str, at: Point, size: float, colour: str, width: float) -> None:
        label = lettering(text, round(size * self.scale), False, width=max(round(width * self.scale), 20))
        self._stamp(label, self.pixels(at), (0.5, 0.5), colour)

    def label(
        self,
        text: str,
        at: Point,
        size: float,
        colour: str,
        *,
        anchor: str = "middle",
        bold: bool = True,
        widest: float = math.inf,
        least: float = 0,
        ground: str | None = None,
    ) -> None:
        """One line. To fit `widest` it shrinks as far as `least`, and is then cut short."""
        if not text.strip() or widest <= 0:
            return
        if (fitting := widest / max(breadth(text, bold=bold), 0.1)) < size:
            size, text = max(fitting, least), shortened(text, least, widest) if fitting < least else text
        label = lettering(text, int(size * self.scale + 0.25), bold)
        if ground:
            width = label.width / self.scale
            left = at[0] - width * _SHIFTS[anchor] - size * 0.4
            self.patch((left, at[1] - size * 0.72, width + size * 0.8, size * 1.44), ground, size * 0.4)
        self._stamp(label, self.pixels(at), (_SHIFTS[anchor], 0.5), colour)

    def icon(self, name: str, at: Point, size: float, colour: str) -> None:
        self._stamp(glyph(name, size * self.scale), self.pixels(at), (0.5, 0.5), colour)

    @contextmanager
    def turned(self, about: Point, clockwise: float) -> Iterator[None]:
        graphics.PushMatrix()
        graphics.Rotate(angle=-clockwise, origin=tuple(map(round, self.pixels(about))))
        yield
        graphics.PopMatrix()

    @contextmanager
    def clipped(self, area: Area) -> Iterator[None]:
        graphics.StencilPush()
        graphics.Rectangle(**self._box(area))
        graphics.StencilUse()
        yield
        graphics.StencilUnUse()
        graphics.Rectangle(**self._box(area))
        graphics.StencilPop()

    def _box(self, area: Area) -> dict[str, Point]:
        left, top, width, height = area
        return {"pos": self.pixels((left, top + height)), "size": (width * self.scale, height * self.scale)}

    def _stamp(self, label: Any, at: Point, shifts: Point, colour: str) -> None:
        self.written.append(label)
        width, height = label.texture.size
        graphics.Color(*rgba(colour))
        corner = round(at[0] - width * shifts[0]), round(at[1] - height * (1 - shifts[1]))
        graphics.Rectangle(texture=label.texture, pos=corner, size=(width, height))


def _gentle_runs(points: list[complex]) -> list[list[complex]]:
    """The line, cut at each sharp turn."""
    apart = points[:1] + [point for before, point in pairwise(points) if abs(point - before) > 0.01]
    runs: list[list[complex]] = []
    for start, end in pairwise(apart):
        turn = (end - start) / (start - runs[-1][-2]) if runs else -1
        if abs(math.atan2(turn.imag, turn.real)) < _SHARPEST:
            runs[-1].append(end)
        else:
            runs.append([start, end])
    return runs
