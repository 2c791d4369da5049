"""What can happen on a centre pile, in any of the games."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from referee.judging import priors
from referee.judging.cards import LANDS_BEFORE_SEEN_S, Bar, Came, Deed, Known, Step, put_right
from referee.judging.events import EventType, Notice
from referee.judging.tracks import LONG_S, Tracks
from referee.rules.cards import Player
from referee.rules.house import RACE_S, check_play, check_race
from referee.tracking.observations import NEVER, Track, by_rank

Heap = tuple[Known, ...]  # a pile's cards, the lowest first
NEGLIGIBLE = 1e-6
SECOND_TRIP_S = 0.35  # the least in which one hand lays two cards
_ON_ITS_WAY_S, _ON_ITS_WAY = 0.35, 4.0  # from where a card is glimpsed to its pile, in seconds and card widths
_PASSES_S = 0.6  # from a glimpse of a card in a hand until it shows on its pile
_LATELY_S = 2.5  # the longest that a player takes to follow their own card
_UNCOVERED_S = 0.4  # a hand can hide the upper card, and not the lower, for about this long
_TAKEN_BACK_AT_MOST = 3  # cards, from one pile
_IN_PLACE = 0.22  # card widths
_SPRAWL = 0.55  # card widths that a card typically lies from the middle of its pile


def landed_at(track: Track) -> float:
    return track.since - LANDS_BEFORE_SEEN_S


@lru_cache(256)
def nearby(at: complex, piles: tuple[complex, ...]) -> list[tuple[float, int]]:
    """How well a card at that place fits each pile that it could be on, from 1 down, the nearest first."""
    apart = sorted((abs(at - pile) / _SPRAWL, number) for number, pile in enumerate(piles))
    # It falls slowly in the end, since a card may skid a long way, but hardly as far as the next pile.
    fits = [(math.exp(-(far**2) / 2) if far < 2 else math.exp(2 - 2 * far), number) for far, number in apart]
    return [(near, number) for fit, number in fits if (near := fit * (fit / max(fits[0][0], NEGLIGIBLE)) ** 2) > 0.003]


def phantom(tracks: Tracks, track: Track, cards: Iterable[Known]) -> float:
    """That the track is nothing that matters. Most such tracks are known cards on their way somewhere."""
    passing = tracks.likest(cards, track)
    return priors.phantom(track.weight, track.let_go, tracks.now - track.since) * (1 + 0.2 * passing)


def phantom_from_a_hand(tracks: Tracks, track: Track, cards: Sequence[Known]) -> float:
    """The same where hands are hidden. A new card that was only passing is soon seen again, where it comes down."""
    chance = phantom(tracks, track, cards)
    if not track.is_plain_glimpse or tracks.now < track.seen + _PASSES_S or tracks.likest(cards, track) > 1:
        return chance
    later = (one for one in tracks.faces.values() if one.since > track.since)
    return chance * (1 if any(one.odds @ track.odds > 0.1 for one in later) else priors.NEVER_LANDS)


def has_lost_a_card(tracks: Tracks) -> bool:
    """One was lately read in a hand, and neither came from a pile nor got to one. It may lie on another like it."""
    recent = [one for one in tracks.faces.values() if one.seen > tracks.now - _LATELY_S]
    ends = [(one.odds, t) for one in recent if one.is_settled for t in (one.since, one.gone)]
    return any(
        not any(abs(t - one.seen) < _PASSES_S and by_rank(odds) @ by_rank(one.odds) > 0.1 for odds, t in ends)
        for one in recent
        if tracks.is_on_its_way(one) and 2 * _PASSES_S < tracks.now - one.seen < _LATELY_S - _PASSES_S
    )


def seen_again(tracks: Tracks, heap: Heap, pile: int, track: Track) -> Iterator[Step[Heap]]:
    """The track is of a card that is in the pile already: nudged, showing from under others, or uncovered."""
    for depth, card in enumerate(reversed(heap)):
        alike = tracks.likeness(card, track) if card.tracks else tracks.could_be(card, track)
        again, rest = card.seen_as(track.id), tracks.rest(card)
        stayed = priors.no_hand(track.brought) if rest and rest.let_go else 1
        if depth == 0:
            yield Step(alike * stayed * (priors.NUDGED * track.is_settled if rest else 1), (*heap[:-1], again))
        elif alike > 0.5:
            above, below, taker = heap[-depth:], heap[: -depth - 1], heap[-depth].owner
            has_moved = rest and abs(rest.at - track.at) > _IN_PLACE
            # One that shows just where it lay, while the top card shows too, has never left.
            has_stayed = rest and not has_moved and tracks.seen(above[-1]) > track.since + 0.1
            is_alone = track.let_go and track.on_top > max(track.since, tracks.seen(above[-1])) + _UNCOVERED_S
            shows = 1 if has_stayed else priors.SHOWS_ALONE if is_alone else priors.SHOWS_AGAIN
            yield Step(alike * shows * stayed * (1 if card.tracks else priors.LOST), heap)
            if depth <= _TAKEN_BACK_AT_MOST and (track.is_settled or above[0].owed):
                chance = alike * (1 if track.is_settled else priors.HIDDEN)
                chance *= takes_back(tracks, above, track.since) * (priors.DRAGGED if has_moved else 1)
                chance *= (1 + by_hand(track, taker)) / 2 if taker else 1
                yield Step(chance, (*below, again), retractions(tracks, above, pile, track.since))


def takes_back(tracks: Tracks, cards: Heap, by: float) -> float:
    """That the top cards of a pile had been taken off it by that time."""
    stayed = tracks.seen(cards[-1]) > by + 0.1
    chance = priors.TAKE_BACK * 0.3 ** (len(cards) - 1) if cards[0].owed else priors.TAKE_BACK_GOOD ** len(cards)
    rest = tracks.rest(cards[0])
    return chance * (priors.STILL_SHOWING if stayed else 1) * (priors.NEVER_LET_GO if rest and rest.touched else 1)


def retractions(tracks: Tracks, cards: Heap, pile: int, by: float) -> tuple[Deed, ...]:
    rest = tracks.rest(cards[-1])
    by = min(rest.gone, by) if rest else by
    t = max(min(tracks.seen(cards[-1]) + 0.1, by), by - 1)
    deeds = [Deed(EventType.RETRACT, t, card.owner, card, pile) for card in reversed(cards) if card.came != Came.STRAY]
    was_foul = cards[0].owed and cards[0].fits is None and cards[0].came != Came.STRAY
    return (*deeds, *[put_right(t, cards[0].owner)] * was_foul)


def covers(tracks: Tracks, heap: Heap, track: Track) -> float:
    """That the track was laid on the pile. It takes a hand, and the last top does not show whole from under it."""
    rest = tracks.rest(heap[-1]) if heap else None
    reach = 0.6 if track.let_go else 1.2
    shows_whole = rest and rest.on_top > track.since + 0.25 and abs(rest.at - track.at) < reach
    return (priors.SHOWS_AGAIN if shows_whole else 1) * max(track.brought, priors.HAND_UNSEEN)


def played(tracks: Tracks, heap: Heap, pile: int, card: Known, choice: float = 1) -> Iterator[Step[Heap]]:
    """`card` goes on the pile: legally, too late or illegally.

    `choice` is how many times likelier a fitting card is than chance, where players pick from cards that nobody saw.
    """
    on, rules = heap[-1], tracks.rules
    fits = tracks.fits(card, on)

    def laid(chance: float, call: EventType, good_on: Known | None) -> Step[Heap]:
        one = Known(*card[:4], Came.PLAYED, good_on.tracks if good_on else None, good_on is not on, card.home)
        verdict = None
        if good_on is not on:
            name, under = tracks.name(one), tracks.name(on)
            before = good_on and tracks.name(good_on)
            verdict = check_race(rules, name, under, before, 0) if before else check_play(rules, name, under)
        # It may have been laid just as a card that did not stand was pulled away.
        fits_below = not good_on and on.owed and len(heap) > 1 and tracks.fits(card, heap[-2]) > 0.5
        if verdict and (verdict.is_legal or fits_below or not _was_laid_on(tracks, heap, card)):
            return Step(chance, (*heap, one), (unfollowed(one, pile),))
        return Step(chance, (*heap, one), (Deed(call, one.t, one.owner, one, pile, on, verdict),))

    yield laid(priors.PLAY * fits * choice, EventType.PLAY, on)
    late = (race := raced(tracks, heap, card)) and race * tracks.fits(card, heap[-2])
    if late * (1 - fits) > 0.01:
        yield laid(priors.TOO_LATE * late * (1 - fits) * choice, EventType.TOO_LATE, heap[-2])
    if (wrong := (1 - fits) * (1 - late)) > 0.01:
        again = priors.ILLEGAL_AGAIN if on.owed and len(heap) > 1 and tracks.one_card_joins(card, heap[-2]) else 1
        yield laid(priors.ILLEGAL * again * wrong, EventType.ILLEGAL, None)


def raced(tracks: Tracks, heap: Heap, card: Known) -> float:
    """That it came just after the opponent's card. Neither landing is seen exactly, so a doubt goes to the player."""
    are_rivals = len(heap) > 1 and heap[-1].came == Came.PLAYED and heap[-1].owner != card.owner
    return priors.raced(_behind_s(tracks, heap, card) - RACE_S) if are_rivals else 0


