"""Four zones that the players drag into place, for a table that the referee cannot find."""

from referee.present.views import palette
from referee.present.views.blocks import Handle
from referee.present.views.commands import command
from referee.present.views.shapes import Outline, Point
from referee.present.words import Names, who
from referee.rules.cards import Pile, Player
from referee.tracking.zones import Zones

_AT_FIRST: dict[str, Point] = {
    Player.A: (0.5, 0.8),
    Player.B: (0.5, 0.2),
    Pile.LEFT: (0.4, 0.5),
    Pile.RIGHT: (0.6, 0.5),
}
_ROWS_APART = 4.4  # card widths


class Zoning:
    def __init__(self, width: int, height: int) -> None:
        self._size, self._at = (width, height), dict(_AT_FIRST)

    @property
    def zones(self) -> Zones:
        return Zones({p: self._in_pixels(p) for p in Player}, {p: self._in_pixels(p) for p in Pile})

    def move(self, zone: str, to: Point) -> None:
        self._at[zone] = to

    def handles(self, names: Names) -> tuple[Handle, ...]:
        rows = (Handle(self._at[p], who(names, p), palette.PLAYERS[p], command("drag", p)) for p in Player)
        return *rows, *(Handle(self._at[p], "Pile", palette.GOLD, command("drag", p)) for p in Pile)

    def outlines(self) -> list[Outline]:
        at = {zone: complex(*self._in_pixels(zone)) for zone in self._at}
        unit, found = (at[Player.A] - at[Player.B]) / _ROWS_APART, []
        for zone, middle in at.items():
            colour, half = (palette.PLAYERS[zone], 3.4) if isinstance(zone, Player) else (palette.GOLD, 0.7)
            box = [middle + unit * complex(y * 0.85, x * half) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
            points = tuple((corner.real, corner.imag) for corner in box)
            found.append(Outline(points, colour, max(self._size) / 300, closed=True, dashed=True))
        return found

    def _in_pixels(self, zone: str) -> Point:
        return self._at[zone][0] * self._size[0], self._at[zone][1] * self._size[1]
