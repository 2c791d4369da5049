"""What every source gives the pipeline."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import cv2

from referee.capture.arrays import Array, Image
from referee.errors import RefereeError

SAMPLE_RATE = 16000


@dataclass(frozen=True)
class Sound:
    t: float  # of the first sample
    samples: Array  # mono floats at SAMPLE_RATE
    ours: bool = False  # the referee's own voice or chimes may be in it


@dataclass(frozen=True)
class Encoded:
    """One frame of H.264, from a source that has an encoder of its own."""

    ago: float  # seconds before the frame that it comes with, since an encoder answers late
    data: bytes
    is_key: bool
    size: tuple[int, int]
    is_upside_down: bool


@dataclass(frozen=True)
class Frame:
    t: float  # when it was captured, in seconds
    picture: Image  # upright BGR
    sound: tuple[Sound, ...] = ()  # all that was heard since the frame before
    waiting: int = 0  # how many frames of a live source are queued behind it
    jpeg: bytes | None = None  # the same picture, from a source that has compressed it already
    jpeg_is_flipped: bool = False  # left to right, by a source that has been told that its camera is mirrored
    encoded: tuple[Encoded, ...] | None = None  # for a recording; None if the source cannot encode

    def later(self, seconds: float) -> "Frame":
        return replace(self, t=self.t + seconds, sound=tuple(replace(s, t=s.t + seconds) for s in self.sound))


class Source(Protocol):
    name: str
    start: float
    duration: float | None  # None when it is live or unknown

    @property
    def path(self) -> Path | None: ...

    def frames(self) -> Generator[Frame, None, None]: ...


class DecodedAhead:
    """A source that makes its frames on a thread of its own, which can do more with each before it is taken."""

    on_decoded: Callable[[Frame], None] | None = None


def turned(picture: Image, clockwise: int) -> Image:
    """By a multiple of 90 degrees."""
    turn = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}.get(clockwise % 360)
    return picture if turn is None else cv2.rotate(picture, turn)


def file_error(path: Path, fault: str, *, in_terminal: str = "") -> RefereeError:
    """`fault` follows the file's name. A terminal is given its folder too, and what `in_terminal` adds."""
    return RefereeError(f"{path.name} {fault}", in_terminal=f"{path} {fault} {in_terminal}".strip())


def check_file(path: Path, what: str) -> None:
    try:
        if path.is_dir():
            raise file_error(path, f"is a folder. Name a {what} inside it.")
        with path.open("rb") as file:
            if not file.read(1):
                raise file_error(path, f"is empty. Copy the {what} again.")
    except FileNotFoundError:
        raise file_error(path, "does not exist. Check the name and the folder.") from None
    except OSError as error:
        raise file_error(path, f"cannot be read ({error.strerror}). Check its name and permissions.") from None
