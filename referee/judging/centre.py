"""What can happen on a centre pile, in any of the games."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache

from referee.judging import likelihood, priors
from referee.judging.cards import Action, Came, Known, Step, put_right
from referee.judging.events import EventType, Notice
from referee.judging.looks import Zone, shows_alone, shows_through
from referee.judging.scales import (
    APART,
    BEAT_S,
    IN_PLACE,
    LANDS_BEFORE_SEEN_S,
    LOOK_S,
    NEGLIGIBLE,
    RULED_OUT,
    SAME_PLACE,
)
from referee.judging.tracks import Tracks
from referee.judging.visits import Sign, sign
from referee.rules.cards import Player
from referee.rules.house import RACE_S, check_play, check_race
from referee.tracking.observations import Track

Heap = tuple[Known, ...]  # a pile's cards, the lowest first
_TAKEN_BACK_AT_MOST = 3  # cards, from one pile


def landed_at(track: Track) -> float:
    return track.since - LANDS_BEFORE_SEEN_S


@lru_cache
def nearby(at: complex, piles: tuple[complex, ...]) -> list[tuple[float, int]]:
    """How well a card at that place fits each pile that it could be on, from 1 down, the nearest first."""
    apart = sorted((abs(at - pile) / SAME_PLACE, number) for number, pile in enumerate(piles))
    # It falls slowly in the end, since a card may skid a long way, but hardly as far as the next pile.
    fits = [(math.exp(-(far**2) / 2) if far < 2 else math.exp(2 - 2 * far), number) for far, number in apart]
    nearest = max(fits[0][0], NEGLIGIBLE)
    return [(near, number) for fit, number in fits if (near := fit * (fit / nearest) ** 2) > priors.RARE]


def passing(tracks: Tracks, track: Track, cards: Iterable[Known], zone: Zone = Zone.CENTRE) -> float:
    """That the track is of no card at rest. Most such tracks are of one of those cards, on its way somewhere."""
    # It is counted against cards that land, which have a known hand to double their weight.
    return likelihood.passing(track, zone, tracks.now) * 2 * priors.PLAY * (1 + tracks.likest(cards, track))


def seen_again(tracks: Tracks, heap: Heap, pile: int, track: Track) -> Iterator[Step[Heap]]:
    """The track is of a card that is in the pile already: nudged, showing from under others, or uncovered."""
    for depth, card in enumerate(reversed(heap)):
        alike = tracks.likeness(card, track) if card.tracks else tracks.could_be(card, track)
        if depth and alike < 0.5:
            continue
        again, rest = card.seen_as(track.id), tracks.rest(card)
        stayed = likelihood.no_hand(track) if rest and rest.let_go else 1
        if depth == 0:
            yield Step(alike * stayed * (likelihood.rate("nudged") if rest else 1), (*heap[:-1], again))
            continue
        above, below, taker = heap[-depth:], heap[: -depth - 1], heap[-depth].owner
        has_moved, top_seen = rest and abs(rest.at - track.at) > IN_PLACE, tracks.seen(above[-1])
        # One that shows just where it lay, while the top card shows too, has never left.
        has_stayed = rest and not has_moved and top_seen > track.since + LOOK_S
        shows = likelihood.rate("buried, and shows alone" if shows_alone(track, top_seen) else "buried, and shows")
        yield Step(alike * (1 if has_stayed else shows) * stayed * (1 if card.tracks else priors.ODD), heap)
        if depth <= _TAKEN_BACK_AT_MOST and (track.is_settled or above[0].goes_back):
            chance = alike * takes_back(tracks, above, track.since) * (likelihood.rate("dragged") if has_moved else 1)
            chance *= (1 + by_hand(track, taker)) / 2 if taker else 1
            yield Step(chance, (*below, again), retractions(tracks, above, pile, track.since))


def takes_back(tracks: Tracks, cards: Heap, by: float) -> float:
    """That the top cards of a pile had been taken off it by that time."""
    chance = (priors.TAKE_BACK if cards[0].goes_back else priors.RARE) ** len(cards)
    return chance * likelihood.left(tracks.visit(cards[-1], by + LOOK_S).sign)


def retractions(tracks: Tracks, cards: Heap, pile: int, by: float) -> tuple[Action, ...]:
    rest, lowest = tracks.rest(cards[-1]), cards[0]
    by = min(rest.gone, by) if rest else by
    t = max(min(tracks.seen(cards[-1]) + LOOK_S, by), by - BEAT_S)
    followed = (card for card in reversed(cards) if card.came != Came.STRAY)
    actions = [Action(EventType.RETRACT, t, card.owner, card, pile) for card in followed]
    if lowest.goes_back and lowest.fits is None and lowest.came != Came.STRAY:  # it was a foul
        actions.append(put_right(t, lowest.owner))
    return tuple(actions)


def covers(tracks: Tracks, heap: Heap, track: Track) -> float:
    """That the track was laid on the pile, from under which the last top does not then show whole.

    Nor does it go on lying clear of the pile: a card that skids off is pushed back.
    """
    if not (rest := tracks.rest(heap[-1]) if heap else None):
        return 1
    lies_apart = abs(rest.at - track.at) > APART + SAME_PLACE and sign(rest, track.since) == Sign.STAYED
    return likelihood.rate("shows through") if shows_through(rest, track) else priors.ODD if lies_apart else 1


def played(tracks: Tracks, heap: Heap, pile: int, card: Known, choice: float = 1) -> Iterator[Step[Heap]]:
    """`card` goes on the pile: legally, too late or illegally.

    `choice` is how many times likelier a fitting card is than chance, where players pick from cards that nobody saw.
    """
    on, rules = heap[-1], tracks.rules
    fits = tracks.fits(card, on)

    def laid(chance: float, call: EventType, good_on: Known | None) -> Step[Heap]:
        was_good_on, verdict = good_on.tracks if good_on else None, None
        one = Known(card.tracks, card.rest, card.owner, card.t, Came.PLAYED, was_good_on, good_on is not on, card.home)
        if good_on is not on:
            name, under = tracks.name(one), tracks.name(on)
            before = good_on and tracks.name(good_on)
            verdict = check_race(rules, name, under, before, 0) if before else check_play(rules, name, under)
        if verdict and (verdict.is_legal or not on.tracks):  # there is no saying what is wrong with it
            return Step(chance, (*heap, one), (unfollowed(one, pile),))
        return Step(chance, (*heap, one), (Action(call, one.t, one.owner, one, pile, on, verdict),))

    yield laid(priors.PLAY * fits * choice, EventType.PLAY, on)
    late = (race := raced(tracks, heap, card)) and race * tracks.fits(card, heap[-2])
    if late * (1 - fits) > RULED_OUT:
        yield laid(priors.TOO_LATE * late * (1 - fits) * choice, EventType.TOO_LATE, heap[-2])
    if (wrong := (1 - fits) * (1 - late)) > RULED_OUT:
        # Two fouls in a row are more likely one card misread, if one name for it would make both legal.
        is_suspect = on.goes_back and len(heap) > 1 and tracks.one_card_joins(card, heap[-2])
        yield laid(priors.ILLEGAL * wrong * (priors.UNUSUAL if is_suspect else 1), EventType.ILLEGAL, None)


def raced(tracks: Tracks, heap: Heap, card: Known) -> float:
    """That it came just after the opponent's card. Neither landing is seen exactly, so a doubt goes to the player."""
    if len(heap) < 2 or (top := heap[-1]).came != Came.PLAYED or top.owner == card.owner:
        return 0
    # The winner had not landed while the card beneath still showed, nor the loser while the winner did.
    first = max(tracks.visit(heap[-2], top.t + LANDS_BEFORE_SEEN_S).began, top.t)
    second = tracks.visit(top, card.t + LANDS_BEFORE_SEEN_S).began
    return min(max(1 - (second - first - RACE_S) / LOOK_S, 0), 1)


def stray(tracks: Tracks, heap: Heap, pile: int, track: Track) -> Step[Heap]:
    """A card that nothing explains. The longer the pile was out of sight, the likelier that unseen cards led to it."""
    odds = likelihood.unseen(tracks.visit(heap[-1], track.since)) if heap else 0
    card = Known((track.id,), track.id, max(Player, key=track.by), landed_at(track), Came.STRAY, goes_back=True)
    return Step(priors.UNMODELLED + min(odds, 1) ** 2 * priors.PLAY, (*heap, card), (unfollowed(card, pile),))


def unfollowed(card: Known, pile: int) -> Action:
    return Action(EventType.NOTICE, card.t, card.owner, card, pile, notice=Notice.UNSURE)


def by_hand(track: Track, player: Player) -> float:
    """How well the hand that was seen fits that player's."""
    return 2 * track.by(player)


def has_been_gathered(tracks: Tracks, heap: Heap, by: float) -> bool:
    """Bare table, or a back, shows where the pile's top card lay."""
    rest = tracks.rest(heap[-1]) if heap else None
    return bool(rest and rest.gone < by and any(one.weight > 2 for one in tracks.beneath(rest.at, rest.seen, by)))
