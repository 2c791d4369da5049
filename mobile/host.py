"""A computer, as the machine that referees. `mobile.android.host` has what differs on a tablet."""

import math
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from importlib.util import find_spec
from pathlib import Path

from mobile.sound.voice import Voice, system_voice
from referee.capture.camera import Camera
from referee.capture.feed import Feed
from referee.capture.playback import Playback
from referee.pipeline import open_source
from referee.present.viewer import Client
from referee.session.awake import staying_awake
from referee.session.desk import Desk, PhoneHost
from referee.session.host import Phones
from referee.store.saved import Store

_REFUSED = "The app may not use the camera. Allow it in the system's settings."
_OPENER_FAILS_WITHIN_S = 3


def _has(*packages: str) -> bool:
    return all(find_spec(package) for package in packages)


class Computer(PhoneHost):
    """Features whose packages are missing hide themselves."""

    cameras: tuple[str, ...] = ("Front or built-in camera", "Rear or second camera")
    scratch: Path | None = None  # for temporary files, where the system has no place for them

    def __init__(self, host: str | None = None, port: int | None = None) -> None:
        self._where = host, port  # for phones to reach it on
        self.can_open_videos = _has("av")
        self.can_serve_phones = _has("aiohttp", "cryptography", "ifaddr", "segno", "av", "PIL", "jinja2")
        self.has_microphone = _has("sounddevice")
        self._workers = ThreadPoolExecutor(2)
        self._feed: Feed | None = None
        self._camera: Camera | None = None  # set once it may be used

    def camera(self, number: int | None, *, rear: bool, microphone: bool) -> Feed:
        def answer(is_allowed: bool) -> None:
            if feed is not self._feed:
                return
            if is_allowed:
                self._camera = (
                    self._built_in(rear, microphone) if number is None else Camera(number, microphone=microphone)
                )
                self._camera.supply(feed)
            else:
                feed.trouble = _REFUSED

        if self._feed is None:
            self._feed = feed = Feed()
            self._ask_for_camera(answer)
        return self._feed

    def close_camera(self) -> None:
        self.suspend()
        self._feed = self._camera = None

    @property
    def camera_trouble(self) -> str | None:
        return self._feed.trouble if self._feed else None

    def video(self, path: Path, *, hurried: bool = False) -> Playback:
        return Playback(open_source(path), math.inf if hurried else 1)

    def in_background(self, job: Callable[[], None]) -> None:
        self._workers.submit(job)

    def serve_phones(self, desk: Desk) -> Phones:
        from mobile.phone.server import PhoneServer  # Android has none of its packages

        return PhoneServer(desk, *self._where).start()

    def close(self) -> None:
        """It waits for any file that is being written."""
        self.close_camera()
        self._workers.shutdown(cancel_futures=True)

    def client(self) -> Client:
        """What the app's own window can do."""
        from platformdirs import user_downloads_path, user_videos_path

        videos, exports = _or_home(user_videos_path()), _or_home(user_downloads_path())
        return Client(videos=videos, exports=exports, open_file=open_file)

    def store(self) -> Store:
        return Store()

    def voice(self) -> Voice:
        return system_voice()

    def awake(self) -> AbstractContextManager[object]:
        return staying_awake()

    def suspend(self) -> None:
        """Android wants its camera back when the app leaves the screen."""
        if self._camera:
            self._camera.stop()

    def resume(self) -> None:
        if self._camera and self._feed:
            self._camera.supply(self._feed)

    def tick(self) -> None:
        """The app calls it a few times a second, on the interface's thread."""

    def _ask_for_camera(self, answer: Callable[[bool], None]) -> None:
        answer(True)

    def _built_in(self, rear: bool, microphone: bool) -> Camera:
        return Camera(int(rear), microphone=microphone)


def _or_home(folder: Path) -> Path:
    return folder if folder.is_dir() else Path.home()


def open_file(path: Path) -> bool:
    """False if the system has no program for it. It may take a few seconds, so call it in the background."""
    import typer  # Android has none

    if sys.platform == "win32":  # there `typer.launch` runs "start" without a shell, which always fails
        try:
            os.startfile(path)
        except OSError:
            return False
        return True
    # Only by waiting is a failure heard of, but the wait can last as long as the program that opens.
    codes: list[int] = []
    opener = threading.Thread(target=lambda: codes.append(typer.launch(str(path.resolve()), wait=True)), daemon=True)
    opener.start()
    opener.join(_OPENER_FAILS_WITHIN_S)
    return not any(codes)
