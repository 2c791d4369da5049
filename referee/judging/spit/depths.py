"""Whether a slot holds more cards. The camera cannot see under a top, so this comes from the deal as well."""

from collections.abc import Sequence
from functools import lru_cache

from referee.judging import likelihood, priors
from referee.judging.cards import Came
from referee.judging.scales import LONG_S
from referee.judging.spit.score import Score
from referee.judging.spit.table import Slot, SpitTable
from referee.judging.tally import UNKNOWN
from referee.judging.tracks import Tracks, once_a_look
from referee.rules.cards import Player
from referee.tracking.observations import STILL_THERE, Shows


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
        return _unfound(self._tracks, table.row(player).slots, self.dealt(player))

    def more(self, table: SpitTable, player: Player, before: float = STILL_THERE) -> Sequence[float]:
        """For each slot, the chance that it held a face-down card just before that time."""
        row, sizes = table.row(player), self.dealt(player)
        known = sum([len(slot.faces) for slot in row.slots]) + len(row.in_hand)
        is_all_known = (unplayed := self.unplayed(table, player)) is not None and known >= unplayed
        return _more(self._tracks, row.slots, before, sizes, table.strays, is_all_known)


def _unfound(tracks: Tracks, slots: tuple[Slot, ...], sizes: tuple[int, ...] | None) -> int:
    due = len(sizes) if sizes else tracks.rules.stockpiles
    return max(due - len([slot for slot in slots if slot.turned]), 0)


@once_a_look
def _more(
    tracks: Tracks,
    slots: tuple[Slot, ...],
    before: float,
    sizes: tuple[int, ...] | None,
    strays: int,
    is_all_known: bool,
) -> Sequence[float]:
    looks = [1.0 if slot.faces else _looks_full(tracks, slot, before) for slot in slots]
    dealt = [n for _, n in sorted([(slot.at.real, n) for n, slot in enumerate(slots) if slot.turned])]
    shown = tuple([(slots[n].turned, priors.ODD if slots[n].is_used_up else looks[n]) for n in dealt])
    # Each card in the centre that nothing explains has left some stockpile unseen.
    lost = min(priors.ODD + strays / tracks.rules.stockpiles, 0.5)
    by_the_deal, chances = dict(zip(dealt, _by_the_deal(sizes, shown, lost), strict=True)), []
    for n, slot in enumerate(slots):
        is_unturned = not slot.faces and looks[n] > 1 and _unfound(tracks, slots, sizes)
        is_empty = slot.is_used_up or not (slot.turned or is_unturned) or is_all_known
        odds = looks[n] * (priors.RARE if is_empty else by_the_deal.get(n, 1))
        chances.append(odds / (1 + odds))
    return chances


def _looks_full(tracks: Tracks, slot: Slot, before: float) -> float:
    """The odds from what has shown there since its last face left."""
    if not (shown := tracks.beneath(slot.at, slot.cleared, before)):
        return 1.0
    last = shown[-1]
    backs = [one for one in shown if one.shows == Shows.BACK and one.let_go]
    # A slot is bare for a moment while its last card is being turned up.
    is_turning = backs and min(last.seen, before) - last.since < LONG_S
    return likelihood.is_full(backs[-1] if is_turning else last, before)


@lru_cache(likelihood.REMEMBERED)
def _by_the_deal(sizes: tuple[int, ...] | None, shown: tuple[tuple[int, float], ...], lost: float) -> list[float]:
    """For each dealt slot, given the cards it has shown and how full it looks: the odds from the other slots alone.

    Players deal from one end to the other, but which end shows only in play. They may also have dealt otherwise.
    """
    if not sizes or len(sizes) != len(shown):
        return [1.0] * len(shown)

    def fit(depth: int, turned: int, looks_full: float) -> float:
        is_full = looks_full / (1 + looks_full)
        missed = lost ** (depth - turned) * (1 - is_full) * (looks_full < 1)
        return 2 * (is_full + missed if depth > turned else (1 - is_full) * priors.RARE ** (turned - depth))

    odds = []
    for own, (turned, _) in enumerate(shown):
        full = empty = priors.RARE / 2
        for deal in (sizes, sizes[::-1]):
            weight = priors.RARE ** max(turned - deal[own], 0)
            for n, (depth, slot) in enumerate(zip(deal, shown, strict=True)):
                weight *= 1 if n == own else fit(depth, *slot)
            full += weight * (1 if deal[own] > turned else priors.RARE)
            empty += weight * (lost ** (deal[own] - turned) if deal[own] > turned else 1)
        odds.append(full / empty)
    return odds
