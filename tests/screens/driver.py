"""Uses the app's screens as a person would, with no window, no thread and no network."""

import json
import re
from dataclasses import is_dataclass, replace
from types import SimpleNamespace

from referee import pipeline
from referee.errors import RefereeError
from referee.present.companion import Companion
from referee.present.viewer import Client
from referee.present.views.blocks import Button, Choice, Field, Item, Toggle
from referee.present.views.commands import Command
from referee.present.views.icons import ICONS
from referee.present.views.plain import controls, plain
from referee.session.desk import Desk, PhoneHost
from referee.session.stream import Handed
from referee.store.saved import Store
from tests.session.paper_match import Paper, keep_every_frame
from tests.tracking.retracing import Retracing


class PaperHost(PhoneHost):
    cameras = ("Front camera", "Rear camera")
    has_microphone = can_open_videos = True
    camera_trouble = storage_trouble = None
    is_straining = is_camera_open = False

    def camera(self, number, *, rear, microphone):
        self.is_camera_open = True
        return Handed()

    def close_camera(self):
        self.is_camera_open = False

    def video(self, path, *, hurried=False):
        if not path.is_file():
            raise RefereeError(f"There is no video at {path}.")
        return Handed(path.name, 0, 60, path)

    def serve_phones(self, desk):
        raise AssertionError("A test that wants phones gives the desk a server of its own.")

    def in_background(self, job):
        job()


def parts(value):
    """Every block and shape in a view."""
    if isinstance(value, tuple):
        for item in value:
            yield from parts(item)
    elif is_dataclass(value) and not isinstance(value, Command):
        yield value
        for item in vars(value).values():
            yield from parts(item)


def _strings(value):
    if isinstance(value, tuple):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, str):
        yield value


class Driver:
    """`monkeypatch` is needed only for `play`. A second device is given the first's `desk`."""

    def __init__(self, folder, monkeypatch=None, desk=None, **client):
        self.desk = desk or Desk(PaperHost(), Store(folder))
        self.host, self.store = self.desk.host, self.desk.store
        self.companion = Companion(self.desk, Client(**client))
        self.viewer, self.cues, self._paper = self.companion.viewer, [], None
        if monkeypatch:
            monkeypatch.setattr(pipeline, "Watcher", lambda: SimpleNamespace(see=self.see, window=None))
            monkeypatch.setattr(pipeline, "Tracker", Retracing)
            keep_every_frame(monkeypatch.setattr)

    @property
    def window(self):
        """It is checked each time: it must go as JSON, name only known icons, and offer only commands that exist."""
        window = self.companion.window()
        text = json.dumps(plain(window), allow_nan=False)
        assert not re.search(r"\b[A-Z]\w+\(\w+=", text), "data is shown without being put into words"
        assert {getattr(part, "icon", None) for part in parts(window)} <= {None, *ICONS}
        screen = self.viewer.sheet or self.viewer.screen
        assert all(hasattr(screen, f"do_{sent.name}") for _, sent in controls(window.sheet or window.screen))
        self.cues += self.companion.cues()
        return window

    @property
    def view(self):
        """The one in front."""
        window = self.window
        return window.sheet or window.screen

    @property
    def name(self):
        return self.view.name

    @property
    def toast(self):
        toast = self.window.toast
        return toast.text if toast else ""

    @property
    def text(self):
        """All that can be read on it, a line for each string."""
        worded = ("title", "text", "label", "detail", "about", "headline", "name", "number", "meaning", "notes")
        worded += ("heads", "rows", "piles", "options")
        view = replace(self.view, name="")
        return "\n".join(text for part in parts(view) for key in worded for text in _strings(getattr(part, key, None)))

    def find(self, kind):
        return [part for part in parts(self.view) if isinstance(part, kind)]

    def open(self, screen):
        self.viewer.open(screen)

    def tap(self, label, value=None):
        """A button, toggle or option with that label, or else the first line of a list that holds it."""
        found = list(controls(self.view))
        for control, sent in found:
            if isinstance(control, Button | Toggle | Field) and control.label == label:
                return self.send(sent, not control.on if isinstance(control, Toggle) else value)
            if isinstance(control, Choice) and (options := [one for one, name in control.options if name == label]):
                return self.send(sent, options[0])
        items = [(control.title, sent) for control, sent in found if isinstance(control, Item)]
        for title, sent in sorted(items, key=lambda item: item[0] != label):
            if label in title:
                return self.send(sent)
        raise AssertionError(f"There is no {label!r} on {self.name}:\n{self.text}")

    def type(self, label, text):
        self.tap(label, text)

    def back(self):
        self.send(self.view.back.command)

    def send(self, command, value=None):
        assert self.companion.do(command, value)

    def play(self, seen, until=None):
        """Hands the paper camera's sights to the running session, up to the first for which `until()` holds."""
        self._paper = Paper(seen)
        for frame in self._paper.frames():
            if not self.desk.session.stream.is_paused:
                for _ in self.desk.session.step(frame):
                    raise AssertionError("Paper needs no network.")
            if not self.viewer.jobs.empty():
                self.companion.window()
            if until and until():
                return frame.t
        assert until is None, "It never happened."
        return frame.t

    def see(self, frame, scouted):
        return self._paper.see(frame, scouted)
