"""Whether the web app makes the same calls live on one core as on two."""

import os
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.browser import camera_flags, write_camera
from benchmarks.web import playing, processes
from benchmarks.web.app import opened
from benchmarks.web.camera import filmed


def measure(videos: list[Path]) -> None:
    """Each has its true events beside it. The pretend camera shares the browser's cores."""
    cores, differences = sorted(os.sched_getaffinity(0))[:2], 0
    if len(cores) < 2:
        sys.exit("This needs two cores.")
    with TemporaryDirectory() as folder, opened(None, *camera_flags(Path(folder))) as page:
        for video in videos:
            write_camera(filmed(video), Path(folder))
            made = []
            for name, allowed in (("two cores", cores), ("one", cores[:1])):
                processes.confine(allowed)
                playing.prepare(page, *playing.terms_of(video))
                playing.start(page)
                played = playing.to_the_end(page, video)
                playing.go_home(page)
                print(f"{video.name} on {name}: {len(played.calls)} calls. {played}.", flush=True)
                made.append(Counter(map(playing.gist, played.calls)))
            for name, only in (("two", made[0] - made[1]), ("one", made[1] - made[0])):
                print(f"  Only on {name}: {', '.join(only.elements()) or 'nothing'}.", flush=True)
                differences += only.total()
    if differences:
        sys.exit("A target was missed.")
