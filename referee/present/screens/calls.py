"""A call as a line of a list."""

from referee.judging.events import EventType
from referee.match.numbers import clock
from referee.match.state import Call
from referee.present.announcements import announce
from referee.present.screens.calling import LOOKS
from referee.present.views.blocks import Item
from referee.present.views.commands import Command
from referee.present.words import Names, line
from referee.rules.house import Rules


def call_item(call: Call, names: Names, rules: Rules, command: Command | None, *, timed: bool = True) -> Item:
    """Legal cards are quiet, so that the calls stand out."""
    said = announce(call.event, names, rules)
    blames = call.stands and call.event.type in (EventType.ILLEGAL, EventType.FOUL)
    icon = "undo" if not call.stands else LOOKS[said.kind][0] if said else "check"
    detail = clock(call.event.t) if timed else ""
    return Item(line(call, names), detail, icon, command, "bad" if blames else "plain" if said else "soft")
