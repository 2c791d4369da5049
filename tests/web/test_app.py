"""The standalone app in one Chromium, from a plain static host. Starting it takes seconds, so the tests share it."""

import json
import re
from base64 import b64encode
from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin

import cv2
import numpy as np
import pytest
from playwright.sync_api import Error, expect

from benchmarks.web.app import choose, tap, until, until_ready
from benchmarks.web.playing import gist
from benchmarks.web.workers import workers
from mobile.web import bundle
from mobile.web.site import write_site
from referee import watch
from referee.capture.video import VideoFile
from referee.present.json_lines import event_line
from referee.session.live import LiveMatch
from referee.store import match_file
from referee.vision.runtimes import Networks
from tests.phone import pages
from tests.store.made_up import add_match, backup, restore
from tests.web import network_cases, opencv_cases
from tests.web.checking import CAMERAS, CHECK, OPEN_TRACKS, checked
from tests.web.device import REFUSED_HOST
from tests.web.disk_faults import CLOSE_AT_IMPORTED, DROP, NO_ROOM_FOR_CLIPS, REPLAYS, until_refused

A_FOUL = re.compile("^Foul by")
A_SPIT = """
from referee import Card, EventType, Pile, Player
from referee.judging.events import Event
live = driver.desk.session.live
spit = {"type": EventType.SPIT, "player": Player.A, "card": Card.parse("5H"), "pile": Pile.LEFT}
len(live._log(Event(t=live.now, called_at=live.now, **spit)))"""
FILMING = "driver.desk.session.live.recorder._filming"
SHARE_SHEET = "navigator.canShare = () => true; navigator.share = async ({ files }) => ([window.shared] = files); null"


@pytest.fixture(scope="module")
def foul(tmp_path_factory):
    return pages.cut(tmp_path_factory.mktemp("gallery") / "foul.mp4", 26.9, 30.3)


def says(page, words):
    expect(page.locator("body")).to_contain_text(words, timeout=120_000)


def judged(device, video):
    before = device.logs()
    choose(device.page, "Judge a video", video)
    tap(device.page, "Judge it")
    until(device.page, "type(driver.wire.companion.viewer.screen).__name__ == 'Verdict'")
    (calls,) = (calls for number, calls in device.logs().items() if number not in before)
    return calls


def saved(page, folder):
    with page.expect_download() as download:
        page.get_by_role("link", name="Save").tap()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def until_replaying(page):
    expect(page.locator(".film")).to_have_attribute("aria-busy", "false", timeout=120_000)
    expect(page.locator(".loading")).to_have_count(0)


def challenged(device):
    """Returns the logs, once the challenge and its replay are on the disk."""
    tap(device.page, "Challenge")
    until_replaying(device.page)
    device.until_stored(device.match)
    return device.logs()


def holds(logs, earlier):
    return bool(earlier) and all(logs[number][: len(calls)] == calls for number, calls in earlier.items())


def test_the_first_download_is_under_18_megabytes(device):
    assert 10 < device.first_download < 18


def test_the_check_is_offered_for_a_camera_that_fails_and_in_a_match_leaves_the_camera_and_the_match_alone(device):
    (page := device.page).evaluate(f"() => {{ {CAMERAS} }}")
    expect(pages.button(page, CHECK).first).to_be_in_viewport()
    tap(page, "Play")
    page.get_by_role("textbox").first.fill("Zoë")
    page.evaluate("refusal = 'NotReadableError'")
    tap(page, "Next: the camera")
    expect(page.locator("body")).to_contain_text("Another app is using the camera")
    tap(page, CHECK)
    expect(page.get_by_role("group", name="Camera")).to_contain_text("It is in use")
    tap(page, "Close")
    page.evaluate("refusal = null")
    tap(page, "Try again")
    pages.start(page)
    until(page, "hasattr(driver.desk.session, 'live') and driver.desk.session.snapshot.is_following")
    expect(pages.button(page, CHECK)).to_have_count(0)

    session, asked, hired = device.python("id(driver.desk.session)"), page.evaluate("wishes.length"), []
    page.on("worker", lambda worker: hired.append(worker.url))
    tap(page, "More", CHECK)
    lines = checked(page)
    assert 1 <= int(re.search(r"(\d+) pictures a second", lines["Frame rate"][1])[1]) <= 11
    assert lines["Reading speed"][0] == "untried" and not [url for url in hired if "speed-worker" in url]
    assert "Zoë" in page.inner_text(".screen h1") and "Zoë" not in page.locator("pre").text_content()
    page.keyboard.press("Escape")
    expect(page.locator(".sheet")).to_have_attribute("data-name", "Options")
    assert (page.evaluate("wishes.length"), page.evaluate(OPEN_TRACKS)) == (asked, 2)
    assert device.python("id(driver.desk.session), driver.desk.session.snapshot.is_following") == [session, True]


