"""Tiny frames that tell their own number, and small stores made of them."""

import cv2
import numpy as np

from referee.capture.frames import SAMPLE_RATE, Frame, Sound
from referee.store.recorder import Recorder

SIZE = (160, 96)


def picture(number, size=SIZE):
    """Its number is in binary, as stripes."""
    stripes = np.array([[230 if number >> bit & 1 else 25 for bit in range(10)]], np.uint8)
    return cv2.cvtColor(cv2.resize(stripes, size, interpolation=cv2.INTER_NEAREST), cv2.COLOR_GRAY2BGR)


def number_in(picture):
    row = picture[picture.shape[0] // 2, :, 1]
    return sum(int(row[len(row) * (2 * bit + 1) // 20] > 128) << bit for bit in range(10))


def time_of(number):
    """As uneven as a camera's."""
    return 7 + number / 30 + 0.011 * (number % 3)


def frame(number, size=SIZE):
    sound = Sound(time_of(number - 1), np.full(SAMPLE_RATE // 15, number % 50 / 100, np.float32))
    return Frame(time_of(number), picture(number, size), (sound,))


def numbers_in(clip):
    return [number_in(clip.picture(n)) for n in range(len(clip.times))]


def record(frames, spans, save):
    """Each span is the numbers of its first and last frames."""
    trouble = []
    recorder = Recorder(trouble.append, live=False)
    for first, last in spans:
        recorder.clip(time_of(first), time_of(last), save)
    for one in frames:
        recorder.add(one, None)
    recorder.close()
    return trouble


def clip_of(first, last):
    clips = []
    assert not record(map(frame, range(last + 1)), [(first, last)], clips.append)
    return clips[0]
