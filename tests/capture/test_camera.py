import threading

import cv2
import pytest

from referee import RefereeError
from referee.capture.camera import Camera
from tests.media import bare_table


class Webcam:
    """Gives 50 numbered pictures as fast as they are asked for, and is then unplugged."""

    def __init__(self):
        self.given, self.released = 0, threading.Event()

    def isOpened(self):
        return True

    def set(self, *_):
        return True

    def grab(self):
        self.given += 1
        return self.given <= 50

    def retrieve(self):
        return True, bare_table() * 0 + self.given

    def release(self):
        self.released.set()


def test_a_slow_referee_gets_the_newest_frames_and_hears_of_an_unplugged_camera(monkeypatch):
    webcam = Webcam()
    monkeypatch.setattr(cv2, "VideoCapture", lambda _: webcam)
    frames = Camera(0).frames()
    seen = [next(frames)]
    assert webcam.released.wait(30)
    with pytest.raises(RefereeError, match="picture from camera 0 stopped"):
        for frame in frames:
            seen.append(frame)
    assert len(seen) <= 9
    assert seen[-1].picture.max() == 50
    assert [frame.t for frame in seen] == sorted(frame.t for frame in seen)
