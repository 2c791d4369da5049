"""Makes an umpire's calls for one player's row and the two centre piles.

Nobody races a lone player to a pile, so no stories are weighed. Each card has a name, and is taken to have come from
wherever that name was last seen. One that was seen nowhere came from the reserve, or was face down.
"""

from collections.abc import Sequence

from referee.coaching.lone_centre import LoneCentre
from referee.coaching.lone_plane import Seen, seated
from referee.coaching.lone_row import LoneRow
from referee.coaching.lone_table import LEARNER, LoneTable
from referee.coaching.places import Row
from referee.coaching.surface import OPEN, Surface
from referee.judging.events import Event, EventType
from referee.judging.openings import Opening
from referee.judging.scales import BEAT_S, LONG_S, MOMENT_S, PAUSE_S
from referee.judging.view import TableView
from referee.rules.cards import Pile
from referee.rules.house import Rules
from referee.tracking.observations import NEVER

_MOST = 2 / 3  # of a row's cards
_LEANS_S = 2 * PAUSE_S


class LoneUmpire:
    def __init__(self, rules: Rules, *, is_dealt: bool = True) -> None:
        """Unless the row `is_dealt` as for a round, its slots hold one card each."""
        self.rules, self._is_dealt = rules, is_dealt
        self.table: LoneTable | None = None
        self.is_cleared = False
        self.is_swept = False  # the centre piles have been taken away
        self._seen: Seen | None = None
        self._centre_seen = self._seated = NEVER

    @property
    def has_begun(self) -> bool:
        return bool(self.table and self.table.piles)

    @property
    def played(self) -> int:
        return self.table.played if self.table else 0

    @property
    def last_played(self) -> float:
        piles = self.table.piles.values() if self.table else ()
        return max((one.t for pile in piles for one in pile if one.is_played), default=NEVER)

    @property
    def turned_up(self) -> list[float]:
        """When each card was."""
        return self.table.turned_up if self.table else []

    @property
    def looks_cleared(self) -> bool:
        if not (table := self.table) or any(slot.face or slot.shows_a_back for slot in table.slots):
            return False
        return bool(table.played) and not table.has_a_wrong_card and not table.lifted

    @property
    def is_mostly_played(self) -> bool:
        return bool(self.table and self.table.played >= _MOST * self.table.dealt)

    @property
    def owes(self) -> Pile | None:
        """The pile that has yet to get its card of a spit."""
        return self.table.spat[0].other if self.table and self.table.spat else None

    @property
    def view(self) -> TableView | None:
        return self._seen.view if self._seen and self.has_begun else None

    def openings(self) -> list[Opening]:
        return self.table.openings(self.rules) if self.table and self.has_begun and not self.owes else []

    def judge(self, surface: Surface, rows: Sequence[Row]) -> list[Event]:
        if not self.has_begun:
            self._seat(surface, rows)
        if not (table := self.table):
            return []
        self._seen, centre = Seen(surface, table), LoneCentre(table, self.rules)
        calls = centre.watch(seen := self._seen)
        self._centre_seen = seen.t if centre.may_lie else self._centre_seen
        # Someone who leans over the piles can pass for bare table, and early in a round that is the likelier.
        self.is_swept |= seen.t > self._centre_seen + (LONG_S if self.is_mostly_played else _LEANS_S)
        if table.piles:
            calls += LoneRow(table, self.rules, is_dealt=self._is_dealt).watch(seen)
            calls += self._take_stock(table, seen)
        return calls

    def end(self, now: float) -> Event:
        """For a row that `looks_cleared`."""
        self.is_cleared = True
        return Event(t=self.last_played, called_at=now, type=EventType.ROUND_END, player=LEARNER)

    def _seat(self, surface: Surface, rows: Sequence[Row]) -> None:
        """Afresh at each look, until the first card is spat. A row that shrinks may only have been leant over."""
        table = seated(surface, rows, self.rules, is_dealt=self._is_dealt)
        if (table and table.is_whole) or not (
            self.table and self.table.is_whole and surface.t < self._seated + _LEANS_S
        ):
            self.table, self._seated = table, surface.t

    def _take_stock(self, table: LoneTable, seen: Seen) -> list[Event]:
        self.is_cleared &= not any(slot.face for slot in table.slots)
        if not self.is_cleared and self._is_row_gone(table, seen):
            return [self.end(seen.t)]
        if table.is_stuck or seen.t < table.changed + BEAT_S or not table.is_stalled(self.rules):
            return []
        table.is_stuck = True
        return [Event(t=table.changed, called_at=seen.t, type=EventType.STALEMATE)]

    def _is_row_gone(self, table: LoneTable, seen: Seen) -> bool:
        """Unless every card was seen to go, one may be under a hand, or be a back that is hard to see."""
        if not self.looks_cleared or self._centre_seen < seen.t:  # with the piles gone, it is being gathered
            return False
        if table.played >= table.dealt:
            return True
        bare = [slot.bare_since for slot in table.slots if slot.bare_since and seen.covered(slot.quad) < OPEN]
        wait_s = PAUSE_S if any(map(table.face_down, table.slots)) else MOMENT_S
        return len(bare) == len(table.slots) and seen.t > max(bare) + wait_s
