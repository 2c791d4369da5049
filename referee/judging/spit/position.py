"""Puts one story's table to the rules: is there a move, and has anyone finished?"""

import math
from itertools import pairwise

from referee.judging import priors
from referee.judging.cards import Came, Known
from referee.judging.centre import Heap
from referee.judging.spit.depths import Depths
from referee.judging.spit.table import SpitTable
from referee.judging.tracks import LONG_S, Tracks
from referee.rules.cards import Pile, Player
from referee.rules.spit.stalemate import is_stalemate
from referee.rules.spit.table import Stockpile, Table
from referee.tracking.observations import STILL_THERE, Shows

_ROW_REACH = 3.3  # a face-down pile further along than this is a reserve


class Position:
    def __init__(self, tracks: Tracks, depths: Depths, table: SpitTable, before: float = STILL_THERE) -> None:
        self._tracks, self._depths, self._table, self._before = tracks, depths, table, before

    def no_play(self) -> float:
        """The chance that no card which shows, or is in a hand, fits either pile."""
        cards = [card for row in (self._table.a, self._table.b) for card in (*row.tops, *row.in_hand)]
        return math.prod(1 - self._tracks.fits(card, on) for card in cards for on in self._table.tops)

    def for_the_rules(self, likely: float, *, centre: bool = True) -> Table:
        """With a face-down card wherever one is more than that `likely`."""
        name, rows = self._tracks.name, {}
        for player in Player:
            slots, more = self._table.row(player).slots, self._depths.more(self._table, player, self._before)
            piles = [
                Stockpile((None,) * (chance > likely), tuple(map(name, slot.faces)))
                for slot, chance in zip(slots, more, strict=True)
            ]
            unfound = self._depths.unfound(self._table, player) if self._depths.dealt(player) else 0
            piles += [Stockpile((None,) * (likely < 0.5))] * unfound
            rows[player] = (*piles, *[Stockpile()] * (self._tracks.rules.stockpiles - len(piles)))
        tops = {pile: tuple(map(name, heap[-1:] * centre)) for pile, heap in zip(Pile, self._table.piles, strict=True)}
        return Table(rows, tops)

    def stalled(self, likely: float) -> float:
        if self._table.a.in_hand or self._table.b.in_hand or not self._table.tops or (chance := self.no_play()) < 0.01:
            return 0.0
        return chance * is_stalemate(self._tracks.rules, self.for_the_rules(likely, centre=False))

    def has_surely_a_move(self) -> bool:
        """No face-down card counts that is only deduced: one back taken for bare table puts their count out."""
        if self.no_play() < 0.03:
            return True
        backs = [
            slot
            for row in (self._table.a, self._table.b)
            for slot in row.slots
            if not slot.faces and slot.turned and not slot.is_used_up
            for shown in self._tracks.beneath(slot.at, slot.cleared)[-1:]
            if shown.shows == Shows.BACK and shown.let_go and shown.seen > min(self._before, self._tracks.now) - 0.3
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
            chance *= priors.NEVER_READ ** max((unplayed or 0) - priors.UNSEEN_IN_A_ROUND, 0)
        level = sum(slot.at.imag for slot in row.slots) / max(len(row.slots), 1)
        unturned = [
            back
            for back in self._tracks.lying(Shows.BACK)
            if back.let_go and abs(back.at.imag - level) < 0.5 and abs(back.at.real) < _ROW_REACH
            if all(abs(back.at.real - slot.at.real) > 0.55 for slot in row.slots)
        ]
        return 0.0 if unturned or (dealt and self._depths.unfound(table, player)) else chance

    def let_off(self, player: Player) -> float:
        """When an illegal card of theirs was last played on, so that it no longer had to go back."""
        pairs = (pair for heap in self._table.piles for pair in pairwise(heap[-3:]))
        return max((top.t for on, top in pairs if on.owner == player and self._tracks.is_owed(on)), default=0)

    def _ends_illegally(self, heap: Heap) -> bool:
        """A card that came to a pile long hidden may have gone on one that nobody saw."""
        if not heap or heap[-1].came != Came.PLAYED or not self._tracks.is_owed(heap[-1]):
            return False
        return all(heap[-1].t - self._tracks.seen(on) <= LONG_S for on in heap[-2:-1])

    def last_play(self, player: Player) -> tuple[int, Known, Known] | None:
        """The pile, the card and the one beneath it."""
        plays = [
            (pile, heap[n], heap[n - 1])
            for pile, heap in enumerate(self._table.piles)
            for n in range(max(len(heap) - 3, 1), len(heap))
            if heap[n].owner == player and heap[n].came in (Came.PLAYED, Came.STRAY)
        ]
        return max(plays, key=lambda play: play[1].t, default=None)
