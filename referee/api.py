"""`read` and `watch`, as the command line has them."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from referee.capture.photo import load_photo
from referee.judging.events import Event
from referee.pipeline import open_source, referee_frames
from referee.vision.photos import SeenCard, name_cards


def read(photo: str | PathLike[str]) -> list[SeenCard]:
    """The cards that lie on top in a photo. Raises `RefereeError` if the file cannot be used."""
    return name_cards(load_photo(Path(photo)))


def watch(source: str | PathLike[str] | int) -> Iterator[Event]:
    """Referees a video file, or the camera with that number, and yields each call as it is decided.

    Raises `RefereeError` if the source cannot be used, and warns `DamagedVideoWarning` if a video is cut off.
    """
    moments = referee_frames(open_source(source if isinstance(source, int) else Path(source)))
    return (call for moment in moments for call in moment.calls)
