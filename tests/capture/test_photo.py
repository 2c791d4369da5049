import cv2
import numpy as np
import pytest

from referee import RefereeError
from referee.capture.photo import load_photo
from tests.media import demo_frames

KINDS = {"plain.jpg": [], "progressive.jpg": [cv2.IMWRITE_JPEG_PROGRESSIVE, 1], "plain.png": []}


def cut(folder, name, lost):
    whole = cv2.imencode(name[-4:], demo_frames(0.04)[0], KINDS[name])[1].tobytes()
    (folder / name).write_bytes(whole[: len(whole) - lost])
    return folder / name


@pytest.mark.parametrize(("name", "lost"), [*((name, n) for name in KINDS for n in (1, 2)), ("plain.png", 12)])
def test_a_photo_that_lacks_only_its_closing_mark_is_read(tmp_path, name, lost):
    whole = load_photo(cut(tmp_path, name, 0))
    assert np.array_equal(load_photo(cut(tmp_path, name, lost)), whole)


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("lost", [3000, 30_000])
def test_a_photo_that_lacks_some_of_its_picture_is_refused(tmp_path, name, lost):
    with pytest.raises(RefereeError, match="damaged"):
        load_photo(cut(tmp_path, name, lost))
