"""The web app in real Chromium, from a plain static host."""

import json
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import BrowserContext, Page, Playwright, Worker

_RUN = """async ([code, given]) => {
  const { python, driver } = await import(location.href);
  python.globals.set("driver", driver);
  python.globals.set("given", python.toPy(given));
  return python.runPython(code);
}"""


class StaticHost(ThreadingHTTPServer):
    """It sends no special headers. The site is a folder inside the one that is served."""

    def __init__(self, site: Path) -> None:
        self.asked: list[str] = []
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=str(site.parent)))
        self.url = f"http://127.0.0.1:{self.server_port}/{site.name}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(SimpleHTTPRequestHandler):
    server: StaticHost

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        self.server.asked.append(f"{self.command} {self.path} {int(code)}")

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def phone(playwright: Playwright, profile: Path, *flags: str) -> Iterator[BrowserContext]:
    """With a profile on disk, as a phone's browser has."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        raise SystemExit("Chromium is missing. Run tests/run, which installs it.")
    with playwright.chromium.launch_persistent_context(
        profile,
        executable_path=program,
        args=["--disable-gpu", "--disable-quic", "--use-fake-device-for-media-stream", *flags],
        viewport={"width": 390, "height": 844},
        has_touch=True,
    ) as context:
        context.set_default_timeout(120_000)
        yield context


def until_ready(page: Page) -> float:
    """The seconds that it took, from the moment when the page was asked for."""
    marked = "() => performance.getEntriesByType('mark').find((mark) => /ready|crashed/.test(mark.name))?.toJSON()"
    mark = page.wait_for_function(marked, polling=100).json_value()
    if mark["name"] != "ready":
        raise RuntimeError(page.inner_text("body"))
    return float(mark["startTime"]) / 1000


def worker(page: Page, name: str) -> Worker:
    return next(one for one in page.workers if one.url.endswith(f"/{name}-worker.js"))


def python(page: Page, code: str, given: object = None) -> Any:
    """Runs it beside the referee, with `driver` and `given`. Its last line is an expression, which comes back."""
    *statements, result = code.strip().splitlines()
    program = "\n".join(["import json", *statements, f"json.dumps({result})"])
    return json.loads(worker(page, "referee").evaluate(_RUN, [program, given]))


def tap(page: Page, *labels: str) -> None:
    for label in labels:
        page.get_by_role("button", name=label).last.click()


def choose(page: Page, label: str, file: Path) -> None:
    with page.expect_file_chooser() as chooser:
        tap(page, label)
    chooser.value.set_files(file)


def until(page: Page, condition: str, patience_s: float = 600) -> None:
    """`condition` is Python, as for `python`."""
    deadline = time.monotonic() + patience_s
    while not python(page, f"bool({condition})"):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} never held. The page says: {page.inner_text('body')}")
        page.wait_for_timeout(400)
