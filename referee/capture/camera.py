"""A live camera."""

import threading
from collections.abc import Callable, Generator
from contextlib import nullcontext

import cv2

from referee.capture import permission
from referee.capture.feed import Feed
from referee.capture.frames import Frame, turned
from referee.capture.microphone import listening
from referee.errors import RefereeError

_WIDTH, _HEIGHT = 1280, 720
_RETRY_S = 1.0
_STALL_S, _FIRST_S = 3.0, 10.0  # with no picture; a camera may be slow to give its first
_NOT_FOUND = "No camera was found. Plug one in, or close any other app that is using it."
_STOPPED = "The camera has stopped. Check its cable."
_STALLED = "The camera has stalled. Unplug it and plug it in again, or close any other app that is using it."
_IN_USE = threading.Lock()  # a camera that is being let go of cannot be opened again yet


class Camera:
    start = 0.0
    duration: float | None = None
    path = None

    def __init__(self, number: int, *, microphone: bool = False) -> None:
        self.name, self._number, self._microphone = f"camera {number}", number, microphone
        self._stopped = threading.Event()

    def frames(self) -> Generator[Frame, None, None]:
        """Raises `RefereeError` when the picture stops."""
        feed, stopped = Feed(), threading.Event()
        if (device := self._open()) is None:
            if reason := permission.withheld():
                raise RefereeError(reason + " Then start again." * (reason == permission.PENDING))
            raise RefereeError(
                f"There is no {self.name}. Plug it in, close other apps that use it, "
                "or try another number (0 is the first)."
            )
        grabber = self._grabbing(device, feed, stopped, opened := feed.now())
        try:
            while True:
                was_running = grabber.is_alive()
                if frame := feed.take():
                    yield frame
                elif _has_stalled(feed, opened):
                    raise RefereeError(_STALLED)
                elif not was_running:
                    raise RefereeError(f"The picture from {self.name} stopped. Check its cable and start again.")
        finally:
            stopped.set()
            grabber.join(2)

    def supply(self, feed: Feed) -> None:
        """Keeps the feed going until `stop`, opening the camera again whenever it is unplugged."""
        self.stop()
        self._stopped = stopped = threading.Event()

        def keep_trying() -> None:
            while not stopped.is_set():
                with _IN_USE:
                    if device := None if stopped.is_set() else self._open():
                        self._watch_over(device, feed, stopped)
                    elif not stopped.is_set():
                        feed.trouble = permission.withheld() or (_STOPPED if feed.arrived >= 0 else _NOT_FOUND)
                stopped.wait(_RETRY_S)

        threading.Thread(target=keep_trying, name="camera", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _open(self) -> cv2.VideoCapture | None:
        device = cv2.VideoCapture(self._number) if 0 <= self._number < 100 else None  # 100 up selects a back end
        if device is None or not device.isOpened():
            return None
        # USB 2 cannot carry raw 720p at 30 fps. Linux offers sizes by the format, and Windows forgets it at a new size.
        compressed = cv2.VideoWriter.fourcc(*"MJPG")
        device.set(cv2.CAP_PROP_FOURCC, compressed)
        device.set(cv2.CAP_PROP_FRAME_WIDTH, _WIDTH)
        device.set(cv2.CAP_PROP_FRAME_HEIGHT, _HEIGHT)
        device.set(cv2.CAP_PROP_FOURCC, compressed)
        return device

    def _clockwise(self) -> int:
        return 0

    def _watch_over(self, device: cv2.VideoCapture, feed: Feed, stopped: threading.Event) -> None:
        """From another thread than the one that grabs, which a stalled driver may hold up."""
        grabber = self._grabbing(device, feed, stopped, opened := feed.now())
        while grabber.is_alive():
            grabber.join(0.25)
            if not stopped.is_set() and _has_stalled(feed, opened):
                feed.trouble = _STALLED
        if not stopped.is_set():
            feed.trouble = _STALLED if _has_stalled(feed, opened) else _STOPPED

    def _grabbing(
        self, device: cv2.VideoCapture, feed: Feed, stopped: threading.Event, opened: float
    ) -> threading.Thread:
        grabber = threading.Thread(target=self._grab, args=(device, feed, stopped, opened), daemon=True)
        grabber.start()
        return grabber

    def _grab(self, device: cv2.VideoCapture, feed: Feed, stopped: threading.Event, opened: float) -> None:
        in_grab = in_retrieve = 0.0
        try:
            with listening(feed) if self._microphone else nullcontext():
                while not stopped.is_set():
                    asked = feed.now()
                    if not device.grab():
                        return
                    grabbed = feed.now()
                    whole, picture = device.retrieve()
                    retrieved = feed.now()
                    if whole:
                        # A picture came when the wait for it ended. On Windows that is in retrieve(). Elsewhere it
                        # is in grab(), and retrieve() only decodes, which takes a time that varies.
                        in_grab, in_retrieve = in_grab + grabbed - asked, in_retrieve + retrieved - grabbed
                        feed.put(grabbed if in_grab > in_retrieve else retrieved, turned(picture, self._clockwise()))
                    elif _has_stalled(feed, opened):
                        return
        finally:
            device.release()


def _has_stalled(feed: Feed, opened: float) -> bool:
    return feed.now() > (feed.arrived + _STALL_S if feed.arrived >= opened else opened + _FIRST_S)


class AndroidCamera(Camera):
    """OpenCV's Android back end gives frames as the sensor lies, so it must be told how far to turn them."""

    def __init__(self, number: int, clockwise: Callable[[], int]) -> None:
        super().__init__(number)
        self._degrees = clockwise

    def _open(self) -> cv2.VideoCapture | None:
        # It gives raw YUV unless asked for BGR, reopens at each later change of size, and refuses a frame rate.
        wanted = {
            cv2.CAP_PROP_FRAME_WIDTH: _WIDTH,
            cv2.CAP_PROP_FRAME_HEIGHT: _HEIGHT,
            cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"BGR3"),
        }
        device = cv2.VideoCapture(self._number, cv2.CAP_ANDROID, [n for pair in wanted.items() for n in pair])
        return device if device.isOpened() else None

    def _clockwise(self) -> int:
        return self._degrees()
