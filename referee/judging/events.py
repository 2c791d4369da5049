"""The calls, as values and as the JSON that scripts read."""

from dataclasses import dataclass, fields
from enum import StrEnum

from referee.rules.cards import Card, Pile, Player


class EventType(StrEnum):
    SPIT = "spit"
    PLAY = "play"
    ILLEGAL = "illegal"
    TOO_LATE = "too_late"
    RETRACT = "retract"
    MOVE = "move"
    STALEMATE = "stalemate"
    ROUND_END = "round_end"
    SLAP = "slap"
    NOTICE = "notice"


class Notice(StrEnum):
    """The `kind` of a notice. Notices blame nobody."""

    FOUND_TABLE = "found_table"
    LOST_TRACK = "lost_track"
    UNSURE = "unsure"
    NO_PLAY = "no_play"


_ALWAYS = {EventType.ROUND_END: ("player",), EventType.SLAP: ("player", "pile", "margin_ms")}


@dataclass(frozen=True, kw_only=True)
class Event:
    """One call. `t` is when it happened and `called_at` when it was decided, on the video's own clock."""

    t: float
    called_at: float
    type: EventType
    player: Player | None = None
    card: Card | None = None
    pile: Pile | None = None
    on: Card | None = None
    kind: Notice | None = None
    reason: str | None = None
    margin_ms: int | None = None

    def to_dict(self) -> dict[str, str | float | None]:
        """The keys that this type of event has, as plain JSON values."""
        written: dict[str, str | float | None] = {}
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None:
                written[field.name] = round(value, 3) if isinstance(value, int | float) else str(value)
            elif field.name in _ALWAYS.get(self.type, ()):
                written[field.name] = None
        return written

    def __str__(self) -> str:
        """The call in plain words."""
        match self.type:
            case EventType.SPIT:
                return f"{self.player} spits {self.card} onto the {self.pile} pile."
            case EventType.PLAY:
                return f"{self.player} plays {self.card} on the {self.pile} pile."
            case EventType.ILLEGAL:
                return f"Foul by {self.player}: {self.reason}. Take {self.card} back off the {self.pile} pile."
            case EventType.TOO_LATE:
                return f"{self.player} is too late with {self.card}: {self.reason}. Take it back; no foul."
            case EventType.RETRACT:
                return f"{self.player} takes {self.card} back off the {self.pile} pile."
            case EventType.MOVE:
                return f"{self.player} moves {self.card} to another slot."
            case EventType.STALEMATE:
                return "Stalemate: nobody can move."
            case EventType.ROUND_END:
                cause = f"{self.player} has cleared their stockpiles" if self.player else "Nothing is left to spit"
                return f"{cause}. Slap the smaller pile!"
            case EventType.SLAP if self.player:
                margin = "" if self.margin_ms is None else f", by {self.margin_ms} ms"
                return f"{self.player} slapped first, on the {self.pile} pile{margin}."
            case EventType.SLAP:
                return "The slap is too close to call."
            case EventType.NOTICE:
                return str(self.reason)
