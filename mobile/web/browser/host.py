"""A browser as the machine that referees."""

import time
from collections import deque
from collections.abc import Callable
from pathlib import Path

from referee.errors import RefereeError
from referee.present.wire import camera_trouble
from referee.session.host import Host
from referee.session.stream import Handed

_STALLED_S, _FIRST_PICTURE_S = 1.5, 8.0
_TURNS_WITHIN_S = 0.3
_STRAIN_OVER_S, _STRAIN_FROM, _STRAIN_UNTIL = 4.0, 0.4, 0.2  # the last two are shares of that time
_STALLED = "The camera has stopped. Keep this page in front, and close any other app that uses the camera."
_NO_DECODER = "This browser cannot play videos to the referee. It can still watch a game through the camera."
_STORAGE_TROUBLES = {
    "refused": "This browser refuses to store matches, perhaps because the tab is private. They go when it is closed.",
    "full": "This device has no room for more matches or clips. Delete some, or export them.",
    "dropped": "The browser has lost touch with its storage. Reload the app.",
    "fragile": "The browser may clear your matches if it needs room or you stay away for a week. "
    "Add this page to the home screen, and export the matches that matter.",
}
_VIDEO_TROUBLES = {
    "empty": "{name} is empty. Copy the video again.",
    "format": "{name} is not a video, or is cut off. Use an MP4, MOV, MKV or WebM file.",
    "codec": "This browser cannot decode the pictures of {name}. An MP4 file with H.264 works nearly everywhere.",
    "size": "{name} is too large a picture. Make it no more than 8192 pixels a side.",
}


class BrowserHost(Host):
    """The page opens whichever camera is `wanted`, and reports how that went."""

    cameras = ("Front camera", "Rear camera")
    has_microphone = True

    def __init__(self, can_decode: bool = True) -> None:
        self.can_open_videos = self.can_play_demo = can_decode
        self.wanted: dict[str, object] | None = None
        self._chosen_lens: str | None = None  # the page remembers it for later visits
        self.jobs = deque[Callable[[], None]]()
        self.camera_error: str | None = None
        self.storage: str | None = None
        self.awaiting_disk: list[Callable[[str | None], object]] = []
        self._videos: dict[Path, Handed | str] = {}
        self._hurried: Handed | None = None
        self._due = float("inf")  # when the camera's next picture will be overdue
        self._strain, self._is_straining, self._latest = 0.0, False, 0.0
        self._turn = time.monotonic()

    def camera(self, number: int | None, *, rear: bool, microphone: bool) -> Handed:
        self.wanted = {"rear": rear, "microphone": microphone, "lens": self._chosen_lens}
        return Handed()

    def choose_lens(self, name: str) -> None:
        self._chosen_lens = name

    def close_camera(self) -> None:
        self.wanted = self.camera_error = None
        self._due = float("inf")

    def add_video(self, path: Path, start: float, duration: float, trouble: str | None = None) -> None:
        """The page has looked into the file already, since `video` cannot wait for that."""
        self._videos[path] = trouble or Handed(path.name, start, duration, path)

    def video(self, path: Path, *, hurried: bool = False) -> Handed:
        if not self.can_open_videos:
            raise RefereeError(_NO_DECODER)
        known = self._videos.get(path)
        if known is None:
            raise RefereeError(f"Choose {path.name} again. A browser forgets a file when its page is closed.")
        if isinstance(known, str):
            raise RefereeError(_VIDEO_TROUBLES[known].format(name=path.name))
        origin = Handed(known.name, known.start, known.duration, path)
        self._hurried = origin if hurried else self._hurried
        return origin

    def is_hurried(self, origin: object) -> bool:
        return origin is self._hurried

    def in_background(self, job: Callable[[], None]) -> None:
        self.jobs.append(job)

    def once_stored(self, then: Callable[[str | None], object]) -> None:
        self.awaiting_disk.append(then)

    def note_stored(self, waiting: int, trouble: str | None) -> None:
        """The disk has dealt with all that was written before the first `waiting` began to wait."""
        done, self.awaiting_disk = self.awaiting_disk[:waiting], self.awaiting_disk[waiting:]
        for then in done:
            then(trouble and _STORAGE_TROUBLES[trouble])

    def expect_pictures(self, are_coming: bool) -> None:
        self._due = time.monotonic() + _FIRST_PICTURE_S if are_coming else float("inf")
        self._strain, self._is_straining = 0.0, False

    def note_picture(self, is_late: bool) -> None:
        now = time.monotonic()
        weight, self._latest, self._due = min(now - self._latest, 0.5) / _STRAIN_OVER_S, now, now + _STALLED_S
        self._strain += (is_late - self._strain) * weight
        self._is_straining = self._strain > (_STRAIN_UNTIL if self._is_straining else _STRAIN_FROM)

    def note_turn(self, is_busy: bool) -> None:
        """The worker has come round to its news. Time in which it could take no picture is not the camera's fault."""
        now = time.monotonic()
        self._due += max(now - max(self._turn, self._latest) - (0 if is_busy else _TURNS_WITHIN_S), 0)
        self._turn = now

    @property
    def camera_trouble(self) -> str | None:
        if self.camera_error:
            return camera_trouble(self.camera_error)
        return _STALLED if time.monotonic() > self._due else None

    @property
    def is_straining(self) -> bool:
        return self._is_straining

    @property
    def storage_trouble(self) -> str | None:
        return _STORAGE_TROUBLES.get(self.storage or "")