def test_the_stand_in_agrees_with_opencv(device):
    source = Path(opencv_cases.__file__).read_text("utf-8")
    theirs, apart = device.python("exec(given, cases := {})\ncases['results']()", source), {}
    for name, (kind, ours) in opencv_cases.results().items():
        assert (name, theirs[name][0], np.shape(theirs[name][1])) == (name, kind, np.shape(ours))
        apart[name] = np.abs(np.subtract(theirs[name][1], ours)).max()
    assert {name: most for name, most in apart.items() if not most <= opencv_cases.CASES[name][1]} == {}


def test_the_networks_answer_as_on_the_desktop(device):
    questions, networks = network_cases.questions(), Networks()
    asked = [(network, picture.shape, b64encode(picture.tobytes()).decode()) for network, picture in questions]
    answers = workers(device.page)["referee"].evaluate(network_cases.ASK, asked)
    for question, (shape, values) in zip(questions, answers, strict=True):
        # One level more or less in any layer would move an answer by a hundred times as much.
        np.testing.assert_allclose(np.reshape(values, shape), networks.answer(question), rtol=0, atol=1e-4)


def test_a_foul_in_the_gallery_is_called_as_on_the_desktop_and_goes_there_with_its_clip(device, foul, store, tmp_path):
    calls, page = judged(device, foul), device.page
    assert sorted(map(gist, calls)) == sorted(gist(call.to_dict()) for call in watch(foul))
    (called,) = (call for call in calls if call["type"] == "illegal")

    tap(page, "Home", "Storage", "Export all matches")
    restore(store, saved(page, tmp_path))
    match = store.matches()[-1]
    assert [event_line(call.event) for call in match.state().calls] == calls
    clip = match.footage(calls.index(called) + 1).clip
    filmed = min(VideoFile(foul).frames(), key=lambda frame: abs(frame.t - clip.times[5]))
    assert np.abs(cv2.blur(clip.picture(5), (5, 5)).astype(int) - cv2.blur(filmed.picture, (5, 5))).mean() < 3


def test_a_slap_is_timed_as_on_the_desktop_and_its_card_and_report_are_shared(device, tmp_path):
    video, page = pages.cut(tmp_path / "slap.mp4", 42.2, 46.8), device.page
    (ours,) = (call for call in judged(device, video) if call["type"] == "slap")
    (theirs,) = (call.to_dict() for call in watch(video) if call.type == "slap")
    assert (gist(ours), ours["margin_ms"]) == (gist(theirs), pytest.approx(theirs["margin_ms"], abs=2))

    page.evaluate(SHARE_SHEET)
    tap(page, "Share", re.compile("^The result card"))
    page.locator(".download").get_by_role("button", name="Share").tap()
    pages.until(page, lambda: page.evaluate("!!window.shared"))
    assert page.evaluate("createImageBitmap(shared).then((card) => [shared.type, card.width])") == ["image/png", 1080]
    page.keyboard.press("Escape")
    tap(page, "Share", re.compile("^A report"))
    assert "data:image/jpeg" in saved(page, tmp_path).read_text("utf-8")


