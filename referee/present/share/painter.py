"""Paints a `Drawing` into a picture. A browser paints the same data by itself."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image as Canvas
from PIL import ImageColor, ImageDraw, ImageFont

from referee.capture.arrays import Image
from referee.match.spelling import characters
from referee.present.replay.replay import Replay
from referee.present.share import emoji, fonts
from referee.present.views import palette
from referee.present.views.shapes import Disc, Drawing, Label, Outline, Patch, Point, Shape, Still

_FINE = 3  # shapes are drawn larger and then shrunk, since Pillow does not smooth their edges
_SUITS = "♣♦♥♠"
_EMOJI_HEIGHT, _BASELINE = 1.1, 0.36  # in ems; the baseline lies that far under the middle


def paint(drawing: Drawing, replays: Iterable[Replay] = (), scale: float = 1, over: Image | None = None) -> Image:
    """BGR. Its stills come from the `replays`. With `over`, it is painted on a copy of that picture."""
    size = round(drawing.width * scale), round(drawing.height * scale)
    canvas = Canvas.new("RGB", size, palette.NIGHT) if over is None else _canvas(over)
    painter = _Painter(canvas, scale, {replay.key: replay for replay in replays})
    for shape in drawing.shapes:
        painter.draw(shape)
    return np.frombuffer(bytearray(canvas.tobytes("raw", "BGR")), np.uint8).reshape(canvas.height, canvas.width, 3)


def _canvas(picture: Image) -> Canvas.Image:
    return Canvas.frombytes("RGB", picture.shape[1::-1], picture.tobytes(), "raw", "BGR")


class _Painter:
    def __init__(self, canvas: Canvas.Image, scale: float, replays: dict[str, Replay]) -> None:
        self._canvas, self._scale, self._replays = canvas, scale, replays

    def draw(self, shape: Shape) -> None:
        match shape:
            case Patch((left, top, width, height), fill, radius):
                self._box([(left, top), (left + width, top + height)], radius, fill)
            case Disc((x, y), radius, fill):
                self._box([(x - radius, y - radius), (x + radius, y + radius)], radius, fill)
            case Outline(arrow=False):
                self._outline(shape)
            case Label():
                self._label(shape)
            case Still():
                self._still(shape)
            case _:
                raise ValueError(f"Only a screen can draw {shape}.")

    def _box(self, corners: Sequence[Point], radius: float, colour: str) -> None:
        left, top, right, bottom = (round(edge * self._scale) for corner in corners for edge in corner)
        if right > left and bottom > top:
            self._ink(_rounded(right - left, bottom - top, round(radius * self._scale)), (left, top), colour)

    def _outline(self, outline: Outline) -> None:
        points = [*outline.points, *outline.points[:1]] if outline.closed else list(outline.points)
        width = max(round(outline.width * self._scale * _FINE), 1)

        def stroke(pen: ImageDraw.ImageDraw, fine: list[Point]) -> None:
            for piece in _dashes(fine, width * 2.5) if outline.dashed else [fine]:
                pen.line(piece, 255, width, "curve")

        if points and outline.fill:
            self._smooth(points, 0, outline.fill, lambda pen, fine: pen.polygon(fine, 255))
        if points and outline.stroke:
            self._smooth(points, outline.width, outline.stroke, stroke)

    def _smooth(
        self, points: list[Point], reach: float, colour: str, draw: Callable[[ImageDraw.ImageDraw, list[Point]], None]
    ) -> None:
        scaled, pad = np.array(points) * self._scale, reach * self._scale + 1
        low, high = np.floor(scaled.min(axis=0) - pad).astype(int), np.ceil(scaled.max(axis=0) + pad).astype(int)
        mask = Canvas.new("L", tuple(((high - low) * _FINE).tolist()))
        draw(ImageDraw.Draw(mask), [(x, y) for x, y in ((scaled - low) * _FINE).tolist()])
        self._ink(mask.reduce(_FINE), tuple(low.tolist()), colour)

    def _label(self, label: Label) -> None:
        size, scale = label.size * self._scale, self._scale
        mask, length, pictures = _lettered(label.text, size, label.bold)
        if label.widest and length > label.widest * scale:
            size *= label.widest * scale / length
            mask, length, pictures = _lettered(label.text, max(size, 1), label.bold)
        left, middle = label.at[0] * scale - length * ("start", "middle", "end").index(label.anchor) / 2, label.at[1]
        if label.ground:
            pad, half = size * 0.3 / scale, size * 0.66 / scale
            corners = [(left / scale - pad, middle - half), ((left + length) / scale + pad, middle + half)]
            self._box(corners, pad, label.ground)
        x, y = round(left - (mask.width - length) / 2), round(middle * scale - mask.height / 2)
        self._ink(mask, (x, y), label.colour)
        for picture, (across, down) in pictures:
            self._canvas.paste(picture, (x + across, y + down), picture)

    def _still(self, still: Still) -> None:
        frame = _canvas(self._replays[still.clip].clip.picture(still.frame))
        x, y, width, height = still.crop or (0, 0, *frame.size)
        left, top, across, down = (round(value * self._scale) for value in still.area)
        crop = max(x, 0), max(y, 0), min(x + width, frame.width), min(y + height, frame.height)
        self._canvas.paste(frame.resize((across, down), Canvas.Resampling.BICUBIC, crop), (left, top))

    def _ink(self, mask: Canvas.Image, corner: tuple[int, int], colour: str) -> None:
        red, green, blue, *opacity = ImageColor.getrgb(colour)
        if opacity:
            mask = mask.point([level * opacity[0] // 255 for level in range(256)])
        self._canvas.paste((red, green, blue), corner, mask)


@lru_cache(32)
def _rounded(width: int, height: int, radius: int) -> Canvas.Image:
    if not radius:
        return Canvas.new("L", (width, height), 255)
    mask = Canvas.new("L", (width * _FINE, height * _FINE))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius * _FINE, 255)
    return mask.reduce(_FINE)


def _dashes(points: list[Point], dash: float) -> list[list[Point]]:
    along = np.cumsum([0, *(math.dist(*pair) for pair in pairwise(points))])
    ends = np.arange(0, along[-1], dash)
    xs, ys = (np.interp(ends, along, values).tolist() for values in zip(*points, strict=True))
    return [[(xs[n], ys[n]), (xs[n + 1], ys[n + 1])] for n in range(0, len(ends) - 1, 2)]


class _Lettered(NamedTuple):
    mask: Canvas.Image  # with the text in its middle
    length: float
    emoji: list[tuple[Canvas.Image, tuple[int, int]]]  # which keep their colours, and their corners in the mask


@lru_cache(256)
def _lettered(text: str, size: float, bold: bool) -> _Lettered:
    pieces = list(_pieces(text, size, bold))
    total = sum(length for *_, length in pieces)
    mask, pictures = Canvas.new("L", (math.ceil(total + size), math.ceil(size * 2))), []
    x, y = (mask.width - total) / 2, mask.height / 2
    for run, look, length in pieces:
        if isinstance(look, ImageFont.FreeTypeFont):
            ImageDraw.Draw(mask).text((x, y + size * _BASELINE), run, 255, look, "ls", direction=fonts.DIRECTION)
        else:
            pictures.append((look, (round(x + (length - look.width) / 2), round(y - look.height / 2))))
        x += length
    return _Lettered(mask, total, pictures)


def _pieces(text: str, size: float, bold: bool) -> Iterator[tuple[str, ImageFont.FreeTypeFont | Canvas.Image, float]]:
    """Each with its font or its picture, and its length. Suits are set apart, since the app's typeface has none."""
    for is_apart, alike in groupby(characters(text), lambda one: one[0] in _SUITS or bool(emoji.picture_of(one))):
        for piece in alike if is_apart else ["".join(alike)]:
            if is_apart and (picture := emoji.picture_of(piece)):
                scale = size * _EMOJI_HEIGHT / picture.height
                yield piece, _resized(picture, scale), picture.width * scale
            else:
                for run, font in fonts.sized_runs(piece[0] if is_apart else piece, size, bold):
                    yield run, font, font.getlength(run, direction=fonts.DIRECTION)


def _resized(picture: Canvas.Image, scale: float) -> Canvas.Image:
    width, height = (max(round(side * scale), 1) for side in picture.size)
    return picture.resize((width, height), Canvas.Resampling.LANCZOS)
