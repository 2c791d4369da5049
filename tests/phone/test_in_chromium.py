"""The page in real Chromium. Its camera waits for nobody, so these tests run alone."""

import json
import os
import signal
import subprocess
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.browser import NO_SOCKETS, chromium, phone
from referee import Rules, watch
from referee.bundled import DEMO_CLIP
from referee.capture.video import VideoFile
from referee.present.share.files import VideoWriter
from referee.session.kinds import Refereeing
from tests.phone.slow_motion import SLOWED, speed_up
from tests.phone.wifi import WiFi

pytestmark = pytest.mark.alone
expect.set_options(timeout=45_000)


def cut(path, start, end=np.inf):
    with closing(VideoWriter(path, sound=True)) as writer:
        heard = []
        for frame in VideoFile(DEMO_CLIP).frames():
            if start <= frame.t < end:
                writer.write(frame.t, frame.picture)
                heard += [sound.samples for sound in frame.sound]
        writer.write_sound(np.concatenate(heard))
    return path


def verdicts(calls):
    fouls = [(c["player"], c["card"], c["on"]) for c in calls if c["type"] == "illegal"]
    return fouls + [c["kind"] for c in calls if c["type"] == "foul"], [
        c["player"] for c in calls if c["type"] == "slap"
    ]


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    """The demo's last 27 s, with two fouls and the slap, and what `watch` makes of it."""
    video = cut(tmp_path_factory.mktemp("filmed") / "round.mp4", 19.5)
    expected = verdicts([call.to_dict() for call in watch(video)])
    assert (len(expected[0]), expected[1]) == (2, ["B"])
    return video, expected


@pytest.fixture
def slow_motion(monkeypatch):
    speed_up(monkeypatch.setattr)


@pytest.fixture
def match(server, store):
    session = Refereeing(server.feed, Rules(), {"A": "<i>Zoë</i>", "B": "Ben"}, store)
    server.follow(session)
    session.start()
    yield session
    session.stop()


def join(browser, url, role, script=None):
    page = phone(browser)
    page.on("pageerror", lambda error: pytest.fail(str(error)))
    if script:
        page.add_init_script(script)
    page.goto(url)
    page.tap(f"text={role}")
    return page


def until(page, condition):
    for tries in count():
        if condition():
            return
        assert tries < 900
        page.wait_for_timeout(50)


