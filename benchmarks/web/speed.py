"""What a frame costs in the web app, and whether it keeps up with a camera."""

import sys
import time
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.web import playing, processes
from benchmarks.web.app import opened, python
from referee import Rules
from referee.capture.video import VideoFile
from referee.judging.umpires import umpire_for
from referee.pipeline import referee_frames
from referee.vision.runtimes import spare_the_cores

_TIMES_NATIVE, _LEAST_FPS, _LEAST_READ = 2, 29.5, 25


def measure(video: Path) -> None:
    """A frame's cost against native, and the rate held live. The video is plain Spit, with its true events."""
    spare_the_cores()
    with opened(video) as page:
        before = _native_ms(video)
        busiest = _from_the_gallery(page, video)
        native = (before + (after := _native_ms(video))) / 2
        print(f"Natively it took {before:.1f} ms before, and {after:.1f} after: {busiest / native:.2f} times.")
        playing.go_home(page)
        playing.prepare(page)
        playing.start(page)
        print("Live:", played := playing.to_the_end(page, video))
    if busiest > native * _TIMES_NATIVE or played.fps < _LEAST_FPS or played.moving[1] < _LEAST_READ:
        sys.exit("A target was missed.")


def _native_ms(video: Path) -> float:
    """Of the busiest thread, which leaves out decoding."""
    began = time.thread_time()
    frames = sum(1 for _ in referee_frames(VideoFile(video), umpire_for(Rules())))
    return (time.thread_time() - began) * 1000 / frames


def _from_the_gallery(page: Page, video: Path) -> float:
    """There no frame and no reading is left out, so the work is the same as natively, with saving and screens added."""
    playing.prepare(page)
    names, before = processes.worker_threads(page), processes.thread_ms()
    playing.judge(page, video)
    spent, frames = processes.thread_ms() - before, python(page, "len(spy.frames)")
    each = processes.by_name(spent, names)
    print("Processor ms a frame:", ", ".join(f"{name} {ms / frames:.1f}" for name, ms in each.most_common()))
    return float(max(spent.values()) / frames)
