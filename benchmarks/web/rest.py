"""The browser's processor time while nothing moves on the table, against that in play."""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import camera_flags, write_camera
from benchmarks.web import playing, processes
from benchmarks.web.app import opened, python
from benchmarks.web.camera import FPS, SETTING_UP_S, filmed
from referee.capture.frames import Frame

_MOST_SHARE = 0.25
_NOISE = 3  # grey levels, in each pixel of each frame
_SETTLES_S, _RESTS_S = 4, 8
_OPEN_CAMERA = """async () => {
  const plain = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };
  window.stream = await navigator.mediaDevices.getUserMedia({ video: { width: 1280, height: 720 }, audio: plain });
}"""


def measure(video: Path, seconds: int = 20) -> None:
    """Play is that much of the video, from its first card. Rest is its first picture, with a sensor's noise."""
    until_play = SETTING_UP_S + playing.landings(video)[0]
    with TemporaryDirectory() as name, opened(None, *camera_flags(folder := Path(name))) as page:
        names = processes.worker_threads(page)
        write_camera(islice(filmed(video), round((until_play + seconds + 2) * FPS)), folder)
        in_play = _in_a_match(page, until_play, seconds)
        write_camera(_at_rest(next(filmed(video))), folder, still_s=0)
        at_rest = _in_a_match(page, _SETTLES_S, _RESTS_S)
        page.evaluate(_OPEN_CAMERA)
        alone = _spent(page, 1, _RESTS_S / 2).total()
    for label, spent in (("In play", in_play), ("At rest", at_rest)):
        each = ", ".join(f"{name} {ms:.0f}" for name, ms in processes.by_name(spent, names).most_common())
        print(f"{label}: {spent.total():.0f} ms a second ({each}).")
    share, own = at_rest.total() / in_play.total(), (at_rest.total() - alone) / (in_play.total() - alone)
    print(f"That is {share:.0%}. At Home with the pretend camera and microphone open and unread, it is {alone:.0f} ms.")
    print(f"Without that, rest takes {own:.0%} of play.")
    if share > _MOST_SHARE:
        sys.exit("A target was missed.")


def _at_rest(frame: Frame) -> Iterator[Frame]:
    """A second, which Chromium plays over and over."""
    random = np.random.default_rng(0)
    for _ in range(FPS):
        noise = random.normal(0, _NOISE, (*frame.picture.shape[:2], 1))
        yield replace(frame, picture=np.clip(frame.picture + noise, 0, 255).astype(np.uint8))


def _in_a_match(page: Page, after_s: float, seconds: float) -> Counter[Path]:
    playing.prepare(page)
    playing.start(page)
    spent = _spent(page, after_s, seconds)
    if not python(page, "len(driver.desk.session.snapshot.cards)"):
        sys.exit("The referee sees no cards.")
    playing.go_home(page)
    return spent


def _spent(page: Page, after_s: float, seconds: float) -> Counter[Path]:
    """Each thread's milliseconds a second."""
    page.wait_for_timeout(after_s * 1000)
    before, began = processes.thread_ms(), time.monotonic()
    page.wait_for_timeout(seconds * 1000)
    spent, took = processes.thread_ms() - before, time.monotonic() - began
    return Counter({thread: round(ms / took) for thread, ms in spent.items()})
