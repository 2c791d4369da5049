"""What the machine that referees must provide: a computer, an Android tablet or a browser."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from referee.capture.feed import Feed
from referee.errors import RefereeError
from referee.session.stream import Origin


class Phones(Protocol):
    """The server through which phones join."""

    feed: Feed
    url: str
    scoreboard_url: str

    @property
    def has_camera(self) -> bool: ...

    @property
    def is_unreached(self) -> bool: ...

    def code(self, url: str | None = None) -> list[list[int]]: ...

    def stop(self) -> None: ...


class Host(ABC):
    cameras: tuple[str, ...] = ()  # what to call its front camera and its rear one
    lenses: tuple[str, ...] = ()  # of its rear camera, with the best first
    lens: str | None = None  # the one that was last opened, unless the front camera was
    has_microphone = can_open_videos = can_serve_phones = False
    can_play_demo = True

    @abstractmethod
    def camera(self, number: int | None, *, rear: bool, microphone: bool) -> Origin:
        """With no `number`, its front or rear one. It stays open, and is given again, until `close_camera`."""

    def choose_lens(self, name: str) -> None:
        """One of `lenses`, for whenever the rear camera is opened from now on."""
        raise RefereeError("This device has no choice of lens.")

    @abstractmethod
    def close_camera(self) -> None: ...

    @abstractmethod
    def video(self, path: Path, *, hurried: bool = False) -> Origin:
        """In real time, or as fast as it can be judged. Raises `RefereeError` for a file that is no video."""

    @abstractmethod
    def in_background(self, job: Callable[[], None]) -> None: ...

    @property
    def camera_trouble(self) -> str | None:
        """Why the open camera gives no pictures."""
        return None

    @property
    def is_straining(self) -> bool:
        """It cannot keep up with the camera, and so reads the table less often."""
        return False

    @property
    def storage_trouble(self) -> str | None:
        """Why matches may not be kept, where the system can refuse them or clear them away."""
        return None

    def once_stored(self, then: Callable[[str | None], object]) -> None:
        """Calls `then` when all that has been written will outlast the app's closing, or with why it will not."""
        then(None)
