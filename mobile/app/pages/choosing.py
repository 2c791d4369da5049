"""Sheets that choose where the pictures come from."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from mobile.app import theme
from mobile.app.page import Sheet
from mobile.app.pages.pairing import Pairing
from mobile.app.sources import Choice, Own, legible
from mobile.app.widgets.controls import Action, PushButton, Toggle, item
from mobile.app.widgets.text import Icon, Text
from referee.bundled import DEMO_CLIP

if TYPE_CHECKING:
    from mobile.app.app import RefereeApp

_VIDEOS = (".mp4", ".mov", ".mkv", ".webm", ".m4v", ".avi")
_AT_A_TIME = 40


class _Chooser(Sheet):
    """With `once`, the usual source comes back afterwards."""

    def __init__(self, app: RefereeApp, chosen: Action, *, once: bool = False) -> None:
        super().__init__(app)
        self._chosen, self._use = chosen, app.sources.play_once if once else app.sources.choose

    def _choose(self, source: Choice) -> None:
        if self.app.attempt(lambda: self._use(source)):
            self.back()
            self._chosen()


class SourceChooser(_Chooser):
    def build(self) -> Widget:
        app, device, settings = self.app, self.app.device, self.app.settings

        def option(name: str, icon: str, action: Action, is_chosen: bool) -> Widget:
            return item(
                name, "In use" if is_chosen else "", action, Icon("ready" if is_chosen else icon, 28, theme.GOLD)
            )

        now, own = app.sources.chosen, app.sources.chosen == Own.CAMERA
        phone, video = (
            partial(app.open_sheet, Pairing(app, self._chosen)),
            partial(app.open_sheet, VideoChooser(app, self._chosen)),
        )
        is_video = isinstance(now, Path) and now != DEMO_CLIP
        listen = Toggle("Listen for the slap", settings.microphone, self._listen, "The microphone settles closer races")
        return self.carded(
            "What should I watch?",
            *(
                option(name, "camera", partial(self._camera, bool(rear)), own and rear == settings.rear_camera)
                for rear, name in enumerate(device.cameras)
            ),
            option("Use a phone", "phone", phone, now == Own.PHONE) if device.can_serve_phones else None,
            option("A video file", "folder", video, is_video) if device.can_open_videos else None,
            option("The demo clip", "movie", partial(self._choose, DEMO_CLIP), now == DEMO_CLIP),
            listen if device.has_microphone else None,
        )

    def _camera(self, rear: bool) -> None:
        self.app.settings.rear_camera = rear
        self.app.save_settings()
        self._choose(Own.CAMERA)

    def _listen(self, on: bool) -> None:
        self.app.settings.microphone = on
        self.app.save_settings()
        self._choose(self.app.sources.chosen)


class VideoChooser(_Chooser):
    def enter(self) -> None:
        self._folder, self._shown = self.app.device.videos_folder(), _AT_A_TIME

    def build(self) -> Widget:
        try:
            listed = [path for path in self._folder.iterdir() if not path.name.startswith(".")]
            found = sorted((path.is_dir(), path.name.casefold(), path) for path in listed)
            note = "No videos here."
        except OSError as error:
            found, note = [], f"This folder cannot be read ({error.strerror})."
        wanted = [(is_folder, path) for is_folder, _, path in found if is_folder or path.suffix.lower() in _VIDEOS]
        entries = [
            item(
                legible(path.name),
                "",
                partial(self._open if is_folder else self._choose, path),
                Icon("folder" if is_folder else "movie", 28, theme.GOLD),
            )
            for is_folder, path in wanted[: self._shown]
        ]
        more = PushButton("Show more", self._more) if len(wanted) > self._shown else None
        up = PushButton("Up one folder", partial(self._open, self._folder.parent), "back")
        title = legible(self._folder.name or str(self._folder))
        return self.carded(title, *entries or [Text(note, colour=theme.SOFT)], more, footer=up)

    def _open(self, folder: Path) -> None:
        self._folder, self._shown = folder, _AT_A_TIME
        self.clear_widgets()
        self.rebuild()

    def _more(self) -> None:
        self._shown += _AT_A_TIME
        self.rebuild()
