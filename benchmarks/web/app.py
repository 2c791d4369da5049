"""The web app in real Chromium, from a plain static host."""

import json
import re
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, Error, Page, Playwright, ViewportSize, sync_playwright

from benchmarks.browser import FLAGS, camera_flags, program, write_camera
from benchmarks.web.camera import filmed
from benchmarks.web.workers import find_workers, workers
from mobile.web.site import write_site

PATIENCE_S = 180
_LOADS_S = 4
_SCREEN = ViewportSize(width=390, height=844)
_BY_ITSELF = (
    "--headless",
    "--no-sandbox",
    "--mute-audio",
    "--disable-background-networking",
    "--remote-debugging-port=0",
)
_RUN = """async ([code, given]) => {
  const { python, driver } = await import(location.href);
  python.globals.set("driver", driver);
  python.globals.set("given", python.toPy(given));
  return python.runPython(code);
}"""

HAS_SNAPSHOT = """async () => {
  const name = (await caches.keys()).find((name) => name.includes("bytecode"));
  return name && (await (await caches.open(name)).keys()).length;
}"""


class StaticHost(ThreadingHTTPServer):
    """It sends no special headers. The site is a folder inside the one that is served."""

    def __init__(self, site: Path) -> None:
        self.site, self.is_down = site, False
        self.asked: list[tuple[str, int]] = []  # each path, and the status of its answer
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(site.parent)))
        self.url = f"http://127.0.0.1:{self.server_port}/{site.name}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def verify_request(self, *_: object, **__: object) -> bool:
        return not self.is_down

    def sent_mb(self) -> float:
        sent = [self.site.parent / urlsplit(path).path[1:] for path, status in self.asked if status == 200]
        return sum((path / "index.html" if path.is_dir() else path).stat().st_size for path in sent) / 1e6


class _Handler(SimpleHTTPRequestHandler):
    server: StaticHost

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        self.server.asked.append((self.path, int(code)))

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def phone(playwright: Playwright, profile: Path, *flags: str) -> Iterator[BrowserContext]:
    """With a profile on disk, as a phone's browser has."""
    with playwright.chromium.launch_persistent_context(
        profile,
        executable_path=program(),
        args=_with_defaults(flags),
        viewport=_SCREEN,
        has_touch=True,
    ) as context:
        context.set_default_timeout(PATIENCE_S * 1000)
        yield context


@contextmanager
def hosted() -> Iterator[tuple[StaticHost, Path]]:
    """A new build of the site, and a folder to work in."""
    with TemporaryDirectory() as folder:
        write_site(site := Path(folder, "served", "spit"))
        with StaticHost(site) as host:
            yield host, Path(folder)


@contextmanager
def opened(camera: Path | None, *flags: str) -> Iterator[Page]:
    """The app on its second visit, with that video as its camera."""
    with hosted() as (host, folder), sync_playwright() as playwright:
        flags = "--use-fake-ui-for-media-stream", *flags
        if camera:
            write_camera(filmed(camera), folder)
            flags = *flags, *camera_flags(folder)
        with phone(playwright, folder / "profile", *flags) as context:
            context.pages[0].goto(host.url)
            until_kept(context.pages[0])
        with _joined_late(playwright, folder / "profile", host.url, flags) as page:
            until_ready(page)
            find_workers(page)
            yield page


@contextmanager
def _joined_late(playwright: Playwright, profile: Path, url: str, flags: Sequence[str]) -> Iterator[Page]:
    """The app loads before Playwright joins, or Chromium would keep a copy of every file for it: 58 MB in all."""
    (port := profile / "DevToolsActivePort").unlink(missing_ok=True)
    command = [program(), *_BY_ITSELF, *_with_defaults(flags), f"--user-data-dir={profile}", url]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as browser:
        try:
            time.sleep(_LOADS_S)
            address = f"http://127.0.0.1:{port.read_text().split()[0]}"
            context = playwright.chromium.connect_over_cdp(address).contexts[0]
            context.set_default_timeout(PATIENCE_S * 1000)
            (page := next(page for page in context.pages if page.url == url)).set_viewport_size(_SCREEN)
            yield page
        finally:
            browser.terminate()


def _with_defaults(flags: Sequence[str]) -> list[str]:
    return [*(flag for flag in FLAGS if flag != "--disable-gpu" or "--enable-unsafe-webgpu" not in flags), *flags]


def until_kept(page: Page) -> None:
    """Until the site and Python's snapshot are stored for the next visit."""
    until_ready(page)
    page.wait_for_function("() => navigator.serviceWorker.controller", polling=100)
    while not page.evaluate(HAS_SNAPSHOT):
        page.wait_for_timeout(100)


def until_ready(page: Page) -> float:
    """The seconds that it took, from the moment when the page was asked for."""
    marked = "() => performance.getEntriesByType('mark').find((mark) => /ready|crashed/.test(mark.name))?.toJSON()"
    mark, deadline = None, time.monotonic() + PATIENCE_S
    while not mark and time.monotonic() < deadline:
        page.wait_for_timeout(200)
        with suppress(Error):  # the page may be between two documents
            mark = page.evaluate(marked)
    if not mark or mark["name"] != "ready":
        raise RuntimeError(f"The app did not start. It says: {page.inner_text('body')}")
    return float(mark["startTime"]) / 1000


def python(page: Page, code: str, given: object = None) -> Any:
    """Runs it beside the referee, with `driver` and `given`. Its last line is an expression, which comes back."""
    *statements, result = code.strip().splitlines()
    program = "\n".join(["import json", *statements, f"json.dumps(({result}))"])
    return json.loads(workers(page)["referee"].evaluate(_RUN, [program, given]))


def tap(page: Page, *labels: str | re.Pattern[str]) -> None:
    for label in labels:
        front = page.locator(".sheet, .screen:not([inert])")
        front.get_by_role("button", name=label, exact=isinstance(label, str)).last.click()


def choose(page: Page, label: str, file: Path) -> None:
    with page.expect_file_chooser() as chooser:
        tap(page, label)
    chooser.value.set_files(file)


def until(page: Page, condition: str, patience_s: float = PATIENCE_S) -> None:
    """`condition` is Python, as for `python`."""
    deadline = time.monotonic() + patience_s
    while not python(page, f"bool({condition})"):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} never held. The page says: {page.inner_text('body')}")
        page.wait_for_timeout(400)
