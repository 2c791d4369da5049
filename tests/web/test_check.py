"""Check this phone, in a Chromium whose camera gives 10 pictures a second. test_app.py has the check in a match."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.browser import phone
from benchmarks.web import app
from tests.phone.browser import chromium
from tests.phone.conftest import computer, desk, server  # noqa: F401
from tests.phone.pages import button, tap, until
from tests.web.checking import CAMERAS, CHECK, OPEN_TRACKS, checked

TRIAL = """async ([file, name, seen]) => {
  const bench = { front: window.front, signal: new AbortController().signal, sample: async () => seen };
  const { found, limits = [], state, facts } = await (await import(`./${file}.js`))[name].run(bench);
  return { found, limits: limits.filter(Boolean), state: state ?? null, facts: facts ?? "" };
}"""
SPEAKS = """([voices, error]) => {
  window.SpeechSynthesisUtterance = class {};
  const speak = (speech) => setTimeout(() => (error ? speech.onerror({ error }) : speech.onend()));
  Object.defineProperty(window, "speechSynthesis", { configurable: true, value: { getVoices: () => voices, speak } });
  window.front = { speaker: { sounding: () => () => {} } };
}"""
GOOD = {
    "size": [720, 1280],
    "settings": {"facingMode": "environment"},
    "lens": {"place": 0, "count": 3, "label": "Sam's camera"},
    "focusModes": ["manual", "continuous"],
    "brightness": 110,
    "fps": 29.7,
    "longestGapMs": 50,
    "sound": {"settings": {}, "levels": [0.002, 0.003, 0.4]},
}


@pytest.fixture(scope="module")
def host():
    with app.hosted() as (host, _):
        (host.site / "bare.html").write_text('<meta charset="utf-8">')
        yield host


@pytest.fixture(scope="module")
def browser():
    with chromium(sees_a_table=True) as browser:
        yield browser


@pytest.fixture
def page(browser):
    page, errors = phone(browser), []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.add_init_script(CAMERAS)
    yield page
    page.context.close()
    assert errors == []


@pytest.fixture
def trial(page, host):
    """Runs one by itself."""
    page.goto(f"{host.url}bare.html")
    return lambda file, name, seen=None: page.evaluate(TRIAL, [file, name, seen])


def test_after_a_failed_start_it_tries_everything_leaves_nothing_behind_and_gives_a_report(page, host):
    requests = []
    page.context.on("request", lambda request: requests.append((request.method, request.url)))
    page.context.grant_permissions(["camera", "microphone", "clipboard-read", "clipboard-write"])
    (broken := host.site / "referee.gz").rename(aside := host.site / "aside")
    try:
        page.goto(host.url)
        expect(page.locator(".splash [role=alert]")).to_contain_text("referee.gz")
        page.get_by_role("button", name=CHECK).tap()
        lines = checked(page)
    finally:
        aside.rename(broken)
    assert lines["Referee"][0] == "failed" and "could not be downloaded" in lines["Referee"][1]
    assert "gives 960 \N{MULTIPLICATION SIGN} 600" in lines["Camera"][1] and "dark" not in lines["Camera"][1]
    assert 5 <= int(re.search(r"(\d+) pictures a second", lines["Frame rate"][1])[1]) <= 11
    assert lines["Frame rate"][0] == "limited" and "Low Power Mode" in lines["Frame rate"][1]
    assert "It is not open" not in lines["Microphone"][1] and lines["Microphone"][0] in ("good", "limited")
    assert int(re.search(r"takes (\d+) ms", lines["Reading speed"][1])[1]) > 0
    assert "Matches can be saved" in lines["Storage"][1]
    assert lines["Offline copy"][0] == "limited"
    expect(page.locator(".sheet .status")).to_contain_text("Something is not workingFailed: referee.")

    tap(page, "Copy the report")
    expect(button(page, "Copied")).to_be_visible()
    report = page.evaluate("navigator.clipboard.readText()")
    assert re.match(r"Spit Referee [\d.]+\+[0-9a-f]{8}: check", report) and "referee.gz could not be loaded" in report
    assert all(f"\n{name} [{state}]: " in report for name, (state, _) in lines.items()) and "127.0.0.1" not in report

    assert page.evaluate(OPEN_TRACKS) == 0
    until(page, lambda: not any(worker.url.endswith("?check") for worker in page.workers))
    until(page, lambda: "spit-referee check" not in str(page.evaluate("indexedDB.databases()")))
    assert {(method, url.startswith((host.url, "blob:"))) for method, url in requests} == {("GET", True)}

    tap(page, "Check with the front camera")
    until(page, lambda: page.evaluate(OPEN_TRACKS))
    assert page.evaluate("wishes.at(-1).video.facingMode") == "user"
    tap(page, "Close")
    assert page.evaluate(OPEN_TRACKS) == 0


def test_a_phone_that_has_joined_tries_its_connection_and_is_offered_the_check_when_that_is_lost(page, server):  # noqa: F811
    page.goto(server.url)
    page.evaluate("refusal = 'NotAllowedError'")
    expect(button(page, "Be a scoreboard")).to_be_visible()
    tap(page, CHECK)
    lines = checked(page)
    assert list(lines) == ["Referee", "Camera", "Frame rate", "Microphone", "Voice", "Screen", "Connection"]
    assert lines["Camera"][0] == "failed" and "Allow the camera" in lines["Camera"][1]
    assert (lines["Frame rate"][0], lines["Microphone"][0]) == ("untried", "untried")
    assert "The computer answers in" in lines["Connection"][1]
    tap(page, "Close")
    expect(page.locator(".offline")).to_have_count(0)

    page.context.set_offline(True)
    page.locator(".trouble").get_by_role("button", name=CHECK).tap()
    lines = checked(page)
    assert lines["Referee"][0] == lines["Connection"][0] == "failed" and "same Wi-Fi" in lines["Connection"][1]
    page.evaluate("navigator.clipboard.writeText = () => Promise.reject(new Error()); null")
    tap(page, "Copy the report")
    expect(page.locator("pre")).to_be_in_viewport()
    report = page.evaluate("getSelection().toString()")
    assert "Connection [failed]" in report and server.url.split("/")[3] not in report

    page.evaluate("refusal = null")
    tap(page, "Check again")
    until(page, lambda: page.evaluate(OPEN_TRACKS))
    page.evaluate("Object.defineProperty(document, 'hidden', { value: true }); null")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert checked(page)["Connection"][0] == "untried" and page.evaluate(OPEN_TRACKS) == 0


def test_each_fault_of_a_camera_or_a_microphone_gets_its_own_advice_and_a_good_one_none(trial):
    def limits(**changes):
        trials = ("camera", "CAMERA"), ("camera", "FRAME_RATE"), ("sound", "MICROPHONE")
        findings = [trial(f"page/check/{file}", name, GOOD | changes) for file, name in trials]
        assert "Sam" not in str(findings)
        return [limit for finding in findings for limit in finding["limits"]]

    assert limits() == []
    for changes, words in [
        ({"brightness": 20}, "too dark"),
        ({"size": [640, 480]}, "picture is small"),
        ({"lens": GOOD["lens"] | {"place": 2}}, "not the main lens"),
        ({"focusModes": ["manual"]}, "cannot focus"),
        ({"fps": 15}, "Add light"),
        ({"longestGapMs": 400}, "freezes"),
        ({"sound": None}, "Allow the microphone"),
        ({"sound": {"settings": {}, "levels": [0, 0]}}, "not switched off"),
        ({"sound": {"settings": {}, "levels": [0.3, 0.2, 0]}}, "room is loud"),
        ({"sound": GOOD["sound"] | {"settings": {"noiseSuppression": True}}}, "filters the sound"),
        ({"error": "NoPicture"}, "Keep this page in front"),
    ]:
        (only,) = limits(**changes)
        assert words in only


def test_a_voice_counts_only_if_it_is_the_phones_own_and_speaks(page, trial):
    def voice(error=None, **changes):
        page.evaluate(SPEAKS, [[{"name": "Sam", "lang": "en-GB", "localService": True} | changes], error])
        return trial("page/check/sound", "VOICE")

    assert voice()["limits"] == [] and "Sam" not in str(voice())
    assert "not spoken" in voice(localService=False)["limits"][0]
    assert "not spoken" in voice("synthesis-failed")["limits"][0]
    assert "not an English one" in voice(lang="fr-FR")["limits"][0]
    assert voice("interrupted")["state"] == "untried"


def test_storage_that_is_full_short_or_refused_is_told_apart(page, trial):
    tools, origin = page.context.new_cdp_session(page), {"origin": page.evaluate("location.origin")}
    tools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1})
    assert trial("engine/check/keeping", "STORAGE")["found"] == "It is full."
    tools.send("Storage.overrideQuotaForOrigin", origin)
    page.evaluate("navigator.storage.estimate = async () => ({ quota: 100e6, usage: 60e6 }); null")
    assert trial("engine/check/keeping", "STORAGE")["limits"][0].startswith("Only 40 MB are left")
    page.evaluate("window.Blob = class { constructor() { throw new DOMException('', 'UnknownError'); } }; null")
    assert trial("engine/check/keeping", "STORAGE")["found"] == "It takes calls, but not replays."
    page.evaluate("indexedDB.open = () => { throw new DOMException('', 'SecurityError'); }; null")
    assert trial("engine/check/keeping", "STORAGE")["found"] == "The browser refuses it."


def test_a_crash_in_play_is_reported_without_its_last_words_and_networks_with_no_memory_are_named(page, host, trial):
    trouble = {"headline": "The referee has stopped", "detail": "Start again. (KeyError: ('Zoë'))", "isFinal": True}
    front = {"trouble": {"value": trouble}, "window": {"value": {}}, "starting": {"value": {}}}
    page.evaluate("(given) => (window.front = given)", front)
    finding = trial("page/check/standing", "REFEREE")
    assert (finding["limits"], finding["facts"]) == (["Start again."], "KeyError")

    script = host.site / "engine/worker/engine.js"
    no_room = "WebAssembly.Memory = class { constructor() { throw new RangeError('Out of memory'); } };"
    page.route(
        f"**/{script.name}", lambda to: to.fulfill(body=no_room + script.read_text(), content_type="text/javascript")
    )
    assert trial("engine/check/speed", "SPEED")["found"] == "There is not enough memory for the card reader."


@pytest.mark.usefixtures("trial")
def test_slow_networks_are_a_limit_and_very_slow_ones_a_reason_to_use_a_computer(page):
    limits = "import('./engine/check/speed.js').then(({ speedOf }) => [20, 21, 61].map((ms) => speedOf(ms).limits[0]))"
    quick, slow, slowest = page.evaluate(limits)
    assert not quick and "read less often" in slow and "let a computer referee" in slowest


def test_a_page_whose_own_script_does_not_come_says_so(page, host):
    page.route("**/page/app.js", lambda route: route.abort(), times=1)
    page.goto(host.url)
    expect(page.get_by_role("heading")).to_have_text("The app could not be downloaded")
    page.get_by_role("button", name="Start again").tap()
    expect(page.get_by_role("progressbar")).to_be_visible()
