"""The last seconds of arms, in which a landing is looked into afterwards."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from referee.capture.arrays import Array, Image
from referee.tracking.hands import Arms
from referee.tracking.layout import Layout
from referee.tracking.whose import KEPT_S, Seen


@dataclass(eq=False)
class _Kept:
    t: float
    mask: Image
    in_view: Image
    to_steady: Array  # from the window
    on_table: tuple[int, Seen] | None = None  # with the serial of the layout


class RecentArms:
    """They are kept as the camera had them, since the first cards may land before the table has been found."""

    def __init__(self) -> None:
        self._kept = deque[_Kept]()

    def add(self, t: float, mask: Image, in_view: Image, to_steady: Array) -> None:
        self._kept.append(_Kept(t, mask, in_view, to_steady))
        while self._kept[0].t < t - KEPT_S:
            self._kept.popleft()

    def mirrored(self, width: int) -> "RecentArms":
        """For a picture of that width, which is turned round from now on."""
        flip, turned = np.array([(-1, 0, width - 1), (0, 1, 0), (0, 0, 1)]), RecentArms()
        for kept in self._kept:
            turned.add(kept.t, kept.mask, kept.in_view, flip @ kept.to_steady)
        return turned

    def on_table(self, layout: Layout) -> list[Seen]:
        looks, before = list[Seen](), None
        for kept in self._kept:
            if not kept.on_table or kept.on_table[0] != layout.serial:
                if before and before.mask is kept.mask and np.array_equal(before.to_steady, kept.to_steady):
                    arms = looks[-1].arms
                else:
                    arms = Arms(kept.mask, kept.in_view, layout.to_table @ kept.to_steady, layout.depth)
                kept.on_table = layout.serial, Seen(kept.t, arms)
            looks.append(kept.on_table[1])
            before = kept
        return looks
