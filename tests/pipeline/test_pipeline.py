from dataclasses import replace
from itertools import islice

import cv2
import pytest

from referee import Game, bundled
from referee.pipeline import Observer, open_source
from referee.vision.runtimes import Networks


@pytest.mark.parametrize("is_flipped", [False, True])
def test_a_mirrored_camera_keeps_its_jpeg_once_that_has_been_turned_back(is_flipped):
    observer, networks = Observer(Game.SPIT), Networks()
    kept = {}
    for frame in islice(open_source(bundled.DEMO_CLIP).frames(), 20):
        mirrored = replace(frame, picture=cv2.flip(frame.picture, 1), jpeg=b"jpeg", jpeg_is_flipped=is_flipped)
        moment = networks.run(observer.observe(mirrored, None))
        kept[moment.is_mirrored] = bool(moment.frame.jpeg)
    assert kept == {is_flipped: True, not is_flipped: False}
