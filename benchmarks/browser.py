"""Real Chromium as a phone, with a video for its camera and microphone."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from referee.capture.frames import SAMPLE_RATE
from referee.capture.video import VideoFile
from referee.record.clips import as_wav

# As Safari may behave with a certificate that was only accepted.
NO_SOCKETS = "window.WebSocket = class { constructor() { setTimeout(() => this.onclose()); } close() {} }"
_STILL_S = 6  # Chromium starts its files again when they end, so the last picture is held


@contextmanager
def chromium(video: Path | None = None) -> Iterator[Browser]:
    """`video` must have 30 frames a second."""
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        raise SystemExit("Chromium is missing. Run tests/run, which installs it.")
    flags = ["--disable-gpu", "--disable-quic", "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        if video:
            pictures, sound = _unpack(video, Path(folder))
            flags += [f"--use-file-for-fake-video-capture={pictures}", f"--use-file-for-fake-audio-capture={sound}"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


def phone(browser: Browser) -> Page:
    context = browser.new_context(ignore_https_errors=True, viewport={"width": 390, "height": 844}, has_touch=True)
    context.set_default_timeout(45_000)
    return context.new_page()


def _unpack(video: Path, folder: Path) -> tuple[Path, Path]:
    pictures, sound, heard, jpeg = folder / "camera.mjpeg", folder / "microphone.wav", [], b""
    with pictures.open("wb") as file:
        for frame in VideoFile(video).frames():
            file.write(jpeg := cv2.imencode(".jpg", frame.picture, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes())
            heard += [piece.samples for piece in frame.sound]
        file.write(jpeg * 30 * _STILL_S)
    sound.write_bytes(as_wav(np.concatenate([*heard, np.zeros(SAMPLE_RATE * _STILL_S, np.float32)])))
    return pictures, sound
