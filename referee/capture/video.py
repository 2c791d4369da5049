"""Video files, with their own timestamps and sound."""

import warnings
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, cast

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from referee.capture import hdr
from referee.capture.ahead import ahead
from referee.capture.arrays import Image
from referee.capture.frames import SAMPLE_RATE, DecodedAhead, Frame, Sound, check_file, file_error, turned
from referee.errors import DamagedVideoWarning, RefereeError

LONGEST_SIDE = 8192  # pixels; a phone's 8K has 7680
_USEFUL_SIDE = 1920  # larger pictures are shrunk as they are decoded
_STEP_S = 0.0115  # slow motion is thinned to about 60 frames a second
_MISSING_S = 0.5  # a video that ends this long before it says it will has been cut off
# Old cameras write tags that are not UTF-8. From 19 on, PyAV takes them unasked and refuses this argument.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}


@dataclass
class _Progress:
    faults: list[str] = field(default_factory=list)
    end: float = -np.inf  # of all that has been read


class VideoFile(DecodedAhead):
    def __init__(self, path: Path) -> None:
        check_file(path, "video")
        self.name, self.path = path.name, path
        with self._open() as container:
            kind = container.format.name
            if kind == "image2" or kind.endswith("_pipe"):
                raise file_error(path, "is a photo, not a video.", in_terminal="Use `read` for photos.")
            if kind == "tty" or not container.streams.video:  # FFmpeg plays text files as "tty"
                raise file_error(path, "holds no video. Use an MP4, MOV, MKV or WebM file.")
            stream = container.streams.video[0]
            size = (decoder.width, decoder.height) if (decoder := stream.codec_context) else (0, 0)
            if max(size) > LONGEST_SIDE:
                raise self._too_large(*size)
            tick = float(stream.time_base or 0)
            self.start = (stream.start_time or 0) * tick
            whole = (container.duration or 0) / av.time_base
            whole -= self.start if "matroska" in kind and whole > self.start else 0  # it gives the end, not the length
            self.duration = (stream.duration or 0) * tick or whole or None

    def frames(self) -> Generator[Frame, None, None]:
        progress, last = _Progress(), None
        with closing(ahead(self._decode(progress))) as decoded:
            for frame in decoded:
                last = frame.t
                yield frame
        if last is None:
            raise file_error(self.path, "has no picture that can be decoded. Copy or record it again.")
        if self.duration and progress.end - self.start < self.duration - _MISSING_S:
            message = f"is cut off after {last - self.start:.1f} s of {self.duration:.1f} s; refereed up to there"
            warnings.warn(f"{self.name} {message}.", DamagedVideoWarning, stacklevel=2)
        elif progress.faults:
            message = f"is damaged or cut off ({progress.faults[0]}); refereed from the pictures that are left"
            warnings.warn(f"{self.name} {message}.", DamagedVideoWarning, stacklevel=2)

    def _too_large(self, width: int, height: int) -> RefereeError:
        return file_error(self.path, f"is {width} x {height} pixels. Make it no more than {LONGEST_SIDE} a side.")

    def _open(self) -> InputContainer:
        try:
            # A name with a colon, or a playlist inside the file, must not send FFmpeg to the network.
            container = av.open(f"file:{self.path}", options={"protocol_whitelist": "file"}, **_ANY_TAGS)
            return cast(InputContainer, container)
        except av.FFmpegError:
            with self.path.open("rb") as file:
                if file.read(8)[4:] == b"ftyp":
                    raise file_error(
                        self.path,
                        "was cut off before its index was saved, so none of it can be played. "
                        "Copy it from the camera again.",
                    ) from None
            raise file_error(self.path, "is not a video. Use an MP4, MOV, MKV or WebM file.") from None

    def _decode(self, progress: _Progress) -> Generator[Frame, None, None]:
        with self._open() as container, closing(self._sounds()) as sounds:
            upcoming, latest, converter = next(sounds, None), -np.inf, VideoReformatter()
            for raw in _pictures(container, progress):
                t = raw.time if raw.pts is not None else None
                if t is None or t < latest + _STEP_S:
                    continue
                latest, heard = t, []
                while upcoming and upcoming.t + len(upcoming.samples) / SAMPLE_RATE <= t:
                    heard.append(upcoming)
                    upcoming = next(sounds, None)
                if max(raw.width, raw.height) > LONGEST_SIDE:  # a stream may grow on the way
                    raise self._too_large(raw.width, raw.height)
                frame = Frame(t, _upright(raw, converter), tuple(heard))
                if self.on_decoded:
                    self.on_decoded(frame)
                yield frame

    def _sounds(self) -> Generator[Sound, None, None]:
        """Read apart from the pictures, since a file may store them a second out of step. Sound is optional."""
        with self._open() as container, suppress(av.FFmpegError, ValueError):
            if container.streams.audio:
                resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
                for chunk in container.decode(audio=0):
                    for mono in resampler.resample(chunk):
                        if mono.time is not None:
                            yield Sound(mono.time, mono.to_ndarray()[0])


def _upright(raw: av.VideoFrame, converter: VideoReformatter) -> Image:
    scale = min(_USEFUL_SIDE / max(raw.width, raw.height), 1)
    width, height = (max(round(side * scale), 1) for side in (raw.width, raw.height))
    shrink, threads = ("AREA", 0) if scale < 1 else (None, 1)  # colours alone are too little work to share out
    picture = converter.reformat(raw, width, height, "bgr24", interpolation=shrink, threads=threads).to_ndarray()
    picture = hdr.to_sdr(picture, raw.color_trc) if raw.color_trc in (hdr.HLG, hdr.PQ) else picture
    return np.ascontiguousarray(turned(picture, -90 * round(raw.rotation / 90)))


def _pictures(container: InputContainer, progress: _Progress) -> Iterator[av.VideoFrame]:
    video = container.streams.video[0]

    def reach(start: int | None, length: int | None, tick: Fraction | None) -> None:
        if start is not None and tick:
            progress.end = max(progress.end, (start + (length or 0)) * float(tick))

    try:
        # Where only the whole file states a length, that is its longest track's, which may be sound or subtitles.
        for packet in container.demux(video) if video.duration else container.demux():
            if packet.stream is not video:
                reach(packet.pts, packet.duration, packet.time_base)
                continue
            try:
                for raw in video.decode(packet):
                    reach(raw.pts, raw.duration, video.time_base)
                    yield raw
            except av.FFmpegError as error:
                progress.faults.append(str(error.strerror))
    except av.FFmpegError as error:
        progress.faults.append(str(error.strerror))
