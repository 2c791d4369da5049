"""Vector drawings: charts, deals, lessons, overlays on the picture and result cards.

Everything is measured in the drawing's own units, with x to the right and y down. Later shapes cover earlier ones.
"""

from dataclasses import dataclass
from typing import Literal

from referee.present.views.commands import Command

Point = tuple[float, float]
Area = tuple[float, float, float, float]  # left, top, width, height


@dataclass(frozen=True)
class Outline:
    """A line through the points, or the figure that they enclose."""

    points: tuple[Point, ...]
    stroke: str | None = None
    width: float = 1
    fill: str | None = None  # only for a convex figure
    closed: bool = False
    dashed: bool = False
    arrow: bool = False  # it has a head at its last point


@dataclass(frozen=True)
class Patch:
    area: Area
    fill: str
    radius: float = 0  # of its corners


@dataclass(frozen=True)
class Disc:
    at: Point
    radius: float
    fill: str


@dataclass(frozen=True)
class Label:
    """One line of text, whose middle is level with `at`."""

    at: Point
    text: str
    size: float
    colour: str
    ground: str | None = None  # a rounded tag behind it
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = True
    widest: float | None = None  # longer text is made smaller to fit


@dataclass(frozen=True)
class Symbol:
    at: Point
    icon: str  # one of `icons.ICONS`
    size: float
    colour: str


@dataclass(frozen=True)
class PlayingCard:
    """1.4 times as long as it is wide."""

    at: Point
    width: float
    rank: str = ""  # none for a back
    suit: str = ""  # its symbol
    red: bool = False
    degrees: float = 0  # clockwise


@dataclass(frozen=True)
class Still:
    """A frame of a replay, or the part of it in `crop`, stretched over the area."""

    area: Area
    clip: str  # the replay's key
    frame: int
    crop: Area | None = None  # in the frame's pixels


Plain = Outline | Patch | Disc | Label | Symbol | PlayingCard | Still


@dataclass(frozen=True)
class Moving:
    """It shows from its first pose to its last, and goes evenly from each to the next.

    A pose is a time, an x and a y to shift the shape by, and a factor for its width, by which a card turns over.
    So draw the shape about (0, 0).
    """

    shape: Plain
    poses: tuple[tuple[float, float, float, float], ...]


Shape = Plain | Moving


@dataclass(frozen=True)
class Drawing:
    """It keeps its proportions. As a block it is as wide as its column, but no taller than `tallest`."""

    width: float
    height: float
    shapes: tuple[Shape, ...]
    description: str = ""  # for a screen reader
    tallest: int = 240  # in the screen's points
    seconds: float = 0  # after which its moving shapes start again


@dataclass(frozen=True)
class Overlay:
    """What lies over the live picture, in the picture's pixels. A tap on one of the `targets` sends its command."""

    drawing: Drawing
    targets: tuple[tuple[Point, float, Command], ...] = ()  # each one's middle and radius
