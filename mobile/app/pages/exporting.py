"""Saves a match or one call as a file."""

from __future__ import annotations

import webbrowser
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Sheet
from mobile.app.widgets.controls import Look, PushButton, item
from mobile.app.widgets.text import Icon
from referee.errors import RefereeError
from referee.session.case import Case

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp

_OF_A_CALL = {
    ".mp4": ("A video", "With slow motion and the evidence"),
    ".png": ("A picture", "The moment that settles it"),
    ".html": ("A web page", "To step through in any browser"),
}
_OF_A_MATCH = {
    ".png": ("A result card", "One picture of the result, to send to friends"),
    ".html": ("A report", "A web page of results and pictures"),
    ".jsonl": ("Data", "Every call, as JSON Lines"),
}


class Export(Sheet):
    widest = 460

    def __init__(self, app: RefereeApp, case: Case, call: int | None = None) -> None:
        super().__init__(app)
        self._case, self._call = case, call

    def build(self) -> Widget:
        kinds = _OF_A_CALL if self._call else _OF_A_MATCH
        options = [
            item(*words, partial(self._save, kind), Icon("export", 28, theme.GOLD)) for kind, words in kinds.items()
        ]
        return self.carded("Save as", *options)

    def _save(self, kind: str) -> None:
        self.back()
        self.app.toast("Saving…", "export")
        self.app.in_background(partial(self._write, kind), self._written)

    def _write(self, kind: str) -> Path:
        from referee.present.share import exports  # Android has none of its packages

        if (match := self._case.saved()) is None:
            raise RefereeError("This match is not being saved, so it cannot be exported.")
        path = exports.unused(self.app.device.exports_folder() / exports.file_name(match, self._call, kind))
        if self._call:
            exports.export_moment(self._case.replay(self._call), path)
        else:
            match.export(path)
        return path

    def _written(self, job: Future[Path]) -> None:
        path = job.result()
        self.app.toast(f"Saved in {path.parent.name} as {path.name}", "check")
        # On the toast, since a sheet could arrive in the middle of whatever the players went on to do.
        offer = PushButton("Open", partial(self._open, path), look=Look.PRIMARY, height=theme.TOUCH, width=88)
        self.app._toast.add_widget(offer)

    def _open(self, path: Path) -> None:
        self.app.toast("Opening…", "folder")
        self.app.in_background(partial(webbrowser.open, path.resolve().as_uri()), partial(self._opened, path))

    def _opened(self, path: Path, job: Future[bool]) -> None:
        if not job.result():
            self.app.toast(f"Nothing here can open it. It is in {path.parent}.")
