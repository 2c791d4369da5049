"""The time from capture in Chromium to the pipeline, on loopback."""

import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import cv2
import numpy as np
import typer
from playwright.sync_api import Browser

from benchmarks.browser import NO_SOCKETS, chromium, phone
from mobile.host import Computer
from mobile.phone.server import PhoneServer
from referee.bundled import DEMO_CLIP
from referee.capture.frames import Frame
from referee.capture.video import VideoFile
from referee.present.share.files import VideoWriter
from referee.session.desk import Desk
from referee.session.plan import Plan
from referee.session.sources import Own
from referee.store.saved import Store

_TARGET_MS = 150


def measure(seconds: Annotated[int, typer.Option(min=3, max=45)] = 20) -> None:
    with TemporaryDirectory() as folder:
        video = Path(folder, "720p.mp4")
        with closing(VideoWriter(video, sound=True)) as writer:
            frames = (frame for frame in VideoFile(DEMO_CLIP).frames() if frame.t < seconds + 1)
            heard = []
            for frame in frames:
                writer.write(frame.t, cv2.resize(frame.picture[30:570], (1280, 720)))
                heard += [sound.samples for sound in frame.sound]
            writer.write_sound(np.concatenate(heard))
        with chromium(video) as browser:
            medians = [_stream(browser, Store(folder), seconds, name) for name in ("WebSocket", "HTTPS fallback")]
    if max(medians) >= _TARGET_MS:
        sys.exit(f"The median is not under {_TARGET_MS} ms.")


def _stream(browser: Browser, store: Store, seconds: int, transport: str) -> float:
    desk = Desk(Computer(), store)
    server = desk.sources.phones = PhoneServer(desk, "127.0.0.1", 0).start()
    feed, take, taken = server.feed, server.feed.take, list[tuple[float, float]]()

    def timed(patience_s: float = 0.1) -> Frame | None:
        if (frame := take(patience_s)) and server.uplink.offset is not None:
            taken.append((frame.t - server.uplink.offset, feed.now()))
        return frame

    feed.take = timed  # type: ignore[method-assign]
    desk.sources.choose(Own.PHONE)
    desk.start(Plan())
    page = phone(browser)
    if transport != "WebSocket":
        page.add_init_script(NO_SOCKETS)
    page.goto(server.url)
    # The two clocks are compared directly, by the quickest of many round trips.
    trips = [(feed.now(), page.evaluate("performance.now()") / 1000, feed.now()) for _ in range(30)]
    asked, on_page, _ = min(trips, key=lambda trip: trip[2] - trip[0])
    page.get_by_role("button", name="Be the camera").tap()
    page.wait_for_timeout(seconds * 1000)
    page.close()
    desk.close()
    captured, arrived = np.array(taken).T
    median, worst = np.percentile((arrived - (captured - on_page + asked)) * 1000, [50, 95])
    rate = len(taken) / np.ptp(captured)
    print(f"{transport}: median {median:.0f} ms, 95th percentile {worst:.0f} ms, {rate:.1f} frames a second")
    return float(median)
