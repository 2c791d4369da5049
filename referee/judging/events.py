"""The calls, as values and as the JSON that scripts read."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from enum import StrEnum
from typing import Any

from referee.judging.evidence import Evidence
from referee.rules.cards import Card, Pile, Player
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


FOLLOWING = "and am following from here"  # tells a table found in mid-play from a fresh deal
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
    kind: Notice | Breach | None = None
    reason: str | None = None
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
        return " ".join(filter(None, (self._what_happened(), self.remedy)))

    def _what_happened(self) -> str:
        where = f"the {self.pile} pile" if self.pile else f"pile {self.place}"
        match self.type:
            case EventType.SPIT:
                return f"{self.player} spits {self.card} onto {where}."
            case EventType.PLAY:
                return f"{self.player} plays {self.card} on {where}."
            case EventType.ILLEGAL:
                return f"Foul by {self.player} on {where}: {self.reason}."
            case EventType.FOUL:
                return f"Foul by {self.player}: {self.reason}."
            case EventType.TOO_LATE:
                return f"{self.player} is too late, which is no foul: {self.reason}."
            case EventType.RETRACT:
                return f"{self.player} takes {self.card} back off {where}."
            case EventType.MOVE:
                return f"{self.player} moves {self.card} to another slot."
            case EventType.STALEMATE:
                return "Stalemate: nobody can move."
            case EventType.ROUND_END:
                return f"{self.player} has cleared their stockpiles." if self.player else "Nothing is left to spit."
            case EventType.SLAP if self.player:
                margin = "" if self.margin_ms is None else f", by {self.margin_ms} ms"
                return f"{self.player} slapped first{f', on {where}' if self.pile else ''}{margin}."
            case EventType.SLAP:
                return "The slap is too close to call."
            case EventType.WIN if self.estimate:
                return f"{self.player} seems to have won, but the count is only an estimate."
            case EventType.WIN:
                return f"{self.player} has no cards left, and wins!"
            case EventType.NOTICE if isinstance(self.kind, Breach):
                return f"No foul{f', {self.player}' if self.player else ''}, but {self.reason}."
            case EventType.CHALLENGE:
                return f"{self.player or 'A player'} challenges."
            case EventType.NOTICE | EventType.ROUND_START | EventType.COUNT:
                return str(self.reason)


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


def put_right(t: float, player: Player | None) -> Event:
    return notice(t, Notice.PUT_RIGHT, "That puts it right. Play on.", player)


def withdrawal(call: Event, now: float) -> Event:
    """It keeps the time, the player, the card and the pile of the call, by which that can be found."""
    reason = f"I was wrong, and withdraw this call: {replace(call, remedy=None)}"
    event = notice(call.t, Notice.WITHDRAWN, reason, call.player)
    return replace(event, called_at=now, card=call.card, pile=call.pile, place=call.place)


def withdraws(event: Event, call: Event) -> bool:
    keys = ("t", "player", "card", "pile", "place")
    is_about_it = event.kind == Notice.WITHDRAWN and all(getattr(event, key) == getattr(call, key) for key in keys)
    return is_about_it and event.reason == withdrawal(call, event.called_at).reason


def holdings(cards: Mapping[Player, int], estimate: bool) -> str:
    about = "about " * estimate
    return f"A has {about}{counted(cards[Player.A], 'card')} and B has {about}{cards[Player.B]}."


def clock(t: float) -> str:
    minutes, tenths = divmod(round(max(t, 0) * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"
