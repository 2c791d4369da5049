"""The whole app within an iPhone's limits, and what it says when it cannot start."""

import gzip
import re

import av
import numpy as np
import pytest

from benchmarks.web.app import PATIENCE_S, hosted, python, tap, until_ready
from benchmarks.web.workers import workers
from referee.capture.video import VideoFile
from tests.phone import pages
from tests.phone.browser import chromium
from tests.web.imposed import IPAD, script

COMES_BACK = "document.dispatchEvent(new Event('visibilitychange'))"
OPEN_CAMERA = "opened.find((track) => track.readyState === 'live')?.label"
HEARS = """async (isOnPage) => {
  if (isOnPage) delete window.AudioDecoder;
  const { framesOf } = await import("./spit/engine/worker/videos.js");
  const { decodeSound } = await import("./spit/engine/decoding.js");
  // Apple's decoder drops what it takes for the encoder's delay.
  const decode = async (...asked) => (await decodeSound(...asked)).subarray(2112);
  const heard = new Float32Array(8 * 16000);
  for await (const { sound, upright } of framesOf("sound.mp4", () => {}, decode)) {
    upright.close();
    for (const { t, samples } of sound) if (t >= 0) heard.set(samples, Math.round(t * 16000));
  }
  return [...heard];
}"""
FIRST_PICTURES = """async (address) => {
  const { pictures } = await import(location.href);
  pictures.begin(address, {});
  const made = [];
  while (made.length < 3) made.push(await pictures.next(null, []));
  pictures.stop();
  const labels = made.map(({ label }) => JSON.parse(label));
  const step = labels[0].format === "RGBA" ? 4 : 1;
  const row = [...made[0].bytes.subarray(0, labels[0].width * step)].filter((_, n) => n % step === 0);
  return { row, warning: made[0].warning ?? null, sounds: labels.flatMap(({ sound }) => sound).length };
}"""


@pytest.fixture(scope="module")
def host():
    """Each worker first runs `imposed.js`."""
    with hosted() as (host, _):
        for worker in (host.site / "engine" / "worker").glob("*-worker.js"):
            worker.write_text(f'import "/imposed.js";\n{worker.read_text("utf-8")}', "utf-8")
        yield host


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def new_page(browser, host, in_workers="", **settings):
    (host.site.parent / "imposed.js").write_text(in_workers, "utf-8")
    page = browser.new_page(service_workers="block", viewport={"width": 390, "height": 844}, **settings)
    page.set_default_timeout(PATIENCE_S * 1000)
    return page


def says(page, words):
    pages.expect(page.locator("body")).to_contain_text(words, timeout=PATIENCE_S * 1000)


def film(path, seconds, *, mirrored=False):
    """Dark on the left, with noise for its sound."""
    picture = av.VideoFrame.from_ndarray(np.tile(np.arange(0, 256, 4, np.uint8), (48, 1)), "gray")
    noise = np.random.default_rng(0).normal(0, 0.2, (1, seconds * 48000)).astype(np.float32)
    sound = av.AudioFrame.from_ndarray(noise, "fltp", "mono")
    sound.sample_rate = 48000
    with av.open(str(path), "w") as file:
        video, audio = file.add_stream("h264", 5, width=64, height=48), file.add_stream("aac", 48000, layout="mono")
        if mirrored:
            video.set_display_rotation(0, hflip=True)
        for picture.pts in range(seconds * 5):
            file.mux(video.encode(picture))
        file.mux([*video.encode(), *audio.encode(sound), *audio.encode()])
    return path


