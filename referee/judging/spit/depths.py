"""Whether a slot holds more cards. The camera cannot see under a top, so this comes from the deal as well."""

from functools import lru_cache

from referee.judging import priors
from referee.judging.cards import Came
from referee.judging.spit.score import Score
from referee.judging.spit.table import Slot, SpitTable
from referee.judging.tally import UNKNOWN
from referee.judging.tracks import Tracks
from referee.rules.cards import Player
from referee.tracking.observations import STILL_THERE, Shows

_TURNING_S = 1.2  # a slot is bare for this long at most while its last card is being turned up


class Depths:
    def __init__(self, tracks: Tracks, score: Score, saw_the_deal: bool) -> None:
        self._tracks, self._score, self._saw_the_deal = tracks, score, saw_the_deal

    def dealt(self, player: Player) -> tuple[int, ...] | None:
        return self._score.stockpiles(player) if self._saw_the_deal else None

    def unplayed(self, table: SpitTable, player: Player) -> int | None:
        """How many cards that row and its player's hand hold at most, if every play has been counted."""
        sizes, earlier = self._score.stockpiles(player), self._score.earlier
        is_resumed = earlier.laid and earlier.doubt < UNKNOWN
        if not sizes or not (self._saw_the_deal or is_resumed):
            return None
        return sum(sizes) - earlier.by(player, spat=False) - len(table.laid(player, Came.PLAYED))

    def unfound(self, table: SpitTable, player: Player) -> int:
        """How many stockpiles may have lain under a hand, or face down, all along."""
        due = len(self.dealt(player) or range(self._tracks.rules.stockpiles))
        return max(due - sum(slot.turned > 0 for slot in table.row(player).slots), 0)

    def more(self, table: SpitTable, player: Player, before: float = STILL_THERE) -> list[float]:
        """For each slot, the chance that it held a face-down card just before that time."""
        row, sizes = table.row(player), self.dealt(player)
        looks = [self._looks_full(slot, before) for slot in row.slots]
        dealt = sorted((slot.at.real, n) for n, slot in enumerate(row.slots) if slot.turned)
        shown = tuple(
            (row.slots[n].turned, 1 / priors.BARE_OR_BACK[1] if row.slots[n].is_used_up else looks[n]) for _, n in dealt
        )
        lost = priors.left_unseen(sum(card.came == Came.STRAY for heap in table.piles for card in heap))
        by_the_deal = dict(zip((n for _, n in dealt), _by_the_deal(sizes, shown, lost), strict=True))
        known = sum(len(slot.faces) for slot in row.slots) + len(row.in_hand)
        is_all_known, chances = (unplayed := self.unplayed(table, player)) is not None and known >= unplayed, []
        for n, slot in enumerate(row.slots):
            is_unturned = not slot.faces and looks[n] > 1 and self.unfound(table, player)
            is_empty = slot.is_used_up or not (slot.turned or is_unturned) or is_all_known
            odds = looks[n] * (priors.MISCOUNT if is_empty else by_the_deal.get(n, 1))
            chances.append(odds / (1 + odds))
        return chances

    def _looks_full(self, slot: Slot, before: float) -> float:
        """The odds from what has shown there since its last face left."""
        shown = [] if slot.faces else self._tracks.beneath(slot.at, slot.cleared, before)
        if not shown:
            return 1.0
        last = shown[-1]
        is_brief = min(last.seen, before) - last.since < _TURNING_S
        odds = priors.BARE_OR_BACK[last.is_settled + (last.weight > 8 if last.shows == Shows.BACK else not is_brief)]
        was_back = any(one.shows == Shows.BACK and one.let_go for one in shown)
        return odds if last.shows == Shows.BACK or (was_back and is_brief) else 1 / odds


@lru_cache(4096)
def _by_the_deal(sizes: tuple[int, ...] | None, shown: tuple[tuple[int, float], ...], lost: float) -> list[float]:
    """For each dealt slot, given the cards it has shown and how full it looks: the odds from the other slots alone.

    Players deal from one end to the other, but which end shows only in play. They may also have dealt otherwise.
    """
    if not sizes or len(sizes) != len(shown):
        return [1.0] * len(shown)

    def fit(depth: int, turned: int, looks_full: float) -> float:
        is_full = looks_full / (1 + looks_full)
        missed = lost ** (depth - turned) * (1 - is_full) * (looks_full < 1)
        return 2 * (is_full + missed if depth > turned else (1 - is_full) * priors.MISCOUNT ** (turned - depth))

    odds = []
    for own, (turned, _) in enumerate(shown):
        full = empty = priors.MISCOUNT / 2
        for deal in (sizes, sizes[::-1]):
            weight = priors.MISCOUNT ** max(turned - deal[own], 0)
            for n, (depth, slot) in enumerate(zip(deal, shown, strict=True)):
                weight *= 1 if n == own else fit(depth, *slot)
            full += weight * (1 if deal[own] > turned else priors.MISCOUNT)
            empty += weight * (lost ** (deal[own] - turned) if deal[own] > turned else 1)
        odds.append(full / empty)
    return odds
