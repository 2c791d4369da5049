"""The offline copy, from a host that fails in each way. Only one test pays for starting Python."""

import gzip
import os
import re
import shutil
import threading

import pytest
from playwright.sync_api import expect

from benchmarks.browser import phone
from benchmarks.web.app import StaticHost, until_ready
from mobile.web.site import _hash, write_site
from tests.phone.browser import chromium
from tests.phone.pages import until

LARGE = "vendor/libraries.gz"
BARE = '<meta charset="utf-8"><script type="module" src="bare.js"></script>'
# Home's line about the copy, by itself. Each wait before another try is noted, and lasts until the test ends it.
BARE_SCRIPT = """
import { OfflineNote } from "./engine/offline-note.js";
import { keepForOffline } from "./engine/offline.js";
import { h, render } from "./page/preact.js";
const usual = setTimeout;
Object.assign(window, { waits: [], keepForOffline });
window.setTimeout = (act, ms) => (act === keepForOffline && ms ? void waits.push(ms) : usual(act, ms));
render(h(OfflineNote), document.body);
"""
KEPT = """async () => {
  const cache = await caches.open(`spit-referee ${new URL(".", location)}`);
  return (await cache.keys()).map(({ url }) => new URL(url).pathname.replace("/spit/", ""));
}"""
LOSE = """async (file) => {
  const cache = await caches.open(`spit-referee ${new URL(".", location)}`);
  await cache.delete(file, { ignoreSearch: true });
}"""
KEEP_SNAPSHOT = """async (size) => {
  window.held = await caches.open(`spit-referee bytecode ${new URL(".", location)}`);
  await held.put("snapshot", new Response(new Uint8Array(size)));
}"""
READY, NOT_READY = re.compile("^Ready for offline use$"), "Not ready for offline use"


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    write_site(site := tmp_path_factory.mktemp("real") / "spit")
    return site


@pytest.fixture(scope="module")
def built(real, tmp_path_factory):
    """The same with its large files made small, and so quick to copy."""
    site = shutil.copytree(real, tmp_path_factory.mktemp("small") / "spit")
    for path in site.rglob("*.gz"):
        update(site, path.relative_to(site), gzip.compress(path.name.encode()))
    (site / "bare.html").write_text(BARE)
    (site / "bare.js").write_text(BARE_SCRIPT)
    return site


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def host(built, tmp_path):
    with StaticHost(shutil.copytree(built, tmp_path / "spit")) as host:
        yield host


@pytest.fixture
def page(browser, host):
    """On its first visit."""
    page, errors = phone(browser), []
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.goto(f"{host.url}bare.html")
    yield page
    page.context.close()
    assert errors == []


def tried(page):
    """What Home says after one more try."""
    page.evaluate("keepForOffline()")
    return page.locator(".offline")


def asked(host):
    return {path.removeprefix("/spit/").partition("?")[0] for path, _ in host.asked}


def put_back(host, built, *names):
    for name in names:
        shutil.copy(built / name, host.site / name)


def allow_mb(page, megabytes):
    tools = page.context.new_cdp_session(page)
    origin = page.evaluate("location.origin")
    tools.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": megabytes * 1e6})


def update(site, name, contents):
    """As a new build would, in which only that file differs."""
    worker, old = site / "offline-worker.js", (site / name).read_bytes()
    script = worker.read_text().replace(_hash(old), _hash(contents))
    if (site / name).suffix == ".gz":
        script = script.replace(_hash(gzip.decompress(old)), _hash(gzip.decompress(contents)))
    worker.write_text(script)
    (site / name).write_bytes(contents)


def test_home_tells_of_a_failed_download_mends_it_unasked_and_then_opens_offline_in_little_room(host, page, real):
    shutil.copytree(real, host.site, dirs_exist_ok=True)
    allow_mb(page, 30)
    (host.site / "page/ear.js").unlink()  # a start does not need it, and a match does
    page.goto(host.url)
    until_ready(page)
    expect(page.locator(".offline")).to_contain_text(NOT_READY)
    expect(page.locator(".offline")).to_be_in_viewport()
    put_back(host, real, "page/ear.js")
    expect(page.locator(".offline")).to_have_text(READY, timeout=180_000)

    host.is_down = True
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.reload()
    until_ready(page)
    expect(page.locator(".offline")).to_have_text(READY)


def test_with_no_network_it_says_so_waits_ever_longer_and_tries_at_once_when_that_is_back(host, page):
    host.is_down = True
    for _ in range(11):
        expect(tried(page)).to_contain_text(f"{NOT_READY}The download did not finish. Check the connection")
    assert [ms / 1000 for ms in page.evaluate("waits")] == [2, 4, 8, 16, 32, 64, 128, 256, 512, 600, 600]
    page.context.set_offline(True)
    host.is_down = False
    page.context.set_offline(False)
    expect(page.locator(".offline")).to_have_text(READY)


