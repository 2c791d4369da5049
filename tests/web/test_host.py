from types import SimpleNamespace

import pytest

from mobile.web.browser import host


@pytest.mark.parametrize(
    ("turns", "is_busy", "has_stopped"), [([0.1] * 20, False, True), ([5], False, False), ([0.1] * 50, True, False)]
)
def test_the_camera_is_blamed_only_for_time_in_which_a_picture_could_be_taken(monkeypatch, turns, is_busy, has_stopped):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(host, "time", clock)
    browser = host.BrowserHost()
    browser.expect_pictures(True)
    browser.note_picture(is_late=False)
    for seconds in turns:
        clock.now += seconds
        browser.note_turn(is_busy)
    assert ("has stopped" in (browser.camera_trouble or "")) == has_stopped
