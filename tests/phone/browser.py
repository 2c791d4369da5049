"""Chromium for the tests that open a new page each."""

import shutil
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.browser import FLAGS, camera_flags, program, write_camera
from referee.bundled import DEMO_CLIP
from referee.capture.video import VideoFile


@cache
def dealt_table():
    return next(frame for frame in VideoFile(DEMO_CLIP).frames() if frame.t > 2.7)


@contextmanager
def chromium(*, sees_a_table=False):
    """The headless shell if it is installed, which is spared drawing a browser's window round every page.

    With `sees_a_table`, its camera gives 10 pictures a second of a dealt table that never changes.
    """
    flags = [*FLAGS, "--use-fake-ui-for-media-stream"]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        if sees_a_table:
            write_camera([dealt_table()], Path(folder), slowed=3)
            flags += camera_flags(Path(folder))
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell") or program(), args=flags
        )
