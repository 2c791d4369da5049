"""Knows a video again by its contents, whatever it is called and wherever it lies."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from referee.match.log import Sitting

# A phone would take a minute to read gigabytes, so a long video is known by pieces from all through it.
_PIECES, _PIECE = 128, 65_536  # bytes


def digest_of(video: Path) -> str:
    size = video.stat().st_size
    digest, step = sha256(b"%d" % size), max(size // _PIECES, _PIECE)
    with video.open("rb") as file:
        for start in (*range(0, size, step), max(size - _PIECE, 0)):
            file.seek(start)
            digest.update(file.read(_PIECE))
    return digest.hexdigest()[:32]


def sitting_at(video: Path | None) -> Sitting:
    """With no `video`, at a camera."""
    return Sitting(str(video), video.stat().st_size, 0, digest_of(video)) if video else Sitting(None, 0, 0)


def is_same_video(logged: Sitting, given: Sitting) -> bool:
    if not logged.file or not given.file or logged.size != given.size:
        return False
    if logged.digest:
        return logged.digest == given.digest
    # An older log has only the file's place and size. If the file has gone from there, the size must do.
    with suppress(OSError):
        if Path(logged.file).stat().st_size == logged.size:
            return digest_of(Path(logged.file)) == given.digest
    return True
