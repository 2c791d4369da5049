"""The real app in a real window, worked by touch. Importing this starts Xvfb and opens the window.

With $SCREENSHOTS set to a folder, `Tablet.inspect` saves a picture of the screen there at each size.
"""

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
from kivy.uix.widget import Widget  # noqa: E402

from mobile.app.app import RefereeApp  # noqa: E402
from mobile.app.widgets.base import Tappable, Words  # noqa: E402
from mobile.app.widgets.controls import ButtonPart, FieldPart  # noqa: E402
from mobile.app.widgets.player import Scrubber  # noqa: E402
from mobile.app.widgets.scroller import Scroller  # noqa: E402

SIZES = {"wide": (1280, 800), "tall": (800, 1280), "phone": (390, 844), "lying": (844, 390)}
SIZES |= {"small": (320, 568), "small-lying": (568, 320)}
PATIENCE_S = 30  # only so that a broken test ends
_touches = count()
# Drawing is done in software here, and is slow. So only `Tablet.screenshot` draws.
Window.bind(on_draw=lambda _: True, on_flip=lambda _: True)


class Finger(MotionEvent):
    """It comes down as it is made."""

    def __init__(self, at, button=None):
        super().__init__("finger", next(_touches), self._share(at), is_touch=True, type_id="touch")
        if button:
            self.button, self.profile = button, ["pos", "button"]
        EventLoop.post_dispatch_input("begin", self)

    def depack(self, at):
        (self.sx, self.sy), self.profile = at, ["pos"]
        super().depack(at)

    def go(self, at):
        self.move(self._share(at))
        EventLoop.post_dispatch_input("update", self)

    def lift(self):
        EventLoop.post_dispatch_input("end", self)

    @staticmethod
    def _share(at):
        return at[0] / (Window.width - 1), at[1] / (Window.height - 1)


