"""Reads ZIPs and JSON that may have come from anywhere, without letting a small file fill the memory."""

import zlib
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

# What reading a damaged ZIP, or the JSON in one, can raise. RuntimeError is for one that is encrypted or nested deeply.
UNREADABLE = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, ArithmeticError, RuntimeError)
MOST_GROWTH = 50  # times its packed size. A log unpacks to about 10 times, and a clip to under 3
LARGEST_JSON, _MOST_VALUES = 50_000_000, 3_000_000  # bytes; a long match's log takes 1 MB
_ALLOWANCE = 2_000_000  # bytes, for a short clip in which nothing moves or sounds


class TooLargeError(ValueError):
    pass


def most_unpacked(packed_size: int) -> int:
    return packed_size * MOST_GROWTH + _ALLOWANCE


def check_size(archive: ZipFile, most: int) -> None:
    if sum(member.file_size for member in archive.infolist()) > most:
        raise TooLargeError


def unzipped(archive: ZipFile, member: ZipInfo) -> bytes:
    """`ZipFile.read` unpacks all that is there before it compares that with the stated size."""
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("other methods cannot be unpacked a part at a time")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def unzipped_json(archive: ZipFile, member: ZipInfo) -> bytes:
    if member.file_size > LARGEST_JSON or not is_moderate(text := unzipped(archive, member)):
        raise TooLargeError
    return text


def is_moderate(text: bytes) -> bool:
    """Each value in JSON takes far more room in memory than in the file."""
    return len(text) <= LARGEST_JSON and sum(map(text.count, b"[{,")) <= _MOST_VALUES