def test_a_web_page_in_place_of_a_file_is_not_kept_and_only_that_file_is_fetched_again(host, page, built):
    (host.site / LARGE).write_text("<h1>Not found</h1>")
    expect(tried(page)).to_contain_text(f"{NOT_READY}The site did not send all its files")
    (host.site / LARGE).write_bytes(gzip.decompress((built / LARGE).read_bytes()))  # as some hosts send it
    host.asked.clear()
    expect(tried(page)).to_have_text(READY)
    assert {name for name in asked(host) if name.endswith((".gz", ".js"))} == {"offline-worker.js", LARGE}


def test_a_download_that_goes_dead_is_given_up(host, page):
    worker, answering = host.site / "offline-worker.js", threading.Event()
    worker.write_text(worker.read_text().replace("STALLED_MS = 30_000", "STALLED_MS = 1000"))

    class Hanging(host.RequestHandlerClass.func):
        def copyfile(self, *files):
            if LARGE in self.path:
                answering.wait()
            else:
                super().copyfile(*files)

    host.RequestHandlerClass = lambda *given: Hanging(*given, directory=str(host.site.parent))
    try:
        expect(tried(page)).to_contain_text(f"{NOT_READY}The download did not finish")
    finally:
        answering.set()


def test_the_demo_and_the_licences_do_not_fail_the_copy_and_come_later(host, page, built):
    extras = {"demo.mp4", "licences.txt", "page/icons-LICENSE.txt"}
    for name in extras:
        (host.site / name).unlink()
    expect(tried(page)).to_have_text("Ready for offline use, except the demo")
    assert page.evaluate("waits") == [2000]
    put_back(host, built, *extras)
    expect(tried(page)).to_have_text(READY)
    assert extras <= set(page.evaluate(KEPT)) and page.evaluate("waits") == [2000]


def test_with_no_room_it_says_so_and_leaves_what_there_is_to_the_matches(page):
    allow_mb(page, 0.5)
    expect(tried(page)).to_contain_text(f"{NOT_READY}This device has no room")
    assert page.evaluate(KEPT) == []
    allow_mb(page, 500)
    expect(tried(page)).to_have_text(READY)


def test_room_is_won_back_from_an_earlier_try_and_from_a_snapshot_that_is_still_open(host, page):
    update(host.site, "referee.gz", gzip.compress(bytes(6_000_000)))
    update(host.site, LARGE, gzip.compress(os.urandom(8_000_000), 1))
    (host.site / LARGE).rename(aside := host.site / "aside")
    allow_mb(page, 13)
    expect(tried(page)).to_contain_text(f"{NOT_READY}The site did not send all its files")
    page.evaluate(KEEP_SNAPSHOT, 4_000_000)
    aside.rename(host.site / LARGE)
    expect(tried(page)).to_have_text(READY)


def test_a_file_that_the_browser_has_cleared_is_missed_and_fetched_when_the_page_is_shown(host, page):
    expect(tried(page)).to_have_text(READY)
    page.evaluate(LOSE, LARGE)
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    host.is_down = True
    show = "document.dispatchEvent(new Event('visibilitychange'))"
    page.evaluate(show)
    expect(page.locator(".offline")).to_contain_text(NOT_READY)
    host.is_down = False
    page.evaluate(show)
    expect(page.locator(".offline")).to_have_text(READY)
    assert LARGE in page.evaluate(KEPT)


def test_half_an_update_leaves_the_old_copy_ready_and_the_whole_of_it_replaces_one_that_is_lost(host, page):
    name, is_waiting = "page/ear.js", "navigator.serviceWorker.getRegistration().then((one) => !!one.waiting)"
    expect(tried(page)).to_have_text(READY)
    old = (host.site / name).read_bytes()
    update(host.site, name, b"// newer")
    (host.site / name).write_bytes(old)
    page.reload()
    expect(tried(page)).to_have_text(READY)
    assert page.evaluate("waits") == [2000] and not page.evaluate(is_waiting)
    assert page.evaluate(f"fetch('{name}').then((got) => got.text())") == old.decode()

    page.evaluate(LOSE, name)
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    (host.site / name).write_bytes(b"// newer")
    expect(tried(page)).to_contain_text(f"{NOT_READY}An update has been downloaded. Close the app")
    page.goto(f"{host.url}..")
    is_taken = "navigator.serviceWorker.getRegistration('spit/').then((one) => !one.waiting && one.active.state)"
    until(page, lambda: page.evaluate(is_taken) == "activated")
    page.goto(f"{host.url}bare.html")
    expect(tried(page)).to_have_text(READY)
    assert page.evaluate(f"fetch('{name}').then((got) => got.text())") == "// newer"


def test_a_browser_that_refuses_the_worker_is_not_called_ready(page):
    page.evaluate("navigator.serviceWorker.register = () => Promise.reject(new DOMException('', 'SecurityError')); 0")
    expect(tried(page)).to_contain_text(f"{NOT_READY}The browser will not keep this site")
