"""The calls, as values and as the JSON that scripts read."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from enum import StrEnum
from typing import Any

from referee.judging.evidence import Evidence
from referee.rules.cards import Card, Pile, Player
from referee.rules.formats import End
from referee.rules.phrases import Phrase, Says, meaning
from referee.rules.spit.deals import Deal
from referee.rules.verdicts import Breach, Verdict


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


_LAID = {EventType.SPIT: Says.SPITS, EventType.PLAY: Says.PLAYS, EventType.RETRACT: Says.RETRACTS}
_ALWAYS = {
    EventType.ILLEGAL: ("on",),
    EventType.ROUND_END: ("player",),
    EventType.SLAP: ("player", "pile", "margin_ms"),
}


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
    reason: str | None = None  # this and the remedy are a `Phrase`, unless they are a player's own words
    remedy: str | None = None
    margin_ms: int | None = None
    uncertainty_ms: int | None = None
    round: int | None = None
    piles: Mapping[Pile, int] | None = None
    cards: Mapping[Player, int] | None = None
    deals: Mapping[Player, Deal] | None = None
    estimate: bool | None = None
    evidence: Evidence = field(default=Evidence(), repr=False, compare=False)  # private

    def to_dict(self) -> dict[str, Any]:
        """The keys that this type of event has, as plain JSON values."""
        values = {field.name: getattr(self, field.name) for field in fields(self) if field.compare}
        always = _ALWAYS.get(self.type, ())
        return {name: _plain(value) for name, value in values.items() if value is not None or name in always}

    def __str__(self) -> str:
        """The call in plain words."""
        return " ".join(filter(None, (what_happened(self), self.remedy)))


def what_happened(event: Event) -> str:
    """The call without its remedy."""
    player = event.player
    match event.type:
        case EventType.SPIT | EventType.PLAY | EventType.RETRACT:
            return _LAID[event.type](player=player, card=event.card, where=where(event))
        case EventType.ILLEGAL:
            return Says.ILLEGAL(player=player, where=where(event), reason=event.reason)
        case EventType.FOUL:
            return Says.FOUL(player=player, reason=event.reason)
        case EventType.TOO_LATE:
            return Says.TOO_LATE(player=player, reason=event.reason)
        case EventType.MOVE:
            return Says.MOVES(player=player, card=event.card)
        case EventType.STALEMATE:
            return Says.STALEMATE()
        case EventType.ROUND_END:
            return Says.CLEARED(player=player) if player else Says.NOTHING_TO_SPIT()
        case EventType.SLAP if player:
            by = None if event.margin_ms is None else Says.SLAPPED_BY(margin_ms=event.margin_ms)
            return Says.SLAPPED(player=player, on=event.pile and Says.SLAPPED_ON(where=where(event)), by=by)
        case EventType.SLAP:
            return undecided(event)
        case EventType.WIN if not event.reason:
            return (Says.SEEMS_TO_WIN if event.estimate else Says.WINS)(player=player)
        case EventType.NOTICE if isinstance(event.kind, Breach):
            return (Says.NO_FOUL_BY if player else Says.NO_FOUL)(player=player, reason=event.reason)
        case EventType.CHALLENGE:
            return Says.CHALLENGES(player=player) if player else Says.CHALLENGE()
    return event.reason or ""


def where(event: Event) -> Phrase:
    return Says.PILE(pile=event.pile) if event.pile else Says.NUMBERED_PILE(place=event.place)


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Deal):
        return asdict(value) | {"stockpiles": list(value.stockpiles)}
    if isinstance(value, float):
        return round(value, 3)
    return value if value is None or isinstance(value, int) else str(value)


def notice(t: float, kind: Notice, reason: str, player: Player | None = None) -> Event:
    return Event(t=t, called_at=t, type=EventType.NOTICE, kind=kind, reason=reason, player=player)


def breach(t: float, now: float, player: Player | None, verdict: Verdict, card: Card | None = None) -> Event:
    """A foul, or a notice if the verdict blames nobody."""
    return Event(
        t=t,
        called_at=now,
        type=EventType.FOUL if verdict.is_foul else EventType.NOTICE,
        player=player,
        card=card,
        kind=verdict.breach,
        reason=verdict.reason,
        remedy=verdict.remedy,
    )


def is_unfollowed(event: Event) -> bool:
    """A card went down, and the referee could not say which."""
    return event.kind == Notice.UNSURE and bool(event.pile or event.place)


def is_wrong_deal(event: Event) -> bool:
    """It is pointed out before play begins."""
    return event.type == EventType.NOTICE and event.kind in (Breach.WRONG_DEAL, Breach.TOO_MANY_STOCKPILES)


def was_too_close(slap: Event) -> bool:
    """Of a slap with no winner. With no margin a hand was hidden, and the race may not have been close at all."""
    return slap.margin_ms is not None


def undecided(slap: Event) -> Phrase:
    return Says.TOO_CLOSE() if was_too_close(slap) else Says.SLAP_UNSEEN()


def put_right(t: float, player: Player | None) -> Event:
    return notice(t, Notice.PUT_RIGHT, Says.PUT_RIGHT(), player)


def withdrawal(call: Event, now: float) -> Event:
    """It keeps the time, the player, the card and the pile of the call, by which that can be found."""
    event = notice(call.t, Notice.WITHDRAWN, Says.WITHDRAWN(call=what_happened(call)), call.player)
    return replace(event, called_at=now, card=call.card, pile=call.pile, place=call.place)


def withdraws(event: Event, call: Event) -> bool:
    """The slap and the count fall with the round's end that they followed."""
    if not (withdrawn := _withdrawn(event)):
        return False
    if resumes_the_round(event) and call.type in (EventType.SLAP, EventType.COUNT):
        return event.t <= call.called_at <= event.called_at
    # One card may have been called both a play and a foul.
    is_alike = all(getattr(event, key) == getattr(call, key) for key in ("t", "player", "card", "pile", "place"))
    return is_alike and withdrawn == meaning(what_happened(call))


def resumes_the_round(event: Event) -> bool:
    return _withdrawn(event) in (Says.CLEARED, Says.NOTHING_TO_SPIT)


def _withdrawn(event: Event) -> Says | None:
    """What kind of call that notice withdraws, if any."""
    call = event.reason.facts.get("call") if isinstance(event.reason, Phrase) else None
    return call.says if event.kind == Notice.WITHDRAWN and isinstance(call, Phrase) else None


def holdings(cards: Mapping[Player, int], estimate: bool) -> Phrase:
    return Says.HOLDINGS(a=Player.A, a_has=cards[Player.A], b=Player.B, b_has=cards[Player.B], about=estimate)
