"""Which part of a frame to show, and where it goes in a drawing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from referee.present.views.shapes import Area, Point

_CLOSEST = 4  # times


@dataclass(frozen=True)
class Framing:
    crop: Area  # of the frame
    area: Area  # of the drawing

    @classmethod
    def around(cls, points: Sequence[Point], size: tuple[int, int], room: Area, margin: float = 1.35) -> "Framing":
        """It fills the room, unless the frame is the wrong shape for that and for all the points too."""
        whole, shape = np.array(size, float), np.array(room[2:], float)
        low, high = (np.min(points, axis=0), np.max(points, axis=0)) if points else (whole * 0, whole)
        wanted = np.maximum((high - low) * margin, whole.min() / _CLOSEST)
        needed = np.minimum(wanted, whole)
        crop = np.minimum(shape * (needed / shape).max(), whole)
        shown = crop * (shape / crop).min()
        corner = np.clip((low + high - crop) / 2, 0, whole - crop)
        return cls(_area(*corner, *crop), _area(*(room[:2] + (shape - shown) / 2), *shown))

    @property
    def scale(self) -> float:
        return self.area[2] / self.crop[2]

    def shows(self, point: Point) -> bool:
        left, top, width, height = self.crop
        return left <= point[0] <= left + width and top <= point[1] <= top + height

    def place(self, point: Point, inset: Point = (0, 0)) -> Point:
        """Shapes are not clipped, so a point that would fall outside the area stops at its edge."""

        def along(axis: int) -> float:
            at = (point[axis] - self.crop[axis]) * self.scale
            return round(self.area[axis] + min(max(at, inset[axis]), self.area[axis + 2] - inset[axis]), 1)

        return along(0), along(1)


def _area(left: float, top: float, width: float, height: float) -> Area:
    return round(float(left), 1), round(float(top), 1), round(float(width), 1), round(float(height), 1)
