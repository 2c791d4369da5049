"""The names that `referee` gives to other programs."""

from referee.api.calls import Call, Deal, Event, MatchState
from referee.api.matches import LiveMatch, SavedMatch, Store
from referee.api.refereeing import read, watch
from referee.api.replay import Replay
from referee.api.rules import Rules, Verdict, load_rules
from referee.errors import DamagedVideoWarning, RecordingWarning, RefereeError
from referee.judging.events import EventType, Notice
from referee.match.corrections import (
    AddCall,
    ChangeCard,
    ChangePlayer,
    ChangeRule,
    ConfirmResult,
    EndMatch,
    FixCount,
    NameWinner,
    Overturn,
    Undo,
)
from referee.rules.cards import Card, Pile, Player
from referee.rules.formats import End, Format
from referee.rules.house import Game, ShortDeal, SlapRule
from referee.rules.verdicts import Breach
from referee.vision.photos import SeenCard

__all__ = [
    "AddCall",
    "Breach",
    "Call",
    "Card",
    "ChangeCard",
    "ChangePlayer",
    "ChangeRule",
    "ConfirmResult",
    "DamagedVideoWarning",
    "Deal",
    "End",
    "EndMatch",
    "Event",
    "EventType",
    "FixCount",
    "Format",
    "Game",
    "LiveMatch",
    "MatchState",
    "NameWinner",
    "Notice",
    "Overturn",
    "Pile",
    "Player",
    "RecordingWarning",
    "RefereeError",
    "Replay",
    "Rules",
    "SavedMatch",
    "SeenCard",
    "ShortDeal",
    "SlapRule",
    "Store",
    "Undo",
    "Verdict",
    "load_rules",
    "read",
    "watch",
]
