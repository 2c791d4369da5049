import gzip

import pytest

from tests.cli.commands import run
from tests.media import demo_frames, write_video


@pytest.fixture(scope="module")
def observed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("observed")
    video = write_video(folder / "start.mp4", demo_frames(5))
    assert run("observe", video, "--out", folder / "start.obs").returncode == 0
    return video, folder / "start.obs"


def test_saved_observations_give_the_same_calls_as_their_video(observed):
    from_video, from_file = (run("watch", source, "--json").stdout for source in observed)
    assert '"play"' in from_video
    assert from_file == from_video


@pytest.mark.parametrize(
    ("spoil", "flags", "cause"),
    [
        (lambda data: data, ["--game", "speed"], "Add --game spit"),
        (lambda data: data, ["--save"], "holds no pictures"),
        (lambda data: data[: len(data) // 2], [], "is damaged"),
        (lambda _: b"notes", [], "holds no observations"),
        (lambda _: gzip.compress(b'{"observations": 3}\n'), [], "newer version"),
    ],
)
def test_observations_that_cannot_be_used_get_one_line_that_names_the_cause(observed, tmp_path, spoil, flags, cause):
    (file := tmp_path / "spoiled.obs").write_bytes(spoil(observed[1].read_bytes()))
    done = run("watch", file, *flags)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert cause in done.stderr
