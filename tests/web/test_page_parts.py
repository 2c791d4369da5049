"""The page's camera, sound and sharing on a blank page, with the habits of phones' browsers imposed on Chromium."""

import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from benchmarks.web.app import StaticHost
from mobile.web.page_files import page_files
from referee.bundled import DEMO_CLIP
from referee.capture.video import VideoFile
from tests.phone import pages
from tests.phone.browser import chromium
from tests.web.imposed import ANDROID, IPAD, iphone, script

WORKERS_READ = """self.MediaStreamTrackProcessor = class { constructor({ track }) { this.readable = track; } };
ReadableStream.prototype.stop = () => {};
"""
# For each picture, how far its levels are from the upright table's on average, and its number if it is a frame.
FILMS = """async () => {
  const { Capture } = await import("./web/page/capture.js");
  const levels = (picture) => {
    const pen = new OffscreenCanvas(320, 200).getContext("2d");
    pen.drawImage(picture, 0, 0);
    return pen.getImageData(0, 80, 320, 20).data;
  };
  const table = levels(await createImageBitmap(await (await fetch("table.png")).blob()));
  window.taken = [];
  const picture = async (_, grab) => {
    const one = await grab().catch(() => null); // the video may have no picture yet
    if (!one) return;
    const apart = levels(one).reduce((sum, level, n) => sum + Math.abs(level - table[n]), 0) / table.length;
    taken.push({ apart, number: one.timestamp / 40000 || null, width: one.displayWidth ?? one.width });
    one.close();
  };
  window.capture = new Capture({ picture, sound() {}, trouble() {} });
  document.body.append(capture.video);
  await capture.start({ rear: false, microphone: false });
}"""
OPENS = """async (wanted) => {
  const { Capture } = await import("./web/page/capture.js");
  window.capture ??= new Capture({ picture() {}, sound() {}, trouble() {} });
  await capture.start({ rear: true, microphone: true, ...wanted });
  return capture.video.srcObject.getVideoTracks()[0].label;
}"""
JOINS = """async () => {
  const { ComputerLink } = await import("./phone/joining/computer.js");
  const { render } = await import("./web/page/preact.js");
  const answers = [{}, { count: 1, news: { window: { is_camera: true, uses_rear_camera: true } } }];
  window.fetch = () => (answers.length ? Response.json(answers.shift()) : new Promise(() => {}));
  const link = new ComputerLink();
  render(link.footnotes.Role, document.body);
  link.listen(() => {});
}"""
SPEAKS = """async ([voices, languages]) => {
  Object.defineProperty(navigator, "languages", { value: languages });
  speechSynthesis.getVoices = () => voices;
  window.SpeechSynthesisUtterance = class {};
  let spoken = null;
  speechSynthesis.speak = (speech) => (spoken = [speech.voice?.name ?? null, speech.lang]);
  const { Speaker } = await import("./web/page/speaker.js");
  new Speaker(() => {}, () => {}).follow({ type: "Aside", words: "Spit" });
  return spoken;
}"""
# Marks which of 30 noisy pictures in 3 s are needed. From the 15th on, a square is lighter by each of those levels.
RESTS = """async ([format, side, levels]) => {
  const rest = new (await import("./rest.js")).Rest();
  const [width, height, depth] = [160, 96, format === "RGBA" ? 4 : 1];
  return Array.from({ length: 30 }, (_, n) => {
    const pixels = new Uint8Array(width * height * depth).map((_, at) => {
      const [x, y] = [Math.floor(at / depth) % width, Math.floor(at / depth / width)];
      const isInside = n >= 15 && Math.min(x, y) >= 32 && Math.max(x, y) < 32 + side;
      return 100 + (Math.random() - 0.5) * 12 + (isInside ? (levels[n - 15] ?? levels.at(-1)) : 0);
    });
    return rest.holds(n * 0.101, { pixels, width, height, format }) ? "-" : "x";
  }).join("");
}"""
SHOWS = """async (screen) => {
  const { start } = await import("./web/page/start.js");
  const view = { title: "", columns: [[]], footer: [], corner: [], top: [], key: 1, ...screen };
  const media = { file: async (size) => new Blob([new Uint8Array(size)]) };
  const listen = (hear) => hear({ window: { screen: view, stays_awake: true, is_muted: true } });
  start({ picture: document.createElement("div"), media, listen });
}"""


@pytest.fixture(scope="module")
def table():
    return cv2.resize(next(frame for frame in VideoFile(DEMO_CLIP).frames() if frame.t > 2.7).picture, (320, 200))