def _was_laid_on(tracks: Tracks, heap: Heap, card: Known) -> bool:
    """It surely went straight onto the top card. One that no hand brought may have lain beneath, unseen."""
    on, rest = heap[-1], tracks.rest(card)
    was_brought = rest is not None and rest.brought > priors.BROUGHT
    return bool(on.tracks) and card.t - tracks.seen(on) <= LONG_S and was_brought


def _behind_s(tracks: Tracks, heap: Heap, card: Known) -> float:
    """How long the top card showed before `card` came. It had not landed while the one beneath still showed."""
    top = heap[-1]
    landed = min(max(top.t, tracks.on_top(heap[-2])), top.t + LANDS_BEFORE_SEEN_S)
    return min(tracks.on_top(top), card.t + LANDS_BEFORE_SEEN_S) - landed  # it shows again after a take-back


def stray(tracks: Tracks, heap: Heap, pile: int, track: Track) -> Step[Heap]:
    """A card that nothing explains. The longer the pile was out of sight, the less surprising it is."""
    hidden_s = track.since - tracks.on_top(heap[-1]) if heap else 0
    card = Known((track.id,), track.id, max(Player, key=track.by), landed_at(track), Came.STRAY, owed=True)
    chance = priors.STRAY + priors.unseen_stranger(hidden_s) ** 3 * 4
    return Step(chance, (*heap, card), (unfollowed(card, pile),))


