"""Follows a match of Spit: waits for each deal, calls stalemates and the end of the round, and settles the race."""

from copy import copy
from dataclasses import replace
from functools import partial

from referee.judging import priors
from referee.judging.cards import LANDS_BEFORE_SEEN_S, Came, Known
from referee.judging.centre import landed_at
from referee.judging.events import Event, EventType, Notice, breach, notice, withdrawal
from referee.judging.evidence import Evidence
from referee.judging.interrupted import Interrupted
from referee.judging.openings import Opening
from referee.judging.rejoining import centre_tops, name_of, objections, rejoin
from referee.judging.spit import unwatched
from referee.judging.spit.deal import DealJudge, as_dealt, row_of
from referee.judging.spit.finish import Ended, what_next
from referee.judging.spit.model import SpitModel
from referee.judging.spit.openings import openings
from referee.judging.spit.position import Position
from referee.judging.spit.score import Score
from referee.judging.spit.slaps import Slaps
from referee.judging.spit.table import Lone, SpitTable
from referee.judging.standing import Standing
from referee.judging.tally import UNKNOWN, Laid, Tally
from referee.judging.tracks import LONG_S
from referee.judging.umpire import Play, Umpire
from referee.rules.cards import Pile, Player
from referee.rules.causes import Cause, Why
from referee.rules.house import Rules
from referee.rules.spit.match import Finish, has_race, wins_outright
from referee.rules.spit.round import check_slap
from referee.slap.race import Ending
from referee.tracking.observations import NEVER, STILL_THERE, Observation, Track

_BARE_S = (0.12, 0.8)  # a centre that shows no card for this long is empty: in plain view, and with an arm over it
_HIDES_A_ROUND_S = 2.5  # the same for an arm over the centre, where the piles of an interrupted round should lie
_GATHERED_S = 1.5
_STALL_S = 0.4  # how long a stalemate must stand
_UNSURE_STALL_S = 2.0
_TAKEN_IN_S = 1.0  # players need this long to see that nothing fits, so a hand that stops sooner was only spitting
_SITTING_S = 5.0
_STILL_THE_LAST_S = 6.0  # a row that empties long after its last play was picked up, not cleared
_ON_ITS_WAY_S = 0.5


