"""Stand-ins for OpenCV's back ends, on a clock that only they move."""

import threading

import cv2

from referee.capture.feed import Feed
from tests.media import bare_table

MJPG, YUY2 = (cv2.VideoWriter.fourcc(*name) for name in ("MJPG", "YUY2"))


class DirectShow:
    """As cap_dshow.cpp: a new size forgets the format, grab() returns at once, and retrieve() waits for up to 1 s."""

    def __init__(self, monkeypatch, pictures=7, then="unplugged"):
        self.now, self.arrivals, self.released = 0.0, [], threading.Event()
        self.format, self.size, self._asked = YUY2, (640, 480), {}
        self._pictures, self._then = pictures, then
        monkeypatch.setattr(Feed, "now", lambda _: self.now)
        monkeypatch.setattr(cv2, "VideoCapture", lambda _: self)

    def isOpened(self):
        return not self.released.is_set()

    def set(self, name, value):
        self._asked[name] = value
        if name == cv2.CAP_PROP_FOURCC:
            self.format, self._asked = value, {}
        elif len(self._asked) == 2:
            self.size = self._asked[cv2.CAP_PROP_FRAME_WIDTH], self._asked[cv2.CAP_PROP_FRAME_HEIGHT]
            self.format, self._asked = YUY2, {}

    def grab(self):
        return len(self.arrivals) < self._pictures or self._then != "unplugged"

    def retrieve(self):
        if len(self.arrivals) == self._pictures:
            self.now += 1
            return False, None
        self._wait()
        return True, bare_table()

    def release(self):
        self.released.set()

    def _wait(self):
        self.now += (0.033, 0.05, 0.021)[len(self.arrivals) % 3]
        self.arrivals.append(self.now)


class Video4Linux(DirectShow):
    """Only MJPG comes in 720p. grab() waits, for as long as it takes, and retrieve() decodes."""

    def set(self, name, value):
        if name == cv2.CAP_PROP_FOURCC:
            self.format = value
        elif self.format == MJPG:
            self.size = (value, self.size[1]) if name == cv2.CAP_PROP_FRAME_WIDTH else (self.size[0], value)

    def grab(self):
        if len(self.arrivals) < self._pictures:
            self._wait()
            return True
        if self._then != "unplugged":
            self.now += 60
            self.released.wait(30)
        return False

    def retrieve(self):
        self.now += (0.002, 0.009)[len(self.arrivals) % 2]
        return True, bare_table()