@pytest.fixture(scope="module")
def host(tmp_path_factory, table):
    site = tmp_path_factory.mktemp("served") / "blank"
    files = page_files()
    files["track-worker.js"] = WORKERS_READ.encode() + files["track-worker.js"]
    for name, contents in files.items():
        (path := site / "web" / "page" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
    shutil.copytree(Path(__file__).parents[2] / "mobile" / "phone" / "joining", site / "phone" / "joining")
    shutil.copy(Path(__file__).parents[2] / "mobile" / "web" / "engine" / "worker" / "rest.js", site)
    (site / "index.html").write_text("<!doctype html><body>")
    cv2.imwrite(str(site / "table.png"), table)
    with StaticHost(site) as host:
        yield host


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def blank(browser, host):
    errors = []

    def blank(imposed="", user_agent=None):
        page = browser.new_page(user_agent=user_agent)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.add_init_script(imposed)
        page.goto(host.url)
        return page

    yield blank
    for context in browser.contexts:
        context.close()
    assert errors == []


def lie(page, host, table, quarters, kind="NV12"):
    """The sensor's frames then need that many quarter turns clockwise."""
    picture = np.ascontiguousarray(np.rot90(table, quarters))
    raw = cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA if kind == "BGRA" else cv2.COLOR_BGR2YUV_I420).ravel()
    if kind == "NV12":
        luma, colours = np.split(raw, [picture.size // 3])
        raw = np.concatenate([luma, colours.reshape(2, -1).T.ravel()])
    (host.site / (name := f"{quarters}.{kind}")).write_bytes(raw.tobytes())
    height, width = picture.shape[:2]
    colours = {} if kind == "BGRA" else {"colorSpace": {"matrix": "smpte170m", "fullRange": False}}
    page.evaluate(
        "(how) => lie(how)", {"url": name, "format": kind, "codedWidth": width, "codedHeight": height} | colours
    )


def is_upright(picture):
    return picture["apart"] < 3 and picture["width"] == 320


def test_an_iphone_on_its_other_long_side_gives_upright_pictures(blank, host, table):
    page = blank(script("sensor"))
    lie(page, host, table, 2)
    page.evaluate(FILMS)
    pages.until(page, lambda: page.evaluate("taken.length") > 2)
    assert all(map(is_upright, page.evaluate("taken")))


def test_where_only_a_worker_can_read_the_camera_every_frame_comes_upright_however_the_phone_lies(blank, host, table):
    def has_a_run():
        last = page.evaluate("taken.filter((one) => one.number > lainSince).slice(-6)")
        numbers = [one["number"] for one in last if is_upright(one)]
        return len(numbers) == 6 and numbers[-1] - numbers[0] == 5

    page = blank(script("sensor") + "letWorkersRead()")
    lie(page, host, table, 2)
    page.evaluate(FILMS)
    pages.until(page, has_a_run)
    assert all(map(is_upright, page.evaluate("taken")))
    for quarters, kind in [(0, "NV12"), (1, "NV12"), (3, "I420"), (2, "BGRA")]:
        lie(page, host, table, quarters, kind)
        pages.until(page, has_a_run)


def test_frames_are_not_turned_on_a_guess(blank, host, table):
    turn = """async ([own, shown]) => {
      const { quartersTo, thumbnail } = await import("./web/page/turning.js");
      const frame = { width: 96, height: 96, format: "I420", pixels: Uint8Array.from(own.flat()) };
      return quartersTo(frame, thumbnail(96, 96, (x, y) => shown[y][x])) ?? null;
    }"""
    page, grey = blank(), cv2.resize(cv2.cvtColor(table, cv2.COLOR_BGR2GRAY), (96, 96))
    alike, dark = np.maximum(grey, np.rot90(grey, 2)), grey // 64
    pairs = [(np.rot90(grey, 2), grey), (alike, alike), (dark, dark), (np.fliplr(grey), grey)]
    assert [page.evaluate(turn, [own.tolist(), shown.tolist()]) for own, shown in pairs] == [2, None, None, None]


@pytest.mark.parametrize(
    ("format", "side", "levels", "fresh"),
    [
        ("I420", 0, [0], "xxxxxxx-------------------x---"),
        ("NV12", 8, [40], "xxxxxxx--------xxxxxxx--------"),
        ("RGBA", 8, [40], "xxxxxxx--------xxxxxxx--------"),
        ("I420", 16, [1, 2, 8], "xxxxxxx----------xxxxxxx------"),
    ],
    ids=["noise", "a fingertip", "a fingertip in RGBA", "a drift"],
)
def test_a_picture_at_rest_stands_for_the_next_until_anything_changes(blank, format, side, levels, fresh):
    assert blank().evaluate(RESTS, [format, side, levels]) == fresh


def test_android_opens_its_main_lens_and_remembers_another_that_is_chosen(blank):
    page = blank(script("lenses"))
    assert page.evaluate(OPENS) == "camera2 0, facing back"
    assert page.evaluate("capture.lenses") == {"names": ["Main lens", "Lens 2", "Lens 3"], "open": "Main lens"}
    assert page.evaluate(OPENS, {"lens": "Lens 3"}) == "camera2 3, facing back"
    page.reload()
    assert page.evaluate(OPENS) == "camera2 3, facing back"
    assert page.evaluate(OPENS, {"rear": False}) == "camera2 1, facing front"
    page.evaluate("broken = ['camera2 3, facing back']")
    assert page.evaluate(OPENS) == "camera2 2, facing back"
    assert page.evaluate("capture.lenses.open") == "Lens 2"


def test_a_phone_that_has_joined_a_computer_can_choose_its_lens_too(blank):
    page = blank(script("lenses"))
    page.evaluate(JOINS)
    pages.expect(page.get_by_role("button", pressed=True)).to_have_text("Main lens")
    page.get_by_role("button", name="Lens 3").click()
    pages.expect(page.get_by_role("button", pressed=True)).to_have_text("Lens 3")
    assert page.evaluate("opened.at(-1).label") == "camera2 3, facing back"


def test_an_iphone_opens_its_plain_rear_camera_in_any_language(blank):
    names = ["Frontkamera", "Rückseitige Triple-Kamera", "Rückseitige Ultra-Weitwinkelkamera", "Rückkamera"]
    assert blank(f"{script('lenses')}; cameras = {names}").evaluate(OPENS) == "Rückkamera"


def test_the_silent_switch_mutes_nothing_and_the_microphone_still_opens(blank):
    page, state = blank(script("lenses")), "[navigator.audioSession.type, capture.video.srcObject?.getTracks().length]"
    assert page.evaluate("import('./web/page/speaker.js').then(() => navigator.audioSession.type)") == "playback"
    page.evaluate(OPENS)
    assert page.evaluate(state) == ["play-and-record", 2]
    page.evaluate("capture.stop(); hasMicrophone = false")
    assert page.evaluate(state) == ["playback", None]
    page.evaluate(OPENS)
    assert page.evaluate(state) == ["playback", 1]


def voice(name, lang, address="", *, default=False, local=True):
    return {"name": name, "lang": lang, "voiceURI": address or name, "default": default, "localService": local}


APPLES = [
    voice("Karen", "en-AU", default=True),
    voice("Schlechte Neuigkeiten", "en-US", "com.apple.speech.synthesis.voice.BadNews", default=True),
    voice("Grandpa", "en-GB", default=True),
    voice("Daniel", "en-GB", default=True),
    voice("Samantha", "en-US", default=True),
]
LISTED = [voice("Assamese", "as_IN", default=True), voice("Australia", "en_AU"), voice("India", "eng-IND-f000")]


@pytest.mark.parametrize(
    ("user_agent", "voices", "languages", "spoken"),
    [
        (IPAD, APPLES, ["en-GB"], ["Daniel", "en-GB"]),
        (IPAD, APPLES, ["de-DE"], ["Samantha", "en-US"]),
        (ANDROID, LISTED, ["hi-IN", "en-IN"], ["India", "en-IN"]),
        (ANDROID, [], ["en-GB"], [None, "en-GB"]),
        (ANDROID, [voice("On a server", "en-GB", local=False)], ["en-GB"], None),
        (None, [], ["en-GB"], None),
    ],
    ids=["own accent", "no jokes", "android", "edge", "remote", "not yet listed"],
)
def test_the_voice_has_the_players_accent_and_is_on_the_device(blank, user_agent, voices, languages, spoken):
    assert blank(user_agent=user_agent).evaluate(SPEAKS, [voices, languages]) == spoken


@pytest.mark.parametrize(
    ("user_agent", "shared"), [(ANDROID, [0, 0, 1, 1, 0]), (IPAD, [1] * 5)], ids=["android", "ipad"]
)
def test_share_is_offered_only_for_files_that_the_browser_will_take(blank, user_agent, shared):
    files = [("application/zip", 9), ("application/jsonl", 9), ("text/html", 9), ("video/mp4", 9), ("video/mp4", 53e6)]
    download = {"type": "Download", "name": "file", "labels": {"share": "Share", "save": "Save"}, "reel": []}
    page = blank("navigator.canShare = () => true", user_agent)
    page.evaluate(SHOWS, {"columns": [[download | {"media_type": kind, "key": size} for kind, size in files]]})
    pages.expect(page.locator(".download")).to_have_count(len(files))
    assert [one.get_by_role("button", name="Share").count() for one in page.locator(".download").all()] == shared


@pytest.mark.parametrize(
    ("user_agent", "imposed", "advice"),
    [
        (iphone("18.3"), "navigator.standalone = true", "set Auto-Lock to Never"),
        (IPAD, "navigator.standalone = true", "set Auto-Lock to Never"),
        (iphone("18.4"), "navigator.standalone = true", None),
        (iphone("17.0"), "navigator.standalone = false", None),
        (ANDROID, "delete Navigator.prototype.wakeLock", "Set it to stay on"),
    ],
    ids=["home screen", "ipad", "mended", "tab", "no wake lock"],
)
def test_players_are_told_where_the_screen_cannot_be_kept_on(blank, user_agent, imposed, advice):
    page = blank(imposed, user_agent)
    page.evaluate(SHOWS, {})
    page.locator(".screen").wait_for(state="attached")
    told = page.locator(".toasts").text_content()
    assert advice in told if advice else told == ""
