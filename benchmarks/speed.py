"""What a frame costs, stage by stage, and the time and memory of `watch`. Linux only.

With the `train` extra it also times stock YOLO11n on the same frames. Each part runs in a process of its own, so that
none warms or slows another.
"""

import os
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory
from typing import Annotated, Any, TypeVar

import cv2
import typer

from referee import Rules
from referee.capture.video import VideoFile
from referee.judging.umpires import umpire_for
from referee.pipeline import referee_frames
from referee.tracking.tracker import Tracker
from referee.vision import runtimes

_Result = TypeVar("_Result")
_FOLDER = Path("generated")
_MOST_MB, _MOST_MB_SAVING, _READY_S = 400, 700, 2.0


def measure(
    video: Annotated[Path | None, typer.Argument(help="720p at 30 fps. By default, natural play is filmed.")] = None,
    turns: Annotated[
        int, typer.Option(min=1, help="A shared machine changes pace, so each part is timed in turn.")
    ] = 5,
    large_seconds: Annotated[int, typer.Option(min=0, help="Of 1080p at 60 fps, which is filmed first.")] = 40,
) -> None:
    video = video or _filmed("720p30", (1280, 720), 30, 0)
    sides = [_pipeline, _decoding, *([_yolo] if find_spec("ultralytics") else [])]
    times = [[_apart(partial(side, video)) for side in sides] for _ in range(turns)]
    ours, decoding, *yolo = map(median, zip(*times, strict=True))
    print(f"The pipeline takes {ours:.2f} ms a frame, and decoding alone {decoding:.2f} ms (medians).")
    met = [ours * 10 <= ms for ms in yolo]
    if yolo:
        ratios = ", ".join(f"{turn[2] / turn[0]:.1f}" for turn in times)
        print(f"YOLO11n takes {yolo[0]:.1f} ms: {yolo[0] / ours:.1f} times as long. Turn by turn it was {ratios}.")
    print("Processor time of the stages that run beside decoding:")
    for stage, ms in _apart(partial(_stages, video)).items():
        print(f"  {stage}: {ms:.2f} ms")
    runs = [
        ("720p30", video, 2, [], _MOST_MB),
        ("720p30 on one core", video, 1, [], _MOST_MB),
        ("720p30, saving", video, 2, ["--save"], _MOST_MB_SAVING),
    ]
    if large_seconds:
        large = _filmed(f"1080p60-{large_seconds}s", (1920, 1080), 60, large_seconds)
        runs += [("1080p60", large, 2, [], _MOST_MB), ("1080p60, saving", large, 2, ["--save"], _MOST_MB_SAVING)]
    for name, file, cores, flags, most_mb in runs:
        length, (took, first, megabytes) = VideoFile(file).duration or 0, _watch(file, cores, flags)
        print(f"{name}: {length:.1f} s in {took:.1f} s, first call after {first:.1f} s, peak {megabytes:.0f} MB")
        met.append(took < length and megabytes < most_mb and first < _READY_S)
    if not all(met):
        sys.exit("A target was missed.")


def _apart(work: Callable[[], _Result]) -> _Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work).result()


def _ms_each(frames: Any) -> float:
    began = time.perf_counter()
    count = sum(1 for _ in frames)
    return (time.perf_counter() - began) * 1000 / count


def _pipeline(video: Path) -> float:
    runtimes.spare_the_cores()  # as the command line does
    return _ms_each(referee_frames(VideoFile(video), umpire_for(Rules())))


def _decoding(video: Path) -> float:
    return _ms_each(VideoFile(video).frames())


def _yolo(video: Path) -> float:
    """Every tenth frame, already decoded. Its weights are untrained, so it has no boxes to sort."""
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", OMP_NUM_THREADS="2")
    import torch
    from ultralytics import YOLO

    pictures = [frame.picture for frame in islice(VideoFile(video).frames(), 0, None, 10)]
    predict = partial(YOLO("yolo11n.yaml").predict, imgsz=640, verbose=False)
    predict(pictures[0])
    torch.set_num_threads(2)  # Ultralytics sets one fewer than there are cores
    torch.set_flush_denormal(True)
    predict(pictures[0])
    return _ms_each(map(predict, pictures))


def _stages(video: Path) -> dict[str, float]:
    cv2.setNumThreads(1)  # so that each stage's work is all on its own thread
    spent, umpire = Counter[str](), umpire_for(Rules())

    def time_as(stage: str, owner: object, name: str) -> None:
        work = getattr(owner, name)

        def timed(*arguments: Any) -> Any:
            began, result = time.thread_time_ns(), work(*arguments)
            spent[stage] += time.thread_time_ns() - began
            return result

        setattr(owner, name, timed)

    time_as("the networks", runtimes.Networks, "answer")
    time_as("the rest of vision", runtimes.Networks, "run")
    time_as("tracking", Tracker, "track")
    time_as("judging", umpire, "judge")
    frames = sum(1 for _ in referee_frames(VideoFile(video), umpire))
    spent["the rest of vision"] -= spent["the networks"] + spent["tracking"]
    return {stage: ns / 1e6 / frames for stage, ns in spent.items()}


def _watch(video: Path, cores: int, flags: list[str]) -> tuple[float, float, float]:
    """Seconds in all, seconds to the first call, and peak megabytes, of the command as a user runs it."""
    command = ["taskset", "--cpu-list", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))]
    command += [sys.executable, "-m", "referee", "watch", str(video), "--json", *flags]
    with TemporaryDirectory() as store:
        began = time.perf_counter()
        run = Popen(command, stdout=PIPE, stderr=DEVNULL, env=os.environ | {"SPIT_REFEREE_DATA": store})
        assert run.stdout
        times = [time.perf_counter() - began for _ in run.stdout]
        _, status, usage = os.wait4(run.pid, 0)
        if status or not times:
            sys.exit(f"`watch` made no call on {video}.")
        return time.perf_counter() - began, times[0], usage.ru_maxrss / 1000


def _filmed(name: str, size: tuple[int, int], fps: int, seconds: float) -> Path:
    if not (video := _FOLDER / f"speed-natural-{name}.mp4").with_suffix(".jsonl").exists():
        _apart(partial(_film, video, size, fps, seconds))
    return video


def _film(video: Path, size: tuple[int, int], fps: int, seconds: float) -> None:
    from datasets.play.film import Shot, film
    from datasets.play.habits import Habits
    from datasets.play.players import play_round

    script = play_round(0, Habits(natural=True))
    script.duration = seconds or script.duration
    script.knocks[:] = [knock for knock in script.knocks if knock[0] < script.duration]
    _FOLDER.mkdir(exist_ok=True)
    film(script, Shot(size, fps), 0, video)
