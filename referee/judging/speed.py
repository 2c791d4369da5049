"""Speed. The hands are hidden, so the referee judges plays and counts cards, and never claims a stalemate."""

import math
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from referee.judging import centre, hidden_hands, likelihood, priors
from referee.judging.cards import Action, Came, Known, Step, Threshold, key_of
from referee.judging.centre import Heap
from referee.judging.events import Event, EventType, Notice, notice
from referee.judging.interrupted import Interrupted, Way
from referee.judging.openings import Do, Opening, plain_quad
from referee.judging.play import Play
from referee.judging.rejoining import centre_tops, name_of, objections, rejoin
from referee.judging.scales import BEAT_S, LONG_S, LOOK_S, MOMENT_S, NEGLIGIBLE, SIDE_BY_SIDE, TRIP_S, WELL_SEEN
from referee.judging.standing import Standing
from referee.judging.tracks import MISCOUNTED, Tracks
from referee.judging.umpire import Umpire
from referee.judging.visits import Sign
from referee.judging.winning import OUT_BY, Won, question_on
from referee.rules.cards import RANKS, SIDE, Pile, Player
from referee.rules.causes import Cause, Why
from referee.rules.house import Rules, playable
from referee.rules.speed import HAND, cards_each
from referee.tracking.layout import Layout
from referee.tracking.observations import NEVER, STILL_THERE, Observation, Shows, Track

_DRAW_PILES = 1.4  # card widths from the line of the centre piles, at the least


class SpeedTable(NamedTuple):
    piles: tuple[Heap, ...]
    gathered: Heap = ()  # taken from the centre to be shuffled
    lone: Action | None = None  # a turned card that has no partner so far, and so is not yet called
    taken_back: float = NEVER  # when a card last was

    def cards(self) -> Heap:
        return self.piles[0] + self.piles[1]

    def key(self) -> Hashable:
        return *map(key_of, self.piles), key_of(self.gathered), self.lone

    def with_pile(self, pile: int, heap: Heap) -> "SpeedTable":
        return SpeedTable((self.piles[0], heap) if pile else (heap, self.piles[1]), *self[1:])

    def last_turn(self) -> float:
        """When a card last came from each side pile at once."""
        first, second = sorted(max((c.t for c in heap if c.came == Came.SPAT), default=NEVER) for heap in self.piles)
        return first if second < first + BEAT_S else NEVER

    def played(self, player: Player) -> list[Known]:
        return [c for c in self.gathered + self.cards() if c.owner == player and c.came in (Came.PLAYED, Came.STRAY)]


