"""The evidence: every track so far, and the questions that stories ask of them."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, wraps
from itertools import pairwise
from operator import itemgetter
from typing import TypeVar, cast

import numpy as np

from referee.capture.arrays import Array
from referee.judging import likelihood, priors
from referee.judging.cards import Known
from referee.judging.deck import ANY_CARD, Deck
from referee.judging.scales import (
    LONG_S,
    LOOK_S,
    MOMENT_S,
    NEGLIGIBLE,
    PAUSE_S,
    RULED_OUT,
    SAME_PLACE,
    SIDE_BY_SIDE,
    TABLE_REACH,
    UNLIKE,
)
from referee.judging.visits import Sign, Visit, Visits, sign
from referee.rules.cards import DECK, JOKER, JOKERS, RANKS, Card, Player
from referee.rules.house import Rules, playable
from referee.tracking.observations import NEVER, PLAIN_JOKER, STILL_THERE, Hand, Observation, Shows, Track, by_rank

_ENOUGH_LOOKS = 7  # each second
_A_FEW_LOOKS = 3.5  # the weight after which another look is no news
_SURE_BY = 10  # the weight after which a track's reading hardly changes
_ALWAYS_IN_DOUBT = 0.04  # the arms leave this much room for an unseen card, or the other player, even in plain cases
MISCOUNTED = 0.15  # cards, on average, from which a count of hidden hands is an estimate
_NEAR_THE_PILES = 2 * SIDE_BY_SIDE
_NOWHERE = np.full((len(Player) * 2, 2), 2 * TABLE_REACH)
KEPT_S = 8.0  # what has shown of the hands, and of backs and bare table, is forgotten after this long

_Question = TypeVar("_Question", bound=Callable[..., object])


def once_a_look(question: _Question) -> _Question:
    """For a question of the tracks alone. Rival stories share most of their cards, so they ask the same ones."""

    @wraps(question)
    def ask(tracks: "Tracks", /, *about: object) -> object:
        if (answer := tracks.of_this_look.get(key := (question, about), key)) is key:
            answer = tracks.of_this_look[key] = question(tracks, *about)
        return answer

    return cast(_Question, ask)


class Tracks:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.deck, self.legal = rules, Deck(), _legal_plays(rules)
        self.choice = _choice(rules)  # how many cards there are for each that fits a pile
        self.now = self.blind = self.long_blind = self._sighted = NEVER
        self.moved_blind = NEVER  # the end of the last long gap in the view after which a new face lay there
        self.piles: tuple[complex, ...] = ()
        self.faces: dict[int, Track] = {}
        self.others: dict[int, Track] = {}  # backs and bare table
        self.hands: deque[tuple[float, Mapping[Player, Hand]]] = deque()
        self.visits = Visits()
        self.of_this_look: dict[object, object] = {}
        self._told: dict[int, Card] = {}
        self._has_a_joker = False  # any card so far may be one
        self._standing: set[int] = set()
        self._read: dict[tuple[int, ...], Array] = {}
        self._odds: dict[tuple[object, ...], Array] = {}
        self._ranks: dict[tuple[object, ...], Array] = {}
        self._names: dict[tuple[object, ...], Card] = {}
        self._fits: dict[tuple[object, ...], float] = {}
        self._same_rank: dict[tuple[object, ...], float] = {}
        self._alike = defaultdict[int, dict[tuple[int, ...], float]](dict)

    def play_by(self, rules: Rules) -> None:
        self.rules, self.legal, self.choice = rules, _legal_plays(rules), _choice(rules)
        self.forget_answers()

    def afresh(self) -> "Tracks":
        """For a new layout of the same deck."""
        tracks = Tracks(self.rules)
        tracks.deck = self.deck
        return tracks

    def update(self, observation: Observation) -> set[int]:
        """Returns the tracks of which there is news that could change a story."""
        assert observation.layout and observation.tracks is not None
        self.now, self.blind, self.of_this_look, news = observation.t, observation.blind, {}, set()
        if self.blind < self.now:
            was_long = self._sighted > NEVER and self.now - self._sighted > LONG_S
            self.long_blind, self._sighted = self.now if was_long else self.long_blind, self.now
        self.piles = tuple(complex(x, y) for x, y in observation.layout.piles.tolist())
        self.hands.append((observation.t, observation.hands))
        while self.hands[0][0] < self.now - KEPT_S:
            self.hands.popleft()
        is_reread = False
        for track in observation.tracks:
            kept = self.faces if track.shows == Shows.FACE else self.others
            was, kept[track.id] = kept.get(track.id), track
            if kept is self.faces and not was and track.since < self.long_blind + LOOK_S:
                self.moved_blind = self.long_blind
            elif kept is self.faces and was:
                self.visits.follow(was, track)
                is_reread |= was.weight < _SURE_BY and was.odds.tobytes() != track.odds.tobytes()
            self._has_a_joker |= track.joker > UNLIKE
            if was is None or _stage(was) != _stage(track):
                news.add(track.id)
        if is_reread:
            self.forget_answers()
        if news:
            self.others = {n: one for n, one in self.others.items() if one.gone > self.now - KEPT_S}
        return news

    def forget_answers(self) -> None:
        self._read, self._odds, self._ranks, self._names = {}, {}, {}, {}
        self._fits, self._same_rank, self.of_this_look = {}, {}, {}
        self._alike.clear()

    def forget_before(self, t: float) -> None:
        """Those that were recalled are kept."""
        for number in [number for number, track in self.faces.items() if track.gone <= t and number >= 0]:
            del self.faces[number]
            self.visits.forget(number)
        self.of_this_look = {}

    @property
    def is_hurried(self) -> bool:
        """The device is short of time, and has lately looked less than half as often as it should."""
        lately_s = min(self.now - self.hands[0][0], PAUSE_S) if self.hands else 0
        looks = len(self.hands) - bisect_left(self.hands, self.now - lately_s, key=itemgetter(0))
        return looks < lately_s * _ENOUGH_LOOKS

    def lying(self, shows: Shows = Shows.FACE) -> Iterator[Track]:
        """Those that are on top now, in view or not."""
        kept = self.faces if shows == Shows.FACE else self.others
        return (one for one in kept.values() if one.gone == STILL_THERE and one.shows == shows and one.is_lying)

    @once_a_look
    def is_on_its_way(self, track: Track) -> bool:
        """It was plainly read on the move near the piles, and not in the fan that it may never have left."""
        return track.is_plain_glimpse and any(abs(track.at - pile) < _NEAR_THE_PILES for pile in self.piles)

    def rest(self, card: Known) -> Track | None:
        return None if card.rest is None else self.faces[card.rest]

    def seen(self, card: Known) -> float:
        return card.t if card.rest is None else self.faces[card.rest].seen

    def on_top(self, card: Known) -> float:
        """When it was last seen with nothing on it."""
        return card.t if card.rest is None else max(self.faces[card.rest].on_top, card.t)

    @once_a_look
    def visit(self, top: Known, until: float) -> Visit:
        """To the place where that card lies, as far as that time."""
        if top.rest is None:
            return Visit(top.t, top.t, until, Sign.NOTHING)
        return self.visits.to(self.faces[top.rest], until, top.t)

    def could_leave(self, card: Known, arrived: float) -> float:
        """That it has left its place, in time to be seen somewhere else at that moment."""
        if card.rest is None:
            return 1.0 if card.t < arrived else priors.RARE
        return likelihood.left(sign(self.faces[card.rest], arrived))

    @once_a_look
    def beneath(self, at: complex, after: float, before: float = STILL_THERE) -> Sequence[Track]:
        """The backs and the bare table that showed at that place between those times, the latest last."""
        near = [
            one
            for one in self.others.values()
            if one.seen > after and one.since < before and abs(one.at.real - at.real) < SAME_PLACE
            if abs(one.at.imag - at.imag) < (SIDE_BY_SIDE if one.shows == Shows.BACK else SAME_PLACE)
        ]
        return sorted(near, key=lambda one: one.seen)

    def are_owners_sure(self, cards: Iterable[Known]) -> bool:
        """Where hands are hidden, only the arms tell whose a card was, or that one went unseen. Small doubts add up."""
        played = [(self.faces[card.tracks[0]], card.owner, card.t) for card in cards if card.tracks and card.owner]
        doubts = []
        for track, owner, t in played:
            # Two cards that land together are one for each player, whichever was whose.
            is_paired = any(other != owner and abs(t - then) < MOMENT_S for _, other, then in played)
            doubt = sum(track.under) + (0 if is_paired else 1 - track.by(owner))
            doubts.append(max(doubt - _ALWAYS_IN_DOUBT, 0))
        return sum(doubts) < MISCOUNTED

    @once_a_look
    def went_unseen(self, heap: tuple[Known, ...]) -> float:
        """How many more cards than those may have gone onto that pile, on average."""
        odds = (
            likelihood.unseen(self.visit(under, track.since), by_the_arms)
            for under, card in pairwise(heap)
            if card.tracks
            for track in [self.faces[card.tracks[0]]]
            for by_the_arms in track.under
        )
        return sum(one / (1 + one) for one in odds)

    def let_stand(self, card: Known) -> None:
        self._standing.update(card.tracks)

    def must_go_back(self, card: Known) -> bool:
        """It has to go back, and the players have not overturned that."""
        return card.goes_back and self._standing.isdisjoint(card.tracks)

    def tell(self, tracks: tuple[int, ...], name: Card) -> None:
        """The players say which card it is, and no reading outweighs them."""
        self._told |= dict.fromkeys(tracks, name)
        self._has_a_joker |= name.is_joker
        self.forget_answers()

    def recall(self, name: Card, t: float) -> tuple[int, ...]:
        """The tracks of a card that is known from the calls alone. It was last seen at that time, nowhere in view."""
        number, odds, joker = -1 - hash(name), _surely(name), float(name.is_joker)
        self._has_a_joker |= name.is_joker
        self.faces[number] = Track(number, Shows.FACE, _NOWHERE, odds, t, t, t, t, _SURE_BY, True, t, joker=joker)
        self.of_this_look = {}
        return (number,)

    def as_read(self, tracks: tuple[int, ...]) -> Array:
        """The odds on a card's name from its readings alone."""
        if (odds := self._read.get(tracks)) is None:
            seen = map(self.faces.__getitem__, tracks)
            odds = self._read[tracks] = self.deck.pooled([(one.odds, min(one.weight, _A_FEW_LOOKS)) for one in seen])
        return odds

    def odds(self, card: Known) -> Array:
        """The rules weight a reading, and never veto it."""
        if (odds := self._odds.get(key := (card.tracks, card.fits))) is None:
            odds = self._named(card.tracks)
            if card.fits is not None and self._joker(card.fits) < 0.5:
                odds = odds * (self.legal.dot(self._named(card.fits)) + NEGLIGIBLE**2)
            odds = self._odds[key] = odds / odds.sum()
        return odds

    def ranks(self, card: Known) -> Array:
        if (ranks := self._ranks.get(key := (card.tracks, card.fits))) is None:
            ranks = self._ranks[key] = by_rank(self.odds(card))
        return ranks

    def _named(self, tracks: tuple[int, ...]) -> Array:
        return _surely(told) if (told := self._as_told(tracks)) else self.as_read(tracks)

    def _as_told(self, tracks: tuple[int, ...]) -> Card | None:
        return next((self._told[number] for number in tracks if number in self._told), None) if self._told else None

    def joker(self, card: Known) -> float:
        """The chance that it is one. A card that nobody saw is the likelier to be for having fitted."""
        if not card.tracks and self.rules.wild_jokers:
            others = len(DECK) if card.fits is None else len(DECK) / self.choice
            return len(JOKERS) / (len(JOKERS) + others)
        return self._joker(card.tracks)

    def _joker(self, tracks: tuple[int, ...]) -> float:
        if not self._has_a_joker:
            return 0
        if told := self._as_told(tracks):
            return told.is_joker
        best = max((self.faces[number] for number in tracks), key=lambda track: track.weight, default=None)
        return best.joker if best and best.joker > (UNLIKE if self.rules.wild_jokers else PLAIN_JOKER) else 0

    def name(self, card: Known) -> Card:
        if (name := self._names.get(key := (card.tracks, card.fits))) is None:
            rank = int(self.ranks(card).argmax())
            name = DECK[int(self.odds(card)[rank :: len(RANKS)].argmax()) * len(RANKS) + rank]
            name = self._names[key] = JOKER if self._joker(card.tracks) > 0.5 else name
        return name

    def sureness(self, card: Known) -> float:
        """Of the rank alone, since suits seldom decide fouls."""
        joker = self.joker(card)
        return max(joker, (1 - joker) * max(self.ranks(card).tolist()))

    def likeness(self, card: Known, track: Track) -> float:
        """How many times better the track fits this card than a card taken at random."""
        known = self._alike[track.id]
        if (alike := known.get(card.tracks)) is None:
            same = float(self.as_read(card.tracks).dot(self.as_read((track.id,))))
            if self._has_a_joker:
                one, other = self._joker(card.tracks), self._joker((track.id,))
                same = one * other / len(JOKERS) + (1 - one) * (1 - other) * same
            alike = known[card.tracks] = len(DECK) * same
        return alike

    def could_be(self, unseen: Known, track: Track) -> float:
        """The same for a card that is known only by what it was played on."""
        return len(DECK) * float(self.odds(unseen) @ self.as_read((track.id,)))

    def likest(self, cards: Iterable[Known], track: Track) -> float:
        known = self._alike[track.id].get
        return max([known(card.tracks) or self.likeness(card, track) for card in cards], default=0)

    def novelty(self, cards: Iterable[Known], track: Track) -> float:
        """That it is a card not met before. No card exists twice, though one may be misread as another."""
        return 1 - (1 - RULED_OUT) * min(self.likest(cards, track) / (len(DECK) - 2), 1)

    def is_one_card(self, one: Known | None, other: Known | None) -> bool:
        """In two stories, or in one story at two times."""
        if not (one and other and one.tracks and other.tracks):
            return bool(one and one.tracks) == bool(other and other.tracks)
        return not set(one.tracks).isdisjoint(other.tracks) or self.name(one) == self.name(other)

    def one_card_joins(self, upper: Known, lower: Known) -> bool:
        legal = self.legal
        return bool(((self.odds(upper) @ legal) * (legal @ self.odds(lower))).max() > 0.5)

    def same_rank(self, one: Known, other: Known) -> float:
        if (chance := self._same_rank.get(key := (one.tracks, one.fits, other.tracks, other.fits))) is None:
            chance = self._same_rank[key] = float(self.ranks(one).dot(self.ranks(other)))
        return chance

    def fits(self, card: Known, on: Known) -> float:
        """The chance that `card` may be played on `on`, whatever the two really are."""
        if (chance := self._fits.get(key := (card.tracks, on.tracks, on.fits))) is None:
            tame = (1 - self.joker(card)) * (1 - self.joker(on))
            by_name = float(self._named(card.tracks).dot(self.legal).dot(self.odds(on)))
            chance = self._fits[key] = 1 - tame + tame * by_name
        return chance


@cache
def _legal_plays(rules: Rules) -> Array:
    fits = playable(rules)
    return np.array([[card in fits[on] for on in DECK] for card in DECK], np.float64)


@cache
def _choice(rules: Rules) -> float:
    return float(1 / _legal_plays(rules).mean())


def _surely(name: Card) -> Array:
    return ANY_CARD if name.is_joker else np.eye(len(DECK))[DECK.index(name)]


def _stage(track: Track) -> tuple[object, ...]:
    return track.gone, track.let_go, track.touched, track.held, min(track.weight, _A_FEW_LOOKS)
