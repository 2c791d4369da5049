import numpy as np
import pytest

from referee.capture.frames import SAMPLE_RATE, Sound
from referee.vision.hearing import Ear

TIME = np.arange(SAMPLE_RATE) / SAMPLE_RATE
NOISE = np.random.default_rng(0).standard_normal(SAMPLE_RATE)


def hear(samples, chunk=341):
    ear = Ear()
    return [
        k.t for n in range(0, len(samples), chunk) for k in ear.hear(Sound(n / SAMPLE_RATE, samples[n : n + chunk]))
    ]


def knock(at):
    return np.where(at <= TIME, 0.3 * NOISE * np.exp(-np.abs(TIME - at) / 0.01), 0)


@pytest.mark.parametrize("chunk", [100, 341, 4000])
def test_two_knocks_are_timed_however_the_sound_is_cut_up(chunk):
    assert hear(NOISE * 0.002 + knock(0.4) + knock(0.45), chunk) == pytest.approx([0.4, 0.45], abs=0.003)


def test_a_shout_is_not_a_knock():
    assert hear(NOISE * 0.002 + 0.5 * np.sin(2 * np.pi * 300 * TIME) * np.clip((TIME - 0.3) / 0.08, 0, 1)) == []
