from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mobile.phone.messages import OWN_SOUND, PICTURE, SOUND, RefusedError
from mobile.phone.uplink import TakenError, Uplink
from referee.capture.feed import Feed
from tests.phone.parts import part, picture, sound


class Phone:
    """Its clock runs 100 s ahead of the feed's, which stands still until it is moved."""

    def __init__(self):
        self.feed, self.now, self.page = Feed(), 5.0, "first"
        self.feed.now = lambda: self.now
        self.uplink = Uplink(self.feed)
        self.uplink.claim("one", self.page)
        self.send(picture(105))

    def send(self, message):
        self.uplink.receive("one", self.page, message)
        return self.feed.take(0)


def test_frames_keep_their_capture_times_however_late_they_come():
    phone = Phone()
    phone.now += 0.4
    frame = phone.send(sound(105.0) + sound(105.02, OWN_SOUND) + picture(105.033))
    assert frame.t == pytest.approx(5.033)
    assert [(round(s.t, 3), s.ours, s.samples[0]) for s in frame.sound] == [(5.0, False, 0.25), (5.02, True, 0.25)]


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (b"", "whole parts"),
        (picture(105.1)[:-5], "no sense"),
        (picture(105.1) + b"x", "whole parts"),
        (part(9, 105.1, b"abc"), "no sense"),
        (picture(float("nan")), "no sense"),
        (part(PICTURE, 105.1, b"not a jpeg"), "not a JPEG"),
        (picture(105.1, kind=".png"), "not a JPEG"),
        (picture(105.1, (4000, 200)), "120 to 1920"),
        (picture(105.1, (8, 8)), "120 to 1920"),
        (part(SOUND, 105.1, b"odd"), "16-bit"),
        (part(SOUND, 105.1, bytes(64000)), "up to a second"),
        (picture(105), "out of order"),
        (picture(105.2) + picture(105.1), "out of order"),
        (picture(9999), "future"),
        (b"".join(sound(105 + n / 1000) for n in range(201)), "1 to 200"),
    ],
    ids=range(15),
)
def test_a_bad_message_is_refused_and_leaves_no_trace(message, reason):
    phone = Phone()
    with pytest.raises(RefusedError, match=reason):
        phone.send(message)
    frame = phone.send(picture(105.05))
    assert (round(frame.t, 3), frame.sound) == (5.05, ())


@given(st.integers(0, len(picture(0)) - 1), st.binary(min_size=1, max_size=8))
def test_damage_anywhere_in_a_message_is_refused_or_harmless(at, junk):
    phone, whole = Phone(), picture(105.1)
    with suppress(RefusedError):
        phone.send(whole[:at] + junk + whole[at + len(junk) :])
    phone.now += 2.5
    assert phone.send(picture(107.5)).t == pytest.approx(7.5)


def test_old_frames_are_dropped_and_a_clock_that_slept_is_set_again():
    phone = Phone()
    phone.now += 2
    assert phone.send(picture(105.1)) is None
    phone.now += 60
    assert phone.send(picture(105.2)).t == pytest.approx(67)


def test_a_reload_starts_a_new_clock_and_shuts_out_the_old_page():
    phone = Phone()
    phone.now += 1
    phone.uplink.claim("one", "second")
    with pytest.raises(TakenError):
        phone.send(picture(106))
    phone.page = "second"
    assert phone.send(picture(0.3)).t == pytest.approx(6)


def test_another_phone_may_be_the_camera_once_the_first_has_gone():
    phone = Phone()
    with pytest.raises(TakenError):
        phone.uplink.claim("two", "first")
    phone.now += 4
    phone.uplink.watch()
    assert "stopped sending" in phone.feed.trouble
    phone.uplink.claim("two", "first")
    phone.uplink.receive("two", "first", picture(1))
    assert phone.feed.trouble is None


def test_smaller_pictures_are_enlarged_and_a_turned_one_is_not():
    phone = Phone()
    assert phone.send(picture(105.1, (240, 180))).picture.shape == (240, 320, 3)
    assert phone.send(picture(105.2, (180, 240))).picture.shape == (240, 180, 3)