class SpitUmpire(Umpire):
    def __init__(self, rules: Rules, a_has: int | None = None) -> None:
        super().__init__(rules)
        self._score, self._slaps = Score(rules, a_has), Slaps()
        self._deal = DealJudge(rules, self._score)
        self._before = copy(self._score), False  # and whether a round was under way, before this one was taken up
        self._model: SpitModel | None = None
        self._ended: Ended | None = None  # until the piles are shared out
        self._last_end: Ended | None = None  # for as long as it may be withdrawn
        self._left_off = NEVER  # when the last round ended or was lost; its cards are no new deal
        self._is_interrupted = self._is_dealt = False
        self._centre_seen: float | None = None  # when a card last lay there
        self._bare_since: float | None = None

    @property
    def motion_since(self) -> float | None:
        return self._slaps.motion_since(self._ended.ending if self._ended else None)

    def judge(self, observation: Observation) -> list[Event]:
        self._slaps.see(observation, in_play=self._play is not None)
        calls = super().judge(observation)
        self._slaps.hear(calls)
        return calls

    def _judge(self, observation: Observation) -> list[Event]:
        racing = self._ended
        if self._has_ended_unwatched():
            return self._settle_unwatched(observation.t) + super()._judge(observation)
        calls = super()._judge(observation)
        if (ended := self._last_end) and observation.layout and ended.is_belied(self._tracks, observation.layout):
            return [*calls, self._go_on_after_all(ended, observation.t)]
        return calls + (self._race(racing, observation) if racing else [])

    def take_up(self, standing: Standing) -> None:
        self._last_end = None
        if not standing.assumed:
            self._score.take_up(standing.round, standing.cards[Player.A], standing.estimate)

    def openings(self) -> list[Opening]:
        if self._play is None or self._is_lost or self._ended:
            return []
        return list(openings(self._tracks, table := self._play.decoder.best, self._position(table)))

    def _is_following(self) -> bool:
        return bool(self._play or self._is_dealt) and not self._ended

    def _doubt(self, play: Play) -> int:
        return play.decoder.doubt

    @property
    def _open_round(self) -> Interrupted | None:
        """The round that was interrupted, until its piles are shared out."""
        return self._resumed if self._resumed and self._resumed.left.is_open else None

    def _has_ended_unwatched(self) -> bool:
        if not (open_round := self._open_round) or self._play or self._ended:
            return False
        about = self.rules, self._score, open_round
        return unwatched.is_over(*about) or (self._is_dealt and unwatched.was_played_out(*about))

    def _settle_unwatched(self, now: float) -> list[Event]:
        assert self._resumed
        self._is_interrupted, self._deal = False, DealJudge(self.rules, self._score)
        return unwatched.settle(self.rules, self._score, self._resumed.left, now)

    def _wait(self, observation: Observation) -> list[Event]:
        layout, tracks, t = observation.layout, self._tracks, observation.t
        assert layout
        if self._ended:
            return []
        middle = sorted((one for one in tracks.lying() if layout.is_in_centre(one.at)), key=lambda one: one.since)
        rows = {player: row_of(tracks, layout, player, t) for player in Player}
        # A card that is dealt to the slot where it lay in the last round may keep its track.
        are_new = all(2 * sum(track.since > self._left_off for track in row) > len(row) for row in rows.values())
        if not middle:
            is_covered = any(over > 0.1 for hand in observation.hands.values() for over in hand.over)
            self._bare_since = (self._bare_since or t) if all(rows.values()) and are_new else None
            bare_s = _HIDES_A_ROUND_S if is_covered and self._open_round else _BARE_S[is_covered]
            self._is_dealt = self._bare_since is not None and (self._is_dealt or t > self._bare_since + bare_s)
            return self._deal.wait(tracks, observation, t) if self._is_dealt else []
        self._bare_since = None
        if not any(track.let_go for track in middle):
            return []
        if self._is_dealt:
            # The card that landed first may still be under its hand, and not yet count as lying there.
            there = (one for one in tracks.faces.values() if one.gone == STILL_THERE and layout.is_in_centre(one.at))
            return self._open(observation, min(one.since for one in there))
        if len(middle) < 2 and t < middle[0].since + _BARE_S[1]:
            return []
        if self._resumed and self._resumed.awaits_gathering(name_of(tracks, track) for track in middle):
            return []
        if open_round := self._open_round:
            return self._rejoin(observation, open_round)
        is_another = are_new and middle[0].since > self._left_off and all(rows.values())
        if (
            self._is_interrupted
            or self._left_off == NEVER
            or (is_another and sum(map(len, rows.values())) > self.rules.stockpiles)
        ):
            return self._join(observation, middle)
        return []

    def _open(self, observation: Observation, spat: float) -> list[Event]:
        assert observation.layout
        self._before = copy(self._score), self._is_interrupted
        if again := self._open_round:
            unwatched.deal_again(self.rules, self._score, again)
        elif self._is_interrupted:
            self._score.skip_round()
        calls = self._deal.judge(spat, observation.t)
        a, b = (as_dealt(row_of(self._tracks, observation.layout, player, spat), player) for player in Player)
        self._start(observation, SpitTable(a, b, ((), ())), spat, saw_the_deal=True)
        return [self._score.start(spat - LANDS_BEFORE_SEEN_S, observation.t, again=bool(again)), *calls]

    def _join(self, observation: Observation, middle: list[Track]) -> list[Event]:
        assert observation.layout
        t, piles = observation.t, self._tracks.piles
        tops = {
            min((0, 1), key=lambda n: abs(piles[n] - track.at)): track
            for track in sorted(middle, key=lambda one: one.on_top)
        }
        heaps = tuple((Known((top.id,), top.id, None, landed_at(top)),) if (top := tops.get(n)) else () for n in (0, 1))
        a, b = (as_dealt(row_of(self._tracks, observation.layout, player, t + 1e-6), player) for player in Player)
        self._before = copy(self._score), self._is_interrupted
        self._resumed = None
        self._score.join_late()
        self._start(observation, SpitTable(a, b, heaps), t + 1e-6, saw_the_deal=False)
        joined = notice(t, Notice.FOUND_TABLE, Cause(Why.IN_PLAY))
        return [replace(joined, evidence=Evidence(doubt=UNKNOWN))]

    def _rejoin(self, observation: Observation, resumed: Interrupted) -> list[Event]:
        """The calls so far say what lies under the tops."""
        assert observation.layout
        tracks, score, t, left = self._tracks, self._score, observation.t, resumed.left
        if (refusal := objections(tracks, observation.layout, resumed)) is not None:
            return refusal
        tops, since = centre_tops(tracks, observation.layout, left, tracks.piles)
        can_spit = [player for player in Player if left.tally.by(player, spat=True) < score.reserve(player).stop - 1]
        found = rejoin(tracks, left, tops, since, can_spit)
        calls = found.calls(t, is_stalled=left.is_stalled)
        left = left.after(calls)
        score.earlier = left.tally
        for pile, heap in zip(Pile, found.heaps, strict=True):
            if heap and (owner := heap[-1].owner):  # it is owed, so the stories count it
                score.earlier = score.earlier.without(Laid(owner, pile))
        lone = None
        if spit := left.lone_spit:
            lone = Lone(Known((), None, spit[0], t, Came.SPAT), list(Pile).index(spit[1]), None, ())
        a, b = (as_dealt(row_of(tracks, observation.layout, player, since), player) for player in Player)
        self._start(observation, SpitTable(a, b, tuple(found.heaps), lone), since, saw_the_deal=False)
        assert self._play
        self._play.stall_called = left.is_stalled
        return calls

    def _start(self, observation: Observation, table: SpitTable, since: float, saw_the_deal: bool) -> None:
        assert observation.layout
        self._model = SpitModel(self._tracks, self._score, observation.layout.rows, saw_the_deal)
        self._begin(self._model, table, since, list(Pile))
        self._is_interrupted = self._is_dealt = False
        self._centre_seen, self._last_end = observation.t, None

    def _abandon(self, play: Play) -> None:
        self._deal = DealJudge(self.rules, self._score)
        if self._ended or self._open_round:
            return
        if sum(card.owner is not None for heap in play.heaps for card in heap) < 2:  # it was no round after all
            self._score.go_back_to(self._before[0])
            self._is_interrupted = self._before[1]
        else:
            self._score.earlier, self._is_interrupted, self._left_off = self._tally(play), True, self._tracks.now

    def _follow(self, play: Play, calls: list[Event]) -> list[Event]:
        assert self._seen and self._seen.layout
        now, layout = self._tracks.now, self._seen.layout
        if self._ended:  # a card that was on its way still counts
            return [
                call for call in calls if call.type == EventType.PLAY and call.t < self._ended.ending.by + _ON_ITS_WAY_S
            ]
        if any(layout.is_in_centre(track.at) for track in self._tracks.lying()):
            self._centre_seen = now
        elif now > max(self._centre_seen or now, self._tracks.blind) + _GATHERED_S:
            return calls + self._interrupt(now)
        calls += self._heard(play, self._deal.second_look(play.decoder.best, now) + self._early_slap(play, now))
        return calls + (self._last_card(play, now) or self._stalemate(play, now))

    def _position(self, table: SpitTable) -> Position:
        assert self._model
        return Position(self._tracks, self._model.depths, table)

    def _last_card(self, play: Play, now: float) -> list[Event]:
        position = self._position(play.decoder.best)
        for player in Player:
            if not (last := position.last_play(player)):
                continue
            pile, card, on = last
            t = max(card.t, position.let_off(player))
            if now - t < _STILL_THE_LAST_S:
                chance = play.decoder.chance(partial(self._cleared_about, player, card.t))
                if chance * self._slaps.odds_over(t) > (1 - chance) * priors.CLEARED:
                    by = t + LANDS_BEFORE_SEEN_S
                    if t > card.t:  # they were let off, and laid no card just now
                        return self._end(play, Ending(player, None, by, by))
                    return self._end(play, Ending(player, list(Pile)[pile], min(self._tracks.on_top(on), by), by))
        return []

    def _cleared_about(self, player: Player, t: float, table: SpitTable) -> float:
        """A story in which the row was cleared at quite another time says nothing for that ending."""
        last = (position := self._position(table)).last_play(player)
        return position.cleared(player) if last and abs(last[1].t - t) < LONG_S else 0

    def _stalemate(self, play: Play, now: float) -> list[Event]:
        assert self._model
        decoder, table = play.decoder, play.decoder.best
        in_view = any(self._tracks.on_top(top) > now - 0.7 for top in table.tops)
        is_spitting = table.lone and self._model.spits.has_a_reserve(table, table.lone.card.owner.opponent) > 0.4

        def is_stuck(face_down: float) -> bool:
            """A slot counts as holding a face-down card if that is likelier than `face_down`."""
            chance = decoder.chance(lambda one: self._position(one).stalled(face_down))
            return priors.stuck(chance, play.idle_s(now)) > priors.STUCK

        if play.caller.is_waiting or is_spitting or not is_stuck(0.7):
            play.stalled_since = None
            was_left_alone = any(table.row(top.owner.opponent).was_asked for top in table.tops if top.came == Came.SPAT)
            return [] if is_spitting or was_left_alone else self._sitting(play, now)
        since = play.stalled_since = play.stalled_since or now
        if play.stall_called or not in_view or now < max(play.quiet_until, since + _STALL_S):
            return []
        if is_stuck(0.12):
            play.stall_called = True
            is_final = all(self._model.spits.has_a_reserve(table, player) < 0.01 for player in Player)
            over = max(since, *(top.t + _TAKEN_IN_S for top in table.tops))
            ends = self._end(play, Ending(None, None, over, over)) if is_final else []
            return [Event(t=since, called_at=now, type=EventType.STALEMATE), *ends]
        if now < since + _UNSURE_STALL_S:
            return []
        play.stall_called = True
        return [replace(notice(since, Notice.NO_PLAY), called_at=now)]

    def _sitting(self, play: Play, now: float) -> list[Event]:
        since = max([play.stirred, *(card.t for card in play.decoder.best.cards())])
        if play.stall_called or now < since + _SITTING_S or not self._position(play.decoder.best).has_surely_a_move():
            return []
        play.stall_called = True
        return [replace(notice(since, Notice.STILL_A_MOVE), called_at=now)]

    def _early_slap(self, play: Play, now: float) -> list[Event]:
        """Only its sound tells a hand on the pile from one hovering above it."""
        assert self._model
        stop, tracks, table = self._slaps.lone_slap(), self._tracks, play.decoder.best
        if stop is None or stop.t < tracks.blind + 1 or play.caller.is_waiting:
            return []
        heap, row = table.piles[list(Pile).index(stop.pile)], table.row(stop.player)
        same_top = heap and heap[-1].t < stop.t - 0.4 and tracks.on_top(heap[-1]) > stop.t + 0.2
        same_row = not row.in_hand and all(card.t < stop.t - 0.5 for card in (*row.tops, *row.lost))
        both_have_cards = all(any(tracks.seen(top) > stop.t for top in table.row(p).tops) for p in Player)
        could_spit = any(self._model.spits.has_a_reserve(table, player) > 0.9 for player in Player)
        can_go_on = could_spit or self._position(table).has_surely_a_move()
        verdict = check_slap(is_row_cleared=not both_have_cards, can_move_or_spit=can_go_on)
        return [breach(stop.t, now, stop.player, verdict)] if same_top and same_row and verdict.is_foul else []

    def _end(self, play: Play, ending: Ending) -> list[Event]:
        calls, now = play.caller.calls(play.decoder.stories, at_once=True), self._tracks.now
        score = copy(self._score)
        score.earlier, (finish, _) = self._tally(play), self._finish(play, ending)
        # A card that was read through the fingers has only just landed, and the old top showed until `after`.
        t = min(max((ending.after + ending.by) / 2, ending.by - LANDS_BEFORE_SEEN_S), now)
        cause = what_next(self.rules, finish)
        call = Event(t=t, called_at=now, type=EventType.ROUND_END, player=ending.finisher, cause=cause)
        played = [self._tracks.odds(card) for heap in play.heaps for card in heap if card.tracks]
        self._ended = self._last_end = Ended(ending, play, finish, call, score, played)
        return [*calls, call]

    def _go_on_after_all(self, ended: Ended, now: float) -> Event:
        """The stories were wrong about that row, so the round is joined afresh."""
        self._score.go_back_to(ended.score)
        self._ended = self._last_end = self._play = None
        self._is_interrupted, self._left_off = True, now
        return withdrawal(ended.call, now)

    def _finish(self, play: Play, ending: Ending) -> tuple[Finish, int]:
        assert self._model
        table, score, tally, in_rows = play.decoder.best, self._score, self._tally(play, ending.by + _ON_ITS_WAY_S), {}
        for player in Player:
            row, spat = table.row(player), tally.by(player, spat=True)
            in_rows[player] = sum(len(slot.faces) for slot in row.slots) + round(
                sum(self._model.depths.more(table, player))
            )
            if row.has_no_reserve and tally.is_clean and not score.misdealt:
                score.learn(player, lambda deal: deal.reserve == spat, for_certain=not row.was_asked)  # noqa: B023
        return score.finish(tally, ending.finisher, in_rows | ({ending.finisher: 0} if ending.finisher else {}))

    def _tally(self, play: Play, by: float = STILL_THERE) -> Tally:
        assert self._model
        table, counts = play.decoder.best, self._model.counts
        cards = [
            (card, pile)
            for pile, heap in zip(Pile, table.piles, strict=True)
            for card in heap
            if card.owner and card.t < by
        ]
        strays = tuple(pile for card, pile in cards if card.came == Came.STRAY)
        # A card that was played unseen breaks the run of ranks, so a missing one is in the centre only if that broke.
        unseen_until = by if strays else self._tracks.long_blind
        disagree = play.decoder.chance(lambda other: counts(other) == counts(table)) < 0.8
        return self._score.earlier + Tally(
            tuple(Laid(card.owner, pile, card.came == Came.SPAT) for card, pile in cards),
            strays,
            tuple(player for player in Player for card in table.row(player).lost if card.t < unseen_until),
            play.decoder.doubt + disagree + max(len(strays), play.caller.gave_up),
        )

    def _race(self, ended: Ended, observation: Observation) -> list[Event]:
        ending, now = ended.ending, observation.t
        if wins_outright(self.rules, ended.finish):
            return [self._settle(ended, None, None, ending.by, now)]
        if has_race(self.rules, ended.finish):
            if race := self._slaps.race(ending):
                return [race.call, self._settle(ended, race.call.player, race.call.pile, race.call.t, now)]
        elif pile := self._slaps.chosen(ending):
            return [self._settle(ended, ending.finisher, pile, now, now)]
        return [self._settle(ended, None, None, ending.by, now)] if self._slaps.is_too_late(ending) else []

    def _settle(self, ended: Ended, first: Player | None, pile: Pile | None, t: float, now: float) -> Event:
        finish = self._finish(ended.play, ended.ending)
        self._ended, self._play, self._left_off, self._deal = None, None, now, DealJudge(self.rules, self._score)
        count = self._score.settle(*finish, first, pile, min(t, now))
        self._last_end = None if count.type == EventType.WIN else self._last_end  # the match is closed
        return replace(count, called_at=now)
