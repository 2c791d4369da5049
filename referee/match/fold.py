"""Folds a log into the match's state. A live match and a saved one go through this same code."""

from collections import defaultdict, deque
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace

from referee.judging.events import (
    Event,
    EventType,
    Notice,
    is_pardon,
    is_unfollowed,
    resumes_the_round,
    takes_back_an_ending,
    withdraws,
)
from referee.match.clock import PlayClock
from referee.match.corrections import (
    AddCall,
    ChangeCard,
    ChangePlayer,
    ChangeRule,
    ConfirmResult,
    Correction,
    EndMatch,
    FixCount,
    NameWinner,
    Overturn,
    Undo,
)
from referee.match.endings import EarlyEnd, confirmation, outlasts_the_match
from referee.match.lapses import Review
from referee.match.log import Entry, Setup, Sitting, Told
from referee.match.pack_counts import PackCounts
from referee.match.piles import BY_A_PLAYER, LAID, PLAYED, Piles, as_judged
from referee.match.ruling import Ruling
from referee.match.spit_counts import SpitCounts
from referee.match.state import Call, Corrected, MatchState
from referee.rules.cards import Player
from referee.rules.causes import Cause, Setting, Why
from referee.rules.formats import End, has_rounds
from referee.rules.house import Game
from referee.rules.verdicts import LEGAL

_LATEST_S = 1e6  # older logs may hold an added call at a time too large to print


