"""Cards that come from a hand or a pack that nobody can see into, as in the two Speed games."""

from collections.abc import Iterator, Sequence

from referee.judging import centre, likelihood, priors
from referee.judging.cards import Known, Step, Threshold
from referee.judging.centre import Heap
from referee.judging.scales import BEAT_S, LANDS_BEFORE_SEEN_S, MOMENT_S, PAUSE_S, ROW_REACH, TRIP_S, UNLIKE
from referee.judging.tracks import Tracks, once_a_look
from referee.rules.cards import Player
from referee.tracking.observations import NEVER, Track, by_rank

_SECOND_TRIP_S = 0.35  # the least in which one hand lays two cards


def passing(tracks: Tracks, track: Track, cards: Sequence[Known]) -> float:
    """That the track is of no card at rest. A new card that was only passing is soon seen where it comes down."""
    chance = centre.passing(tracks, track, cards)
    if not track.is_plain_glimpse or tracks.now < track.seen + TRIP_S or tracks.likest(cards, track) > 1:
        return chance
    later = (one for one in tracks.faces.values() if one.since > track.since)
    return chance * (1 if any(one.odds @ track.odds > UNLIKE for one in later) else priors.UNUSUAL)


def has_lost_a_card(tracks: Tracks) -> bool:
    """One was lately read in a hand, and neither came from a pile nor got to one. It may lie on another like it."""
    recent = [one for one in tracks.faces.values() if one.seen > tracks.now - PAUSE_S]
    ends = [(one.odds, t) for one in recent if one.is_settled for t in (one.since, one.gone)]
    return any(
        not any(abs(t - one.seen) < TRIP_S and by_rank(odds) @ by_rank(one.odds) > UNLIKE for odds, t in ends)
        for one in recent
        if tracks.is_on_its_way(one) and 2 * TRIP_S < tracks.now - one.seen < PAUSE_S - TRIP_S
    )


def by_one_hand(tracks: Tracks, piles: Sequence[Heap], pile: int, track: Track, player: Player) -> float:
    """How well the hand that was seen fits that player's, which cannot have laid another card at the same moment."""
    earliest = tracks.visit(piles[pile][-1], track.since).began if piles[pile] else NEVER

    def has_just_laid(heap: Heap) -> bool:
        showed = heap[-1].t + LANDS_BEFORE_SEEN_S
        came_after = tracks.visit(heap[-2], showed).began if len(heap) > 1 else heap[-1].t
        return max(track.since - came_after, showed - earliest) < _SECOND_TRIP_S

    is_busy = any(heap and heap[-1].owner == player and has_just_laid(heap) for heap in piles)
    return centre.by_hand(track, player) * (priors.ODD if is_busy else 1)


def from_a_hand(
    tracks: Tracks, piles: Sequence[Heap], pile: int, track: Track, choice: float, threshold: Threshold
) -> Iterator[Step[Heap]]:
    """A card that nobody has seen before is played, perhaps on another that went by unseen."""
    if not (heap := piles[pile]) or not threshold.admits(at_most := 2 * priors.PLAY * choice):
        return
    yield centre.stray(tracks, heap, pile, track)
    visit, t = tracks.visit(heap[-1], track.since), centre.landed_at(track)

    def after(chance: float, card: Known) -> Step[Heap]:
        return Step(chance, heap).then(next(centre.played(tracks, heap, pile, card, choice)))

    for player in Player:
        hand = by_one_hand(tracks, piles, pile, track, player)
        card, starts = Known((track.id,), track.id, player, t), [Step(hand, heap)]
        for first, by_the_arms in zip(Player, track.under, strict=True):
            missed = hand * likelihood.unseen(visit, by_the_arms) / priors.PLAY
            if threshold.admits(missed * at_most):
                starts.append(after(missed, Known((), None, first, t - min(visit.hidden_s, BEAT_S) / 2)))
        for glimpse, first in _never_landed(tracks, heap[-1].t, track, player):
            starts.append(after(hand * priors.RARE, Known((glimpse.id,), None, first, glimpse.since)))
        if earlier := read_otherwise(tracks, track, player):
            yield after(hand * priors.RARE, card._replace(tracks=(earlier.id,)))
        for start in starts:
            if threshold.admits(start.chance * priors.PLAY * choice):
                yield from map(start.then, centre.played(tracks, start.table, pile, card, choice))


@once_a_look
def read_otherwise(tracks: Tracks, track: Track, player: Player) -> Track | None:
    """The last card to be plainly read in that hand on its way there, if it was read as another."""
    on_its_way = [
        one
        for one in tracks.faces.values()
        if 0 < track.since - one.since < MOMENT_S and tracks.is_on_its_way(one)
        if one.by(player) > 0.5 and abs(one.at - track.at) < ROW_REACH
    ]
    last = max(on_its_way, key=lambda one: one.since, default=None)
    return last if last and by_rank(last.odds) @ by_rank(track.odds) < UNLIKE else None


@once_a_look
def _never_landed(tracks: Tracks, topped: float, track: Track, player: Player) -> Sequence[tuple[Track, Player]]:
    """Each card that was plainly read on its way since the top card came, but not where it landed, and its player.

    The winner of a race may be covered at once, but one player needs a second trip.
    """
    recent = [one for one in tracks.faces.values() if one.since > max(topped, track.since - PAUSE_S)]
    found = []
    for one in filter(tracks.is_on_its_way, recent):
        first = max(Player, key=one.by)
        if one.since < track.since - (_SECOND_TRIP_S if first == player else 0):
            near = (other for other in recent if other is not one and other.since < one.since + TRIP_S)
            if all(other.odds @ one.odds < UNLIKE for other in near):
                found.append((one, first))
    return found
