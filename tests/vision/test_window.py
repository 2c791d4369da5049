import numpy as np
import pytest

from datasets.render.stage import Pose
from referee.vision.geometry import project
from referee.vision.window import Window


@pytest.mark.parametrize(("slant", "as_the_finder_sees_it"), [(1, 1), (0.7, 0.7), (0.35, 0.62)])
def test_the_window_undoes_some_of_a_low_cameras_foreshortening(slant, as_the_finder_sees_it):
    quads = [Pose(x, 0).corners(-50, -73, 50, 73) * (1, slant) + (640, 360) for x in (-200, 0, 200)]
    window = Window.around(quads, np.zeros((720, 1280, 3), np.uint8))
    across, down = np.ptp(seen := project(window.from_picture, quads[1]), axis=0)
    assert down / across / 1.46 == pytest.approx(as_the_finder_sees_it, abs=0.01)
    assert seen.mean(axis=0) == pytest.approx([192, 144], abs=1)
