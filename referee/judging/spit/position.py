"""Puts one story's table to the rules: is there a move, and has anyone finished?"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, product

from referee.judging import likelihood, priors
from referee.judging.cards import Came, Known
from referee.judging.centre import Heap
from referee.judging.scales import LONG_S, MOMENT_S, ROW_REACH, RULED_OUT, SAME_PLACE
from referee.judging.spit.depths import Depths
from referee.judging.spit.table import SpitTable
from referee.judging.tracks import Tracks, once_a_look
from referee.rules.cards import Card, Pile, Player
from referee.rules.house import Rules
from referee.rules.spit.stalemate import is_stalemate
from referee.rules.spit.table import Stockpile, Table
from referee.tracking.observations import STILL_THERE, Shows

_UNSEEN_IN_A_ROUND = 5  # so many of a player's cards may be played under a head
_RECENT = 3  # cards on each pile, among which a last play is looked for
_Faces = tuple[tuple[Card, ...], ...]  # of each slot


class Position:
    def __init__(self, tracks: Tracks, depths: Depths, table: SpitTable, before: float = STILL_THERE) -> None:
        self._tracks, self._depths, self._table, self._before = tracks, depths, table, before

    def no_play(self) -> float:
        """The chance that no card which shows, or is in a hand, fits either pile."""
        a, b = self._table.a, self._table.b
        return _none_fits(self._tracks, (*a.tops, *a.in_hand, *b.tops, *b.in_hand), tuple(self._table.tops))

    def for_the_rules(self, likely: float) -> Table:
        """With a face-down card wherever one is more than that `likely`."""
        rows = {
            player: _row(self._tracks.rules, faces, [chance > likely for chance in more])
            for player in Player
            for faces, more in [self._slots(player)]
        }
        tops = {
            pile: tuple(map(self._tracks.name, heap[-1:])) for pile, heap in zip(Pile, self._table.piles, strict=True)
        }
        return Table(rows, tops)

    def stalled(self) -> float:
        table = self._table
        if table.a.in_hand or table.b.in_hand or not table.tops or (chance := self.no_play()) < RULED_OUT:
            return 0.0
        a_has_none = _no_move(self._tracks.rules, *self._slots(Player.A))
        return a_has_none and chance * (a_has_none * _no_move(self._tracks.rules, *self._slots(Player.B)))

    def _slots(self, player: Player) -> tuple[_Faces, tuple[float, ...]]:
        """The faces in each, and the chance of a card face down. A stockpile that was never found may be either."""
        unfound = self._depths.unfound(self._table, player) if self._depths.dealt(player) else 0
        faces = [tuple(map(self._tracks.name, slot.faces)) for slot in self._table.row(player).slots]
        more = [round(chance, 2) for chance in self._depths.more(self._table, player, self._before)]
        return (*faces, *[()] * unfound), (*more, *[0.5] * unfound)

    def has_surely_a_move(self) -> bool:
        """No face-down card counts that is only deduced: one back taken for bare table puts their count out."""
        if self.no_play() < priors.ODD:
            return True
        backs = [
            slot
            for row in (self._table.a, self._table.b)
            for slot in row.slots
            if not slot.faces and slot.turned and not slot.is_used_up
            for shown in self._tracks.beneath(slot.at, slot.cleared)[-1:]
            if shown.shows == Shows.BACK
            and shown.let_go
            and shown.seen > min(self._before, self._tracks.now) - MOMENT_S
        ]
        return bool(backs)

    def cleared(self, player: Player) -> float:
        """An illegal last card clears nothing, unless it is played on."""
        table, row = self._table, self._table.row(player)
        last = self.last_play(player)
        if row.tops or row.in_hand or last is None or any(card.t > last[1].t for card in row.lost):
            return 0.0
        if any(self._ends_illegally(heap) and heap[-1].owner == player for heap in table.piles):
            return 0.0
        chance = math.prod(1 - more for more in self._depths.more(table, player))
        dealt, unplayed = self._depths.dealt(player), self._depths.unplayed(table, player)
        if unplayed is not None and unplayed <= 0:
            return chance
        # A shirt over a row can pass for bare table, but few cards go unseen while the table is in sight.
        if self._tracks.long_blind < min(heap[0].t for heap in table.piles if heap):
            chance *= priors.NEVER_READ ** max((unplayed or 0) - _UNSEEN_IN_A_ROUND, 0)
        level = sum(slot.at.imag for slot in row.slots) / max(len(row.slots), 1)
        unturned = [
            back
            for back in self._tracks.lying(Shows.BACK)
            if back.let_go and abs(back.at.imag - level) < SAME_PLACE and abs(back.at.real) < ROW_REACH
            if all(abs(back.at.real - slot.at.real) > SAME_PLACE for slot in row.slots)
        ]
        return 0.0 if unturned or (dealt and self._depths.unfound(table, player)) else chance

    def let_off(self, player: Player) -> float:
        """When an illegal card of theirs was last played on, so that it no longer had to go back."""
        pairs = (pair for heap in self._table.piles for pair in pairwise(heap[-_RECENT:]))
        return max((top.t for on, top in pairs if on.owner == player and self._tracks.must_go_back(on)), default=0)

    def _ends_illegally(self, heap: Heap) -> bool:
        """A card that came to a pile long hidden may have gone on one that nobody saw."""
        if not heap or heap[-1].came != Came.PLAYED or not self._tracks.must_go_back(heap[-1]):
            return False
        return all(self._tracks.visit(on, heap[-1].t).out_of_sight_s <= LONG_S for on in heap[-2:-1])

    def last_play(self, player: Player) -> tuple[int, Known, Known] | None:
        """The pile, the card and the one beneath it."""
        plays = [
            (pile, heap[n], heap[n - 1])
            for pile, heap in enumerate(self._table.piles)
            for n in range(max(len(heap) - _RECENT, 1), len(heap))
            if heap[n].owner == player and heap[n].came in (Came.PLAYED, Came.STRAY)
        ]
        return max(plays, key=lambda play: play[1].t, default=None)


@once_a_look
def _none_fits(tracks: Tracks, cards: Heap, tops: Heap) -> float:
    return math.prod([1 - tracks.fits(card, on) for card in cards for on in tops])


def _row(rules: Rules, faces: _Faces, is_full: Sequence[bool]) -> tuple[Stockpile, ...]:
    piles = [Stockpile((None,) if more else (), cards) for cards, more in zip(faces, is_full, strict=True)]
    return (*piles, *[Stockpile()] * (rules.stockpiles - len(piles)))


@lru_cache(likelihood.REMEMBERED)
def _no_move(rules: Rules, faces: _Faces, more: tuple[float, ...]) -> float:
    """The chance that nothing can be turned up or usefully moved, over every way that the slots may be."""
    chance, no_centre = 0.0, dict.fromkeys(Pile, ())
    for way in product(*([one for one in ((True, full), (False, 1 - full)) if one[1]] for full in more)):
        if (weight := math.prod(share for _, share in way)) > priors.RARE:
            row = _row(rules, faces, [is_full for is_full, _ in way])
            chance += weight * is_stalemate(rules, Table({Player.A: row, Player.B: ()}, no_centre))
    return chance
