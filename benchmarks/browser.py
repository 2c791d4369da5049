"""Real Chromium as a phone, with a video for its camera and microphone."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from referee.capture.frames import SAMPLE_RATE, Frame
from referee.capture.video import VideoFile
from referee.capture.wav import as_wav

# As Safari may behave with a certificate that was only accepted.
NO_SOCKETS = "window.WebSocket = class { constructor() { setTimeout(() => this.onclose()); } close() {} }"
FLAGS = ("--disable-gpu", "--disable-quic", "--use-fake-device-for-media-stream")
_PICTURES, _SOUND = "camera.y4m", "microphone.wav"
_STILL_S = 6  # Chromium starts its files again when they end, so the last picture is held


def program() -> str:
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if found is None:
        raise SystemExit("Chromium is missing. Run tests/run, which installs it.")
    return found


def camera_flags(folder: Path) -> list[str]:
    """Chromium opens the files of `write_camera` whenever a page opens the camera."""
    return [
        f"--use-file-for-fake-video-capture={folder / _PICTURES}",
        f"--use-file-for-fake-audio-capture={folder / _SOUND}",
    ]


@contextmanager
def chromium(video: Path | None = None, slowed: float = 1) -> Iterator[Browser]:
    """`video` must have 30 frames a second."""
    flags = [*FLAGS, "--use-fake-ui-for-media-stream"]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        if video:
            write_camera(VideoFile(video).frames(), Path(folder), slowed)
            flags += camera_flags(Path(folder))
        yield playwright.chromium.launch(executable_path=program(), args=flags)


def phone(browser: Browser) -> Page:
    context = browser.new_context(ignore_https_errors=True, viewport={"width": 390, "height": 844}, has_touch=True)
    context.set_default_timeout(90_000)
    return context.new_page()


def write_camera(frames: Iterable[Frame], folder: Path, slowed: float = 1, still_s: int = _STILL_S) -> None:
    """They must come 30 a second."""
    pictures, sound, heard, raw = folder / _PICTURES, folder / _SOUND, [], b""
    fps = round(30 / slowed)
    with pictures.open("wb") as file:
        for frame in frames:
            if not raw:
                height, width = frame.picture.shape[:2]
                file.write(f"YUV4MPEG2 W{width} H{height} F{fps}:1 Ip A1:1 C420jpeg\n".encode())
            file.write(raw := b"FRAME\n" + cv2.cvtColor(frame.picture, cv2.COLOR_BGR2YUV_I420).tobytes())
            heard += [piece.samples for piece in frame.sound]
        file.writelines([raw] * fps * still_s)
    samples = np.concatenate(heard)
    samples = np.interp(np.arange(0, len(samples), fps / 30), np.arange(len(samples)), samples)
    sound.write_bytes(as_wav(np.pad(samples, (0, SAMPLE_RATE * still_s))))
