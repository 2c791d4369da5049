import sys
import threading
import time
from types import SimpleNamespace

import cv2
import pytest

from referee import RefereeError
from referee.capture.camera import Camera
from referee.capture.feed import Feed
from tests.capture.webcams import MJPG, DirectShow, Video4Linux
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


def trouble_of(camera):
    camera.supply(feed := Feed())
    for _ in range(3000):
        if trouble := feed.trouble:
            break
        time.sleep(0.01)
    camera.stop()
    return trouble


@pytest.mark.parametrize("back_end", [DirectShow, Video4Linux])
def test_a_webcam_gives_compressed_720p_with_each_picture_timed_as_it_came(monkeypatch, back_end):
    webcam, times = back_end(monkeypatch), []
    with pytest.raises(RefereeError, match="stopped"):
        for frame in Camera(0).frames():
            times.append(frame.t)
    assert (webcam.format, webcam.size, len(times)) == (MJPG, (1280, 720), 7)
    assert times == webcam.arrivals


@pytest.mark.parametrize("back_end", [DirectShow, Video4Linux])
@pytest.mark.parametrize("pictures", [0, 5])
def test_a_camera_that_stalls_is_reported(monkeypatch, back_end, pictures):
    webcam = back_end(monkeypatch, pictures, then="stalls")
    with pytest.raises(RefereeError, match="has stalled"):
        list(Camera(0).frames())
    webcam.release()
    webcam = back_end(monkeypatch, pictures, then="stalls")
    assert "has stalled" in trouble_of(Camera(0))
    webcam.release()


@pytest.mark.parametrize(
    ("status", "words"), [(0, "macOS is asking"), (1, "refused permission"), (2, "refused permission"), (3, "o camera")]
)
def test_on_a_mac_a_permission_that_is_not_given_is_named(monkeypatch, status, words):
    devices = SimpleNamespace(authorizationStatusForMediaType_={"vide": status}.get)
    monkeypatch.setitem(sys.modules, "AVFoundation", SimpleNamespace(AVCaptureDevice=devices, AVMediaTypeVideo="vide"))
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(cv2, "VideoCapture", lambda _: SimpleNamespace(isOpened=lambda: False))
    with pytest.raises(RefereeError, match=words):
        next(Camera(0).frames())
    assert words in trouble_of(Camera(0))
