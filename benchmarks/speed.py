"""`python -m benchmarks.speed [VIDEO]`: is a 720p, 30 fps round refereed faster than it plays, in under 600 MB?"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from referee.capture.video import VideoFile

_OWN_ROUND = Path("generated/speed.mp4")
_MOST_MB = 600


def measure(
    video: Annotated[Path | None, typer.Argument(help="By default a rendered round is filmed.")] = None,
) -> None:
    if video is None and not _OWN_ROUND.with_suffix(".jsonl").exists():
        _film()
    video = video or _OWN_ROUND
    length = VideoFile(video).duration or 0
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "referee", "watch", video, "--json"], check=True, capture_output=True)
    took = time.perf_counter() - began
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{length:.1f} s of video in {took:.1f} s ({length / took:.1f} times as fast as it plays), start-up included")
    print(f"{usage.ru_utime + usage.ru_stime:.1f} s of processor time; peak memory {megabytes:.0f} MB")
    if took >= length or megabytes >= _MOST_MB:
        raise typer.Exit(1)


def _film() -> None:
    from datasets.play.film import Shot, film
    from datasets.play.habits import Habits
    from datasets.play.players import play_round

    _OWN_ROUND.parent.mkdir(exist_ok=True)
    film(play_round(0, Habits()), Shot(), 0, _OWN_ROUND)


if __name__ == "__main__":
    typer.run(measure)
