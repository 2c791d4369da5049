"""The web app in WebKitGTK, the nearest thing to Safari on Linux.

It needs Debian's `webkit2gtk-driver`, and `gstreamer1.0-libav` and `gstreamer1.0-plugins-bad` to decode the video.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from benchmarks.display import start_xvfb
from benchmarks.web.app import HAS_SNAPSHOT, PATIENCE_S, hosted
from benchmarks.web.playing import gist
from referee import watch

_FLAGS = [
    "--automation",
    "--enable-media-stream=true",
    "--enable-mock-capture-devices=true",
    "--features=+MediaStreamTrackProcessing,-WebCodecsAudio",  # as in iOS 18
]
ADVICE = "No cards in view|Too far"  # about its mock camera, whose squares can pass for small cards
_APPLES_STACK = {"JSC_maxPerThreadStackUsage": "450000"}  # a worker has 512 KB there
_FRONT = "(document.querySelector('.sheet') ?? document.querySelector('.screen'))"
_BUTTON = f"""[...{_FRONT}?.querySelectorAll('button') ?? []].findLast((one) =>
  (one.ariaLabel ?? one.textContent).replace(/[^ -~]/g, '').trim().startsWith(arguments[0]))"""
_READY = "performance.getEntriesByName('ready')[0]?.startTime"
# WebDriver cannot answer a file picker.
_CHOOSES = """fetch(arguments[0]).then((got) => got.blob()).then((blob) => {
  HTMLInputElement.prototype.click = function () {
    Object.defineProperty(this, 'files', { value: [new File([blob], 'video.mp4')], configurable: true });
    this.dispatchEvent(new Event('change'));
  };
})"""


class WebKit:
    def __init__(self, port: int) -> None:
        self._url = f"http://127.0.0.1:{port}/session"
        browser = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
        wanted = {"webkitgtk:browserOptions": {"binary": str(browser), "args": _FLAGS}}
        session = self.ask("", {"capabilities": {"alwaysMatch": wanted}})
        self._url += f"/{session['sessionId']}"
        self.ask("/timeouts", {"script": PATIENCE_S * 1000})
        self.version = session["capabilities"]["browserVersion"]

    def ask(self, path: str, body: object = None, method: str = "POST") -> Any:
        request = Request(self._url + path, None if body is None else json.dumps(body).encode(), method=method)
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_S) as answer:
                return json.load(answer)["value"]
        except HTTPError as error:
            raise RuntimeError(error.read().decode()) from None

    def value(self, expression: str, *arguments: object) -> Any:
        return self.ask("/execute/sync", {"script": f"return {expression}", "args": arguments})

    def until(self, expression: str, *arguments: object, patience_s: float = PATIENCE_S) -> Any:
        deadline = time.monotonic() + patience_s
        while not (found := self.value(expression, *arguments)):
            if time.monotonic() > deadline:
                sys.exit(
                    f"Gave up on {arguments or expression}. The page says: {self.value('document.body.innerText')}"
                )
            time.sleep(0.3)
        return found

    def tap(self, *labels: str) -> None:
        for label in labels:
            (element,) = self.until(_BUTTON, label).values()
            self.ask(f"/element/{element}/click", {})
            time.sleep(0.5)

    def open(self, url: str) -> float:
        self.ask("/url", {"url": url})
        return float(self.until(_READY)) / 1000

    def until_kept(self) -> None:
        self.until("navigator.serviceWorker.controller !== null")
        self.until(f"({HAS_SNAPSHOT})()")


def measure(video: Path) -> None:
    """Compares its calls on a video of plain Spit with the desktop's, and opens the app again offline."""
    with hosted() as (host, _), opened_webkit() as webkit:
        shutil.copy(video, host.site.parent / "video.mp4")
        print(f"WebKitGTK {webkit.version} was ready after {webkit.open(host.url):.1f} s.", flush=True)
        webkit.value(_CHOOSES, "../video.mp4")
        webkit.tap("Judge a video", "Judge it")
        began = time.monotonic()
        webkit.until(_BUTTON, "Home", patience_s=1200)
        print(f"It judged the video in {time.monotonic() - began:.0f} s.", flush=True)
        found = _calls(webkit)
        webkit.until_kept()
        host.is_down = True
        print(f"Offline it was ready after {webkit.open(host.url):.1f} s.", flush=True)
        webkit.tap("History", "Player A v Player B")
        if _calls(webkit) != found:
            sys.exit("The match was not kept.")
        webkit.open(host.url)
        webkit.tap("Play", "Next", "Got it")
        webkit.until(f"/{ADVICE}/.test(document.body.innerText) && document.querySelector('video').videoWidth")
        print("It watched WebKit's mock camera, which shows no cards.")
    expected = sorted(gist(call.to_dict()) for call in watch(video))
    print(f"It made {len(found)} calls and still had them then. The desktop made {len(expected)}.")
    if found != expected:
        sys.exit(f"They differ: {set(found) ^ set(expected)}")


def _calls(webkit: WebKit) -> list[str]:
    webkit.tap("Share", "Data")
    link = webkit.until("document.querySelector('a[download]')?.href")
    lines = map(json.loads, webkit.value("fetch(arguments[0]).then((got) => got.text())", link).splitlines())
    return sorted(gist(line) for line in lines if "called_at" in line)


@contextmanager
def opened_webkit() -> Iterator[WebKit]:
    if not shutil.which("WebKitWebDriver"):
        sys.exit("Install webkit2gtk-driver, and gstreamer1.0-libav and gstreamer1.0-plugins-bad for video.")
    start_xvfb()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["WebKitWebDriver", f"--port={port}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, env=_APPLES_STACK | os.environ) as driver:
        webkit = None
        try:
            while webkit is None and driver.poll() is None:
                with suppress(URLError):
                    time.sleep(0.5)
                    webkit = WebKit(port)
            assert webkit
            yield webkit
        finally:
            with suppress(Exception):
                assert webkit
                webkit.ask("", method="DELETE")
            driver.terminate()
