"""The calls, as data. Their words and their JSON are made in `present`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from hashlib import sha256

from referee.judging.evidence import Evidence
from referee.rules.cards import Card, Pile, Player
from referee.rules.causes import Cause, Why
from referee.rules.deal import Deal
from referee.rules.formats import End
from referee.rules.verdicts import Breach, Verdict

_ID_DIGITS = 16


class EventType(StrEnum):
    ROUND_START = "round_start"
    SPIT = "spit"
    PLAY = "play"
    ILLEGAL = "illegal"
    TOO_LATE = "too_late"
    FOUL = "foul"
    RETRACT = "retract"
    MOVE = "move"
    STALEMATE = "stalemate"
    ROUND_END = "round_end"
    SLAP = "slap"
    COUNT = "count"
    WIN = "win"
    NOTICE = "notice"
    CHALLENGE = "challenge"


BLAME = (EventType.ILLEGAL, EventType.FOUL)


class Notice(StrEnum):
    """The `kind` of a notice, unless it is about a `Breach` that is no foul. Notices blame nobody."""

    FOUND_TABLE = "found_table"
    LOST_TRACK = "lost_track"
    UNSURE = "unsure"
    NO_PLAY = "no_play"
    STILL_A_MOVE = "still_a_move"
    PUT_RIGHT = "put_right"
    RECOUNT = "recount"
    WITHDRAWN = "withdrawn"
    QUESTION = "question"
    HOUSE_RULE = "house_rule"


@dataclass(frozen=True)
class Withdrawn:
    """The id of a call, and enough of it to tell the players which it was."""

    id: str
    type: EventType
    card: Card | None = None
    cause: Cause | None = None


@dataclass(frozen=True, kw_only=True)
class Event:
    """One call. `t` is when it happened and `called_at` when it was decided, on the video's own clock."""

    t: float
    called_at: float
    type: EventType
    player: Player | None = None
    card: Card | None = None
    pile: Pile | None = None
    place: int | None = None
    on: Card | None = None
    kind: Notice | Breach | End | None = None
    cause: Cause | None = None
    withdrawn: Withdrawn | None = None
    margin_ms: int | None = None
    uncertainty_ms: int | None = None
    round: int | None = None
    piles: Mapping[Pile, int] | None = None
    cards: Mapping[Player, int] | None = None
    deals: Mapping[Player, Deal] | None = None
    estimate: bool | None = None
    chance: float | None = field(default=None, compare=False)  # how sure the referee was, from 0 to 1
    evidence: Evidence = field(default=Evidence(), repr=False, compare=False)  # private

    @property
    def why(self) -> Why | None:
        return self.cause.why if self.cause else None

    @property
    def id(self) -> str:
        """It comes from the call itself, so a video that is watched again, on any device, gives the same ids.

        Withdrawals store it, so this may not change. A corrected call goes by the id of its original.
        """
        when = f"{self.t:.6f}", f"{self.called_at:.6f}"
        what = self.type, self.kind, self.player, self.card, self.pile, self.place
        about = self.why, self.cause and self.cause.rank, self.withdrawn and self.withdrawn.id
        return sha256(" ".join(map(str, when + what + about)).encode()).hexdigest()[:_ID_DIGITS]


def notice(t: float, kind: Notice, cause: Cause | None = None, player: Player | None = None) -> Event:
    return Event(t=t, called_at=t, type=EventType.NOTICE, kind=kind, cause=cause, player=player)


def breach(t: float, now: float, player: Player | None, verdict: Verdict) -> Event:
    """A foul, or a notice if the verdict blames nobody."""
    call = EventType.FOUL if verdict.is_foul else EventType.NOTICE
    return Event(t=t, called_at=now, type=call, player=player, kind=verdict.breach, cause=verdict.cause)


def is_unfollowed(event: Event) -> bool:
    """A card went down, and the referee could not say which."""
    return event.kind == Notice.UNSURE and bool(event.pile or event.place)


def is_wrong_deal(event: Event) -> bool:
    """It is pointed out before play begins."""
    return event.type == EventType.NOTICE and event.kind in (Breach.WRONG_DEAL, Breach.TOO_MANY_STOCKPILES)


def was_too_close(slap: Event) -> bool:
    """Of a slap with no winner. With no margin a hand was hidden, and the race may not have been close at all."""
    return slap.margin_ms is not None


def withdrawal(call: Event, now: float) -> Event:
    """It repeats the time, the player, the card and the pile of the call, by which scripts can find that."""
    event = replace(notice(call.t, Notice.WITHDRAWN, player=call.player), called_at=now)
    withdrawn = Withdrawn(call.id, call.type, call.card, call.cause)
    return replace(event, card=call.card, pile=call.pile, place=call.place, withdrawn=withdrawn)


def is_pardon(event: Event) -> bool:
    """A foul is withdrawn, because a house rule allows it. The card stays where it is."""
    return event.why == Why.ALLOWED


def withdraws(event: Event, call: Event) -> bool:
    """The slap, and the count or the win, fall with the round's end that they followed."""
    if resumes_the_round(event) and call.type in (EventType.SLAP, EventType.COUNT, EventType.WIN):
        return event.t <= call.called_at <= event.called_at
    named = None if is_pardon(event) else event.withdrawn
    return named is not None and named.type == call.type and named.id == call.id  # an id takes a while to work out


def resumes_the_round(event: Event) -> bool:
    return event.withdrawn is not None and event.withdrawn.type == EventType.ROUND_END


def takes_back_an_ending(event: Event) -> bool:
    """The end of a round, or a win."""
    return event.withdrawn is not None and event.withdrawn.type in (EventType.ROUND_END, EventType.WIN)
