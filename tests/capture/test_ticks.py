import numpy as np
import pytest

from referee.capture.ticks import Ticks


def evened(stamps):
    return np.array(list(map(Ticks().evened, stamps)))


@pytest.mark.parametrize("fps", [15, 29.97, 60])
def test_true_stamps_are_kept_and_so_is_the_gap_where_pictures_were_lost(fps):
    stamps = np.delete(np.arange(200), [60, 120, 121, 122]) / fps
    assert evened(stamps) == pytest.approx(stamps)


def test_uneven_lateness_is_taken_out():
    stamps = np.arange(300) / 30 + np.minimum(np.random.default_rng(0).exponential(0.004, 300), 0.02)
    assert np.abs(np.diff(stamps) - 1 / 30).max() > 0.015
    assert np.abs(np.diff(evened(stamps))[40:] - 1 / 30).max() < 0.003


@pytest.mark.parametrize("ticks", [(1 / 30, 1 / 20), (1 / 20, 1 / 30), (1 / 15, 1 / 60)])
def test_a_camera_that_changes_its_pace_is_followed(ticks):
    stamps = np.cumsum(np.repeat(ticks, 100))
    times = evened(stamps)
    assert (np.diff(times) > 0).all()
    assert np.abs(times - stamps).max() < max(ticks)
    assert times[-30:] == pytest.approx(stamps[-30:], abs=0.001)
