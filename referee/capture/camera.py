"""A live camera."""

import threading
import time
from collections.abc import Generator
from contextlib import suppress
from queue import Empty, Queue

import cv2

from referee.capture.frames import Frame
from referee.errors import RefereeError

_BACKLOG = 8  # frames; beyond that the oldest are dropped, so calls never fall behind the game


class Camera:
    start = 0.0
    duration: float | None = None

    def __init__(self, number: int) -> None:
        self.name, self._number = f"camera {number}", number

    def frames(self) -> Generator[Frame, None, None]:
        device = cv2.VideoCapture(self._number) if 0 <= self._number < 100 else None  # 100 up selects a back end
        if device is None or not device.isOpened():
            raise RefereeError(
                f"There is no {self.name}. Plug it in, close other apps that use it, "
                "or try another number (0 is the first)."
            )
        device.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # USB 2 cannot carry raw 720p at 30 fps
        device.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
        device.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
        waiting: Queue[Frame | None] = Queue()
        stop = threading.Event()
        grabber = threading.Thread(target=_grab, args=(device, waiting, stop), daemon=True)
        grabber.start()
        try:
            while frame := waiting.get():
                yield frame
            raise RefereeError(f"The picture from {self.name} stopped. Check its cable and start again.")
        finally:
            stop.set()
            grabber.join(2)


def _grab(device: cv2.VideoCapture, waiting: Queue[Frame | None], stop: threading.Event) -> None:
    began = time.perf_counter()
    try:
        while not stop.is_set() and device.grab():
            t = time.perf_counter() - began  # before decoding, whose time varies
            whole, picture = device.retrieve()
            if waiting.qsize() >= _BACKLOG:
                with suppress(Empty):
                    waiting.get_nowait()
            if whole:
                waiting.put(Frame(t, picture))
    finally:
        device.release()
        waiting.put(None)
