import numpy as np
import pytest

from referee.capture.frames import Frame
from referee.vision import coding
from referee.vision.aiming import Aim
from referee.vision.coding import Kind
from referee.vision.networks import Reading
from referee.vision.runtimes import Networks
from referee.vision.survey import QUICK, survey
from referee.vision.window import Window
from tests.media import demo_frames


def check(x):
    """Of a cloth in the picture's corner, taken for a small back."""
    logits = np.zeros(coding.READER_OUTPUTS)
    logits[coding.KIND][Kind.BACK] = 8
    return Reading(np.array([(x, 5), (x + 14, 5), (x + 14, 25), (x, 25)], np.float32), logits)


@pytest.mark.parametrize("is_laid_out", [False, True])
def test_cards_outside_the_window_are_searched_for_until_the_game_is_laid_out(is_laid_out):
    picture, networks, aim = next(iter(demo_frames(1))), Networks(), Aim()
    faces = [one.quad for one in networks.run(survey(picture, QUICK)) if one.is_whole_face]
    checks = [check(x) for x in (5, 25, 45)]
    aim.window = Window.around([one.quad for one in checks], picture)
    assert len(faces) >= 8 and not any(map(aim.window.holds, faces))
    window = networks.run(aim.renew(Frame(0, picture), checks, is_laid_out=is_laid_out))
    assert all(map(window.holds, faces)) != is_laid_out
