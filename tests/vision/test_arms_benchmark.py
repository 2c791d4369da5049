import json

import cv2
import numpy as np
import pytest
import typer

from benchmarks.arms import measure
from datasets.chance import Chance
from datasets.render import camera, tables
from datasets.render.people import Person
from datasets.render.stage import ARM, Pose, Stage


def test_a_hand_counts_as_covered_only_where_the_mask_marks_one(tmp_path, capsys):
    stage = Stage(np.zeros((480, 640, 3), np.uint8), camera.view((640, 480), 10, 0, 0), (0.5, 0.5, 0.3))
    stage.cover(tables.draw(Chance(1)), 10, Pose(0, 0))
    stage.arm(Person(2, 3).drawn_arm(0.3), Pose(-14, 0), 1, 3, (0, 0))
    greys = cv2.circle((stage.owner == ARM) * np.uint8(80), (500, 200), 40, 160, -1)
    cv2.imwrite(str(tmp_path / "one.jpg"), stage.picture)
    cv2.imwrite(str(tmp_path / "one.png"), greys)
    measure(tmp_path)
    totals = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (totals["hands"], totals["covered"]) == (2, 1)
    (tmp_path / "one.png").unlink()
    with pytest.raises(typer.BadParameter, match=r"one\.png"):
        measure(tmp_path)
