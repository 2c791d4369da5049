"""The window, and what every page shares: settings, sources, sound and the running session."""

import gc
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from kivy.app import App
from kivy.clock import Clock
from kivy.core.window import Window
from kivy.metrics import dp
from kivy.uix.floatlayout import FloatLayout

from mobile.app import theme
from mobile.app.page import Page, Sheet
from mobile.app.pages.home import Home
from mobile.app.sources import Sources
from mobile.app.speaker import Speaker
from mobile.app.widgets import scripts
from mobile.app.widgets.banner import Banner
from mobile.app.widgets.boxes import row
from mobile.app.widgets.text import Icon, Text
from mobile.device import Device
from mobile.sound.announcer import Announcer
from referee.errors import DamagedVideoWarning, RecordingWarning, RefereeError
from referee.rules.house import Rules
from referee.session.session import Session
from referee.session.settings import Settings

_Result = TypeVar("_Result")
_BACK_KEY = 27


class RefereeApp(App):
    title = "Spit Referee"
    use_kivy_settings = False

    def __init__(self, device: Device, source: Path | int | None = None) -> None:
        super().__init__()
        scripts.use_everywhere()
        self.device, self.store = device, device.store()
        self.session: Session | None = None
        self.sheet: Sheet | None = None
        self.banner = Banner()
        self.announcer = Announcer(Speaker(device.scratch).play, device.voice(), self._hush, self._beat)
        self._jobs, self._workers = SimpleQueue[Callable[[], object]](), ThreadPoolExecutor(2)
        self._awake = ExitStack()
        self._toast: Any = None
        self._hide_toast = Clock.create_trigger(lambda _: self._remove_toast())
        self._shape: object = None
        self.settings = Settings()
        try:
            self.settings = Settings.load(self.store)
        except RefereeError as error:
            self.on_interface(partial(self.toast, str(error)))
        self.announcer.mute(self.settings.muted)
        self.sources = Sources(device, self.settings, self.on_interface)
        if source is not None:
            self.sources.choose(source)
        self.page: Page = Home(self)

    def build(self) -> FloatLayout:
        Window.clearcolor, Window.softinput_mode = theme.NIGHT, "below_target"
        Window.bind(on_keyboard=self._key, on_resize=self._resized)
        self._clocks = [Clock.schedule_interval(self._tick, 0), Clock.schedule_interval(self._slow_tick, 0.25)]
        self._warnings = warnings.catch_warnings()
        self._warnings.__enter__()
        for ours in (DamagedVideoWarning, RecordingWarning):
            warnings.simplefilter("always", ours)
        warnings.showwarning = self._warn
        self.root = FloatLayout()
        self._shape = theme.shape(), theme.is_cramped()
        self.show(self.page)
        return self.root

    @property
    def rules(self) -> Rules:
        """The demo clip shows plain Spit, whatever has been chosen."""
        return Rules() if self.sources.is_demo else self.settings.rules

    def show(self, page: Page) -> None:
        self.close_sheet()
        Window.release_all_keyboards()
        if self.page.parent:
            self.page.leave()
            self.root.remove_widget(self.page)
        self.page = page
        page.enter()
        page.rebuild()
        self.root.add_widget(page, index=len(self.root.children))

    def go_home(self) -> None:
        self.run_session(None)
        self.sources.put_away()
        self.show(Home(self))

    def open_sheet(self, sheet: Sheet) -> None:
        self.close_sheet()
        self.sheet = sheet
        sheet.enter()
        sheet.rebuild()
        self.root.add_widget(sheet)

    def close_sheet(self) -> None:
        if sheet := self.sheet:
            self.sheet = None
            self.root.remove_widget(sheet)
            sheet.leave()

    def take_banner(self) -> Banner:
        """For the page that is being built."""
        if self.banner.parent:
            self.banner.parent.remove_widget(self.banner)
        return self.banner

    def run_session(self, session: Session | None) -> None:
        if self.session:
            self.session.stop()
        self.session = session
        self._awake.close()
        if session:
            self._awake.enter_context(self.device.awake())
        Window.allow_screensaver = session is None  # this also reaches Linux desktops other than GNOME and KDE
        self.announcer.silence()
        self.banner.hide()
        if self.sources.phones:
            self.sources.phones.follow(session)
        if session:
            session.start()

    def save_settings(self) -> None:
        self.attempt(lambda: self.settings.save(self.store))

    def attempt(self, action: Callable[[], object]) -> bool:
        """False, with the reason on screen, if the referee refuses."""
        try:
            action()
        except RefereeError as error:
            self.toast(str(error))
            return False
        return True

    def on_interface(self, job: Callable[[], object]) -> None:
        """From any thread."""
        self._jobs.put(job)

    def in_background(self, work: Callable[[], _Result], done: Callable[[Future[_Result]], object]) -> None:
        self._workers.submit(work).add_done_callback(lambda job: self.on_interface(lambda: done(job)))

    def toast(self, text: str, icon: str = "warning") -> None:
        self._remove_toast()
        words = Text(text, 16, theme.DARK_INK, bold=True)
        self._toast = row(Icon(icon, 26, theme.DARK_INK), words, pad=14, ground=theme.INK)
        self._toast.size_hint_x, self._toast.size_hint_max_x = 0.94, dp(620)
        self._toast.pos_hint, self._toast.y = {"center_x": 0.5}, dp(96)
        self.root.add_widget(self._toast)
        self._hide_toast.cancel()
        self._hide_toast.timeout = 3 + len(text) / 25
        self._hide_toast()

    def run(self) -> None:
        with self._awake:  # on Windows a thread holds it, which would keep a crashed app from ending
            super().run()

    def on_start(self) -> None:
        gc.freeze()  # or each full collection goes through all of Kivy's classes, and holds up several frames

    def on_pause(self) -> bool:
        self.sources.suspend()
        self.announcer.silence()
        return True  # anything else tells Android to end the app

    def on_resume(self) -> None:
        self.sources.resume()
        self._rebuild()  # textures may not have outlived the pause

    def on_stop(self) -> None:
        if not self._clocks:
            return  # Kivy says it twice
        self.page.leave()
        self.run_session(None)
        self.sources.close()
        self.sources.stop_serving()
        self._workers.shutdown(cancel_futures=True)
        Window.unbind(on_keyboard=self._key, on_resize=self._resized)
        while self._clocks:
            self._clocks.pop().cancel()
        self._warnings.__exit__(None, None, None)
        gc.unfreeze()

    def open_settings(self, *_: object) -> bool:
        return False  # Kivy's own panel, on F1 and Android's menu key

    def _tick(self, seconds: float) -> None:
        while not self._jobs.empty():
            self.attempt(self._jobs.get())
        self.announcer.tick(time.monotonic())
        for page in filter(None, (self.page, self.sheet)):
            page.tick(seconds)

    def _slow_tick(self, _: float) -> None:
        self.device.tick()

    def _hush(self, seconds: float) -> None:
        if self.session:
            self.session.tap.hush(seconds)

    def _beat(self, word: str) -> None:
        self.banner.beat(word)

    def _warn(self, message: Warning | str, category: type[Warning], *_: object, **__: object) -> None:
        if issubclass(category, DamagedVideoWarning | RecordingWarning):
            self.on_interface(lambda: self.toast(str(message)))

    def _remove_toast(self) -> None:
        if self._toast:
            self.root.remove_widget(self._toast)
        self._toast = None

    def _key(self, _: object, key: int, *__: object) -> bool:
        if key != _BACK_KEY or (isinstance(self.page, Home) and not self.sheet):
            return False
        (self.sheet or self.page).back()
        return True

    def _resized(self, *_: object) -> None:
        Clock.schedule_once(lambda _: self._reshape())

    def _reshape(self) -> None:
        before, self._shape = self._shape, (theme.shape(), theme.is_cramped())
        if before != self._shape:
            self._rebuild()
        elif self.sheet:
            self.sheet.rebuild()

    def _rebuild(self) -> None:
        showing, self.banner = self.banner.showing, Banner()
        if showing:
            self.banner.show(showing)
        for page in filter(None, (self.page, self.sheet)):
            page.rebuild()
