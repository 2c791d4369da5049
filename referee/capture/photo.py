"""Photos on disk."""

from pathlib import Path

import cv2
import numpy as np

from referee._arrays import Image
from referee.capture.frames import check_file
from referee.errors import RefereeError


def load_photo(path: Path) -> Image:
    """Upright BGR. Decoded from bytes, as `cv2.imread` fails on accented paths on Windows."""
    check_file(path, "photo")
    try:
        picture = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None:
        raise RefereeError(f"{path} is not a photo, or is damaged. Use a JPEG, PNG or WebP; for a video, use `watch`.")
    return picture
