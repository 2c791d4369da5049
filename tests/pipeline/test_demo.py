"""The whole pipeline on real video."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import pytest

from benchmarks.scoring import compare
from datasets.play.film import Shot, film
from datasets.play.habits import Habits
from datasets.play.players import play_round
from referee import Event, bundled, watch
from tests.media import demo_frames, write_video

ROOT = Path(__file__).parents[2]


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_the_demo_is_called_without_fault(demo_calls):
    truths = lines(ROOT / "tests" / "demo.jsonl")
    assert {"illegal", "stalemate", "slap"} <= {truth["type"] for truth in truths}
    assert compare(truths, [Event.of(call).to_dict() for call in demo_calls]) == ([], [])


def test_a_last_card_that_is_read_through_the_fingers_is_timed_within_two_frames(demo_calls):
    [true] = [truth["t"] for truth in lines(ROOT / "tests" / "demo.jsonl") if truth["type"] == "round_end"]
    assert [call.t for call in demo_calls if call.type == "round_end"] == [pytest.approx(true, abs=2 / 30)]


def test_calls_do_not_depend_on_what_comes_later(demo_calls, tmp_path):
    start = list(watch(write_video(tmp_path / "start.mp4", demo_frames(5))))
    assert len(start) >= 3
    assert [str(call) for call in start] == [str(Event.of(call)) for call in demo_calls[: len(start)]]


@pytest.mark.parametrize(
    ("seed", "table", "shot"),
    [(1, 3, Shot(turn=-90, tilt=30, sound=False)), (2, 3, Shot(fps=60)), (2, 10, Shot())],
    ids=["from the side, in silence", "at 60 fps", "on a busy tablecloth"],
)
def test_an_ending_joined_late_is_called(tmp_path, seed, table, shot):
    script = play_round(seed, Habits(fouls=0, races=0, pauses=0))
    film(script, replace(shot, made_up_deck=True), table, tmp_path / "end.mp4", script.duration - 6)
    truths = [truth for truth in lines(tmp_path / "end.jsonl") if truth["type"] in ("round_end", "slap")]
    calls = [call.to_dict() for call in watch(tmp_path / "end.mp4") if call.type in ("round_end", "slap", "illegal")]
    assert len(truths) == 2
    assert compare(truths, calls) == ([], [])


def test_what_ships_is_small():
    assert bundled.DEMO_CLIP.stat().st_size < 3e6
    assert sum(bundled.weights(name).stat().st_size for name in ("finder", "reader", "index")) < 10e6


def test_the_documented_python_runs_and_never_imports_the_training_packages(tmp_path):
    write_video(tmp_path / "round.mp4", frames := demo_frames(3))
    cv2.imwrite(str(tmp_path / "table.jpg"), frames[0])
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)
    check = "import sys; assert not {'torch', 'ultralytics', 'datasets', 'models'} & set(sys.modules)"
    code = "\n".join([f"import os, referee; os.chdir({str(tmp_path)!r})", *examples, check])
    output = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert "spits" in output
    assert "9 is not next to Q" in output
