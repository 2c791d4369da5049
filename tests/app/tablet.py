"""The real app in a real window, worked by touch. Importing this starts Xvfb and opens the window."""

import os
import time
from itertools import combinations, count
from pathlib import Path

import cv2
import numpy as np

from benchmarks.display import start_xvfb
from mobile import launch

start_xvfb()
launch.configure()

from kivy.base import EventLoop, runTouchApp  # noqa: E402
from kivy.core.window import Window  # noqa: E402
from kivy.graphics.opengl import GL_RGBA, GL_UNSIGNED_BYTE, glReadPixels  # noqa: E402
from kivy.input.motionevent import MotionEvent  # noqa: E402
from kivy.uix.label import Label  # noqa: E402
from kivy.uix.scrollview import ScrollView  # noqa: E402

from mobile.app.app import RefereeApp  # noqa: E402
from mobile.app.widgets.controls import Field, Scrubber, Tappable  # noqa: E402

SIZES = {"wide": (1280, 800), "tall": (800, 1280), "phone": (390, 844)}
PATIENCE_S = 120  # only so that a broken test ends
_touches = count()


class Finger(MotionEvent):
    def __init__(self, at):
        super().__init__("finger", next(_touches), self._share(at), is_touch=True, type_id="touch")

    def depack(self, at):
        (self.sx, self.sy), self.profile = at, ["pos"]
        super().depack(at)

    def go(self, at):
        self.move(self._share(at))

    @staticmethod
    def _share(at):
        return at[0] / (Window.width - 1), at[1] / (Window.height - 1)


class Tablet:
    def __init__(self, device, source=None, size="wide"):
        self.app = RefereeApp(device, source)
        self.app.sources.playback_speed = 1000
        self._awaited, run_session = None, self.app.run_session

        def run_watched(session):
            if session:
                session.listeners.append(lambda call: self._hold(session, call))
            run_session(session)

        self.app.run_session = run_watched
        self.app._run_prepare()
        runTouchApp(embedded=True)
        self.turn(size)

    def close(self):
        self.app.dispatch("on_stop")
        Window.remove_widget(self.app.root)
        EventLoop.stop()

    def hold_at(self, awaited):
        """The video, which is played as fast as it can be, will stand still at the next call that fits."""
        self._awaited = awaited

    def play_to(self, awaited):
        self.hold_at(awaited)
        self.app.session.tap.is_paused = False
        self.wait_for_hold()

    def wait_for_hold(self):
        self.wait(lambda: self._awaited is None)

    def _hold(self, session, call):
        if self._awaited and self._awaited(call.event):
            session.tap.is_paused, self._awaited = True, None

    @property
    def page(self):
        return type(self.app.sheet or self.app.page).__name__

    def frames(self, count=1):
        for _ in range(count):
            EventLoop.idle()
            Window.mainloop()

    def wait(self, condition):
        give_up = time.monotonic() + PATIENCE_S
        while not (found := condition()):
            assert time.monotonic() < give_up, f"still on {self.page}, which says {self.words()}"
            time.sleep(0.05)  # drawing is done in software here, and would starve the referee
            self.frames()
        self.frames(2)
        return found

    def wait_for(self, text):
        self.wait(lambda: self.says(text))

    def turn(self, size):
        Window.size = SIZES[size]
        self.frames(2)
        self.wait(lambda: tuple(self.app.root.size) == SIZES[size])
        self.frames(3)

    def widgets(self, kind):
        return [one for one in (self.app.sheet or self.app.page).walk(restrict=True) if isinstance(one, kind)]

    def words(self):
        labels = [one for one in self.app.root.walk(restrict=True) if isinstance(one, Label)]
        return [one.text for one in labels if one.text.isprintable() or "\n" in one.text if _is_shown(one)]

    def says(self, text):
        return any(text in words for words in self.words())

    def find(self, name):
        targets = self.widgets(Tappable | Field | Scrubber)
        found = [one for one in targets if one.name == name] or [one for one in targets if name in one.name]
        assert found, f"no {name} on {self.page}, only {[one.name for one in targets]}"
        return found[0]

    def tap(self, name):
        """Fails if it cannot be reached, or something else takes the touch."""
        self.frames(2)
        target, released = self.find(name), []
        if (view := _scroller(target)) and view.viewport_size[1] > view.height + 1:
            view.scroll_to(target, animate=False)
            self.frames(3)
        if isinstance(target, Tappable):
            target.bind(on_release=released.append)
        self.drag(target.to_window(*target.center))
        self.wait(lambda: released or getattr(target, "focus", False))
        self.frames(3)

    def drag(self, *points):
        finger = Finger(points[0])
        EventLoop.post_dispatch_input("begin", finger)
        for point in points[1:]:
            finger.go(point)
            EventLoop.post_dispatch_input("update", finger)
            self.frames()
        EventLoop.post_dispatch_input("end", finger)
        self.frames(2)

    def type(self, name, text):
        self.tap(name)
        Window.dispatch("on_textinput", text)
        self.frames(2)

    def screenshot(self):
        Window.dispatch("on_draw")
        pixels = np.frombuffer(glReadPixels(0, 0, *Window.size, GL_RGBA, GL_UNSIGNED_BYTE), np.uint8)
        return cv2.cvtColor(pixels.reshape(Window.height, Window.width, 4)[::-1], cv2.COLOR_RGBA2BGR)

    def inspect(self, name):
        """Checks the screen at all three sizes. With $SCREENSHOTS set, it saves pictures in that folder too."""
        banner = self.app.banner.showing
        for size in (*list(SIZES)[1:], "wide"):
            self.turn(size)
            if banner:
                self.app.banner.show(banner)
            self.frames(3)
            if folder := os.environ.get("SCREENSHOTS"):
                Path(folder).mkdir(parents=True, exist_ok=True)
                cv2.imwrite(str(Path(folder, f"{name}-{size}.png")), self.screenshot())
            assert not self.faults(), f"{name}, {size}: {self.faults()}"

    def faults(self):
        targets, found = self.widgets(Tappable | Field | Scrubber), []
        for target in targets:
            if min(target.size) < 47.9:
                found.append(f"{target.name} is only {target.size}")
            label = getattr(target, "label", None)
            if label and (label.width > target.width or (label.shorten and len(label.text) < 16)):
                found.append(f"{target.name} does not fit its button")
        for one in [*targets, *(label for label in self.widgets(Label) if label.text and _is_shown(label))]:
            (left, bottom), (right, top) = one.to_window(*one.pos), one.to_window(one.right, one.top)
            if (
                left < -1
                or right > Window.width + 1
                or (not _scroller(one) and (bottom < -1 or top > Window.height + 1))
            ):
                found.append(f"{getattr(one, 'name', None) or one.text} is off the screen")
        for one, other in combinations(targets, 2):
            across, down = (
                min(one.right, other.right) - max(one.x, other.x),
                min(one.top, other.top) - max(one.y, other.y),
            )
            if _scroller(one) is _scroller(other) and min(across, down) > 1:
                found.append(f"{one.name} lies on {other.name}")
        return found


def _ancestors(widget):
    while widget is not Window and widget is not None:
        yield widget
        widget = widget.parent


def _scroller(widget):
    return next((one for one in _ancestors(widget) if isinstance(one, ScrollView)), None)


def _is_shown(widget):
    return all(one.opacity for one in _ancestors(widget))