class Tablet:
    def __init__(self, host, source=None, size="wide"):
        self.app = RefereeApp(host, source)
        self.desk, self.viewer, self.scene = self.app.desk, self.app.companion.viewer, self.app.scene
        self._awaited = None
        self.desk.on_call.insert(0, self._hold)
        self.app._run_prepare()
        runTouchApp(embedded=True)
        self.turn(size)

    def close(self):
        self.app.dispatch("on_stop")
        Window.remove_widget(self.scene)
        EventLoop.stop()

    def open(self, screen):
        self.viewer.open(screen)
        self.frames(2)
        return screen

    def hold_at(self, awaited):
        """The video, which is played as fast as it can be, will stand still at the next call that fits."""
        self._awaited = awaited

    def wait_for_hold(self):
        self.wait(lambda: self._awaited is None)

    def play_to(self, awaited):
        self.hold_at(awaited)
        self.desk.session.stream.is_paused = False
        self.wait_for_hold()

    def _hold(self, session, call):
        if self._awaited and self._awaited(call.event):
            session.stream.is_paused, self._awaited = True, None

    @property
    def front(self):
        return self.scene.sheet or self.scene.page

    @property
    def name(self):
        return self.front.block.name

    @property
    def stage(self):
        return self.scene.page.stage

    def frames(self, count=1):
        """One that a new banner had to itself is not counted."""
        for _ in range(count):
            banner = self.app.showing.banner
            self.frame()
            while self.app.showing.banner is not banner and (banner := self.app.showing.banner):
                self.frame()

    def frame(self):
        EventLoop.idle()
        Window.mainloop()

    def wait(self, condition):
        """The patience starts again whenever the referee gets further through its video."""
        watched, give_up = self._watched(), time.monotonic() + PATIENCE_S
        while not (found := condition()):
            if watched != (watched := self._watched()):
                give_up = time.monotonic() + PATIENCE_S
            assert time.monotonic() < give_up, f"still on {self.name}, which says {self.words()}"
            time.sleep(0.1)  # or it would starve the referee
            self.frames()
        self.frames()
        return found

    def _watched(self):
        return getattr(self.desk.session.stream.origin, "played", None) if self.desk.session else None

    def wait_for(self, text):
        self.wait(lambda: self.says(text))

    def turn(self, size):
        if tuple(Window.size) != SIZES[size]:
            Window.size = SIZES[size]
        self.frames()
        self.wait(lambda: tuple(self.scene.page.size) == SIZES[size])

    def parts(self, kind=Widget):
        return [one for one in _seen(self.front) if isinstance(one, kind)]

    def words(self):
        shown = list(_seen(self.scene))
        labels = [one for one in shown if isinstance(one, Label) and one.texture]
        return [one.text for one in labels + [one for part in shown for one in getattr(part, "written", ())]]

    def says(self, text):
        return any(text in words for words in self.words())

    def offers(self, name):
        return name in map(_name, self.parts(Tappable))

    def find(self, name):
        targets = self.parts(Tappable | FieldPart)
        found = [one for one in targets if _name(one) == name] or [one for one in targets if name in _name(one)]
        assert found, f"no {name} on {self.name}, only {[_name(one) for one in targets]}"
        return found[0]

    def reach(self, target):
        """Scrolls to it, and gives its middle."""
        if (view := _scroller(target)) and not view.y < target.to_window(*target.center)[1] < view.top:
            view.go_to(view.content.height - target.center_y - view.height / 2)
            self.frames()
        return target.to_window(*target.center)

    def tap(self, name):
        """Fails if something else takes the touch."""
        self.frames()
        finger = Finger(self.reach(target := self.find(name)))
        is_down = target.input.focus if isinstance(target, FieldPart) else target.state == "down"
        assert is_down, f"{name} cannot be tapped"
        finger.lift()
        self.frames(2)

    def drag(self, *points):
        finger = Finger(points[0])
        for point in points[1:]:
            finger.go(point)
            self.frames()
        finger.lift()
        self.frames(2)

    def type(self, text):
        Window.dispatch("on_textinput", text)
        self.frames(2)

    def press(self, key):
        """True if the app had a use for it."""
        used = Window.dispatch("on_keyboard", key, 0, None, [])
        self.frames(2)
        return bool(used)

    def screenshot(self):
        Window.flip()  # the buffer takes a new size only then
        Window.on_draw()
        pixels = np.frombuffer(glReadPixels(0, 0, *Window.size, GL_RGBA, GL_UNSIGNED_BYTE), np.uint8)
        return cv2.cvtColor(pixels.reshape(Window.height, Window.width, 4)[::-1], cv2.COLOR_RGBA2BGR)

    def inspect(self, name, sizes=("tall", "phone", "lying", "wide")):
        faults = {}
        for size in sizes:
            self.turn(size)
            if folder := os.environ.get("SCREENSHOTS"):
                Path(folder).mkdir(parents=True, exist_ok=True)
                cv2.imwrite(str(Path(folder, f"{name}-{size}.png")), self.screenshot())
            faults[size] = self.faults()
        Window.on_draw()  # text is not painted until then
        assert not any(faults.values()), f"{name}: {faults}"

    def faults(self):
        targets = [one for one in self.parts(Tappable | FieldPart | Scrubber) if not one.disabled]
        found = [f"{_name(one)} is only {one.size}" for one in targets if min(one.size) < 47.9]
        for button in self.parts(ButtonPart):
            if len(button.label) < 20 and (button.shorten or _spills(button)):
                found.append(f"{button.label} does not fit its button")
        found += [f"{one.text} spills out of its place" for one in self.parts(Words) if _spills(one)]
        for one in self.parts():
            left, foot, right, top = edges(one)
            is_cut = not _scroller(one.parent) and (foot < -1 or top > Window.height + 1)
            if is_cut or left < -1 or right > Window.width + 1:
                found.append(f"{_name(one)} is off the screen")
        for one, other in combinations(targets, 2):
            if _scroller(one) is _scroller(other) and other.parent is not one and _overlap(one, other):
                found.append(f"{_name(one)} lies on {_name(other)}")
        if self.front.block.columns and (view := self.front.columns).height < min(view.content.height - 1, 60):
            found.append(f"the list is only {view.height} tall")
        kept_clear = [self.stage, *self.parts(Scroller), *(one for one in targets if not _scroller(one))]
        for banner in self.scene.banners:
            found += [f"the banner covers {_name(one)}" for one in kept_clear if one and _overlap(banner, one)]
        return found


def edges(part):
    """Its left, foot, right and top in the window."""
    return *part.to_window(*part.pos), *part.to_window(part.right, part.top)


def _seen(part):
    if part.opacity:
        yield part
        for child in reversed(part.children):
            yield from _seen(child)


def _name(part):
    return getattr(part, "label", type(part).__name__)


def _spills(label):
    return label.texture_size[0] > label.width + 1 or label.texture_size[1] > label.height + 1


def _overlap(one, other):
    across = min(one.right, other.right) - max(one.x, other.x)
    return min(across, min(one.top, other.top) - max(one.y, other.y)) > 1


def _scroller(widget):
    while isinstance(widget, Widget) and not isinstance(widget, Scroller):
        widget = widget.parent
    return widget if isinstance(widget, Scroller) else None
