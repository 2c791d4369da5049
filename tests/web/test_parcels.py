"""What Python makes of the pictures that a browser's worker sends."""

import ctypes
import sys
from importlib import import_module
from types import SimpleNamespace

import pytest


@pytest.fixture
def send(monkeypatch):
    """Sends a picture that is all of one level, or with None says that nothing has changed."""
    kernels = SimpleNamespace(from_rgba=lambda given, made: made.fill(given[0]))
    monkeypatch.setitem(sys.modules, "pixels", kernels)
    monkeypatch.setattr(parcels := import_module("mobile.web.browser.parcels"), "pixels", kernels)
    inbox = parcels.Inbox()

    def send(t, level, jpeg=b""):
        parcel = (b"" if level is None else bytes([level]) * 16) + jpeg
        ctypes.memmove(inbox.room_for(len(parcel)), parcel, len(parcel))
        about = {"width": 2, "height": 2, "format": "RGBA", "sound": [], "isMirrored": False}
        return inbox.frame(t, about | {"isRepeat": level is None, "jpeg": len(jpeg)}, 0)

    return send


def test_a_pictures_memory_is_used_again_but_not_while_any_part_of_it_is_held(send):
    corner = send(0, 7).picture.reshape(-1)[:1]
    places = {send(level / 30, level).picture.ctypes.data for level in range(10, 20)}
    assert len(places) == 2 and corner.tolist() == [7]


def test_at_rest_the_last_picture_stands_and_replays_get_its_still_now_and_then(send):
    first = send(0, 7, b"still")
    repeats = [send(n / 15, None) for n in range(1, 7)]
    assert all(frame.picture is first.picture for frame in repeats)
    assert [frame.jpeg for frame in repeats] == [None, None, b"still"] * 2


def test_a_still_from_before_a_change_is_not_repeated(send):
    send(0, 7, b"still")
    send(0.7, 9)
    assert send(1, None).jpeg is None
