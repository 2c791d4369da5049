"""A camera referee for the card game Spit, and for Speed and California Speed.

The names listed here are the public API. Every submodule is private and may change.
"""

from referee.api import read, watch
from referee.errors import DamagedVideoWarning, RefereeError
from referee.judging.events import Event, EventType, Notice
from referee.rules.cards import Card, Pile, Player
from referee.rules.house import Game, Rules, ShortDeal, SlapRule
from referee.rules.spit.deals import Deal
from referee.rules.verdicts import Breach, Verdict
from referee.rules_file import load_rules
from referee.vision.photos import SeenCard

__all__ = [
    "Breach",
    "Card",
    "DamagedVideoWarning",
    "Deal",
    "Event",
    "EventType",
    "Game",
    "Notice",
    "Pile",
    "Player",
    "RefereeError",
    "Rules",
    "SeenCard",
    "ShortDeal",
    "SlapRule",
    "Verdict",
    "load_rules",
    "read",
    "watch",
]
