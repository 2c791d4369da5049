"""The part of a picture that the finder is shown, scaled so that cards have the size it was trained on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np

from referee.capture.arrays import Array, Image, Quad
from referee.vision.coding import FINDER_SIZE
from referee.vision.geometry import CARD_LENGTH, half_axes, project, project_each, width
from referee.vision.networks import Outline

CARD_PX = 27
_FLATTEST = 0.62  # the height of a circle on the table against its width, which is a slant of 52 degrees
_SIZE = np.array(FINDER_SIZE)
_HALVED = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])


@dataclass(frozen=True)
class Window:
    centre: tuple[float, float]
    scale: float
    turned: bool = False  # a quarter turn, to suit a tall picture
    stretch: float = 1  # of the picture's height, to undo some of a low camera's foreshortening

    @classmethod
    def around(cls, quads: list[Quad], picture: Image) -> Window:
        taller = np.array([1, _stretch(quads)])
        card = float(np.median([width(quad * taller) for quad in quads]))
        size, points = np.array(picture.shape[1::-1]) * taller, np.concatenate(quads) * taller
        low, high = np.maximum(points.min(axis=0) - card, 0), np.minimum(points.max(axis=0) + card, size)
        turned = bool((high - low)[1] > (high - low)[0] * 1.15)
        span = _SIZE[::-1] if turned else _SIZE
        scale = min(CARD_PX / card, float((span / (high - low)).min()))
        half = np.minimum(span / scale, size) / 2
        x, y = np.clip((low + high) / 2, half, size - half) / taller
        return cls((float(x), float(y)), scale, turned, float(taller[1]))

    @classmethod
    def tiles(cls, picture: Image, zoom: float) -> list[Window]:
        """Overlapping windows that cover the picture. At a zoom of 1 it just fits in one."""
        size = np.array(picture.shape[1::-1])
        turned = bool(size[1] > size[0])
        span = _SIZE[::-1] if turned else _SIZE
        scale = float((span / size).min()) * zoom
        steps = []
        for length, seen in zip(size, span / scale, strict=True):
            count = 1 + int(np.ceil(max(length - seen - 1, 0) / (seen - 80 / scale)))
            steps.append(np.linspace(seen / 2, length - seen / 2, count) if count > 1 else np.array([length / 2]))
        return [cls((float(x), float(y)), scale, turned) for x in steps[0] for y in steps[1]]

    @cached_property
    def from_picture(self) -> Array:
        spin = np.array([[0, -1], [1, 0]] if self.turned else [[1, 0], [0, 1]]) * (1, self.stretch) * self.scale
        return np.vstack([np.column_stack([spin, _SIZE / 2 - spin @ self.centre]), (0, 0, 1)])

    @cached_property
    def to_picture(self) -> Array:
        return np.linalg.inv(self.from_picture)

    @cached_property
    def to_mask(self) -> Array:
        """From the picture to the cells of the finder's masks."""
        return np.asarray(np.diag([0.25, 0.25, 1]) @ self.from_picture)

    @cached_property
    def _box(self) -> tuple[int, int, int, int]:
        corners = project(self.to_picture, np.array([(0, 0), FINDER_SIZE]))
        left, top, right, bottom = (np.maximum([*corners.min(0) - 4, *corners.max(0) + 12], 0) // 4 * 4).tolist()
        return int(left), int(top), int(right), int(bottom)

    def cut(self, picture: Image) -> Image:
        (left, top, right, bottom), warp = self._box, self.from_picture
        border = cv2.mean(cv2.resize(picture, (32, 24), interpolation=cv2.INTER_NEAREST))
        if left < picture.shape[1] and top < picture.shape[0] and right > left and bottom > top:
            picture, warp = picture[top:bottom, left:right], warp @ np.array([(1, 0, left), (0, 1, top), (0, 0, 1)])
        scale = self.scale * self.stretch**0.5
        while scale < 0.6 and min(picture.shape[:2]) > 3:  # halving first keeps it from aliasing
            height, across = picture.shape[0] // 2, picture.shape[1] // 2
            picture = cv2.resize(picture[: height * 2, : across * 2], (across, height), interpolation=cv2.INTER_AREA)
            warp, scale = warp @ _HALVED, scale * 2
        return cv2.warpAffine(picture, warp[:2], FINDER_SIZE, borderValue=border)

    def thumbnail(self, picture: Image) -> Image:
        """One pixel in 16 of the window: enough to show that something has moved."""
        return cv2.warpAffine(picture, self.to_mask[:2], (FINDER_SIZE[0] // 4, FINDER_SIZE[1] // 4))

    def in_view(self, size: tuple[int, int]) -> Image:
        """1 where the window lies inside a picture of that size, in the cells of the finder's masks."""
        return _in_view(self, size)

    def placed(self, outlines: Sequence[Outline]) -> list[Outline]:
        """The finder's outlines in the picture's own pixels."""
        quads = project_each(self.to_picture, [outline.quad for outline in outlines]).astype(np.float32)
        return [Outline(quad, one.score, one.on_top) for quad, one in zip(quads, outlines, strict=True)]

    def holds(self, quad: Quad) -> bool:
        return self._slack(quad) > 0

    def suits(self, quads: list[Quad], picture: Image) -> bool:
        """Is it still near enough to the best window for these cards?"""
        best = Window.around(quads, picture)
        slack = self._slack(np.concatenate(quads))
        shift = np.hypot(*np.subtract(best.centre, self.centre)) * self.scale
        is_alike = 0.8 < best.scale / self.scale < 1.25 and 0.7 < best.stretch / self.stretch < 1.4
        return bool(is_alike and (slack > 12 or shift < 6))

    def _slack(self, points: Array) -> float:
        """From the window's edge to the nearest of them. Negative if any lies outside."""
        inside = project(self.from_picture, points)
        return float(np.minimum(inside, _SIZE - inside).min())


def _stretch(quads: list[Quad]) -> float:
    """From a phone that stands on the table, a row's far cards are too flat for the finder to tell apart."""
    across, down = np.median([np.hypot(*(half_axes(quad) / (1, CARD_LENGTH)).T) for quad in quads], axis=0)
    return float(np.clip(_FLATTEST * across / max(down, 1e-6), 1, 2))


@lru_cache(4)
def _in_view(window: Window, size: tuple[int, int]) -> Image:
    corners = project(window.from_picture, np.array([(0, 0), size])) / 4
    (left, top), (right, bottom) = (
        np.maximum([corners.min(axis=0), corners.max(axis=0)], 0).round().astype(int).tolist()
    )
    inside = np.zeros(_SIZE[::-1] // 4, np.uint8)
    inside[top:bottom, left:right] = 1
    return inside
