"""The web app's first download, and the times from opening to a Home that works and to a camera that is judged."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Annotated, NamedTuple

import typer
from playwright.sync_api import sync_playwright

from benchmarks.browser import camera_flags, write_camera
from benchmarks.web.app import StaticHost, hosted, phone, until_kept, until_ready
from benchmarks.web.webkit import ADVICE, opened_webkit
from referee.bundled import DEMO_CLIP
from referee.capture.video import VideoFile

_MOST_MB, _MOST_S, _MOST_WEBKIT_S = 18, 2.5, 6
_DEALT_S = 2.7  # in the demo
# Taps each button as soon as it shows. Gives when Home had answered its tap, and when words that match came.
_TAPS = """(words) => new Promise((resolve) => {
  const tapped = new Set();
  let answered = 0;
  const timer = setInterval(() => {
    const front = document.querySelector(".sheet") ?? document.querySelector(".screen");
    if (!front) return;
    if (front.dataset.name !== "Home") answered ||= performance.now();
    if (new RegExp(words).test(front.textContent)) return clearInterval(timer), resolve([answered, performance.now()]);
    const button = [...front.querySelectorAll("button")].find((one) => /^(Play$|Next|Got it)/.test(one.textContent));
    if (button && !tapped.has(button)) tapped.add(button), button.click();
  }, 25);
})"""


class Visit(NamedTuple):
    """Seconds from when the page was asked for."""

    ready: float  # Home has answered a tap on Play
    judging: float  # the referee has said what it makes of the camera's picture


def measure(
    visits: Annotated[int, typer.Option(min=1)] = 5,
    webkit: Annotated[bool, typer.Option(help="In WebKitGTK, whose pretend camera shows no cards.")] = False,
) -> None:
    """The first download from a host that compresses nothing, and later visits offline."""
    with hosted() as (host, folder):
        later = list(_in_webkit(host, visits) if webkit else _in_chromium(host, folder, visits))
        megabytes = host.sent_mb()
    ready, judging = zip(*later, strict=True)
    print(f"It took {megabytes:.1f} MB.")
    for what, times in (("Home answered a tap", ready), ("the camera was judged", judging)):
        print(f"Later {what} after {', '.join(f'{s:.1f}' for s in times)} s: a median of {median(times):.1f}.")
    if (megabytes > _MOST_MB and not webkit) or median(ready) > (_MOST_WEBKIT_S if webkit else _MOST_S):
        sys.exit("A target was missed.")


def _in_chromium(host: StaticHost, folder: Path, visits: int) -> Iterator[Visit]:
    """Each in a new browser."""
    write_camera([next(frame for frame in VideoFile(DEMO_CLIP).frames() if frame.t > _DEALT_S)], folder)
    flags = "--use-fake-ui-for-media-stream", *camera_flags(folder)
    with sync_playwright() as playwright:
        with phone(playwright, folder / "profile") as context:
            context.pages[0].goto(host.url)
            print(f"The first visit was ready after {until_ready(context.pages[0]):.1f} s.", flush=True)
            until_kept(context.pages[0])
        host.is_down = True
        for _ in range(visits):
            with phone(playwright, folder / "profile", *flags) as context:
                (page := context.pages[0]).wait_for_timeout(2000)  # Chromium's own start is not the app's
                page.goto(host.url, wait_until="commit")
                yield Visit(*(ms / 1000 for ms in page.evaluate(_TAPS, "I can read the whole table")))


def _in_webkit(host: StaticHost, visits: int) -> Iterator[Visit]:
    """All in one browser, since under WebDriver it keeps nothing once it is closed."""
    with opened_webkit() as webkit:
        print(f"The first visit to WebKitGTK {webkit.version} was ready after {webkit.open(host.url):.1f} s.")
        webkit.until_kept()
        host.is_down = True
        for _ in range(visits):
            webkit.ask("/url", {"url": host.url})
            yield Visit(*(ms / 1000 for ms in webkit.value(f"({_TAPS})(arguments[0])", ADVICE)))
