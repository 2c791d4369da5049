import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.vision.coding import decode_outline, encode_outline
from referee.vision.geometry import from_axes, project, shift
from referee.vision.window import Window


@given(st.floats(0, 360), st.floats(0.5, 1), st.floats(-0.4, 0.4))
def test_an_outline_survives_coding_at_any_turn_and_slant(degrees, squash, skew):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    quad = from_axes(
        np.array([40, 56]), np.array([[1, skew], [0, squash]]) @ [[cos, -sin], [sin, cos]] @ np.diag([14, 20])
    )
    code = encode_outline(quad)
    code[:2] -= (2.5, 3.5)
    assert shift(decode_outline(code, (2, 3)), quad) < 0.001


@pytest.mark.parametrize("shape", [(720, 1280), (1921, 1081)])
@pytest.mark.parametrize("zoom", [1, 2.3])
def test_tiles_show_every_part_of_the_picture_where_they_say_it_is(shape, zoom):
    for x, y in [(30, 30), (shape[1] - 30, shape[0] - 30), (shape[1] // 2, 300)]:
        picture = np.zeros((*shape, 3), np.uint8)
        picture[y - 10 : y + 11, x - 10 : x + 11] = 255
        found = [
            project(window.to_picture, [np.argwhere(bright).mean(axis=0)[::-1]])[0]
            for window in Window.tiles(picture, zoom)
            if (bright := window.cut(picture)[..., 0] > 128).any()
        ]
        assert min(np.hypot(*(at - (x, y))) for at in found) < 3
