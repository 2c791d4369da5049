"""What differs between a computer and an Android tablet."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_downloads_path, user_videos_path

from mobile.sound.voice import Voice, system_voice
from referee.awake import staying_awake
from referee.capture.camera import Camera
from referee.saved import Store


def has(*packages: str) -> bool:
    return all(find_spec(package) for package in packages)


class Device:
    """A computer. Features whose packages are missing hide themselves."""

    cameras = ("Front or built-in camera", "Rear or second camera")
    scratch: Path | None = None  # for temporary files, where the system has no place for them

    def __init__(self, host: str | None = None, port: int | None = None) -> None:
        self.host, self.port = host, port  # for phones to reach it on
        self.can_export = has("av", "PIL", "jinja2")
        self.can_open_videos = has("av")
        self.can_serve_phones = has("aiohttp", "cryptography", "ifaddr", "segno") and self.can_export
        self.has_microphone = has("sounddevice")

    def store(self) -> Store:
        return Store()

    def voice(self) -> Voice:
        return system_voice()

    def awake(self) -> AbstractContextManager[object]:
        return staying_awake()

    def ask_for_camera(self, answer: Callable[[bool], None]) -> None:
        """`answer` may be called later, and on any thread."""
        answer(True)

    def camera(self, rear: bool, microphone: bool) -> Camera:
        return Camera(int(rear), microphone=microphone)

    def tick(self) -> None:
        """Called a few times a second."""

    def exports_folder(self) -> Path:
        return _or_home(user_downloads_path())

    def videos_folder(self) -> Path:
        return _or_home(user_videos_path())


def _or_home(folder: Path) -> Path:
    return folder if folder.is_dir() else Path.home()
