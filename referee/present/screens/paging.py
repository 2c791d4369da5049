"""A screen with a list that may be too long to show at once."""

from collections.abc import Sequence
from typing import TypeVar

from referee.present.viewer import Screen
from referee.present.views.blocks import Button, Group, Stepper, Text
from referee.present.views.commands import command

_Thing = TypeVar("_Thing")
AT_A_TIME = 20


class Paged(Screen):
    _page = 0

    def page_of(self, things: Sequence[_Thing]) -> Sequence[_Thing]:
        first = self._first(len(things))
        return things[first : first + AT_A_TIME]

    def pager(self, count: int) -> Stepper | None:
        if count <= AT_A_TIME:
            return None
        first = self._first(count)
        page, last = first // AT_A_TIME, min(first + AT_A_TIME, count)
        before = Button("Previous page", command("turn", page - 1), "left", icon_only=True) if page else None
        after = Button("Next page", command("turn", page + 1), "right", icon_only=True) if last < count else None
        return Stepper(f"{first + 1} to {last} of {count}", f"Page {page + 1}", before, after, "soft")

    def do_turn(self, page: int) -> None:
        self._page = page
        self.start_afresh()

    def _first(self, count: int) -> int:
        """The list may have shrunk since the page was turned."""
        return min(self._page, max(count - 1, 0) // AT_A_TIME) * AT_A_TIME


def nothing_here(text: str, icon: str) -> Group:
    return Group((Text(text, tone="soft", centred=True, icon=icon),), ground="panel")
