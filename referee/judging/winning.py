"""The win in the games whose hands are hidden. It is what the table shows, checked against the count."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from referee.judging.cards import Came, Known
from referee.judging.events import Event, EventType, Notice, notice, withdrawal
from referee.judging.scales import BEAT_S, LOOK_S
from referee.judging.tracks import Tracks
from referee.rules.cards import Player
from referee.rules.causes import Cause, Why

PLAYED_ON = 2  # cards that show play to have gone on; one may be a mistake, made as the piles were gathered
OUT_BY = 2  # cards, by which an estimated count is often wrong
_A_CORNER = 0.08  # of a card; the mask can take less than this for one
_HABIT_S = 4.0  # for so long before, their cards must mostly have been in view
# A false win stops the match, so a last card must stand for a while. An estimate wins nothing by itself.
_STANDS_S = 1.5  # on an exact count
_STANDS_ANYWAY_S = 4.5  # the same, where cards still show on that side, as jokers that were put aside do
_EMPTY_HANDED_S = 2.0  # on an estimate, once a hand that was always in view has held nothing for this long


@dataclass
class Won:
    call: Event
    since: list[Event] = field(default_factory=list)  # the cards that went down afterwards, of which nothing was said

    def disproved_by(self, calls: list[Event], now: float) -> list[Event]:
        """Takes the calls since the win. If the winner has played on, gives its withdrawal and then all of them."""
        self.since += [call for call in calls if call.card and call.type != EventType.NOTICE]
        if sum(call.type == EventType.PLAY and call.player == self.call.player for call in self.since) < PLAYED_ON:
            return []
        return [withdrawal(self.call, now), *(replace(call, called_at=now) for call in self.since)]


def question_on(win: Event) -> list[Event]:
    """Nobody is announced as the winner on an estimate."""
    return [notice(win.called_at, Notice.QUESTION, Cause(Why.HAS_WON), win.player)] if win.estimate else []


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
        if last is None or (last in tops and tracks.must_go_back(last)):
            continue
        if left[player] <= 0 and player in exact:
            still_shows = side.last_seen is not None and side.last_seen > tracks.now - _STANDS_S / 2
            if tracks.now > last.t + (_STANDS_ANYWAY_S if still_shows else _STANDS_S):
                return player, last.t
        elif left[player] <= OUT_BY and side.last_seen is not None:
            ended = max(last.t, side.last_seen)
            has_stopped = played[-1].t < ended + BEAT_S  # a card that was on its way has landed by then
            is_empty = tracks.now > ended + max(_EMPTY_HANDED_S, 2 * side.longest_unseen_s)
            if is_empty and has_stopped and abs(last.t - side.last_seen) < _EMPTY_HANDED_S:
                return player, last.t
    return None


def _side(tracks: Tracks, player: Player) -> Side:
    looks = [(t, hands[player].holds or 0) for t, hands in tracks.hands if player in hands]
    shown = [t for t, holds in looks if holds > _A_CORNER]
    shown = [t for before, t in pairwise(shown) if t - before < 2 * LOOK_S]  # a real card shows in more than one look
    if not shown:
        return Side(None, 0)
    since = max(shown[-1] - _HABIT_S, looks[0][0])
    times = [since, *(t for t in shown if t > since)]
    return Side(shown[-1], max((after - before for before, after in pairwise(times)), default=_HABIT_S))
