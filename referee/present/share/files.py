"""Writes annotated pictures and videos."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

from referee._arrays import Array, Image
from referee.capture.frames import SAMPLE_RATE
from referee.errors import RefereeError

PICTURE_TYPES = (".jpg", ".jpeg", ".png", ".webp")
VIDEO_TYPES = (".mp4", ".mov", ".mkv")
_TICK = Fraction(1, 90000)


def check_target(path: Path, types: tuple[str, ...], sources: list[Path]) -> None:
    """Refuses a bad `--out` before any work is done."""
    if path.suffix.lower() not in types:
        raise RefereeError(
            f"Cannot write {path}. End its name in {' or '.join(filter(None, (', '.join(types[:-1]), types[-1])))}."
        )
    with _writing(path):
        if not path.parent.is_dir():
            raise RefereeError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
            raise RefereeError(f"Writing {path} would destroy the original. Give --out another name.")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, av.FFmpegError) as error:
        raise RefereeError(f"Cannot write {path} ({error.strerror}). Choose another place with --out.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft beside it to write to, so that a failure leaves the old file whole."""
    with _writing(path), TemporaryDirectory(prefix=".", dir=path.parent) as folder:
        draft = Path(folder, f"draft{path.suffix}")
        yield draft
        draft.replace(path)


def save_picture(path: Path, picture: Image) -> None:
    with _writing(path):
        path.write_bytes(cv2.imencode(path.suffix.lower(), picture)[1].tobytes())


class VideoWriter:
    """H.264 that keeps each frame's own time. The file is created with the first frame."""

    def __init__(self, path: Path, *, sound: bool = False) -> None:
        self._path, self._has_sound = path, sound
        self._audio: av.AudioStream | None = None
        self._stream: av.VideoStream | None = None
        self._container: av.container.OutputContainer | None = None
        self._start = 0.0

    def write(self, t: float, picture: Image) -> None:
        with self._encoding():
            if self._container is None or self._stream is None:
                self._start, self._container = t, av.open(f"file:{self._path}", "w")
                self._stream = self._container.add_stream("h264", 30, options={"preset": "veryfast", "crf": "23"})
                encoder = self._stream.codec_context
                encoder.height, encoder.width = (side // 2 * 2 for side in picture.shape[:2])
                encoder.time_base = _TICK
                if self._has_sound:
                    self._audio = self._container.add_stream("aac", SAMPLE_RATE, layout="mono")
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            frame.pts, frame.time_base = round((t - self._start) / _TICK), _TICK
            self._container.mux(self._stream.encode(frame))

    def write_sound(self, samples: Array) -> None:
        """The whole track, after the pictures."""
        assert self._container and self._audio
        chunk = av.AudioFrame.from_ndarray(np.asarray(samples[None], np.float32), format="fltp", layout="mono")
        chunk.sample_rate, chunk.pts = SAMPLE_RATE, 0
        with self._encoding():
            self._container.mux([*self._audio.encode(chunk), *self._audio.encode()])

    def close(self) -> None:
        if self._container and self._stream:
            with self._encoding():
                self._container.mux(self._stream.encode())
                self._container.close()

    @contextmanager
    def _encoding(self) -> Iterator[None]:
        """FFmpeg crashes the process if it is given another packet after a write has failed."""
        try:
            with _writing(self._path):
                yield
        except RefereeError:
            container, self._container = self._container, None
            if container:
                with suppress(OSError, av.FFmpegError):
                    container.close()
            raise
