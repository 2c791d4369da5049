"""Where the pictures come from. A camera is open only while a page shows it."""

from collections.abc import Callable
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from mobile.device import Device
from referee.bundled import DEMO_CLIP
from referee.capture.camera import Camera
from referee.capture.feed import Feed
from referee.capture.playback import Playback
from referee.pipeline import open_source
from referee.session.settings import Settings

if TYPE_CHECKING:
    from mobile.phone.server import PhoneServer

_REFUSED = "The app may not use the camera. Allow it in the system's settings."


class Own(Enum):
    CAMERA = auto()  # the front or the rear one, as the settings have it
    PHONE = auto()


Choice = Own | Path | int


def legible(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return name.encode(errors="replace").decode()


class Sources:
    def __init__(self, device: Device, settings: Settings, on_interface: Callable[[Callable[[], None]], None]) -> None:
        self.chosen: Choice = Own.CAMERA
        self.phones: PhoneServer | None = None
        self._usual: Choice = Own.CAMERA
        self.playback_speed = 1.0
        self._device, self._settings, self._on_interface = device, settings, on_interface
        self._feed: Feed | None = None
        self._camera: Camera | None = None  # set once it may be used

    @property
    def is_live(self) -> bool:
        return not isinstance(self.chosen, Path)

    @property
    def trouble(self) -> str | None:
        feed = self.phones.feed if self.chosen == Own.PHONE and self.phones else self._feed
        return feed.trouble if feed else None

    @property
    def name(self) -> str:
        if isinstance(self.chosen, Path):
            return "Demo clip" if self.chosen == DEMO_CLIP else legible(self.chosen.name)
        if self.chosen == Own.CAMERA:
            return "Rear camera" if self._settings.rear_camera else "Front camera"
        return "Phone" if self.chosen == Own.PHONE else f"Camera {self.chosen}"

    @property
    def is_demo(self) -> bool:
        return self.chosen == DEMO_CLIP

    def choose(self, chosen: Choice) -> None:
        """Raises `RefereeError` for a file that is no video, and leaves the choice as it was."""
        self.play_once(chosen)
        self._usual = chosen

    def put_away(self) -> None:
        self.close()
        self.chosen = self._usual

    def play_once(self, chosen: Choice) -> None:
        """As `choose`, but only until `put_away`."""
        if isinstance(chosen, Path):
            open_source(chosen)
        self.close()
        self.chosen = chosen

    def origin(self) -> Feed | Playback:
        if isinstance(self.chosen, Path):
            return Playback(open_source(self.chosen), self.playback_speed)
        if self.chosen == Own.PHONE and self.phones:
            return self.phones.feed
        if self._feed is None:
            self._feed = feed = Feed()
            self._device.ask_for_camera(lambda allowed: self._on_interface(lambda: self._open(feed, allowed)))
        return self._feed

    def suspend(self) -> None:
        """Android wants its camera back when the app leaves the screen."""
        if self._camera:
            self._camera.stop()

    def resume(self) -> None:
        if self._camera and self._feed:
            self._camera.supply(self._feed)

    def close(self) -> None:
        self.suspend()
        self._feed = self._camera = None

    def serve_phones(self, folder: Path) -> "PhoneServer":
        from mobile.phone.server import PhoneServer  # Android has none of its packages

        self.phones = self.phones or PhoneServer(folder, self._device.host, self._device.port).start()
        return self.phones

    def stop_serving(self) -> None:
        if self.phones:
            self.phones.stop()
        self.phones = None
        if Own.PHONE in (self.chosen, self._usual):
            self.choose(Own.CAMERA)

    def _open(self, feed: Feed, allowed: bool) -> None:
        if feed is not self._feed:
            return
        if not allowed:
            feed.trouble = _REFUSED
            return
        number, microphone = self.chosen, self._settings.microphone
        rear = self._settings.rear_camera
        self._camera = (
            Camera(number, microphone=microphone) if isinstance(number, int) else self._device.camera(rear, microphone)
        )
        self._camera.supply(feed)
