"""Video files where there is no PyAV, as on Android. OpenCV gives no sound."""

from collections.abc import Generator
from itertools import count
from pathlib import Path

import cv2

from referee.capture.frames import Frame, check_file, file_error


class OpenCvVideo:
    start = 0.0
    duration: float | None = None

    def __init__(self, path: Path) -> None:
        check_file(path, "video")
        self.name, self.path = path.name, path

    def frames(self) -> Generator[Frame, None, None]:
        file = cv2.VideoCapture(str(self.path.resolve()))
        try:
            latest, rate = -1.0, file.get(cv2.CAP_PROP_FPS)
            for number in count():
                whole, picture = file.read()
                if not whole or picture is None:
                    break
                # Android's decoder keeps its timestamps to itself, and answers -1.
                ms = file.get(cv2.CAP_PROP_POS_MSEC)
                if (t := ms / 1000 if ms > 0 else number / (rate if 1 <= rate <= 240 else 30)) > latest:
                    latest = t
                    yield Frame(t, picture)
            if number == 0:
                raise file_error(self.path, "has no picture that this device can decode.")
        finally:
            file.release()