class Fold:
    """A correction reaches back to its call, so a log with a new one is folded afresh. Calls are just added."""

    def __init__(self, setup: Setup, entries: Iterable[Entry]) -> None:
        rules, entries = setup.rules, list(entries)
        self.counts = (
            SpitCounts(rules, setup.cards) if rules.game == Game.SPIT else PackCounts(rules, setup.format.wins_needed)
        )
        self.early_end: EarlyEnd | None = None
        self.rules, self.settled = rules, frozenset[str]()  # as in `MatchState`
        self._setup, self._piles, self._clock = setup, Piles(rules), PlayClock()
        self._is_mid_round = False
        self._before_the_end = self._before_the_win = self.counts  # in case the umpire withdraws either
        self._is_closed = False  # the umpire has disputed a result that the players vouch for
        self._calls: list[Call] = []
        self._reviews: tuple[Review, ...] = ()
        self._latest: MatchState | None = None  # until the next entry, since screens ask at every frame
        self._called = self._corrected = 0
        self._corrections = _numbered([entry for entry in entries if isinstance(entry, Correction)])
        in_force = [one.correction for one in self._corrections if not one.undone]
        self._about = defaultdict[int | None, list[Correction]](list)
        for correction in in_force:
            if not isinstance(correction, AddCall | ChangeRule | EndMatch | ConfirmResult | Undo | Ruling):
                self._about[correction.call].append(correction)
        self._confirmed = [one for one in in_force if isinstance(one, ConfirmResult)]
        self._missed = deque(sorted((one for one in in_force if isinstance(one, AddCall)), key=lambda one: one.t))
        for entry in entries:
            self.add(entry)
        self._add_missed(float("inf"))

    @property
    def state(self) -> MatchState:
        if self._latest is None:
            state = self._state(confirmed=False)
            is_confirmed = self._confirmed and state.is_over and confirmation(state) in self._confirmed
            self._latest = self._state(confirmed=True) if is_confirmed else state
        return self._latest

    def _state(self, *, confirmed: bool) -> MatchState:
        now = self.counts.standing
        calls, corrections = tuple(self._calls), tuple(self._corrections)
        setup, winner = self._setup, self.counts.winner
        if confirmed:
            calls = tuple(map(_confirmed, calls))
        is_settled = winner and (confirmed or self.counts.is_win_shown)
        state = MatchState(calls, corrections, now.round, now.cards, now.estimate and not is_settled, winner)
        end = End.LAST_CARD if winner else None
        state = replace(state, end=end, rules=self.rules, settled=self.settled, format=setup.format, clock=self._clock)
        state = replace(state, reviews=self._reviews)
        return self.early_end.concluded(state, now, self.rules, confirmed=confirmed) if self.early_end else state

    @property
    def is_over(self) -> bool:
        return bool(self.early_end or self.counts.winner)

    def is_disputed_by(self, event: Event) -> bool:
        """The umpire withdraws the call that ended the match."""
        ending = self._ending() if takes_back_an_ending(event) else None
        return bool(ending and ending.original and withdraws(event, ending.original))

    def refuses(self, event: Event) -> bool:
        """The umpire cannot reopen a result that the players have confirmed, or have counted for themselves."""
        if not (self.is_disputed_by(event) and (ending := self._ending())):
            return False
        made = [one.correction for one in self._corrections[: self._corrected] if not one.undone]
        is_counted = any(isinstance(one, FixCount) and one.call == ending.number for one in made)
        return is_counted or confirmation(self._state(confirmed=False)) in made

    def _ending(self) -> Call | None:
        """The win, or the count with which the rounds or the time ran out."""
        if self.early_end:
            return None if self.early_end.why == End.AGREED else self._calls[self.early_end.place - 1]
        return next((call for call in self._calls if call.stands and call.event.type == EventType.WIN), None)

    def add(self, entry: Entry) -> Call | None:
        self._latest = None
        if isinstance(entry, Event):
            self._add_missed(entry.t)
            self._called += 1
            if self.refuses(entry):
                self._is_closed = True
            elif self.is_disputed_by(entry):
                self.early_end = None
            if (self.early_end or self._is_closed) and not outlasts_the_match(entry):
                return None
            if entry.kind == Notice.WITHDRAWN and not is_pardon(entry):
                self._withdraw(entry)
                self.counts.play_by(self.rules)  # they may have gone back to before a rule changed
            elif entry.type == EventType.ROUND_END:
                self._before_the_end = deepcopy(self.counts)
            elif entry.type == EventType.WIN:
                self._before_the_win = deepcopy(self.counts)
            elif entry.why == Why.HAS_WON and not self._is_win_added():
                self.counts.doubt_the_win()
            call = self._follow(self._called, entry, entry, self._about[self._called])
            if entry.kind == Notice.RECOUNT and call.stands:
                self._recount(entry)
            elif entry.cause and entry.cause.rule:
                call = self._mind_the_rule(call, entry.cause)
            self._mind_the_format(call, entry)
            return call
        if isinstance(entry, Told):
            self.counts.told(entry)
        elif isinstance(entry, Review):
            self._reviews += (entry,)
        elif isinstance(entry, Sitting):
            self._clock = self._clock.stopped()
        else:
            self._corrected += 1
            if not self._corrections[self._corrected - 1].undone:
                self._act_on(entry)
        return None

    def _act_on(self, correction: Correction) -> None:
        """These name no call, so they take effect where they stand in the log."""
        match correction:
            case FixCount(player=player, cards=cards, at_end=True):
                if self.early_end:
                    self.early_end.counted[player] = cards
            case FixCount(player=player, cards=cards, call=None):
                self.counts.fix({player: cards})
            case ChangeRule(rule=rule, value=value, call=asked):
                self.settled |= {rule}
                deals = [n for n, call in enumerate(self._calls) if call.event.type == EventType.ROUND_START]
                self._change_rule(rule, value, since=0 if asked or not deals else deals[-1])
            case EndMatch(t=t):
                self._add_missed(t)
                self._end(End.AGREED, t, t)

    def _mind_the_rule(self, call: Call, cause: Cause) -> Call:
        """To overturn a rule that the referee has learnt is to say no to it, and then the fouls stand."""
        assert cause.rule and cause.value is not None
        if cause.why == Why.LEARNT and call.stands:
            self._change_rule(cause.rule, cause.value, since=0)
        elif cause.why == Why.LEARNT:
            self.settled |= {cause.rule}
        elif cause.why == Why.ALLOWED and getattr(self.rules, cause.rule) != cause.value:
            self._calls[-1] = call = replace(call, stands=False)
        return call

    def _change_rule(self, rule: str, value: Setting, since: int) -> None:
        """The calls from that place on are judged again, but nobody is blamed for what was allowed at the time."""
        if getattr(self.rules, rule) == value:
            return
        self.rules = self._piles.rules = self.rules.with_rule(rule, value)
        self.counts.play_by(self.rules)
        self._calls[since:] = [
            _pardoned(call) if rule in call.event.evidence.unless else call for call in self._calls[since:]
        ]

    def _mind_the_format(self, call: Call, original: Event) -> None:
        """The clock goes by the referee's own calls, so that no correction can move the end of a timed match."""
        game, format = self._setup.rules.game, self._setup.format
        ends_round = call.event.type == EventType.COUNT and has_rounds(game)
        self._clock = self._clock.after(original, ends_round=ends_round)
        if ends_round or original.type in (EventType.ROUND_START, *LAID):
            self._is_mid_round = not ends_round
        if ends_round and format.is_reached(self.counts.standing.round - (game == Game.SPIT), self._clock.played_s):
            self._end(End.ROUNDS if format.rounds else End.TIME, original.t, original.called_at)

    def _end(self, why: End, t: float, called_at: float) -> None:
        if not self.is_over:
            self._clock = PlayClock(self._clock.at(t))
            self.early_end = EarlyEnd(why, t, called_at, len(self._calls), self._is_mid_round)

    def _withdraw(self, notice: Event) -> None:
        """The umpire has struck out one of its own calls, and no longer counts its card."""
        keeps_the_winner = takes_back_an_ending(notice) and self._is_win_added()
        if resumes_the_round(notice) and not keeps_the_winner:
            self.counts, self._is_mid_round = self._before_the_end, True
        for index in reversed(range(len(self._calls))):
            call = self._calls[index]
            if call.original and withdraws(notice, call.original):
                self._calls[index] = replace(call, stands=False)
                if resumes_the_round(notice) and call.original.type != EventType.ROUND_END:
                    continue
                if call.original.type == EventType.WIN and not keeps_the_winner:
                    self._take_back_win(call.original, self._about[call.number])
                if call.stands:
                    self._piles.withdraw(call.event)
                self.counts.withdraw(call.event if call.stands else None, call.original)
                return

    def _take_back_win(self, win: Event, corrections: list[Correction]) -> None:
        """In Spit the next call is the count that replaces it, and takes over any count that the players gave."""
        if win.evidence.finish:
            self.counts = self._before_the_win
            self._about[self._called + 1][:0] = [one for one in corrections if isinstance(one, FixCount)]
        elif self._setup.format.best_of:
            self.counts = self._before_the_win
        else:
            self.counts.winner = self._before_the_win.winner

    def _is_win_added(self) -> bool:
        return any(call.original is None and call.event.type == EventType.WIN for call in self._calls)

    def _recount(self, notice: Event) -> None:
        if not isinstance(self.counts, SpitCounts) or self.is_over:
            return
        for index in reversed(range(len(self._calls))):
            call = self._calls[index]
            if call.stands and call.event.cards:
                self._calls[index] = replace(call, event=self.counts.recounted(call.event, notice))
                if call.event.deals:
                    return

    def _add_missed(self, before: float) -> None:
        while self._missed and not self.early_end and self._missed[0].t <= before:
            one = self._missed.popleft()
            t = min(one.t, _LATEST_S)
            event = Event(t=t, called_at=t, type=EventType(one.type), player=one.player, card=one.card)
            if event.type in (EventType.ILLEGAL, EventType.FOUL):
                cause = Cause(Why.QUOTED, reason=one.reason) if one.reason else Cause(Why.PLAYERS_CALLED)
                event = replace(event, cause=cause)
            self._follow(None, replace(event, pile=one.pile, place=one.place), None, [])

    def _follow(self, number: int | None, event: Event, original: Event | None, about: list[Correction]) -> Call:
        stands, ruled_on, fixed, reassigned = True, original is None, dict[Player, int](), False
        for correction in about:
            match correction:
                case ChangeCard(card=card) if is_unfollowed(event):
                    event = as_judged(replace(event, card=card, player=event.evidence.owner), LEGAL)
                case ChangeCard(card=card):
                    event, ruled_on = replace(event, card=card), False
                case ChangePlayer(player=player) if event.type in BY_A_PLAYER:
                    event, reassigned = replace(event, player=player), True
                case Overturn() if event.type in PLAYED and not ruled_on and self._is_blamed(event, original):
                    event, ruled_on = as_judged(event, LEGAL), True
                case Overturn():
                    stands = False
                case NameWinner(player=player, pile=pile) if event.type == EventType.SLAP:
                    event = event if player == event.player else replace(event, margin_ms=None, uncertainty_ms=None)
                    event, stands = replace(event, player=player, pile=pile or event.pile), True
                case NameWinner(player=player, pile=pile):
                    self.counts.name_winner(player, pile)
                case FixCount(player=player, cards=cards):
                    fixed[player] = cards
        if stands:
            corrected = original is None or original.card != event.card
            event = self._piles.follow(event, corrected=corrected, ruled_on=ruled_on, reassigned=reassigned)
        else:
            self._piles.strike(event)
        counted = self.counts.follow(event if stands else None, original, fixed)
        if counted and counted.why == Why.GAME_WON and ConfirmResult(counted.t, counted.player) in self._confirmed:
            counted = replace(counted, estimate=False)
        self._calls.append(Call(number, counted or event, original, counted is not None))
        return self._calls[-1]

    def _is_blamed(self, event: Event, original: Event | None) -> bool:
        """By the referee, or by what other corrections have made of it."""
        judged = self._piles.judged(event, corrected=original is None or original.card != event.card)
        return any(one.type != EventType.PLAY for one in (event, judged))


def _pardoned(call: Call) -> Call:
    if call.event.type == EventType.ILLEGAL:
        is_as_read = call.original and call.original.card == call.event.card
        return replace(call, event=as_judged(call.event, LEGAL)) if is_as_read else call
    return call if call.event.type in PLAYED else replace(call, stands=False)


def _confirmed(call: Call) -> Call:
    is_in_doubt = call.stands and call.event.type == EventType.WIN and call.event.estimate
    return replace(call, event=replace(call.event, estimate=False)) if is_in_doubt else call


def _numbered(corrections: list[Correction]) -> list[Corrected]:
    undone: set[int] = set()
    for number, correction in reversed(list(enumerate(corrections, start=1))):
        if isinstance(correction, Undo) and number not in undone:
            undone.add(correction.correction)
    return [Corrected(number, one, number in undone) for number, one in enumerate(corrections, start=1)]
