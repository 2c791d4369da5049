"""Whether the web app's memory stays flat while it referees a camera for an hour."""

import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.web import playing, processes
from benchmarks.web.app import opened, python

_PARTS = 6
_MOST_GROWTH = 0.05  # from the second part's median to the last's; the first is spent filling buffers
_MOST_MB = 400
_STORED = "len(driver.desk.store.matches()), driver.desk.store.used_mb"
_TAKE_COUNTS = """
counts = len(spy.frames), len(spy.calls)
spy.frames.clear(), spy.calls.clear()
counts"""


def measure(video: Path, minutes: float = 60) -> None:
    """Memory while the camera shows that video over and over, and the matches are saved."""
    medians, most = [], 0.0
    with opened(video) as page:
        playing.prepare(page)
        playing.start(page)
        began = time.monotonic()
        for part in range(1, _PARTS + 1):
            samples, frames, calls = list[processes.Memory](), 0, 0
            while not samples or time.monotonic() < began + minutes * 60 * part / _PARTS:
                page.wait_for_timeout(5000)
                more = python(page, _TAKE_COUNTS)
                samples.append(processes.memory())
                frames, calls = frames + more[0], calls + more[1]
            resident, own, browser = (median(sizes) for sizes in zip(*samples, strict=True))
            medians.append(processes.Memory(resident, own, browser))
            most = max(most, peak := max(samples).resident)
            print(
                f"To minute {minutes * part / _PARTS:.3g}: {frames} frames and {calls} calls. The page's process had "
                f"{resident:.0f} MB (at most {peak:.0f}), of which {own:.0f} were not files. "
                f"The whole browser had {browser:.0f}.",
                flush=True,
            )
            if not calls:
                sys.exit(f"The referee has stopped: {page.inner_text('body')}")
        print("{} matches, with {:.0f} MB of clips.".format(*python(page, _STORED)))
    # The system may drop pages of Chromium's program at any time, which would hide growth.
    if most > _MOST_MB or medians[-1].own - medians[1].own > medians[1].resident * _MOST_GROWTH:
        sys.exit("A target was missed.")
