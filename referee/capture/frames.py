"""What every source gives the pipeline."""

from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from referee._arrays import Array, Image
from referee.errors import RefereeError

SAMPLE_RATE = 16000


@dataclass(frozen=True)
class Sound:
    t: float  # of the first sample
    samples: Array  # mono floats at SAMPLE_RATE


@dataclass(frozen=True)
class Frame:
    t: float  # when it was captured, in seconds
    picture: Image  # upright BGR
    sound: tuple[Sound, ...] = ()  # all that was heard since the frame before


class Source(Protocol):
    name: str
    start: float
    duration: float | None  # None when it is live or unknown

    def frames(self) -> Generator[Frame, None, None]: ...


def check_file(path: Path, what: str) -> None:
    try:
        if path.is_dir():
            raise RefereeError(f"{path} is a folder. Name a {what} inside it.")
        with path.open("rb") as file:
            if not file.read(1):
                raise RefereeError(f"{path} is empty. Copy the {what} again.")
    except FileNotFoundError:
        raise RefereeError(f"{path} does not exist. Check the name and the folder.") from None
    except OSError as error:
        raise RefereeError(f"{path} cannot be read ({error.strerror}). Check its name and permissions.") from None
