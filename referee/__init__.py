"""A camera referee for the card game Spit.

The names listed here are the public API. Every submodule is private and may change.
"""

from referee.api import read, watch
from referee.errors import DamagedVideoWarning, RefereeError
from referee.judging.events import Event, EventType, Notice
from referee.rules.cards import Card, Pile, Player
from referee.rules.spit import Rules
from referee.rules.verdicts import Breach, Verdict
from referee.vision.photos import SeenCard

__all__ = [
    "Breach",
    "Card",
    "DamagedVideoWarning",
    "Event",
    "EventType",
    "Notice",
    "Pile",
    "Player",
    "RefereeError",
    "Rules",
    "SeenCard",
    "Verdict",
    "read",
    "watch",
]
