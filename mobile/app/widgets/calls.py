"""Calls in a list, and the players' counts."""

from collections.abc import Callable

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.widgets.boxes import Box, column, row
from mobile.app.widgets.controls import Tappable
from mobile.app.widgets.tables import Avatar
from mobile.app.widgets.text import Icon, Text
from referee.judging.events import EventType, clock
from referee.match.state import Call
from referee.present.announcements import announce
from referee.present.scoreboard import Seat
from referee.present.words import Names, line, who
from referee.rules.cards import Player
from referee.rules.house import Rules


def call_entry(call: Call, names: Names, opened: Callable[[Call], object], *, timed: bool = False) -> Tappable:
    """Plain plays are quiet, so that the calls stand out."""
    said, text = announce(call.event, names, Rules()), line(call, names)
    blames = call.stands and call.event.type in (EventType.ILLEGAL, EventType.FOUL)
    icon = "undo" if not call.stands else theme.BANNERS[said.kind][0] if said else "check"
    ink = theme.ROSE if blames else theme.INK if said else theme.SOFT
    words = column(
        Text(text, 15, ink, bold=blames), Text(clock(call.event.t), 12, theme.SOFT) if timed else None, gap=0
    )
    words.pos_hint = {"center_y": 0.5}
    strut = Widget(size_hint=(None, None), size=(0, dp(theme.TOUCH - 8)))
    ground = theme.RAISED if said else theme.CLEAR
    return Tappable(
        text, lambda: opened(call), Icon(icon, 22, ink), words, strut, pad=(10, 4, 0, 4), gap=10, ground=ground
    )


class Score(Box):
    def __init__(self, player: Player, names: Names) -> None:
        cramped = theme.is_cramped()
        self._cards = Text("", 20 if cramped else 44, bold=True, one_line=True)
        self._note = Text("", 12 if cramped else 17, theme.SOFT, one_line=True)
        name = Text(who(names, player), 14 if cramped else 18, theme.PLAYERS[player], bold=True, one_line=True)
        super().__init__(
            [row(Avatar(player, 20 if cramped else 28), name, gap=6), self._cards, self._note],
            vertical=True,
            gap=0,
            pad=(10, 4 if cramped else 8),
            ground=theme.PANEL,
            radius=14,
        )

    def show(self, seat: Seat) -> None:
        self._cards.text, self._note.text = seat.cards, seat.note
