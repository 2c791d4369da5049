"""Whether memory stays flat while an hour of video is refereed and saved. Linux only."""

import math
import re
import time
import warnings
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import av
import typer

from referee import RecordingWarning
from referee.bundled import DEMO_CLIP
from referee.capture.video import VideoFile
from referee.session.live import LiveMatch
from referee.store.saved import Store

_PARTS = 6
_FLAT = 1.05  # the last part's median, against the second's; the first is spent filling the buffer


def measure(minutes: float = 60) -> None:
    """Plays the demo clip over and over, as one video, with clips kept under a cap of 200 MB."""
    warnings.simplefilter("ignore", RecordingWarning)
    samples: list[list[float]] = [[] for _ in range(_PARTS)]
    with TemporaryDirectory() as folder:
        store = Store(folder)
        store.cap_mb, calls = 200, 0
        video, began = _looped(Path(folder, "long.mkv"), minutes * 60), time.perf_counter()
        for call in LiveMatch(video, store=store):
            samples[min(int(call.event.called_at / 60 / minutes * _PARTS), _PARTS - 1)].append(_megabytes("VmRSS"))
            calls += 1
        print(f"{VideoFile(video).duration:.0f} s of video took {time.perf_counter() - began:.0f} s")
        print(f"{calls} calls in {len(store.matches())} matches; {store.used_mb:.0f} MB on disk")
    for number, part in enumerate(samples, start=1):
        print(f"to minute {number * minutes / _PARTS:.3g}: median {median(part):.0f} MB, most {max(part):.0f} MB")
    print(f"peak {_megabytes('VmHWM'):.0f} MB")
    if median(samples[-1]) > median(samples[1]) * _FLAT:
        raise typer.Exit(1)


def _megabytes(key: str) -> float:
    return int(re.findall(rf"{key}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def _looped(path: Path, seconds: float) -> Path:
    with av.open(str(DEMO_CLIP)) as clip, av.open(str(path), "w") as long:
        streams = [long.add_stream_from_template(stream) for stream in clip.streams]
        length = math.ceil((clip.duration or 0) / av.time_base * 10) / 10 + 0.1
        for loop in range(math.ceil(seconds / length)):
            with av.open(str(DEMO_CLIP)) as again:
                for packet in again.demux():
                    if packet.dts is not None and packet.pts is not None and packet.time_base:
                        later = round(loop * length / packet.time_base)
                        packet.dts, packet.pts = packet.dts + later, packet.pts + later
                        packet.stream = streams[packet.stream.index]
                        long.mux(packet)
    return path
