"""Renames a player, or merges two who are the same person."""

from collections.abc import Callable

from referee.match.checks import LONGEST_NAME
from referee.match.profiles import Profile
from referee.match.spelling import identity, in_order
from referee.present.records import matches
from referee.present.screens.paging import Paged
from referee.present.screens.question import Question
from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Button, Field, Item, Text, some
from referee.present.views.commands import command
from referee.present.views.window import View
from referee.session.desk import Desk
from referee.store.players import everyone, merge, rename

_Done = Callable[[Profile], object]


class Renaming(Screen):
    is_sheet = True

    def __init__(self, viewer: Viewer, profile: Profile, done: _Done) -> None:
        super().__init__(viewer)
        self._profile, self._done, self._typed = profile, done, profile.name

    def view(self) -> View:
        blocks = (
            Field("Name", self._typed, LONGEST_NAME, command("type")),
            Text("Their matches stay theirs.", tone="soft"),
        )
        footer = Button("Cancel", command("back")), Button("Save", command("save"), look="primary")
        return View(f"Rename {in_order(self._profile.name)}", (blocks,), footer)

    def do_type(self, text: str) -> None:
        self._typed = text

    def do_save(self) -> None:
        renamed = rename(self.desk.store, self._profile.name, self._typed)
        _keep_their_seat(self.desk, self._profile, renamed)
        self.do_back()
        self._done(renamed)


class Merging(Paged):
    is_sheet = True

    def __init__(self, viewer: Viewer, profile: Profile, done: _Done) -> None:
        super().__init__(viewer)
        self._profile, self._done = profile, done
        self._others = [one for one in everyone(self.desk.store) if not set(one.matches) & set(profile.matches)]

    def view(self) -> View:
        name = self._profile.name
        items = [
            Item(one.name, matches(len(one.matches)), "person", command("choose", one.name))
            for one in self.page_of(self._others)
        ]
        text = f"Which of these is {in_order(name)} under another name?"
        nobody = f"Merging joins two names of one person. There is no player here who could be {in_order(name)}."
        return View(
            f"Merge {in_order(name)}", (some(Text(text if items else nobody), *items, self.pager(len(self._others))),)
        )

    def do_choose(self, other: str) -> None:
        name, was = self._profile.name, next(one for one in self._others if one.name == other)

        def agreed() -> None:
            merged = merge(self.desk.store, other, name)
            _keep_their_seat(self.desk, was, merged)
            self._done(merged)

        text = f"The matches of {in_order(other)} will count as {in_order(name)}'s. You can separate them again."
        self.viewer.open(
            Question(self.viewer, f"Merge {in_order(other)} into {in_order(name)}?", text, "Merge", agreed)
        )


def _keep_their_seat(desk: Desk, was: Profile, now: Profile) -> None:
    """The next match is set up under the new name."""
    names = desk.settings.names
    desk.settings.names = {p: now.name if identity(name) == identity(was.name) else name for p, name in names.items()}
    desk.save_settings()
