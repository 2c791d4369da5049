"""The table as the camera knows it, put to the rules."""

from dataclasses import replace

from referee.judging.cards import Known, chance_it_fits
from referee.judging.spit.rows import Row
from referee.rules.cards import Pile, Player
from referee.rules.house import Rules
from referee.rules.spit.stalemate import is_stalemate
from referee.rules.spit.table import Table

_MISREAD_PLAY = 0.2  # no stalemate if misreading hides this many open plays, on average
_SURE = 0.93


class Position:
    def __init__(self, rules: Rules, rows: dict[Player, Row], tops: dict[Pile, Known]) -> None:
        self._rules, self._rows, self._tops = rules, rows, tops

    def table(self, *, deepest: bool = False) -> Table:
        """With as many or as few face-down cards as there could be, and no reserves."""
        rows = {player: row.stockpiles(deepest) for player, row in self._rows.items()}
        centre = {pile: (self._tops[pile].card,) if pile in self._tops else () for pile in Pile}
        return Table(rows, centre, dict.fromkeys(Player, ()))

    def is_in_plain_view(self, t: float) -> bool:
        rows = all(row.is_in_plain_view(t) for row in self._rows.values())
        return rows and all(card.top.seen > t - 0.3 for card in self._tops.values())

    def seems_stalled(self) -> bool:
        return is_stalemate(self._rules, self.table())

    def is_surely_stalled(self) -> bool:
        return self.has_surely_no_play() and is_stalemate(self._rules, self.table(deepest=True))

    def has_surely_no_play(self) -> bool:
        return sum(self._chances()) < _MISREAD_PLAY

    def has_surely_a_move(self) -> bool:
        return self.shows_a_move() or not Position(self._rules, self._rows, {}).seems_stalled()

    def shows_a_move(self) -> bool:
        """Leaves out the face-down cards that are only deduced: one back taken for bare table puts their count out."""
        table = Position(self._rules, self._rows, {}).table()
        rows = {p: tuple(replace(s, face_down=()) if s.face_up else s for s in row) for p, row in table.rows.items()}
        return max(self._chances(), default=0) > _SURE or not is_stalemate(self._rules, replace(table, rows=rows))

    def _chances(self) -> list[float]:
        faces = [card for row in self._rows.values() for card in row.cards()]
        return [chance_it_fits(card, on, self._rules) for card in faces for on in self._tops.values()]
