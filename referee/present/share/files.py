"""Writes annotated pictures and videos."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from referee.capture.arrays import Array, Image
from referee.capture.frames import SAMPLE_RATE
from referee.errors import RecordingWarning, RefereeError
from referee.store.drafts import Draft, replacing, writing

PICTURE_TYPES = (".jpg", ".jpeg", ".png", ".webp")
VIDEO_TYPES = (".mp4", ".mov", ".mkv")
_TICK = Fraction(1, 90000)


def save_picture(path: Path, picture: Image) -> None:
    with replacing(path) as draft:
        draft.write_bytes(cv2.imencode(path.suffix.lower(), picture)[1].tobytes())


class VideoWriter:
    """H.264 that keeps each frame's own time. The file appears at `close`, if there was a frame.

    If its `with` block fails, what was filmed is kept too, but never in place of an older file.
    """

    def __init__(self, path: Path, *, sound: bool = False) -> None:
        self._path, self._has_sound = path, sound
        self._draft: Draft | None = None
        self._audio: av.AudioStream | None = None
        self._stream: av.VideoStream | None = None
        self._container: av.container.OutputContainer | None = None
        self._start = 0.0

    def __enter__(self) -> "VideoWriter":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self.close()
            return
        with suppress(RefereeError), self._finished() as draft:  # the first failure is the one to report
            if draft and (kept := draft.keep_beside()).name != self._path.name:
                warnings.warn(RecordingWarning(f"The unfinished video was saved as {kept.name}."), stacklevel=1)

    def write(self, t: float, picture: Image) -> None:
        with self._encoding():
            if self._container is None or self._stream is None:
                self._draft = Draft(self._path)
                self._start, self._container = t, av.open(f"file:{self._draft.path}", "w")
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
        with self._finished() as draft:
            if draft:
                draft.replace()

    @contextmanager
    def _finished(self) -> Iterator[Draft | None]:
        try:
            with self._encoding():
                if self._container and self._stream:
                    self._container.mux(self._stream.encode())
                    self._container.close()
                yield self._draft
        finally:
            self._let_go()

    @contextmanager
    def _encoding(self) -> Iterator[None]:
        """FFmpeg crashes the process if it is given another packet after a write has failed."""
        try:
            with writing(self._path, av.FFmpegError):
                yield
        except RefereeError:
            self._let_go()
            raise

    def _let_go(self) -> None:
        container, draft, self._container, self._draft = self._container, self._draft, None, None
        if container:
            with suppress(OSError, av.FFmpegError):
                container.close()
        if draft:
            draft.close()
