from types import SimpleNamespace

import pytest

from mobile.web.browser import host
from referee import RefereeError
from referee.bundled import DEMO_CLIP
from referee.session.desk import Desk
from tests.screens.driver import Driver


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


def test_a_browser_that_decodes_no_video_offers_none_and_says_why_if_asked(store):
    app = Driver(store.folder, desk=Desk(host.BrowserHost(can_decode=False), store))
    assert "Judge a video" not in app.text
    for label in ("Play", "Next: the camera", "Front camera"):
        app.tap(label)
    assert "Rear camera" in app.text and "video" not in app.text and "demo" not in app.text
    with pytest.raises(RefereeError, match="cannot play videos"):
        app.desk.sources.play_once(DEMO_CLIP)
