"""A live camera."""

import threading
from collections.abc import Callable, Generator
from contextlib import nullcontext

import cv2

from referee.capture.feed import Feed
from referee.capture.frames import Frame, turned
from referee.capture.microphone import listening
from referee.errors import RefereeError

_WIDTH, _HEIGHT = 1280, 720
_RETRY_S = 1.0
_NOT_FOUND = "No camera was found. Plug one in, or close any other app that is using it."
_STOPPED = "The camera has stopped. Check its cable."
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
            raise RefereeError(
                f"There is no {self.name}. Plug it in, close other apps that use it, "
                "or try another number (0 is the first)."
            )
        grabber = threading.Thread(target=self._grab, args=(device, feed, stopped), daemon=True)
        grabber.start()
        try:
            while True:
                was_running = grabber.is_alive()
                if frame := feed.take():
                    yield frame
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
                        self._grab(device, feed, stopped)
                    if not stopped.is_set():
                        feed.trouble = _STOPPED if device else feed.trouble or _NOT_FOUND
                stopped.wait(_RETRY_S)

        threading.Thread(target=keep_trying, name="camera", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _open(self) -> cv2.VideoCapture | None:
        device = cv2.VideoCapture(self._number) if 0 <= self._number < 100 else None  # 100 up selects a back end
        if device is None or not device.isOpened():
            return None
        device.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # USB 2 cannot carry raw 720p at 30 fps
        device.set(cv2.CAP_PROP_FRAME_WIDTH, _WIDTH)
        device.set(cv2.CAP_PROP_FRAME_HEIGHT, _HEIGHT)
        return device

    def _clockwise(self) -> int:
        return 0

    def _grab(self, device: cv2.VideoCapture, feed: Feed, stopped: threading.Event) -> None:
        try:
            with listening(feed) if self._microphone else nullcontext():
                while not stopped.is_set() and device.grab():
                    t = feed.now()  # before decoding, whose time varies
                    whole, picture = device.retrieve()
                    if whole:
                        feed.put(t, turned(picture, self._clockwise()))
        finally:
            device.release()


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