def unfollowed(card: Known, pile: int) -> Deed:
    return Deed(EventType.NOTICE, card.t, card.owner, card, pile, notice=Notice.UNSURE)


def by_hand(track: Track, player: Player) -> float:
    """How well the hand that was seen fits that player's."""
    return 2 * track.by(player)


def by_one_hand(tracks: Tracks, piles: Sequence[Heap], pile: int, track: Track, player: Player) -> float:
    """The same, where that hand cannot have laid another card at the same moment."""
    earliest = tracks.on_top(piles[pile][-1]) if piles[pile] else NEVER

    def has_just_laid(heap: Heap) -> bool:
        came_after = tracks.on_top(heap[-2]) if len(heap) > 1 else heap[-1].t
        came_after = min(came_after, heap[-1].t + LANDS_BEFORE_SEEN_S)  # on a sprawling pile, the lower card shows on
        return max(track.since - came_after, heap[-1].t + LANDS_BEFORE_SEEN_S - earliest) < SECOND_TRIP_S

    is_busy = any(heap and heap[-1].owner == player and has_just_laid(heap) for heap in piles)
    return by_hand(track, player) * (priors.BOTH_HANDS if is_busy else 1)


def from_a_hand(
    tracks: Tracks, piles: Sequence[Heap], pile: int, track: Track, choice: float, bar: Bar
) -> Iterator[Step[Heap]]:
    """A card that nobody has seen before is played, perhaps on another that went by unseen."""
    if not (heap := piles[pile]) or not bar.admits(at_most := 2 * priors.PLAY * choice):
        return
    yield stray(tracks, heap, pile, track)
    hidden_s, t = track.since - tracks.on_top(heap[-1]), landed_at(track)
    for player in Player:
        hand = Step(by_one_hand(tracks, piles, pile, track, player), heap)
        card, starts = Known((track.id,), track.id, player, t), [hand]
        for first in Player:
            missed = priors.laid_first(track.under[first == Player.B], hidden_s) / priors.PLAY
            if bar.admits(hand.chance * missed * at_most):
                unseen = Known((), None, first, t - min(hidden_s, 1) / 2)
                starts.append(Step(hand.chance * missed, heap).then(next(played(tracks, heap, pile, unseen, choice))))
        for glimpse, first in _never_landed(tracks, heap, track, player):
            unseen = Known((glimpse.id,), None, first, glimpse.since)
            starts.append(
                Step(hand.chance * priors.LANDS_UNREAD, heap).then(next(played(tracks, heap, pile, unseen, choice)))
            )
        if earlier := _read_otherwise(tracks, track, player):
            misread = played(tracks, heap, pile, card._replace(tracks=(earlier.id,)), choice)
            yield Step(hand.chance * priors.READ_TWO_WAYS, heap).then(next(misread))
        for start in starts:
            if bar.admits(start.chance * priors.PLAY * choice):
                yield from map(start.then, played(tracks, start.table, pile, card, choice))


