"""Exporting matches to a file, and importing one."""

from collections.abc import Sequence
from pathlib import Path

from referee import storage
from referee.errors import RefereeError
from referee.match.store.archive import MEDIA_TYPE, SUFFIX, Imported
from referee.present import storage as words
from referee.present.screens.files import Files
from referee.present.screens.saving import save
from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Bar, Block, Button, Text
from referee.present.views.commands import Command, command
from referee.present.views.window import View
from referee.saved import SavedMatch


def export(viewer: Viewer, matches: Sequence[SavedMatch], *, replays: bool = True) -> None:
    store, note = viewer.desk.store, "On the other device, open Storage and choose Import matches."
    name = storage.archive_name(matches)
    save(viewer, name, MEDIA_TYPE, lambda: storage.exported(store, matches, replays=replays), note)


def import_button(viewer: Viewer, sent: Command) -> Button | None:
    """A phone that has joined a computer has no file that the computer could read."""
    client = viewer.client
    button = Button("Import matches", sent, "import", picks="matches" if client.has_picker else None)
    return None if client.is_remote else button


def import_matches(viewer: Viewer, picked: str | None) -> None:
    def take_in(path: Path) -> None:
        sheet = Importing(viewer)
        viewer.open(sheet)
        viewer.later(lambda: storage.import_matches(viewer.desk.store, path), sheet.done, sheet.failed)

    if picked is None:
        viewer.open(Files(viewer, "Import matches", (SUFFIX, ".zip"), take_in))
    else:
        take_in(Path(picked))


class Importing(Screen):
    is_sheet = True

    def __init__(self, viewer: Viewer) -> None:
        super().__init__(viewer)
        self._title = "Importing"
        self._body: tuple[Block, ...] = (Bar(None, "Checking the file…"),)

    def view(self) -> View:
        return View(self._title, (self._body,), (Button("Close", command("back")),))

    def done(self, result: Imported) -> None:
        self.desk.revision += 1
        self._say("Imported" if result.added or result.updated else "Nothing new", words.imported(result), "check")

    def failed(self, error: RefereeError) -> None:
        self._say("Not imported", [str(error)], "warning")

    def _say(self, title: str, lines: list[str], icon: str) -> None:
        self._title, self._body = title, tuple(map(Text, lines))
        if self.viewer.sheet is not self:
            self.viewer.tell(" ".join(lines), icon)
