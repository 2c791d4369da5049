import weakref

import numpy as np

from referee.capture.frames import SAMPLE_RATE, Frame, Sound
from referee.store.recorder import Recorder


def test_the_buffer_keeps_the_sound_and_lets_go_of_the_decoders_memory():
    warnings, decoded = [], []
    recorder = Recorder(warnings.append, live=False)
    for number in range(10):
        samples = np.full(SAMPLE_RATE // 10, number / 10, np.float32)
        decoded.append(weakref.ref(samples))
        recorder.add(Frame(number / 10, np.zeros((48, 64, 3), np.uint8), (Sound(number / 10, samples),)), None)
    del samples
    clip = recorder.recent(0, 1)
    assert not any(samples() is not None for samples in decoded)
    assert np.allclose(clip.sound.samples[:: SAMPLE_RATE // 10], np.arange(10) / 10)
    recorder.close()
    assert not warnings
