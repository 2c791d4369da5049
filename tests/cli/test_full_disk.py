import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.commands import run
from tests.media import demo_frames, write_video

FULL = Path("/dev/full")
pytestmark = pytest.mark.skipif(not FULL.exists(), reason="needs Linux")


@pytest.mark.parametrize("name", ["out.mp4", "out.mov", "out.mkv"])
def test_a_video_that_cannot_be_written_gets_one_line(tmp_path, name):
    (tmp_path / name).symlink_to(FULL)
    done = run("demo", "--out", tmp_path / name)
    assert done.returncode == 1
    assert done.stderr.splitlines()[1:] == [
        f"Cannot write {tmp_path / name} (No space left on device). Choose another place with --out."
    ]


def test_so_does_one_that_fails_only_as_it_is_closed(tmp_path):
    (tmp_path / "out.mp4").symlink_to(FULL)
    done = run("watch", write_video(tmp_path / "short.mp4", demo_frames(0.1)), "--out", tmp_path / "out.mp4")
    assert (done.returncode, done.stderr.count("\n"), "No space left" in done.stderr) == (1, 1, True)


@pytest.mark.parametrize("flag", ["--json", "--toml"])
def test_so_does_output_that_is_sent_to_a_full_disk(flag):
    with FULL.open("w") as full:
        command = [sys.executable, "-m", "referee", "rules", flag]
        done = subprocess.run(command, cwd=Path(__file__).parents[2], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n"), "disk is full" in done.stderr) == (1, 1, True)
