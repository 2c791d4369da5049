"""Holds the centre piles, as they are found after an interruption, against what was called before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from referee.judging.cards import Came, Known
from referee.judging.centre import Heap, landed_at
from referee.judging.events import Event, EventType, Notice, notice
from referee.judging.evidence import Evidence, FoundPile
from referee.judging.interrupted import Interrupted, Layer, Left, Place
from referee.judging.scales import BEAT_S, LONG_S, LOOK_S, NEGLIGIBLE
from referee.judging.tracks import Tracks
from referee.rules.cards import Card, Pile, Player
from referee.rules.causes import Cause, Why
from referee.rules.house import Game, playable
from referee.tracking.layout import Layout
from referee.tracking.observations import Track

_MOST_UNSEEN = 3  # a longer run from one top to the other is likelier to have been broken by a spit


@dataclass
class Rejoined:
    heaps: list[Heap] = field(default_factory=list)
    piles: list[FoundPile] = field(default_factory=list)
    retractions: list[Event] = field(default_factory=list)  # of the cards that were taken back meanwhile
    lifted: list[tuple[Place, Player]] = field(default_factory=list)  # those, and any that have yet to be
    doubt: int = 0

    def calls(self, now: float, *, is_stalled: bool = False) -> list[Event]:
        why = Why.PLAYED_UNSEEN if self.doubt else Why.AS_LEFT_STUCK if is_stalled else Why.AS_LEFT
        evidence = Evidence(doubt=self.doubt, found=tuple(self.piles))
        return [*self.retractions, replace(notice(now, Notice.FOUND_TABLE, Cause(why)), evidence=evidence)]


def rejoin(
    tracks: Tracks,
    left: Left,
    tops: Sequence[tuple[Place, Track | None]],
    since: float,
    can_spit: Sequence[Player] = (),
) -> Rejoined:
    """`tops` are what showed on each pile just before `since`. `can_spit` names those who may have had a reserve."""
    found, long_ago = Rejoined(), since - 2 * LONG_S

    def recalled(layers: list[Layer]) -> Heap:
        return tuple(
            Known(tracks.recall(one.card, long_ago) if one.card else (), None, None, long_ago) for one in layers
        )

    for place, track in tops:
        layers = left.heaps[place]
        if track is None:  # it is hidden, and the decoder will say if it shows another card
            found.heaps.append(recalled(layers[-1:]))
            found.piles.append(FoundPile())
            continue
        top = Known((track.id,), track.id, None, landed_at(track))
        name = tracks.name(top)
        heap: Heap = (top,)
        if layers and layers[-1].goes_back and (owner := layers[-1].player):
            if name == layers[-1].card:
                found.lifted.append((place, owner))
                heap = (*recalled(layers[-2:-1]), top._replace(owner=owner, came=Came.PLAYED, goes_back=True))
            elif _was_taken_back(tracks, layers, name):
                found.lifted.append((place, owner))
                found.retractions.append(_retraction(layers[-1], place, tracks.now))
                layers = layers[:-1]
        is_due = isinstance(place, Pile) and left.is_due_a_spit(place)
        spitter = _spitter(left, place, can_spit) if is_due else None
        pile = _since(tracks, layers, name, spitter)
        if pile.unseen and layers and not _follows(tracks, name, layers[-1].card):  # it may be a foul, and go back
            heap = (*recalled(layers[-1:]), top._replace(came=Came.STRAY, goes_back=True))
        can_spit = [player for player in can_spit if player != pile.spat_by]
        found.heaps.append(heap)
        found.piles.append(pile)
        found.doubt += 0 if layers and layers[-1].card == name else max(pile.unseen, 1)
    return found


def centre_tops(
    tracks: Tracks, layout: Layout, left: Left, piles: Sequence[complex]
) -> tuple[list[tuple[Place, Track | None]], float]:
    """What lay on the two centre piles as soon as both had been seen, and when that was."""
    laid: dict[Pile, list[Track]] = {pile: [] for pile in Pile}
    for track in tracks.faces.values():
        if track.is_settled and not track.held and layout.is_in_centre(track.at):
            laid[min(zip(Pile, piles, strict=True), key=lambda pile: abs(pile[1] - track.at))[0]].append(track)
    seen = max((min(track.since for track in pile) for pile in laid.values() if pile), default=tracks.now)
    # Cards go on landing while the table is being found.
    since = min(max(seen + LOOK_S, tracks.now - 2 * BEAT_S, left.called_until), tracks.now) + NEGLIGIBLE

    def height(pile: Pile, track: Track) -> tuple[float, int]:
        """Several cards of a sprawling pile may show at once."""
        names = [layer.card for layer in left.heaps[pile]]
        name = name_of(tracks, track)
        return min(track.on_top, since), names.index(name) if name in names else len(names)

    tops: list[tuple[Place, Track | None]] = []
    for pile, there in laid.items():
        tops.append(
            (
                pile,
                max(
                    (one for one in there if one.since < since < one.gone),
                    key=lambda one: height(pile, one),
                    default=None,
                ),
            )
        )
    return tops, since


def objections(tracks: Tracks, layout: Layout, resumed: Interrupted) -> list[Event] | None:
    """None if the round can be followed in that layout. Otherwise it says why not, once."""
    if resumed.misplaced_in == layout.serial:
        return []
    if trouble := _misplaced(tracks, layout, resumed.left):
        resumed.misplaced_in = layout.serial
    return [trouble] if trouble else None


def _misplaced(tracks: Tracks, layout: Layout, left: Left) -> Event | None:
    """A notice, if both tops lie where they cannot. Few cards can pass for a layout that runs the other way."""
    lying = {name_of(tracks, track): track.at for track in tracks.lying()}
    tops = [
        [lying[one.card] for one in left.heaps[pile][-2:] if one.card in lying and not one.goes_back] for pile in Pile
    ]
    if not all(tops):
        return None
    on_the_left, on_the_right = (places[-1] for places in tops)
    if not any(map(layout.is_in_centre, (on_the_left, on_the_right))):
        return notice(tracks.now, Notice.LOST_TRACK, Cause(Why.ROWS_UNCLEAR))
    is_turned = on_the_left.real > on_the_right.real and all(map(layout.is_in_centre, (on_the_left, on_the_right)))
    return notice(tracks.now, Notice.LOST_TRACK, Cause(Why.TURNED_ROUND)) if is_turned else None


def name_of(tracks: Tracks, track: Track) -> Card:
    return tracks.name(Known((track.id,), track.id, None, track.since))


def _follows(tracks: Tracks, card: Card, on: Card | None) -> bool:
    """In California Speed the ranks say nothing of what lay beneath."""
    return tracks.rules.game != Game.CALIFORNIA and on is not None and card in playable(tracks.rules)[on]


def _was_taken_back(tracks: Tracks, layers: list[Layer], top: Card) -> bool:
    wrong, beneath = layers[-1].card, layers[-2].card if layers[1:] else None
    return top == beneath or (_follows(tracks, top, beneath) and not _follows(tracks, top, wrong))


def _retraction(layer: Layer, place: Place, now: float) -> Event:
    event = Event(t=now, called_at=now, type=EventType.RETRACT, player=layer.player, card=layer.card)
    return replace(event, pile=place) if isinstance(place, Pile) else replace(event, place=place)


def _spitter(left: Left, place: Place, can_spit: Sequence[Player]) -> Player | None:
    """Each player keeps to one pile, unless they spit alone."""
    if lone := left.lone_spit:
        player = lone[0].opponent
    else:
        usual = Player.A if place == Pile.LEFT else Player.B
        player = next((one.player for one in reversed(left.heaps[place]) if one.spat and one.player), usual)
    return next((one for one in (player, player.opponent) if one in can_spit), None)


def _since(tracks: Tracks, layers: list[Layer], top: Card, spitter: Player | None) -> FoundPile:
    """The least that must have come to the pile, for that to be its top now."""
    was = layers[-1].card if layers else None
    is_misread = was and (was.rank, was.is_red) == (top.rank, top.is_red)
    if is_misread or (layers and not was) or top in (layer.card for layer in layers[-_MOST_UNSEEN:]):
        return FoundPile(top)
    if spitter:
        return FoundPile(top, spat_by=spitter)
    reached, fits = {was} if was and tracks.rules.game != Game.CALIFORNIA else set(), playable(tracks.rules)
    for steps in range(1, _MOST_UNSEEN + 1):
        if top in (reached := {card for on in reached for card in fits[on]}):
            return FoundPile(top, steps)
    return FoundPile(top, 1)
