"""Notices a player who leans over the cards. The arm mask can miss a broad back, which then passes for bare table."""

from referee.tracking.cards import Placed, Trace
from referee.tracking.observations import NEVER, Shows

A_HANDFUL = 4  # so many cards can be picked up between two looks
_TOO_MANY, _AT_ONCE_S = 3, 0.5  # in play, no more than two cards leave the table in that time
_LEANS_S = 3.0  # after that, they were swept up after all


class Leaning:
    def __init__(self) -> None:
        self.covered: list[Trace] = []
        self._since = NEVER

    def believed(self, found: list[Placed], lying: list[Trace], t: float) -> list[Placed]:
        """What was found, without the bare table that is more likely someone's back."""
        cards = [one for one in found if one.shows != Shows.NOTHING]
        bare = [one for one in found if one.shows == Shows.NOTHING]
        vanished = [trace for trace in lying if _shows_at(trace, bare) and not _shows_at(trace, cards)]
        if sum(t - trace.seen < _AT_ONCE_S for trace in vanished) >= _TOO_MANY:
            self._since = t
        self.covered = vanished if t < self._since + _LEANS_S else []
        fills_the_picture = len(lying) > A_HANDFUL and 3 * len(cards) < len(lying)
        return cards if self.covered or fills_the_picture else found


def _shows_at(trace: Trace, found: list[Placed]) -> bool:
    return any(abs(one.at - trace.at) < trace.size / 2 for one in found)
