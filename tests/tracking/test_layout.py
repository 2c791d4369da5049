import numpy as np
import pytest

from datasets.render import camera
from datasets.render.stage import Pose
from referee.tracking.layout import spit_layout
from referee.vision.geometry import project

ROWS = [Pose(8 * slot, 13 * side, slot) for side in (1, -1) for slot in range(-2, 3)]
CENTRE = [Pose(-6, 0.5, 20), Pose(6, -0.5, -10)]
RESERVES = [Pose(-23, 3), Pose(23, -3)]


def layout_of(faces, backs, view):
    return spit_layout(*([project(view, p.corners(-3, -4.4, 3, 4.4)) for p in poses] for poses in (faces, backs)))


@pytest.mark.parametrize("tilt", [0, 30, 55])
@pytest.mark.parametrize(("turn", "seat"), [(0, 1), (25, 1), (-90, 1), (-120, 1), (180, -1), (90, -1)])
@pytest.mark.parametrize(
    "faces", [ROWS + CENTRE, ROWS, [ROWS[0], ROWS[8], *CENTRE]], ids=["playing", "dealt", "ending"]
)
def test_a_is_at_the_bottom_or_on_the_left_and_piles_are_named_as_a_sees_them(faces, turn, seat, tilt):
    view = camera.view((1280, 720), 12, tilt, turn)
    layout = layout_of(faces, RESERVES, view)
    a_row, a_left = project(layout.to_table @ view, np.array([(0, 13 * seat), (-6 * seat, 0)]))
    assert layout.fresh_deal == (faces is ROWS)
    assert a_row == pytest.approx((0, 13 / 6), abs=0.4)
    assert a_left == pytest.approx(layout.piles[0], abs=0.4)


@pytest.mark.parametrize(
    "faces",
    [
        ROWS[:5],
        [Pose(x, y) for x in (-4, 4) for y in (-6, 6)],
        [Pose(8 * x, 11 * y) for x in range(-2, 2) for y in (-1, 0, 1)],
    ],
    ids=["one row", "a trick", "a grid"],
)
def test_other_games_are_not_taken_for_spit(faces):
    assert layout_of(faces, [], camera.view((1280, 720), 12, 10, 0)) is None


def test_a_short_deal_of_one_card_is_a_deal():
    assert layout_of([ROWS[0], *ROWS[5:]], RESERVES[:1], camera.view((1280, 720), 12, 20, 0)).fresh_deal


def test_players_keep_their_names_when_the_picture_is_turned_half_way_between_two_seatings():
    views = [camera.view((1280, 720), 12, 0, turn) for turn in (43, 47)]
    quads = [[project(view, pose.corners(-3, -4.4, 3, 4.4)) for pose in ROWS] for view in views]
    first = spit_layout(quads[0], [])
    sides = [
        project(spit_layout(quads[1], [], seats).to_table @ views[1], np.array([(0, 13)]))[0, 1] > 0
        for seats in (None, first.to_table)
    ]
    assert sides == [False, True]
