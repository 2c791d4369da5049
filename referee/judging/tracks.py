"""The evidence: every track so far, and the questions that stories ask of them."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

import numpy as np

from referee.capture.arrays import Array
from referee.judging import priors
from referee.judging.cards import Known
from referee.judging.deck import Deck
from referee.rules.cards import DECK, RANKS, Card, Player
from referee.rules.house import Rules, playable
from referee.tracking.observations import NEVER, STILL_THERE, Hand, Observation, Shows, Track, by_rank

_SHARPEN = 1.3  # the reader was trained never to be quite sure; `Deck` says how often it is really wrong
_UNKNOWN = np.full(len(DECK), 1 / len(DECK))
LONG_S = 1.2  # several cards can be played while the table is out of sight for this long
_ENOUGH_LOOKS = 7  # each second
_SURE_BY = 10  # the weight after which a track's reading hardly changes
_TOGETHER_S = 0.25
_NEAR_THE_PILES = 1.8  # card widths
_NOWHERE = np.full((4, 2), 99.0)
_KEPT_S = 5.0  # tracks of backs and bare table that have ended are forgotten after this long


class Tracks:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.deck, self.legal = rules, Deck(), _legal_plays(rules)
        self.now = self.blind = self.long_blind = self._sighted = NEVER
        self.piles: tuple[complex, ...] = ()
        self.faces: dict[int, Track] = {}
        self.others: dict[int, Track] = {}  # backs and bare table
        self.hands: deque[tuple[float, Mapping[Player, Hand]]] = deque(maxlen=130)
        self._told: dict[int, Card] = {}
        self._standing: set[int] = set()
        self._read: dict[tuple[int, ...], Array] = {}
        self._odds: dict[tuple[object, ...], Array] = {}
        self._names: dict[tuple[object, ...], Card] = {}
        self._fits: dict[tuple[object, ...], float] = {}
        self._alike = defaultdict[int, dict[tuple[int, ...], float]](dict)

    def afresh(self) -> "Tracks":
        """For a new layout of the same deck."""
        tracks = Tracks(self.rules)
        tracks.deck = self.deck
        return tracks

    def update(self, observation: Observation) -> set[int]:
        """Returns the tracks of which there is news that could change a story."""
        assert observation.layout and observation.tracks is not None
        self.now, self.blind, news = observation.t, observation.blind, set()
        if self.blind < self.now:
            was_long = self._sighted > NEVER and self.now - self._sighted > LONG_S
            self.long_blind, self._sighted = self.now if was_long else self.long_blind, self.now
        self.piles = tuple(complex(x, y) for x, y in observation.layout.piles.tolist())
        self.hands.append((observation.t, observation.hands))
        is_reread = False
        for track in observation.tracks:
            kept = self.faces if track.shows == Shows.FACE else self.others
            was, kept[track.id] = kept.get(track.id), track
            if kept is self.faces and was and was.weight < _SURE_BY and not np.array_equal(was.odds, track.odds):
                is_reread = True
            if was is None or _stage(was) != _stage(track):
                news.add(track.id)
        if is_reread:
            self.forget_answers()
        if news:
            self.others = {n: one for n, one in self.others.items() if one.gone > self.now - _KEPT_S}
        return news

    def forget_answers(self) -> None:
        self._read, self._odds, self._fits, self._names = {}, {}, {}, {}
        self._alike.clear()

    def forget_before(self, t: float) -> None:
        """Those that were recalled are kept."""
        self.faces = {number: track for number, track in self.faces.items() if track.gone > t or number < 0}

    @property
    def is_hurried(self) -> bool:
        """The device is short of time, and has lately looked less than half as often as it should."""
        return sum(t > self.now - 2 for t, _ in self.hands) < 2 * _ENOUGH_LOOKS

    def lying(self, shows: Shows = Shows.FACE) -> Iterator[Track]:
        """Those that are on top now, in view or not."""
        kept = self.faces if shows == Shows.FACE else self.others
        return (one for one in kept.values() if one.is_lying and one.shows == shows)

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

    def could_leave(self, card: Known, arrived: float) -> float:
        """That it has left its place, in time to be seen somewhere else at that moment."""
        rest = self.rest(card)
        if rest is None:
            return 1.0 if card.t < arrived else priors.STILL_SHOWING
        if rest.seen > arrived - 0.04:
            return priors.STILL_SHOWING ** (2 if rest.on_top > arrived + 0.2 else 1)
        return 1.0 if rest.gone < STILL_THERE else priors.HIDDEN

    def beneath(self, at: complex, after: float, before: float = STILL_THERE) -> list[Track]:
        """The backs and the bare table that showed at that place between those times, the latest last."""
        near = [
            one
            for one in self.others.values()
            if one.seen > after and one.since < before and abs(one.at.real - at.real) < 0.55
            if abs(one.at.imag - at.imag) < (0.95 if one.shows == Shows.BACK else 0.5)
        ]
        return sorted(near, key=lambda one: one.seen)

    def are_owners_sure(self, cards: Iterable[Known]) -> bool:
        """Where hands are hidden, only the arms tell whose a card was, or that one went unseen. Small doubts add up."""
        played = [(self.faces[card.tracks[0]], card.owner, card.t) for card in cards if card.tracks and card.owner]
        doubts = []
        for track, owner, t in played:
            # Two cards that land together are one for each player, whichever was whose.
            is_paired = any(other != owner and abs(t - then) < _TOGETHER_S for _, other, then in played)
            doubt = sum(track.under) + (0 if is_paired else 1 - track.by(owner))
            doubts.append(max(doubt - priors.ALWAYS_IN_DOUBT, 0))
        return sum(doubts) < priors.OWNERS_IN_DOUBT

    def let_stand(self, card: Known) -> None:
        self._standing.update(card.tracks)

    def is_owed(self, card: Known) -> bool:
        """It has to go back, and the players have not overturned that."""
        return card.owed and self._standing.isdisjoint(card.tracks)

    def tell(self, tracks: tuple[int, ...], name: Card) -> None:
        """The players say which card it is, and no reading outweighs them."""
        self._told |= dict.fromkeys(tracks, name)
        self.forget_answers()

    def recall(self, name: Card, t: float) -> tuple[int, ...]:
        """The tracks of a card that is known from the calls alone. It was last seen at that time, nowhere in view."""
        number, odds = -1 - DECK.index(name), np.eye(len(DECK))[DECK.index(name)]
        self.faces[number] = Track(number, Shows.FACE, _NOWHERE, odds, t, t, t, t, _SURE_BY, True, t)
        return (number,)

    def as_read(self, tracks: tuple[int, ...]) -> Array:
        """The odds on a card's name from its readings alone. Two unsure readings do not make a sure one."""
        if (odds := self._read.get(tracks)) is None:
            seen = [self.faces[number] for number in tracks]
            weights = [min(track.weight, 3) + 0.01 for track in seen]
            odds = _UNKNOWN
            for track, weight in zip(seen, weights, strict=True):
                odds = odds * (track.odds + 1e-6) ** (_SHARPEN * weight / sum(weights))
            odds = self._read[tracks] = self.deck.trusted(odds)
        return odds

    def odds(self, card: Known) -> Array:
        """The rules weight a reading, and never veto it."""
        if (odds := self._odds.get(key := (card.tracks, card.fits))) is None:
            odds = self._named(card.tracks)
            if card.fits is not None:
                odds = odds * (self.legal @ self._named(card.fits) + 1e-9)
            odds = self._odds[key] = odds / odds.sum()
        return odds

    def _named(self, tracks: tuple[int, ...]) -> Array:
        told = next((self._told[number] for number in tracks if number in self._told), None)
        return np.eye(len(DECK))[DECK.index(told)] if told else self.as_read(tracks)

    def name(self, card: Known) -> Card:
        if (name := self._names.get(key := (card.tracks, card.fits))) is None:
            odds = self.odds(card).reshape(4, len(RANKS))
            rank = int(odds.sum(axis=0).argmax())
            name = self._names[key] = DECK[int(odds[:, rank].argmax()) * len(RANKS) + rank]
        return name

    def sureness(self, card: Known) -> float:
        """Of the rank alone, since suits seldom decide fouls."""
        return float(by_rank(self.odds(card)).max())

    def likeness(self, card: Known, track: Track) -> float:
        """How many times better the track fits this card than a card taken at random."""
        known = self._alike[track.id]
        if (alike := known.get(card.tracks)) is None:
            alike = known[card.tracks] = len(DECK) * float(self.as_read(card.tracks) @ self.as_read((track.id,)))
        return alike

    def could_be(self, unseen: Known, track: Track) -> float:
        """The same for a card that is known only by what it was played on."""
        return len(DECK) * float(self.odds(unseen) @ self.as_read((track.id,)))

    def likest(self, cards: Iterable[Known], track: Track) -> float:
        known = self._alike[track.id].get
        return max([known(card.tracks) or self.likeness(card, track) for card in cards], default=0)

    def novelty(self, cards: Iterable[Known], track: Track) -> float:
        """That it is a card not met before. No card exists twice, and a mere glimpse is mostly of one on its way."""
        unlike = 1 - 0.99 * min(self.likest(cards, track) / (len(DECK) - 2), 1)
        return unlike * (1 if track.is_settled else priors.ONLY_GLIMPSED)

    def one_card_joins(self, upper: Known, lower: Known) -> bool:
        legal = self.legal
        return bool(((self.odds(upper) @ legal) * (legal @ self.odds(lower))).max() > 0.5)

    def same_rank(self, one: Known, other: Known) -> float:
        return float(by_rank(self.odds(one)) @ by_rank(self.odds(other)))

    def fits(self, card: Known, on: Known) -> float:
        """The chance that `card` may be played on `on`, whatever the two really are."""
        if (chance := self._fits.get(key := (card.tracks, on.tracks, on.fits))) is None:
            chance = self._fits[key] = float(self._named(card.tracks) @ self.legal @ self.odds(on))
        return chance


@cache
def _legal_plays(rules: Rules) -> Array:
    fits = playable(rules)
    return np.array([[card in fits[on] for on in DECK] for card in DECK], np.float64)


def _stage(track: Track) -> tuple[object, ...]:
    return track.gone, track.let_go, track.touched, track.held, min(track.weight, 3.5)
