"""California Speed: each deal, each card that covers another, and the gathering in between."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from referee.judging import centre, hidden_hands, likelihood, priors
from referee.judging.cards import Action, Came, Known, Step, Threshold, key_of
from referee.judging.centre import Heap
from referee.judging.events import Event, EventType, Notice, notice
from referee.judging.evidence import Evidence
from referee.judging.interrupted import Left, Way
from referee.judging.openings import Do, Opening, plain_quad
from referee.judging.play import Play
from referee.judging.policy import doubt_of
from referee.judging.rejoining import name_of, rejoin
from referee.judging.scales import APART, BEAT_S, LONG_S, MOMENT_S, NEGLIGIBLE, RULED_OUT, SAME_PLACE, SURE
from referee.judging.standing import Standing
from referee.judging.tracks import MISCOUNTED, Tracks, once_a_look
from referee.judging.umpire import Umpire
from referee.judging.winning import Won, question_on
from referee.rules.california import CARDS_EACH, PILES_IN_ALL, check_cover
from referee.rules.cards import RANKS, Player
from referee.rules.causes import Cause, Why
from referee.rules.house import Rules, lost_the_race
from referee.tracking.observations import NEVER, STILL_THERE, Observation, Track

_SAME_PILE = 0.8  # card widths; the piles of this game lie close
_PICKED_UP_S = 6.0  # piles that still lie there after this long are still in play
_OVERLOOKED_S = 4.0  # for how long, on average, players leave a pile that they could cover


class Piles(NamedTuple):
    piles: tuple[Heap, ...]
    taken_back: tuple[tuple[int, Known, float], ...] = ()  # each with its pile and when; it showed its rank meanwhile
    is_gathered: bool = False

    def cards(self) -> list[Known]:
        return [card for heap in self.piles for card in heap]

    def key(self) -> Hashable:
        return *map(key_of, self.piles), len(self.taken_back), self.is_gathered

    def with_pile(self, pile: int, heap: Heap) -> "Piles":
        return Piles((*self.piles[:pile], heap, *self.piles[pile + 1 :]), *self[1:])


class CaliforniaModel:
    def __init__(self, tracks: Tracks, places: list[complex], matched_before: Sequence[float] = ()) -> None:
        """`matched_before` is the chance for each pile that its first top was matched before the referee looked."""
        self._tracks, self._places, self._matched_before = tracks, places, matched_before or [0] * len(places)

    def counts(self, table: Piles) -> Hashable:
        return tuple(map(len, table.piles)), sum(card.owner == Player.A for card in table.cards())

    def matched(self, table: Piles, pile: int, by: float, doubt_s: float = MOMENT_S) -> float:
        """That another pile showed this top's rank while it lay there, or until `doubt_s` before it came."""
        tracks, top = self._tracks, table.piles[pile][-1]
        since = top.t - doubt_s
        chances = [_showed_rank(tracks, heap, top, since, by) for n, heap in enumerate(table.piles) if n != pile]
        for n, card, until in table.taken_back:
            if n != pile and until > since and card.t < by:
                chances.append(tracks.same_rank(top, card))
        return max([*chances, self._matched_before[pile] * (not top.owner)])

    def _covered_unseen(self, table: Piles, pile: int, by: float) -> float:
        """That a card had been laid on that pile by then, and has not shown. One that may be covered soon is."""
        visit = self._tracks.visit(table.piles[pile][-1], by)
        is_due = visit.hidden_s > 0 and self.matched(table, pile, by) > 0.5
        return doubt_of(len(Player) * likelihood.unseen(visit) / (priors.UNUSUAL if is_due else 1))

    def _came_and_went(self, table: Piles, since: float, by: float) -> float:
        """How many cards may have been laid and covered unseen. An old match would have been played by now."""
        tracks, count = self._tracks, 0.0
        for on, upper in (pair for heap in table.piles for pair in pairwise(heap) if pair[1].t > since - MOMENT_S):
            unseen = tracks.went_unseen((on, upper)) / priors.PLAY
            count += (upper.came == Came.STRAY) + min(unseen, 1) * math.exp(min(upper.t - by, 0) / _OVERLOOKED_S)
        return count

    def explain(self, table: Piles, track: Track, threshold: Threshold) -> Iterator[Step[Piles]]:
        tracks = self._tracks
        if table.is_gathered:
            # While most piles still lie as they were, new cards say that play is going on.
            stayed = sum(tracks.on_top(heap[-1]) > track.since + MOMENT_S for heap in table.piles)
            is_new = tracks.novelty(table.cards(), track) > 0.5
            yield Step(priors.FOUL**2 if is_new and 2 * stayed >= len(table.piles) else priors.PLAY, table)
            return
        yield Step(hidden_hands.passing(tracks, track, table.cards()), table)
        rests = [tracks.rest(heap[-1]) for heap in table.piles]
        places = tuple((at + rest.at) / 2 if rest else at for at, rest in zip(self._places, rests, strict=True))
        if len(places) < max(PILES_IN_ALL) and all(abs(track.at - at) > APART for at in places):
            yield Step(priors.UNUSUAL, table)
        for near, pile in centre.nearby(track.at, places):
            heap = table.piles[pile]
            for step in centre.seen_again(tracks, heap, pile, track):
                gone = tuple((pile, card, track.since) for card in heap[len(step.table) :])
                yield Step(
                    near * step.chance,
                    table.with_pile(pile, step.table)._replace(taken_back=table.taken_back + gone),
                    step.actions,
                )
            others = [other[-1] for other in table.piles if other is not heap]
            stacked = max(tracks.likeness(top, track) * tracks.could_leave(top, track.since) for top in others)
            if threshold.admits(chance := near * stacked * priors.FOUL):
                yield Step(
                    chance * (1 if self.is_stuck(table, track.since) else priors.ODD), table._replace(is_gathered=True)
                )
            new = near * tracks.novelty(table.cards(), track) * centre.covers(tracks, heap, track)
            for step in self._covers(table, pile, track) if threshold.admits(new) else ():
                if threshold.admits(new * step.chance):
                    yield Step(new * step.chance, table.with_pile(pile, step.table), step.actions)

    def elapse(self, table: Piles, t: float) -> list[Step[Piles]]:
        return [Step(1.0, table)]

    def is_stuck(self, table: Piles, by: float) -> bool:
        return all(self.matched(table, pile, by) < 0.5 for pile in range(len(table.piles)))

    def is_over(self, table: Piles) -> bool:
        """The piles are being picked up. In mid-play, one that looks bare is more likely under a sleeve."""
        now = self._tracks.now
        bare = sum(centre.has_been_gathered(self._tracks, heap, now) for heap in table.piles)
        if bare and self.is_stuck(table, now):
            return now > max(heap[-1].t for heap in table.piles) + BEAT_S
        return bare + table.is_gathered * len(table.piles) / 2 > len(table.piles) / 2

    def _covers(self, table: Piles, pile: int, track: Track) -> Iterator[Step[Heap]]:
        tracks, heap, t = self._tracks, table.piles[pile], centre.landed_at(track)
        on = heap[-1]
        stray, last = centre.stray(tracks, heap, pile, track), max(other[-1].t for other in table.piles)
        sees_more = t > last + BEAT_S and self.is_stuck(table, t)
        yield stray._replace(chance=stray.chance + RULED_OUT * sees_more)
        late = [_matched_in_passing(tracks, on, track) / 2]
        late += [  # an illegal card may have been taken back out of sight
            priors.TAKE_BACK * tracks.same_rank(on, other[-2])
            for other in table.piles
            if other is not heap and other[-1].goes_back and tracks.visit(other[-1], t).out_of_sight_s > LONG_S
        ]
        unseen = max(self._covered_unseen(table, n, t) for n in range(len(table.piles)) if n != pile)
        unseen += self._came_and_went(table, on.t, t)
        matched = max([self.matched(table, pile, t + MOMENT_S), *late, min(unseen / len(RANKS), 0.5)])
        for player in Player:
            card = Known((track.id,), track.id, player, t, Came.PLAYED)
            hand = hidden_hands.by_one_hand(tracks, table.piles, pile, track, player)
            yield Step(
                hand * priors.PLAY * matched, (*heap, card), (Action(EventType.PLAY, t, player, card, pile, on),)
            )
            laid, names = (*heap, card._replace(goes_back=True)), (tracks.name(card), tracks.name(on))
            if race := centre.raced(tracks, heap, card) * (not on.goes_back):
                lost = Action(EventType.TOO_LATE, t, player, card, pile, on, lost_the_race(*names))
                blameless = card._replace(goes_back=True, fits=())
                yield Step(hand * priors.TOO_LATE * race * (1 - matched), (*heap, blameless), (lost,))
            foul = Action(EventType.ILLEGAL, t, player, card, pile, on, check_cover(*names, is_matched=False))
            yield Step(hand * priors.ILLEGAL * (1 - race) * (1 - matched), laid, (foul,))