class SpeedModel:
    def __init__(self, tracks: Tracks) -> None:
        self._tracks = tracks

    def counts(self, table: SpeedTable) -> Hashable:
        return tuple(len(table.played(player)) for player in Player)

    def explain(self, table: SpeedTable, track: Track, threshold: Threshold) -> Iterator[Step[SpeedTable]]:
        yield Step(hidden_hands.passing(self._tracks, track, table.cards()), table)
        bare = sum(centre.has_been_gathered(self._tracks, heap, track.since) for heap in table.piles)
        ways = [Step(priors.ODD ** max(bare - 1, 0), table)]
        if bare:
            ways.append(Step(priors.ODD ** (2 - bare), SpeedTable(((), ()), table.gathered + table.cards())))
        for way in ways:
            yield from map(way.then, self._lands(way.table, track, threshold.after(way.chance)))

    def _lands(self, table: SpeedTable, track: Track, threshold: Threshold) -> Iterator[Step[SpeedTable]]:
        tracks = self._tracks
        novelty = tracks.novelty(table.cards(), track)
        # Two cards that end a long pause together were both overlooked.
        earlier = centre.landed_at(track) - LOOK_S
        before = [tuple([card for card in heap if card.t < earlier]) for heap in table.piles]
        seems_stuck = track.since > self._last_stirred(table, before) + 2 * BEAT_S > NEVER
        for near, pile in centre.nearby(track.at, tracks.piles[1:-1]):
            heap = table.piles[pile]
            new = near * novelty * centre.covers(tracks, heap, track)
            steps = [(near, step) for step in centre.seen_again(tracks, heap, pile, track)]
            play = new * (priors.FOUL if table.lone else 1)  # nobody plays before both cards have been turned
            steps += [
                (play * (priors.OVERLOOKED if seems_stuck and not step.table[-1].goes_back else 1), step)
                for step in hidden_hands.from_a_hand(
                    tracks, table.piles, pile, track, tracks.choice, threshold.after(play)
                )
            ]
            for times, step in steps:
                if threshold.admits(times * step.chance):
                    after = table._replace(taken_back=track.since) if len(step.table) < len(heap) else table
                    yield Step(times * step.chance, after.with_pile(pile, step.table), step.actions)
            if threshold.admits(2 * new * priors.TURN_TOO * max(likelihood.from_a_side_pile(max(track.turned)), 1)):
                yield from (Step(new, table).then(self._turned(table, pile, track, player)) for player in Player)

    def elapse(self, table: SpeedTable, t: float) -> list[Step[SpeedTable]]:
        lone = table.lone
        if lone is None or t <= lone.t + BEAT_S:
            return [Step(1.0, table)]
        pile, table = int(not lone.pile), table._replace(lone=None)
        other = table.piles[pile]
        if other and self._tracks.visit(other[-1], lone.t + MOMENT_S).sign == Sign.STAYED:
            return [Step(priors.RARE, table, (lone,))]
        partner = Known((), None, lone.player and lone.player.opponent, lone.t, Came.SPAT)  # its pile was hidden
        return [Step(priors.ODD, table.with_pile(pile, (*other, partner)), (lone,))]

    def _turned(self, table: SpeedTable, pile: int, track: Track, player: Player) -> Step[SpeedTable]:
        t, heap, lone = centre.landed_at(track), table.piles[pile], table.lone
        hand = (
            centre.by_hand(track, player)
            / 2
            * (likelihood.from_a_side_pile(track.turned[player == Player.B]) if heap else 1)
        )
        card = Known((track.id,), track.id, player, t, Came.SPAT)
        turned, action = table.with_pile(pile, (*heap, card)), Action(EventType.SPIT, t, player, card, pile)
        if lone and lone.pile != pile:
            together = math.exp(-abs(t - lone.t) / BEAT_S * 2)
            hand *= 2 * (priors.ODD if player == lone.player else 1)
            return Step(hand * together * priors.TURN_TOO, turned._replace(lone=None), (lone, action))
        last = self._last_stirred(table, table.piles)
        # It takes a beat to agree that nobody can play.
        chance = priors.SPIT * priors.RARE ** min(max(1 - (t - last - TRIP_S) / LONG_S, 0), 1) if heap else 1
        return Step(hand * chance, turned._replace(lone=action), (lone,) if lone else ())

    def _last_stirred(self, table: SpeedTable, piles: Iterable[Heap]) -> float:
        return max([table.taken_back] + [self._topped(heap) for heap in piles if heap])

    def _topped(self, heap: Heap) -> float:
        """When its top card came. On a pile that was long hidden, that may have been well before it showed."""
        t = heap[-1].t
        return min(t, self._tracks.visit(heap[-2], t).began + LONG_S) if len(heap) > 1 else t