def test_a_match_from_the_desktop_is_imported_and_replayed(device, foul, store, tmp_path):
    calls, page = list(LiveMatch(foul, names={"A": "Zoë", "B": "李雷"}, store=store)), device.page
    (archive := tmp_path / "desktop.zip").write_bytes(backup(store))
    tap(page, "Storage")
    choose(page, "Import matches", archive)
    says(page, "Imported")
    assert json.loads(json.dumps([event_line(call.event) for call in calls])) in device.logs().values()
    tap(page, "Close", "Back", "History", re.compile("^Zoë v 李雷"), "Calls", A_FOUL)
    until_replaying(page)


def test_a_file_that_is_no_video_is_refused(device, tmp_path):
    (notes := tmp_path / "notes.mp4").write_text("Not a film")
    choose(device.page, "Judge a video", notes)
    says(device.page, "notes.mp4 is not a video")


def test_a_refused_camera_is_explained_and_starts_once_it_is_allowed_even_with_no_microphone(device):
    device.allow(camera="denied", microphone="denied")
    tap(device.page, "Play", "Next: the camera")
    says(device.page, "This page may not use the camera")
    device.allow(camera="granted")
    says(device.page, "I can read the whole table")
    assert device.page.evaluate("document.querySelector('video').srcObject.getAudioTracks().length") == 0


def test_a_killed_tab_opens_again_offline_with_its_match_and_replay_and_plays_the_demo(device):
    device.start_match()
    device.page.wait_for_function("() => document.querySelector('video').paused")  # the table is at rest
    before = challenged(device)
    with suppress(Error):  # a tab that has crashed cannot answer
        device.page.goto("chrome://kill")
    device.host.is_down = True
    device.context.new_cdp_session(device.context.new_page()).send("Network.clearBrowserCache")
    device.open()
    assert workers(device.page)["referee"].evaluate("async () => (await import('./python.js')).isRestored")
    assert holds(device.logs(), before)
    tap(device.page, "History")
    device.page.locator(".item").first.tap()
    tap(device.page, "Calls", re.compile("challenge", re.IGNORECASE))
    until_replaying(device.page)
    device.python("driver.wire.companion.viewer.go_home()")
    tap(device.page, "Watch a demo")
    until(device.page, "any(call.event.type == 'spit' for call in driver.desk.session.state().calls)")


def test_a_second_tab_waits_its_turn(device):
    (second := device.context.new_page()).goto(device.host.url)
    says(second, "The referee is open in another tab")


def test_a_match_goes_on_after_a_reload_in_mid_play_and_is_kept_through_an_update(device, monkeypatch):
    device.start_match()
    device.python(A_SPIT)  # the table never changes, and Continue passes over a match with no card
    before, page, match, code = challenged(device), device.page, device.match, bundle.own_code()
    monkeypatch.setattr(bundle, "own_code", lambda: code | {f"{bundle.SITE_PACKAGES}/newer.py": b"IS_HERE = True"})
    write_site(device.host.site)
    device.host.asked.clear()
    page.reload()  # this visit finds the update, which is taken once the app is closed
    tap(page, "Continue")
    says(page, "Leave the cards where they lie. I last saw 5")
    tap(page, "Resume")
    device.until_following()
    assert device.match == match and holds(device.logs(), before)

    pages.until(page, lambda: page.evaluate("navigator.serviceWorker.getRegistration().then((one) => !!one.waiting)"))
    assert device.host.sent_mb() < 1
    device.page = outside = device.context.new_page()
    page.close()
    outside.goto(urljoin(device.host.url, ".."))
    is_taken = "(url) => navigator.serviceWorker.getRegistration(url).then((one) => !one.waiting && one.active.state)"
    pages.until(outside, lambda: outside.evaluate(is_taken, device.host.url) == "activated")
    device.open()
    assert device.python("__import__('newer').IS_HERE")
    assert holds(device.logs(), before)