@once_a_look
def _showed_rank(tracks: Tracks, heap: Heap, like: Known, since: float, by: float) -> float:
    """That the pile showed that card's rank between those times."""
    stays = zip(heap, [*(_covers_from(tracks, card) for card in heap[1:]), STILL_THERE], strict=True)
    return max([tracks.same_rank(like, card) for card, until in stays if until > since and card.t < by], default=0)


def _covers_from(tracks: Tracks, card: Known) -> float:
    """One that is still in the fingers may only be held over its pile."""
    rest = tracks.rest(card)
    return max(card.t, rest.seen + MOMENT_S) if rest and rest.touched else card.t


@once_a_look
def _matched_in_passing(tracks: Tracks, on: Known, track: Track) -> float:
    """The match may have landed a moment after that track by our clock, or been covered as soon as it was glimpsed."""
    doubtful = [
        Known((one.id,), one.id, None, one.since)
        for one in tracks.faces.values()
        if on.t < one.since < track.since + MOMENT_S and one.id != track.id and one.odds @ track.odds < 0.5
        if one.since >= track.since or ((one.is_plain_glimpse or one.touched) and tracks.likeness(on, one) < 1)
    ]
    return max((tracks.same_rank(on, card) for card in doubtful), default=0)


class CaliforniaUmpire(Umpire):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._packs = dict.fromkeys(Player, CARDS_EACH)  # before this deal
        self._sides: list[Player] = []  # who takes each pile back
        self._buried = Counter[Player]()  # the cards on each side that lay under the tops when the deal was resumed
        self._model: CaliforniaModel | None = None
        self._down: list[int] = []  # the tracks of the cards dealt so far
        self._gathered = self._closed = NEVER
        self._counted: dict[Player, int] | None = None
        self._won: Won | None = None
        self._estimate = self._joined_late = self._has_seen = False

    def take_up(self, standing: Standing) -> None:
        self._packs = {player: self._packs[player] + standing.miscounted[player] for player in Player}
        self._estimate, self._won = standing.estimate, None
        self._joined_late |= not self._play and standing.estimate

    def openings(self) -> list[Opening]:
        if not self._play or not self._model:
            return []
        table, tracks = self._play.decoder.best, self._tracks
        tops = [heap[-1] for n, heap in enumerate(table.piles) if self._model.matched(table, n, tracks.now) > SURE]
        quads = [(top, plain_quad(tracks, top)) for top in tops]
        return [
            Opening(Do.COVER, None, quad, ranks=(tracks.name(top).rank,)) for top, quad in quads if quad is not None
        ]

    def _is_following(self) -> bool:
        return not (self._won and self._play)

    def _doubt(self, play: Play) -> int:
        return int(self._is_estimate(play))

    def _wait(self, observation: Observation) -> list[Event]:
        assert observation.layout
        tracks, t = self._tracks, observation.t
        lying = [one for one in tracks.lying() if one.let_go and observation.layout.is_in_centre(one.at)]
        if self._resumed and _is_the_same_deal(tracks, self._resumed.left, _tops(lying)):
            if self._resumed.way != Way.DEAL_AGAIN:
                return self._rejoin(self._resumed.left, _tops(lying))
            if 2 * sum(one.since < self._began + MOMENT_S for one in lying) >= len(lying):  # not yet gathered
                return []
        calls = [] if self._has_seen else [notice(t, Notice.FOUND_TABLE)]
        left_lying = [track for track in lying if track.since < self._gathered and track.on_top == t]
        if not self._won and len(left_lying) > 1 and t > self._closed + _PICKED_UP_S:  # the deal was not over
            self._gathered, self._estimate, self._joined_late = NEVER, True, True
        elif any(track.since < self._gathered for track in lying):  # the last deal is still being picked up
            self._gathered = max([self._gathered, *(track.since + NEGLIGIBLE for track in lying)])
        was = [tracks.faces[n] for n in self._down if n in tracks.faces]
        down = _tops(one for one in lying if one.since > self._gathered)
        is_played_on = len(was) == len(down) and _holds_another(down, was)
        down = was if is_played_on and len(was) in PILES_IN_ALL else down
        self._has_seen, self._down = True, [track.id for track in down]
        last = max((track.since for track in down), default=t)
        is_usual = len(down) in (max(PILES_IN_ALL), len(self._sides))
        if len(down) in PILES_IN_ALL and (is_usual or is_played_on or t > last + (2 * BEAT_S)):
            if self._has_missed_a_cover(down) or _was_uncovered_late(down):
                self._estimate = self._joined_late = True
            calls.append(self._start(down, last))
        elif len(down) > min(PILES_IN_ALL) and not self._is_hidden and self._has_missed_a_cover(down):
            self._is_hidden = True
            calls.append(notice(t, Notice.UNSURE, Cause(Why.PILE_HIDDEN)))
        return calls

    def _has_missed_a_cover(self, down: list[Track]) -> bool:
        """One of these lies on another card of this deal, so play began while a pile was still unread."""
        since = (one for one in self._tracks.faces.values() if one.since > self._gathered)
        earlier = [one for one in since if one.let_go or (one.is_settled and one.seen > one.since + LONG_S)]
        return any(
            old.since < top.since and abs(old.at - top.at) < _SAME_PILE and old.odds @ top.odds < RULED_OUT
            for top in down
            for old in earlier
        )

    def _rejoin(self, left: Left, down: list[Track]) -> list[Event]:
        tracks, places = self._tracks, range(1, len(left.heaps) + 1)
        if len(down) != len(places):
            return []
        down, since, half = _by_place(tracks, left, down), tracks.now + NEGLIGIBLE, len(places) // 2
        found = rejoin(tracks, left, list(zip(places, down, strict=True)), since)
        calls = found.calls(tracks.now)
        left, self._sides = left.after(calls), [player for player in Player for _ in range(half)]
        for place, player in found.lifted:
            self._packs[player] += 1
            self._packs[self._sides[places.index(int(place))]] -= 1
        self._buried.clear()
        for place, side, heap in zip(places, self._sides, found.heaps, strict=True):
            self._buried[side] += len(left.heaps[place]) - len(heap)
            self._packs[side] -= heap[-1].came == Came.STRAY  # nobody saw whose it was
        firsts = [left.heaps[place][-len(heap)] for place, heap in zip(places, found.heaps, strict=True)]
        matched = [1.0 if top.matched and not top.unseen else 0.5 * bool(found.doubt) for top in firsts]
        self._model = CaliforniaModel(tracks, [one.at for one in down], matched)
        self._begin(self._model, Piles(tuple(found.heaps)), since, places)
        assert self._play
        self._play.stall_called, self._counted = left.is_stalled, dict(self._packs) if left.is_counted else None
        self._estimate |= bool(left.doubt)
        self._has_seen, self._joined_late, self._resumed, self._down = True, False, None, []
        return calls

    def _start(self, down: list[Track], last: float) -> Event:
        again = bool(self._resumed and self._resumed.left.is_open)
        if self._resumed and again and self._resumed.way != Way.DEAL_AGAIN:  # or they have played on, unwatched
            self._estimate = self._joined_late = True
        if max(one.at.imag for one in down) - min(one.at.imag for one in down) < APART:
            # Each takes back those that they dealt.
            dealers = Counter(player for one in down for player in Player if one.by(player) > SURE)
            self._estimate |= any(2 * dealers[player] != len(down) for player in Player)
            down = sorted(down, key=lambda one: -one.by(Player.A))
        else:
            down = sorted(down, key=lambda one: -one.at.imag)
        half = len(down) // 2
        down = [one for side in (down[:half], down[half:]) for one in sorted(side, key=lambda one: one.at.real)]
        self._sides = [player for player in Player for _ in range(half)]
        tops = [Known((one.id,), one.id, None, last) for one in down]
        self._model = CaliforniaModel(self._tracks, [one.at for one in down], [0.5 * self._joined_late] * len(down))
        self._buried.clear()
        self._begin(
            self._model, table := Piles(tuple((top,) for top in tops)), last + NEGLIGIBLE, range(1, len(down) + 1)
        )
        self._won, self._joined_late, self._counted, self._down = None, False, None, []
        event = Event(t=last, called_at=self._tracks.now, type=EventType.ROUND_START, cards=self._left(table))
        evidence = Evidence(tops=tuple(map(self._tracks.name, tops)), dealt_again=again)
        return replace(event, estimate=self._estimate, evidence=evidence)

    def _abandon(self, play: Play) -> None:
        self._close(play)
        self._estimate = self._joined_late = not self._won
        self._gathered = NEVER

    def _close(self, play: Play) -> None:
        self._estimate = self._is_estimate(play) and not self._won
        self._packs = dict.fromkeys(Player, CARDS_EACH) if self._won else self._after_gathering(play.decoder.best)
        self._play, self._gathered, self._closed = None, self._tracks.now, self._tracks.now
        self._is_hidden = False

    def _follow(self, play: Play, calls: list[Event]) -> list[Event]:
        now, table = self._tracks.now, play.decoder.best
        if self._won and (calls := self._won.disproved_by(calls, now)):
            self._won, self._estimate = None, True
        assert self._model
        if play.decoder.chance(self._model.is_over) > SURE:
            calls += [] if self._won else self._count(play, now)
            self._close(play)
            return calls
        if not self._won and self._has_more_piles(table):
            self._play, self._estimate, self._joined_late = None, True, True
            self._has_seen = False
            return [*calls, notice(now, Notice.LOST_TRACK)]
        if self._won or play.caller.is_waiting:
            return calls
        estimate = self._is_estimate(play)
        if win := self._win(play, table.cards(), self._left(table), set() if estimate else set(Player), estimate):
            self._won = Won(win)
            return [*calls, win, *question_on(win)]
        return calls + self._stalemate(play, now)

    def _has_more_piles(self, table: Piles) -> bool:
        """Half of a deal, with the rest slow to come or hidden, was taken for the whole."""
        lying = (track for track in self._tracks.lying() if track.let_go)
        return len(table.piles) < max(PILES_IN_ALL) and len(_tops(lying)) > len(table.piles) + 2

    def _stalemate(self, play: Play, now: float) -> list[Event]:
        assert self._model
        table, matched = play.decoder.best, self._model.matched
        no_match = 1 - max(matched(table, pile, now, 0) for pile in range(len(table.piles)))
        call = play.stalemate(no_match)
        return [replace(call, cause=Cause(Why.NOTHING_TO_COVER)), *self._count(play, now)] if call else []

    def _count(self, play: Play, t: float) -> list[Event]:
        cards, estimate = self._after_gathering(play.decoder.best), self._is_estimate(play)
        if cards == self._counted:
            return []
        self._counted = cards
        return [
            Event(t=t, called_at=t, type=EventType.COUNT, cause=Cause(Why.GATHERED), cards=cards, estimate=estimate)
        ]

    def _left(self, table: Piles) -> dict[Player, int]:
        laid = Counter([*self._sides, *(card.owner for card in table.cards())])
        return {player: self._packs[player] - laid[player] - self._buried[player] for player in Player}

    def _after_gathering(self, table: Piles) -> dict[Player, int]:
        cards = {player: held + self._buried[player] for player, held in self._left(table).items()}
        for player, heap in zip(self._sides, table.piles, strict=True):
            cards[player] += len(heap)
        return cards

    def _is_estimate(self, play: Play) -> bool:
        cards = play.decoder.best.cards()
        is_sure = all(card.came != Came.STRAY for card in cards) and self._tracks.are_owners_sure(cards)
        return self._estimate or max(play.decoder.doubts) > MISCOUNTED or not is_sure


