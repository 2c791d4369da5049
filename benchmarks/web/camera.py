"""A video as a phone's camera would give it, with each frame numbered."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.web import spy
from referee.capture.frames import SAMPLE_RATE, Frame, Sound
from referee.capture.video import VideoFile

FPS, _HEIGHT = spy.FPS, 720  # what the app asks for
SETTING_UP_S = 3  # the first picture is held, as players would wait for the referee
AFTER_S = 2


def filmed(video: Path) -> Iterator[Frame]:
    source, number = VideoFile(video), 0
    heard = [Sound(0, np.zeros(SETTING_UP_S * SAMPLE_RATE, np.float32))]

    def shown(frame: Frame, until_s: float) -> Iterator[Frame]:
        nonlocal number
        height, width = frame.picture.shape[:2]
        picture = cv2.resize(frame.picture, (width * _HEIGHT // height // 2 * 2, _HEIGHT), interpolation=cv2.INTER_AREA)
        while number <= (until_s - source.start + SETTING_UP_S) * FPS + 0.1:
            spy.stamp(picture, number)
            number += 1
            yield replace(frame, picture=picture, sound=tuple(heard))
            heard.clear()

    for frame in source.frames():
        heard += frame.sound
        yield from shown(frame, frame.t)
    yield from shown(frame, frame.t + AFTER_S + 0.5)
