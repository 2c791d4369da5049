"""The web app in real Chromium, from a plain static host."""

import json
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import BrowserContext, Error, Page, Playwright, Worker, sync_playwright

from benchmarks.browser import FLAGS, camera_flags, program, write_camera
from benchmarks.web.camera import filmed
from mobile.web.site import write_site

PATIENCE_S = 180
_RUN = """async ([code, given]) => {
  const { python, driver } = await import(location.href);
  python.globals.set("driver", driver);
  python.globals.set("given", python.toPy(given));
  return python.runPython(code);
}"""

_HAS_BYTECODE = """async () => {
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
        args=[*(flag for flag in FLAGS if flag != "--disable-gpu" or "--enable-unsafe-webgpu" not in flags), *flags],
        viewport={"width": 390, "height": 844},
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
        with phone(playwright, folder / "profile", *flags) as context:
            (page := context.pages[0]).goto(host.url)
            until_ready(page)
            yield page


def until_kept(page: Page) -> None:
    """Until the site and its bytecode are stored for the next visit."""
    until_ready(page)
    page.wait_for_function("() => navigator.serviceWorker.controller", polling=100)
    while not page.evaluate(_HAS_BYTECODE):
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


def worker(page: Page, name: str) -> Worker:
    return next(one for one in page.workers if one.url.endswith(f"?{name}"))


def python(page: Page, code: str, given: object = None) -> Any:
    """Runs it beside the referee, with `driver` and `given`. Its last line is an expression, which comes back."""
    *statements, result = code.strip().splitlines()
    program = "\n".join(["import json", *statements, f"json.dumps(({result}))"])
    return json.loads(worker(page, "referee").evaluate(_RUN, [program, given]))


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