def _is_the_same_deal(tracks: Tracks, left: Left, down: list[Track]) -> bool:
    """Gathered cards go under the packs, so a new deal shows others."""
    return bool(down) and 2 * sum(left.shows(name_of(tracks, track)) for track in down) >= max(len(left.heaps), 1)


def _by_place(tracks: Tracks, left: Left, down: list[Track]) -> list[Track]:
    """A top that was called keeps its pile's number. The others take those that remain, A's side first."""
    places = {layer.card: place for place, heap in left.heaps.items() for layer in heap[-2:]}
    known = {places[name]: track for track in down if (name := name_of(tracks, track)) in places}
    others = iter(
        sorted((one for one in down if one not in known.values()), key=lambda one: (one.at.imag < 0, one.at.real))
    )
    return [known.get(place) or next(others) for place in range(1, len(down) + 1)]


def _holds_another(now: list[Track], before: list[Track]) -> bool:
    """A card that is hard to read is unlike every other, and even itself, so its track is asked first."""
    return any(all(new.id != old.id and new.odds @ old.odds < 0.5 for old in before) for new in now)


def _was_uncovered_late(down: list[Track]) -> bool:
    """The last card of the deal showed long after the rest, and not from its dealer's hand, so it may be a cover."""
    *_, before, last = sorted(down, key=lambda one: one.since)
    dealt = last.hands[last.at.imag < 0] if abs(last.at.imag) > SAME_PLACE else last.brought  # one line has no sides
    return last.since > before.since + (2 * BEAT_S) and dealt < 0.5


def _tops(lying: Iterable[Track]) -> list[Track]:
    """The latest card at each place."""
    tops: list[Track] = []
    for track in sorted(lying, key=lambda one: -one.since):
        if all(abs(track.at - top.at) > _SAME_PILE for top in tops):
            tops.append(track)
    return tops
