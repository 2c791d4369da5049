"""What a frame costs, against YOLO11n and against decoding alone, and the time and memory of `watch`. Linux only.

YOLO11n needs the `train` extra. Each part runs in a process of its own, so that none warms or slows another.
"""

import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.util import find_spec
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory
from typing import Annotated, Any, TypeVar

import av
import cv2
import typer

from benchmarks import yolo
from referee import Rules
from referee.capture.video import VideoFile
from referee.judging.umpires import umpire_for
from referee.pipeline import Observer, referee_frames
from referee.tracking.tracker import Tracker
from referee.vision import runtimes

_Result = TypeVar("_Result")
_FOLDER = Path("generated")
_MOST_MB, _MOST_MB_SAVING, _READY_S = 400, 700, 2.0
_OURS, _DECODING, _WATCH = "The pipeline", "Decoding alone", "`watch`, the whole process"
_PYTORCH, _ONNX = "YOLO11n in PyTorch", "YOLO11n in ONNX Runtime"
_TIMES_AS_FAST, _TIMES_DECODING = {_PYTORCH: 12, _ONNX: 8}, 2.5
_LONGER = 10


def measure(
    video: Annotated[Path | None, typer.Argument(help="720p at 30 fps. By default, natural play is filmed.")] = None,
    turns: Annotated[
        int, typer.Option(min=1, help="A shared machine changes pace, so each part is timed in turn.")
    ] = 5,
    large_seconds: Annotated[int, typer.Option(min=0, help="Of 1080p at 60 fps, which is filmed first.")] = 40,
) -> None:
    video = (video or _filmed("720p30", (1280, 720), 30, 0)).resolve()
    with TemporaryDirectory() as folder:
        met = _against_its_peers(video, turns, Path(folder))
        print("Processor time of the stages, with all but decoding on one thread:")
        for stage, ms in _apart(partial(_stages, video)).items():
            print(f"  {stage}: {ms:.2f} ms")
        runs = [
            ("720p30", video, 2, [], _MOST_MB),
            (f"720p30, {_LONGER} times over", _repeated(video, Path(folder) / "long.mkv"), 2, [], _MOST_MB),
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


def _against_its_peers(video: Path, turns: int, folder: Path) -> list[bool]:
    """Whether each target is met. A ratio is taken within each turn."""
    frames = sum(1 for _ in VideoFile(video).frames())
    sides = {_OURS: partial(_pipeline, video), _DECODING: partial(_decoding, video)}
    sides[_WATCH] = partial(_watch_ms_each, video, frames)
    if find_spec("ultralytics"):
        sides[_PYTORCH] = partial(yolo.in_pytorch, video)
        sides[_ONNX] = partial(yolo.in_onnx_runtime, video, _apart(partial(yolo.exported, folder)))
    times = [{name: _apart(side) for name, side in sides.items()} for _ in range(turns)]
    print(f"Medians of {turns} turns, with the least and the most:")
    for name in sides:
        print(f"  {name}: {_spread([turn[name] for turn in times])} ms a frame")
    ratios = [turn[_WATCH] / turn[_DECODING] for turn in times]
    print(f"`watch` takes {_spread(ratios)} times as long as decoding. The target is {_TIMES_DECODING}.")
    met = [median(ratios) <= _TIMES_DECODING]
    for peer in filter(sides.__contains__, _TIMES_AS_FAST):
        ratios = [turn[peer] / turn[_OURS] for turn in times]
        print(f"The pipeline is {_spread(ratios)} times as fast as {peer}. The target is {_TIMES_AS_FAST[peer]}.")
        met.append(median(ratios) >= _TIMES_AS_FAST[peer])
    return met


def _spread(values: Sequence[float]) -> str:
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def _apart(work: Callable[[], _Result]) -> _Result:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work).result()


def _ms_each(frames: Iterable[object]) -> float:
    began = time.perf_counter()
    count = sum(1 for _ in frames)
    return (time.perf_counter() - began) * 1000 / count


def _pipeline(video: Path) -> float:
    runtimes.spare_the_cores()  # as the command line does
    return _ms_each(referee_frames(VideoFile(video), umpire_for(Rules())))


def _decoding(video: Path) -> float:
    return _ms_each(VideoFile(video).frames())


def _watch_ms_each(video: Path, frames: int) -> float:
    return _watch(video, 2, [])[0] * 1000 / frames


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

    Observer.frames_of = lambda _, source, __: source.frames()  # type: ignore[method-assign, assignment]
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


def _repeated(video: Path, longer: Path) -> Path:
    """Its packets are copied, so that each frame costs what it did."""
    length = VideoFile(video).duration or 0
    with av.open(video) as first, av.open(longer, "w") as out:
        streams = [out.add_stream_from_template(stream) for stream in first.streams]
        for n in range(_LONGER):
            with av.open(video) as source:
                for packet in source.demux():
                    if packet.pts is not None and packet.dts is not None and packet.time_base:
                        later = round(n * (length + 0.1) / packet.time_base)
                        packet.pts, packet.dts = packet.pts + later, packet.dts + later
                        packet.stream = streams[packet.stream.index]
                        out.mux(packet)
    return longer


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