class TestOnAnIpad:
    """It has started at all only if its memories fit, and if Python did without the trampoline."""

    @pytest.fixture(scope="class")
    @classmethod
    def _page(cls, browser, host):
        page = new_page(browser, host, script("ios-worker"), user_agent=IPAD)
        page.add_init_script(script("lenses"))
        page.goto(host.url)
        until_ready(page)
        yield page
        page.close()

    @pytest.fixture
    def page(self, _page):
        python(_page, "driver.desk.settings.has_seen_guide = True\ndriver.wire.companion.viewer.go_home()")
        pages.until(_page, lambda: not _page.evaluate(OPEN_CAMERA))
        return _page

    def test_the_main_lens_is_opened_and_another_can_be_chosen(self, page):
        tap(page, "Play", "Next: the camera")
        says(page, "No cards in view")
        tap(page, "Front camera", "Rear camera")
        pages.until(page, lambda: page.evaluate(OPEN_CAMERA) == "camera2 0, facing back")
        tap(page, "Rear camera")
        pages.expect(page.get_by_role("button", pressed=True)).to_have_text("Main lens")
        tap(page, "Lens 3")
        pages.until(page, lambda: page.evaluate(OPEN_CAMERA) == "camera2 3, facing back")

    @pytest.mark.parametrize("way", ["the page is shown", "the permission changes", "the button"])
    def test_a_refused_camera_starts_once_it_is_allowed(self, page, way):
        page.evaluate("(tells) => Object.assign(window, { permission: 'denied', tells }) && null", "permission" in way)
        tap(page, "Play", "Next: the camera")
        says(page, "This page may not use the camera")
        page.evaluate("permission = 'granted'")
        if way == "the button":
            tap(page, "Try again")
        elif way == "the page is shown":
            page.evaluate(COMES_BACK)
        pages.until(page, lambda: page.evaluate(OPEN_CAMERA))

    def test_a_mirrored_video_is_seen_as_on_the_desktop_and_heard_with_no_audio_decoder(self, page, host):
        video = film(host.site.parent / "mirrored.mp4", 1, mirrored=True)
        made = workers(page)["pictures"].evaluate(FIRST_PICTURES, "/mirrored.mp4")
        row = next(iter(VideoFile(video).frames())).picture[0, :, 0]
        assert row[0] > row[-1] and made["row"] == pytest.approx(row.tolist(), abs=6)
        assert made["warning"] is None and made["sounds"] > 10

    def test_it_starts_again_if_its_ports_died_while_it_was_hidden_and_only_then(self, page):
        page.clock.install()
        page.evaluate(f"window.isOld = true; {COMES_BACK}")
        tap(page, "Rules")
        page.locator(".sheet, [data-name=Reference]").wait_for()
        page.clock.run_for(20_000)
        assert page.evaluate("window.isOld")
        for worker in page.workers:
            worker.evaluate("MessagePort.prototype.postMessage = () => {}; null")
        with page.expect_navigation():
            page.evaluate(COMES_BACK)


def test_sound_that_the_page_decodes_is_in_step_with_an_audio_decoders(browser, host):
    film(host.site.parent / "sound.mp4", 7)
    (host.site.parent / "blank.html").write_text("<!doctype html>")
    heard, page = [], new_page(browser, host)
    for is_on_page in (False, True):
        page.goto(host.url.replace("spit/", "blank.html"))
        heard.append(np.array(page.evaluate(HEARS, is_on_page))[1600 : 6 * 16000].reshape(-1, 1600))
    page.close()
    shifts = [np.correlate(ours, theirs, "same").argmax() - 800 for theirs, ours in zip(*heard, strict=True)]
    assert np.abs(shifts).max() <= 1  # samples, in each tenth of a second
    assert heard[1].std(axis=1) == pytest.approx(heard[0].std(axis=1), rel=0.05)


NO_ROOM = """const { instantiate } = WebAssembly;
WebAssembly.instantiate = (module, imports) =>
  imports && name === "referee" ? Promise.reject(new RangeError("Out of memory")) : instantiate(module, imports);"""
NO_SIMD = "WebAssembly.compileStreaming = async () => { throw new WebAssembly.CompileError('invalid opcode'); }"
NO_STACK = "Blob.prototype.slice = () => { throw new RangeError('Maximum call stack size exceeded in /lib/os.py'); }"
NO_READING = "IDBObjectStore.prototype.getAll = () => { throw new DOMException('Lost', 'UnknownError'); }"
NO_DOWNLOAD = "The referee could not be downloaded"


@pytest.mark.parametrize(
    ("imposed", "file", "answer", "headline"),
    [
        ("", "referee.gz", {"status": 503}, NO_DOWNLOAD),
        ("", "operators.wasm.gz", {"body": gzip.compress(b"\0asm\1\0\0\0")[:-9]}, NO_DOWNLOAD),
        ("", "pyodide.wasm.gz", {"body": "Sign in to the Wi-Fi", "content_type": "text/html"}, NO_DOWNLOAD),
        ("", "pyodide.asm.js", {"status": 404}, NO_DOWNLOAD),
        ("", "networks.gz", {"body": gzip.compress(b"no network")}, "The card reader would not start"),
        (NO_ROOM, None, None, "There is not enough memory for the referee"),
        (NO_SIMD, None, None, "This browser cannot run the referee"),
        (f"if (name === 'referee') {NO_STACK}", None, None, "The referee's program would not start"),
        (NO_READING, None, None, "Your saved matches could not be opened"),
    ],
    ids=["refused", "cut off", "captive portal", "script", "networks", "memory", "old browser", "python", "storage"],
)
def test_a_failed_start_says_what_failed(browser, host, imposed, file, answer, headline):
    page = new_page(browser, host, imposed)
    if file:
        page.context.route(re.compile(f"/{re.escape(file)}"), lambda route: route.fulfill(**answer))
    try:
        page.goto(host.url)
        page.get_by_role("button", name="Start again").wait_for()
        assert page.locator("h1").inner_text() == headline
        assert "/lib/" not in page.inner_text("body")
    finally:
        page.close()