class SpeedUmpire(Umpire):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._dealt = dict.fromkeys(Player, cards_each(rules))  # less what was played before the table was last found
        self._estimate = False
        self._won: float | None = None
        self._win_stands: Won | None = None  # while that game's piles lie there
        self._ran_out: dict[Player, float] = {}  # when each draw pile was seen to
        self._was_ready = NEVER  # when a deal was last in view, with no card called so far
        self._counted = NEVER  # when the side piles were turned, at the last count

    def take_up(self, standing: Standing) -> None:
        self._dealt = {player: self._dealt[player] + standing.miscounted[player] for player in Player}
        self._estimate, self._won, self._win_stands = standing.estimate, None, None

    def play_by(self, rules: Rules) -> None:
        more = cards_each(rules) - cards_each(self.rules)
        self._dealt = {player: count + more for player, count in self._dealt.items()}
        super().play_by(rules)

    def openings(self) -> list[Opening]:
        found = []
        for top in [heap[-1] for heap in self._play.heaps if heap] if self._play and not self._won else ():
            if (quad := plain_quad(self._tracks, top)) is not None:
                name = self._tracks.name(top)
                fits = {card.rank for card in playable(self.rules)[name]}
                red = not name.is_red if self.rules.alternating_colours and not name.is_joker else None
                found.append(Opening(Do.FIT, None, quad, None, tuple(rank for rank in RANKS if rank in fits), red))
        return found

    def _is_following(self) -> bool:
        return bool(self._play) and not self._won

    def _doubt(self, play: Play) -> int:
        return int(self._is_estimate(play))

    def _open_cards(self) -> Iterable[Track]:
        """A camera above often sees into the players' hands."""
        laid = {card.rest for card in self._cards()}
        return (track for track in self._tracks.lying() if track.id in laid)

    def _wait(self, observation: Observation) -> list[Event]:
        assert observation.layout
        tracks, t = self._tracks, observation.t
        middle = [one for one in tracks.lying() if observation.layout.is_in_centre(one.at)]
        if self._won and not self._is_new_game():
            return []
        resumed = self._resumed if self._resumed and self._resumed.left.is_open else None
        may_be_over = resumed or min(self._dealt.values()) <= HAND
        is_dealt_again = resumed and resumed.way == Way.DEAL_AGAIN
        if resumed and resumed.awaits_gathering(name_of(tracks, track) for track in middle):
            return []
        if self._won or is_dealt_again or (not middle and self._is_new_game() and may_be_over):
            self._dealt, self._won, self._estimate = dict.fromkeys(Player, cards_each(self.rules)), None, False
        elif resumed:
            return self._rejoin(observation.layout, resumed) if middle else []
        self._resumed = self._win_stands = None
        # The deal may show too few backs to be known, so the layout is found only as its first two cards are turned.
        first = min((track.since for track in tracks.faces.values()), default=t)
        was_watched = any(back.since < first - BEAT_S for back in tracks.others.values() if back.shows == Shows.BACK)
        was_watched &= self._began < first  # or these are the last cards of the game before
        was_watched |= first < self._was_ready + BEAT_S  # the table was found afresh just as they were turned
        middle = [] if was_watched and t - first < 2 * BEAT_S and not self._estimate else middle
        tops = self._first_tops(observation.layout) if middle else {}
        heaps = tuple((Known((top.id,), top.id, None, top.since),) if (top := tops.get(n)) else () for n in (0, 1))
        since = (
            max(top.since for top in tops.values()) + NEGLIGIBLE if tops else max(first, t - 2 * BEAT_S) - 2 * LOOK_S
        )
        self._begin(SpeedModel(tracks), SpeedTable(heaps), since, list(Pile))
        self._estimate, self._ran_out = self._estimate or bool(middle), {}
        return [notice(t, Notice.FOUND_TABLE, Cause(Why.IN_PLAY if middle else Why.READY))]

    def _rejoin(self, layout: Layout, resumed: Interrupted) -> list[Event]:
        tracks, left = self._tracks, resumed.left
        if (refusal := objections(tracks, layout, resumed)) is not None:
            return refusal
        tops, since = centre_tops(tracks, layout, left, tracks.piles[1:-1])
        found = rejoin(tracks, left, tops, since)
        for _, player in found.lifted:
            self._dealt[player] += 1
        self._begin(SpeedModel(tracks), SpeedTable(tuple(found.heaps)), since, list(Pile))
        self._estimate, self._resumed = self._estimate or bool(left.doubt or found.doubt), None
        return found.calls(tracks.now)

    def _first_tops(self, layout: Layout) -> dict[int, Track]:
        """What lay on each pile a moment ago. Cards go on landing while the table is being found."""
        tracks, tops = self._tracks, dict[int, Track]()
        lay = (one for one in tracks.faces.values() if one.is_settled and not one.held and layout.is_in_centre(one.at))
        for track in sorted(lay, key=lambda one: one.since):
            pile = min((0, 1), key=lambda n: abs(tracks.piles[n + 1] - track.at))
            if track.gone > tracks.now - BEAT_S and (pile not in tops or track.since < tracks.now - BEAT_S):
                tops[pile] = track
        return tops

    def _is_new_game(self) -> bool:
        """Both centre cards lie face down, and no face shows."""
        backs = [back.at for back in self._tracks.lying(Shows.BACK) if back.since > (self._won or NEVER)]
        return not any(self._tracks.lying()) and all(
            any(abs(at - pile) < SIDE_BY_SIDE for at in backs) for pile in self._tracks.piles[1:-1]
        )

    def _abandon(self, play: Play) -> None:
        if any(card.came == Came.DEALT for card in play.decoder.best.cards()) or play.caller.has_spoken:
            self._dealt, self._estimate = self._left(play.decoder.best), self._is_estimate(play)
        else:
            self._was_ready = self._tracks.now

    def _follow(self, play: Play, calls: list[Event]) -> list[Event]:
        now, table = self._tracks.now, play.decoder.best
        if self._win_stands and not table.gathered and (disproof := self._win_stands.disproved_by(calls, now)):
            self._won, self._win_stands, self._estimate, calls = None, None, True, disproof
        if self._won or all(centre.has_been_gathered(self._tracks, heap, now) for heap in table.piles):
            if self._is_new_game():  # the end of the last one may have been missed
                self._won, self._play = self._won or max(map(self._tracks.seen, table.cards())), None
            return [] if self._won else calls
        self._estimate = self._estimate or hidden_hands.has_lost_a_card(self._tracks)
        if (turned := table.last_turn()) > self._counted + BEAT_S and not play.caller.is_waiting:
            self._counted = turned
            self._was_not_over(table, turned)
            cards, estimate = self._left(table, turned), self._is_estimate(play)
            calls.append(Event(t=now, called_at=now, type=EventType.COUNT, cards=cards, estimate=estimate))
        if plays := [call.t for call in calls if call.type in (EventType.PLAY, EventType.ILLEGAL)]:
            self._was_not_over(table, max(plays) - BEAT_S)
        self._watch_draw_piles()
        if win := self._win(play, table.gathered + table.cards(), *self._held(play), self._is_estimate(play)):
            self._won, self._win_stands = now, Won(win)
            return [*calls, win, *question_on(win)]
        return calls

    def _watch_draw_piles(self) -> None:
        tracks = self._tracks
        backs = [
            one for one in tracks.others.values() if one.shows == Shows.BACK and one.let_go and one.weight > WELL_SEEN
        ]
        for player, side in SIDE.items():
            piles = [back for back in backs if back.at.imag * side > _DRAW_PILES]
            if any(pile.gone == STILL_THERE for pile in piles):
                self._ran_out.pop(player, None)
                continue
            for pile in piles:
                if any(one.shows == Shows.NOTHING for one in tracks.beneath(pile.at, pile.seen)):
                    self._ran_out[player] = max(pile.gone, self._ran_out.get(player, NEVER))

    def _held(self, play: Play) -> tuple[dict[Player, int], set[Player]]:
        """What each holds, and for whom that is exact. A draw pile that is seen to run out starts the count afresh."""
        table = play.decoder.best
        left, exact = self._left(table), set[Player]()
        if not self._is_estimate(play):
            return left, set(Player)
        for player, since in self._ran_out.items():
            in_hand = HAND - sum(card.t > since for card in table.played(player))
            # The pile may only have been picked up, so the count from the deal must roughly agree.
            if 0 <= left[player] - in_hand <= OUT_BY and self._is_sure_since(play, since):
                left[player] = in_hand
                exact.add(player)
            else:
                left[player] = min(left[player], in_hand)
        return left, exact

    def _was_not_over(self, table: SpeedTable, t: float) -> None:
        """Both still held a card then. If the count says not, the other's plays were taken for theirs."""
        left = self._left(table, t)
        going_back = [
            heap[-1].owner for heap in table.piles if heap and self._tracks.must_go_back(heap[-1]) and heap[-1].t < t
        ]
        for player in Player:
            if (short := 1 - left[player] - going_back.count(player)) > 0:
                self._dealt[player] += short
                self._dealt[player.opponent] -= max(min(short, left[player.opponent] - 1), 0)
                self._estimate = True

    def _left(self, table: SpeedTable, by: float = STILL_THERE) -> dict[Player, int]:
        return {player: self._dealt[player] - sum(card.t < by for card in table.played(player)) for player in Player}

    def _is_estimate(self, play: Play) -> bool:
        return self._estimate or max(play.decoder.doubts) > MISCOUNTED or not self._is_sure_since(play, NEVER)

    def _is_sure_since(self, play: Play, t: float) -> bool:
        """Every card since then was seen, and so was whose it was."""
        cards = [card for card in play.decoder.best.gathered + play.decoder.best.cards() if card.t > t]
        is_clean = all(card.came != Came.STRAY and card.tracks for card in cards)
        piled = ((under, card) for heap in play.heaps for under, card in pairwise(heap) if card.t > t)
        is_clean &= all(
            self._tracks.visit(under, card.t).out_of_sight_s < LONG_S for under, card in piled
        )  # or some went by unseen
        is_clean &= not self._tracks.deck.is_muddled  # or a jack that is laid on a queen may pass for that queen
        return is_clean and self._tracks.are_owners_sure(card for card in cards if card.came == Came.PLAYED)
