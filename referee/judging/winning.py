"""The win in the games whose hands are hidden. It is what the table shows, checked against the count."""

from collections.abc import Mapping, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from referee.judging import priors
from referee.judging.cards import Came, Known
from referee.judging.tracks import Tracks
from referee.rules.cards import Player

_A_CORNER = 0.08  # of a card; the mask can take less than this for one
_FLICKERS_S = 0.2  # a real card shows in more than one look
_HABIT_S = 4.0  # for so long before, their cards must mostly have been in view


class Side(NamedTuple):
    """What has shown of one player's hand and draw pile."""

    last_seen: float | None  # None if none has lately
    longest_unseen_s: float  # before that


def winner(
    tracks: Tracks, tops: Sequence[Known], laid: Sequence[Known], left: Mapping[Player, int], exact: Set[Player]
) -> tuple[Player, float] | None:
    """Who has won, and when their last card came. `exact` names those whose count is no estimate."""
    played = sorted((card for card in laid if card.came != Came.DEALT), key=lambda card: card.t)
    lasts = {card.owner: card for card in played if card.came != Came.SPAT}
    for player in Player:
        last, side = lasts.get(player), _side(tracks, player)
        if last is None or (last in tops and tracks.is_owed(last)):
            continue
        if left[player] <= 0 and player in exact:
            still_shows = side.last_seen is not None and side.last_seen > tracks.now - priors.STANDS_S / 2
            if tracks.now > last.t + (priors.STANDS_ANYWAY_S if still_shows else priors.STANDS_S):
                return player, last.t
        elif left[player] <= priors.OUT_BY and side.last_seen is not None:
            ended = max(last.t, side.last_seen)
            has_stopped = played[-1].t < ended + priors.PLAYS_ON_S
            is_empty = tracks.now > ended + max(priors.EMPTY_HANDED_S, 2 * side.longest_unseen_s)
            if is_empty and has_stopped and abs(last.t - side.last_seen) < priors.EMPTY_HANDED_S:
                return player, last.t
    return None


def _side(tracks: Tracks, player: Player) -> Side:
    looks = [(t, hands[player].holds or 0) for t, hands in tracks.hands if player in hands]
    shown = [t for t, holds in looks if holds > _A_CORNER]
    shown = [t for before, t in pairwise(shown) if t - before < _FLICKERS_S]
    if not shown:
        return Side(None, 0)
    since = max(shown[-1] - _HABIT_S, looks[0][0])
    times = [since, *(t for t in shown if t > since)]
    return Side(shown[-1], max((after - before for before, after in pairwise(times)), default=_HABIT_S))