def look_at(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def test_the_command_gives_the_calls_of_watch_and_a_scoreboard_replays_one(filmed, store):
    command = [
        sys.executable,
        "-m",
        "tests.phone.slow_motion",
        "phone",
        "--host",
        "127.0.0.1",
        "--port",
        "0",
        "--json",
        "--name-b",
        "<i>Ben</i>",
    ]
    root, requests = Path(__file__).parents[2], []
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as referee:
        try:
            url = json.loads(referee.stdout.readline())["url"]
            with chromium(filmed[0], SLOWED) as browser:
                camera = phone(browser)
                camera.on("request", lambda request: requests.append(request.url))
                camera.goto(url)
                look_at(camera, "page-welcome")
                camera.tap("text=Be the camera")
                camera.wait_for_selector("#banner[data-kind=foul] >> text=Foul: <i>Ben</i>", state="attached")
                camera.wait_for_selector("#calls >> text=Cards:")
                look_at(camera, "page-camera")
                rival = join(browser, url, "Be the camera")
                expect(rival.locator("#refusal")).to_contain_text("Another phone is the camera")
                camera.close()
                rival.tap("text=Be a scoreboard")
                look_at(rival, "page-scoreboard")
                rival.tap("li:has-text('slapped first') >> text=Replay")
                replay = rival.frame_locator("iframe")
                expect(replay.locator("output")).not_to_be_empty()
                before = replay.locator("#seek").input_value()
                replay.locator("#on").tap()
                expect(replay.locator("#seek")).to_have_value(str(int(before) + 1))
                look_at(rival, "page-replay")
                rival.tap("text=Back to the match")
                rival.tap("#challenge")
                expect(replay.locator(".call")).to_contain_text("challenges")
        finally:
            referee.send_signal(signal.SIGINT)
        printed, messages = referee.communicate()
    assert verdicts([json.loads(line) for line in printed.splitlines()]) == filmed[1]
    assert (referee.returncode, url in messages, "Traceback" in messages) == (0, True, False)
    assert messages.endswith("`spit-referee matches show 1`.\n")
    assert all(request.startswith((url, "data:")) for request in requests)
    assert not any("/frames" in request for request in requests)
    slap = next(call for call in store.match(1).state().calls if call.event.type == "slap")
    assert np.abs(store.match(1).replay(slap.number)._clip.sound.samples).max() > 0.05


def test_a_browser_with_no_sockets_gives_the_same_calls_across_a_lost_connection(filmed, slow_motion, server, match):
    with closing(WiFi(server.url)) as wifi, chromium(filmed[0], SLOWED) as browser:
        camera = join(browser, wifi.url, "Be the camera", NO_SOCKETS)
        with camera.expect_request("**/frames?*"):
            pass
        camera.wait_for_selector("#calls >> text=/Stalemate|No card can be played/")
        wifi.drop()
        camera.wait_for_selector("text=No connection")
        camera.wait_for_timeout(750)
        wifi.is_down = False
        camera.wait_for_selector("#calls >> text=Cards:")
    assert verdicts([call.to_dict() for call in match.state().calls]) == filmed[1]


def test_the_match_outlives_a_reconnect_a_reload_and_slow_wifi(tmp_path, server, match, store, monkeypatch):
    from mobile.phone.messages import Part

    sizes, decode = [], Part.picture
    monkeypatch.setattr(Part, "picture", lambda part: sizes.append(len(part.body)) or decode(part))
    with closing(WiFi(server.url)) as wifi, chromium(cut(tmp_path / "still.mp4", 2.7, 2.8)) as browser:
        wrong = phone(browser)
        assert wrong.goto(wifi.url[:-3] + "xx/").status == 403
        camera = join(browser, wifi.url, "Be the camera")
        camera.wait_for_selector("text=following from here")
        wifi.drop()
        until(camera, lambda: server.feed.trouble)
        wifi.is_down = False
        until(camera, lambda: not server.feed.trouble)
        camera.reload()
        seen = len(sizes)
        until(camera, lambda: len(sizes) > seen + 30)
        sharp, wifi.bytes_a_second = max(sizes), 200_000
        until(camera, lambda: sizes[-1] < sharp / 2)
        assert match.snapshot.picture.shape[:2] == (600, 960)
        camera.wait_for_selector("#status >> text=Watching")
    assert [call.event.kind for call in match.state().calls if call.event.kind in ("found_table", "lost_track")] == [
        "found_table"
    ]
    assert len(store.matches()) == 1


def test_an_iphone_speaks_and_stays_awake_even_after_a_reload_and_its_focus_is_left_alone(tmp_path, server, match):
    def speaks_and_is_awake():
        page.evaluate("voices = [{ lang: 'en-GB', localService: true }]")
        page.wait_for_selector("#status >> text=Watching")
        match.challenge()
        until(page, lambda: any(page.evaluate("seen.spoken")))
        assert page.evaluate("seen.locks") == [{"released": False}]

    with chromium(cut(tmp_path / "still.mp4", 2.7, 2.8)) as browser:
        page = join(browser, server.url, "Be the camera", Path(__file__).with_name("safari.js").read_text())
        speaks_and_is_awake()
        page.evaluate("seen.locks[0].released = true; document.dispatchEvent(new Event('visibilitychange'))")
        assert page.evaluate("seen.locks") == [{"released": True}, {"released": False}]
        assert page.evaluate("seen.constraints") == []
        page.reload()
        page.tap("#status")
        speaks_and_is_awake()
