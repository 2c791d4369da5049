"""What a call on a card would rest on, for the policy to weigh."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from referee.judging.cards import Action, Came, Known
from referee.judging.centre import Heap
from referee.judging.decoder import DECIDED_S, Story, Strain
from referee.judging.events import EventType
from referee.judging.hidden_hands import read_otherwise
from referee.judging.policy import Grounds, doubt_of, margin_of
from referee.judging.scales import BEAT_S, LANDS_BEFORE_SEEN_S, LONG_S, MOMENT_S, SAME_PLACE, SURE, TRIP_S, UNLIKE
from referee.judging.tracks import Tracks
from referee.rules.house import Game
from referee.tracking.observations import Track

_DRAWN_BACK = 0.7  # share of its furthest reach to a pile, under which an arm is on its way home


def of_the_table(tracks: Tracks, weight: float, strains: Sequence[Strain], t: float) -> Grounds:
    """For any call on something that happened at that time, and that the stories hold with that weight."""
    return Grounds(
        margin_of(weight),
        in_speed=tracks.rules.game == Game.SPEED,
        in_california=tracks.rules.game == Game.CALIFORNIA,
        pruned=doubt_of(sum(story.weight for strain in strains for story in strain.dropped)),
        surprise=doubt_of(sum(strain.surprise for strain in strains) / 2),
        hurried=tracks.is_hurried,
        blind=t < tracks.blind + BEAT_S,
    )


def of_those_dropped(weight: float, strains: Sequence[Strain], holds: Callable[[Story[Any]], bool]) -> float:
    """How much of its margin an action would lose, if the stories that were dropped without it were still counted."""
    against = (
        sum(story.weight for story in strain.dropped if not holds(story))
        for strain in strains
        if strain.dropped and holds(strain.best)
    )
    return (margin_of(weight) - margin_of(weight * math.prod(1 - share for share in against))) / margin_of(1)


def of_a_card(tracks: Tracks, action: Action, story: Story[Any], grounds: Grounds) -> Grounds:
    """Those grounds, with what has shown of the action's card and of the one beneath."""
    grounds = grounds._replace(stale=action.blames and tracks.now > action.t + DECIDED_S - MOMENT_S)
    if not (card := action.card) or not card.tracks:
        return grounds
    named = [one for one in (card, action.on) if one and one.tracks]
    rests, arrival = _rests(tracks, card, story), tracks.rest(card)
    grounds = grounds._replace(
        misread=math.sqrt(max(1 - math.prod(map(tracks.sureness, named)), 0)),
        touched=(action.blames or action.type == EventType.RETRACT) and all(rest.touched for rest in rests),
        held=all(rest.held for rest in rests) and not _is_played_on(card, story),
        no_hand=max(1 - arrival.brought / SURE, 0) if arrival else 1,
        other_hand=1 - arrival.by(action.player) if arrival and action.player else 0,
    )
    if on := action.on:
        visit = tracks.visit(on, action.t + LANDS_BEFORE_SEEN_S)
        grounds = grounds._replace(
            hidden=min(visit.out_of_sight_s / LONG_S, 1) ** 2,
            unseen=min(sum(arrival.under), 1) if arrival else 0,
            on_unknown=action.blames and (visit.out_of_sight_s > LONG_S or (on.came == Came.STRAY and not on.owner)),
        )
    if action.blames:
        names = [tracks.name(one) for one in story.table.cards() if one.tracks]
        grounds = grounds._replace(
            touched=grounds.touched or _arm_lingers(tracks, action, arrival),
            twin=any(names.count(tracks.name(one)) > 1 for one in named),
            glimpsed=not any(rest.is_settled for rest in rests),
            uncovered=action.type == EventType.ILLEGAL and bool(arrival and arrival.brought < UNLIKE),
            fits_otherwise=_fits_otherwise(tracks, action, story.table.piles),
        )
    return grounds


def is_in_the_air(tracks: Tracks, action: Action, story: Story[Any]) -> bool:
    """Over its pile, for all that can be seen."""
    if not action.card or action.pile is None or action.type == EventType.RETRACT:
        return False
    rests = _rests(tracks, action.card, story)
    is_in_view = any(rest.seen > tracks.now - TRIP_S for rest in rests)
    return is_in_view and all(rest.held for rest in rests) and not _is_played_on(action.card, story)


def _rests(tracks: Tracks, card: Known, story: Story[Any]) -> list[Track]:
    """Where it came down, and where it lies now if it has only been nudged since."""
    same = (one for one in story.table.cards() if one.t == card.t and tracks.is_one_card(one, card))
    return [rest for one in (card, *same) if (rest := tracks.rest(one))]


def _arm_lingers(tracks: Tracks, action: Action, arrival: Track | None) -> bool:
    """The mask can lose fingers that pinch a corner, but a card that was laid stays when its arm draws back."""
    if not arrival or not action.player or action.pile is None:
        return False
    seen = (hands[action.player].across for t, hands in tracks.hands if hands and arrival.since <= t <= arrival.seen)
    reaches = [across[action.pile] for across in seen if across]
    # A card that is taken home still shows in the first look at which the arm is shorter.
    return bool(reaches) and max(reaches[-2:]) > max(_DRAWN_BACK * max(reaches), UNLIKE / 2)


def _is_played_on(card: Known, story: Story[Any]) -> bool:
    return any(other.on and set(other.on.tracks) & set(card.tracks) for other in story.actions)


def _fits_otherwise(tracks: Tracks, action: Action, piles: Sequence[Heap]) -> bool:
    """On whatever last showed there, or the card beneath as it was read on its way; or on the one before a foul."""
    card, on = action.card, action.on
    if not (card and on) or tracks.rules.game == Game.CALIFORNIA:
        return False
    last = [tracks.faces[number] for number in on.tracks[-1:]]
    readings = [*last, *(read_otherwise(tracks, track, on.owner) for track in last if on.owner)]
    if arrival := tracks.rest(card):
        readings += [
            one
            for one in tracks.faces.values()
            if one.since < arrival.since and 0 <= arrival.since - one.on_top < MOMENT_S and one.is_settled
            if abs(one.at - arrival.at) < SAME_PLACE
        ]
    others = [Known((one.id,), None, None, on.t) for one in readings if one]
    if on.goes_back and action.pile is not None:
        others += [one for one in piles[action.pile] if one.t < on.t][-1:]
    return any(tracks.fits(card, one) > 0.5 for one in others)
