"""Photos on disk."""

import io
import struct
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from referee.capture.arrays import Image
from referee.capture.frames import check_file, file_error

MOST_PIXELS = 250_000_000  # the largest that a phone takes has 200 million
_HEIF = (b"ftypheic", b"ftypheix", b"ftypmif1", b"ftypmsf1", b"ftyphevc")
_JPEG_END, _PNG_END = b"\xff\xd9", b"\0\0\0\0IEND\xaeB`\x82"


def load_photo(path: Path) -> Image:
    """Upright BGR. Decoded from bytes, as `cv2.imread` fails on accented paths on Windows."""
    check_file(path, "photo")
    with path.open("rb") as file:
        is_heif = file.read(12)[4:] in _HEIF
    try:
        picture = _heif(path) if is_heif else _other(path)
    except (cv2.error, OSError, ValueError, EOFError, SyntaxError, RuntimeError):
        picture = None
    if picture is None:
        fault = "is not a photo, or is damaged. Use a JPEG, HEIC, PNG or WebP."
        raise file_error(path, fault, in_terminal="For a video, use `watch`.")
    return picture


def _heif(path: Path) -> Image:
    import pi_heif

    photo = pi_heif.open_heif(path, convert_hdr_to_8bit=True, bgr_mode=True)
    _check_size(path, photo.size)
    picture = np.array(photo)  # a copy, since the memory goes with `photo`
    return np.ascontiguousarray(picture[..., :3]) if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR)


def _other(path: Path) -> Image | None:
    if (size := _stated_size(path)) is None:
        return None
    _check_size(path, size)
    return cv2.imdecode(np.frombuffer(_with_its_end(path.read_bytes()), np.uint8), cv2.IMREAD_COLOR)


def _with_its_end(data: bytes) -> bytes:
    """Some cameras and downloads leave off the closing mark, and OpenCV then refuses a picture that is all there."""
    if data.startswith(b"\x89PNG") and _PNG_END not in data:
        return next(data + _PNG_END[n:] for n in reversed(range(len(_PNG_END))) if data.endswith(_PNG_END[:n]))
    if data.startswith(b"\xff\xd8") and data.rfind(_JPEG_END) < data.rfind(b"\xff\xda"):  # the last scan's start
        scans = data.removesuffix(b"\xff")
        # The decoder would make up what is missing. If nothing is, it never looks at what follows.
        if len({_pixels(scans + filler * 64 + _JPEG_END) for filler in (b"\x00", b"\xa5")}) == 1:
            return scans + _JPEG_END
    return data


def _pixels(jpeg: bytes) -> bytes:
    from PIL.JpegImagePlugin import JpegImageFile

    return JpegImageFile(io.BytesIO(jpeg)).tobytes()


def _stated_size(path: Path) -> tuple[int, int] | None:
    """From the header alone. `Image.open` would do, but for its own limit, which is below what phones take."""
    from PIL import Image as Pillow

    Pillow.init()
    with path.open("rb") as file:
        start = file.read(16)
        for opener, accepts in Pillow.OPEN.values():
            if accepts and len(start) == 16 and accepts(start) is True:
                file.seek(0)
                with suppress(SyntaxError, IndexError, TypeError, struct.error):
                    return opener(file, str(path)).size
    return None


def _check_size(path: Path, size: tuple[int, int]) -> None:
    if size[0] * size[1] > MOST_PIXELS:
        raise file_error(
            path, f"is {size[0]} x {size[1]} pixels. Make it smaller than {MOST_PIXELS // 10**6} megapixels."
        )
