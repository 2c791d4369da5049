"""Chooses a file, where the system has no picker of its own."""

from collections.abc import Callable, Collection
from pathlib import Path

from referee.present.viewer import Screen, Viewer
from referee.present.views.blocks import Block, Button, Item, Text, some
from referee.present.views.commands import command
from referee.present.views.window import View
from referee.session.sources import legible

VIDEOS = (".mp4", ".mov", ".mkv", ".webm", ".m4v", ".avi")
_AT_A_TIME = 40


class Files(Screen):
    """It stays open if `chosen` refuses the file."""

    is_sheet = True

    def __init__(
        self,
        viewer: Viewer,
        title: str,
        suffixes: Collection[str],
        chosen: Callable[[Path], object],
        start: Path | None = None,
    ) -> None:
        super().__init__(viewer)
        self._title, self._suffixes, self._chosen = title, suffixes, chosen
        self._look_in(start or viewer.client.videos or Path.home())

    def view(self) -> View:
        items: list[Block] = [
            Item(legible(path.name), "", "folder" if is_folder else "movie", command("open", number))
            for number, (is_folder, path) in enumerate(self._found[: self._shown])
        ]
        where = Text(legible(self._folder.name or str(self._folder)), "heading", icon="folder")
        more = Button("Show more", command("more")) if len(self._found) > self._shown else None
        blocks = some(where, *items or [Text(self._note, tone="soft")], more)
        return View(self._title, (blocks,), (Button("Up one folder", command("up"), "back"),))

    def do_open(self, number: int) -> None:
        is_folder, path = self._found[number]
        if is_folder:
            self._look_in(path)
        else:
            self._chosen(path)
            self.viewer.close(self)

    def do_up(self) -> None:
        self._look_in(self._folder.parent)

    def do_more(self) -> None:
        self._shown += _AT_A_TIME

    def _look_in(self, folder: Path) -> None:
        self._folder, self._shown, self._note = folder, _AT_A_TIME, "There is nothing to open here."
        try:
            listed = sorted((path.is_dir(), path.name.casefold(), path) for path in folder.iterdir())
        except OSError as error:
            listed, self._note = [], f"This folder cannot be read ({error.strerror})."
        self._found = [
            (is_folder, path)
            for is_folder, name, path in listed
            if not name.startswith(".") and (is_folder or path.suffix.lower() in self._suffixes)
        ]
        self.start_afresh()