def test_a_browser_records_h264_with_sound_and_saves_it_in_parts(device, tmp_path):
    page = device.page
    device.start_match()
    device.python("driver.desk.record(True)")
    until(page, f"{FILMING} and len({FILMING}._packets) > 2 and {FILMING}._heard")
    assert device.python(f"{FILMING}._form.codec") == "h264"
    tap(page, "● REC")
    device.python("driver.desk.put_away()")
    tap(page, "History")
    page.get_by_role("button", name=re.compile("recorded")).click()
    tap(page, re.compile("^Recorded"), re.compile("^With the recording"), "They agree")
    with match_file.received(saved(page, tmp_path)) as match:
        [only] = match.videos
        match.copy(only, video := tmp_path / "video.mov")
    frames = list(VideoFile(video).frames())
    assert len(frames) > 2 and b"sowt" in video.read_bytes()


def test_a_full_device_says_so_and_saves_the_match_once_there_is_room(device):
    page, tools = device.page, device.context.new_cdp_session(device.page)
    origin = {"origin": page.evaluate("location.origin")}
    tools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
    try:
        until_refused(page)
        device.start_match()
        tap(page, "Challenge")
        until_replaying(page)
        until(page, "driver.host.storage == 'full' and driver.desk.session.live.number")
        match = device.match
        device.python("driver.desk.put_away(), driver.wire.companion.viewer.go_home()")
        says(page, "This device has no room")
    finally:
        tools.send("Storage.overrideQuotaForOrigin", origin)
    device.until_stored(match)
    expect(page.locator("body")).not_to_contain_text("This device has no room")


def import_four(device, store, tmp_path, name):
    for day in range(1, 5):
        add_match(store, (name, "Sam"), day)
    (tmp_path / "all.spit").write_bytes(backup(store))
    tap(device.page, "Storage")
    choose(device.page, "Import matches", tmp_path / "all.spit")


def test_a_full_device_keeps_the_matches_and_says_that_their_replays_are_left_out(device, store, tmp_path):
    workers(device.page)["referee"].evaluate("import(location.href).then(({ referee }) => referee.saveAll())")
    workers(device.page)["referee"].evaluate(NO_ROOM_FOR_CLIPS)
    import_four(device, store, tmp_path, "Full")
    says(device.page, "8 replays were left out")
    says(device.page, "Imported in part")
    workers(device.page)["referee"].evaluate("void mend()")
    assert device.python(REPLAYS, "Full") == [[[]] * 4, 0]


def test_closing_the_page_at_imported_loses_nothing_though_the_connection_dropped(device, store, tmp_path):
    workers(device.page)["referee"].evaluate(DROP, 1)
    device.page.evaluate(CLOSE_AT_IMPORTED)
    import_four(device, store, tmp_path, "Closed")
    device.page.wait_for_url("about:blank")
    device.open()
    frames = [[len(match.footage(call).clip.times) for call in (1, 2)] for match in store.matches()]
    assert device.python(REPLAYS, "Closed") == [frames, 0]


def test_a_connection_that_cannot_be_had_again_offers_a_reload(device, store, tmp_path):
    workers(device.page)["referee"].evaluate(DROP, 1e9)
    import_four(device, store, tmp_path, "Dropped")
    says(device.page, "Not stored")
    tap(device.page, "Close", "Export all matches")  # what is in memory can still be rescued
    says(device.page, "Share or save")
    device.page.keyboard.press("Escape")
    with device.page.expect_navigation():
        device.page.get_by_role("button", name="Reload").click()
    until_ready(device.page)
    assert device.python(REPLAYS, "Dropped") == [[], 0]


def test_a_browser_that_refuses_storage_says_so_and_still_referees(device):
    device.page.goto(device.host.url.replace("127.0.0.1", REFUSED_HOST))
    says(device.page, "This browser refuses to store matches")
    device.start_match()
    tap(device.page, "Challenge")
    until_replaying(device.page)
    assert device.python("len(driver.desk.store.matches())") == 1