def _never_landed(tracks: Tracks, heap: Heap, track: Track, player: Player) -> Iterator[tuple[Track, Player]]:
    """Each card that was plainly read on its way since the top card came, but not where it landed, and its player.

    The winner of a race may be covered at once, but one player needs a second trip.
    """
    recent = [one for one in tracks.faces.values() if one.since > max(heap[-1].t, track.since - _LATELY_S)]
    for one in recent:
        first = max(Player, key=one.by)
        if tracks.is_on_its_way(one) and one.since < track.since - SECOND_TRIP_S * (first == player):
            near = (other for other in recent if other is not one and other.since < one.since + _PASSES_S)
            if all(other.odds @ one.odds < 0.1 for other in near):
                yield one, first


def _read_otherwise(tracks: Tracks, track: Track, player: Player) -> Track | None:
    """The last card to be plainly read in that hand on its way there, if it was read as another."""
    on_its_way = [
        one
        for one in tracks.faces.values()
        if 0 < track.since - one.since < _ON_ITS_WAY_S and tracks.is_on_its_way(one)
        if one.by(player) > 0.5 and abs(one.at - track.at) < _ON_ITS_WAY
    ]
    last = max(on_its_way, key=lambda one: one.since, default=None)
    return last if last and by_rank(last.odds) @ by_rank(track.odds) < 0.1 else None


def fits_as_it_was_read(tracks: Tracks, card: Known, on: Known) -> bool:
    """The play is legal if `on` is what it was last read as, or was read as on its way. A story may have renamed it."""
    last = [tracks.faces[number] for number in on.tracks[-1:]]
    earlier = [_read_otherwise(tracks, track, on.owner) for track in last if on.owner]
    return any(tracks.fits(card, Known((one.id,), None, None, on.t)) > 0.5 for one in (*last, *earlier) if one)


def has_been_gathered(tracks: Tracks, heap: Heap, by: float) -> bool:
    """Bare table, or a back, shows where the pile's top card lay."""
    rest = tracks.rest(heap[-1]) if heap else None
    return bool(rest and rest.gone < by and any(one.weight > 2 for one in tracks.beneath(rest.at, rest.seen, by)))
