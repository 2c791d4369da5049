"""The ways to hold a card that is being played."""

import cmath
import math
from enum import StrEnum

from datasets.render.stage import Pose


class Grip(StrEnum):
    NEAR_END = "near end"
    OUTER_EDGE = "outer edge"  # the long edge on the playing hand's own side
    INNER_EDGE = "inner edge"
    CORNER = "corner"
    ABOVE = "above"


# In centimetres: out towards the playing side of the card, back towards its near end, and on along the arm.
_FINGERTIPS = {
    Grip.NEAR_END: (0, 0, 0),
    Grip.OUTER_EDGE: (4.5, 0, 3),
    Grip.INNER_EDGE: (-5, 0, 3),
    Grip.CORNER: (2.8, 3, 0),
    Grip.ABOVE: (0, 0, 5),
}


def pinch(grip: Grip, card: Pose, shoulder: complex, outward: int) -> complex:
    """From the middle of the card to the fingertips. `outward` is the sign of x on the playing hand's side."""
    out, back, on = _FINGERTIPS[grip]
    turned = cmath.rect(1, math.radians((card.angle + 90) % 180 - 90))
    along = complex(card.x, card.y) - shoulder
    return complex(out * outward, math.copysign(1, shoulder.imag) * back) * turned + on * along / abs(along)
