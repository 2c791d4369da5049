"""A good file is replaced only by a good one."""

import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import av
import numpy as np
import pytest

from referee.errors import RecordingWarning, RefereeError
from referee.present.share import annotating
from referee.present.share.files import VideoWriter, save_picture
from referee.rules.house import Game
from referee.store.drafts import replacing, write_new
from referee.store.observations_file import write_observations
from tests.cli.commands import processes, said
from tests.media import demo_frames, write_video

resource = pytest.importorskip("resource")
OLD = b"the good old file"
NOISE = np.random.default_rng(0).integers(0, 255, (20, 64, 64, 3), np.uint8)


def film(path, then=lambda: None):
    with VideoWriter(path) as writer:
        for number, picture in enumerate(NOISE):
            writer.write(number / 30, picture)
        then()


def frames_in(path):
    with av.open(path) as video:
        return sum(1 for _ in video.decode(video=0))


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def old(path):
    path.write_bytes(OLD)
    return path


@contextmanager
def room_for(size):
    was = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, was[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, was)


WRITERS = {
    "out.mp4": film,
    "out.mkv": film,
    "out.png": lambda path: save_picture(path, NOISE[0]),
    "out.obs": lambda path: write_observations(path, Game.SPIT, []),
    "out.html": lambda path: write_new(path, bytes(100)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, name):
    path = old(tmp_path / name)
    with pytest.raises(RefereeError) as caught, room_for(30):
        WRITERS[name](path)
    assert (path.read_bytes(), names_in(tmp_path)) == (OLD, [name])
    assert str(caught.value) == f"{name} could not be saved (File too large)."
    assert caught.value.in_terminal.startswith(f"Cannot write {path} (File too large)")


def film_until_told(path, pipe):
    film(path, lambda: (pipe.send("filming"), pipe.recv()))


@contextmanager
def filming_elsewhere(path):
    ours, theirs = processes.Pipe()
    process = processes.Process(target=film_until_told, args=(path, theirs))
    process.start()
    theirs.close()
    try:
        assert ours.recv() == "filming"
        yield process, ours
    finally:
        process.kill()
        process.join()


def test_a_kill_leaves_the_old_file_and_the_next_write_there_clears_the_draft(tmp_path):
    path = old(tmp_path / "out.mp4")
    with filming_elsewhere(path):
        pass
    assert (path.read_bytes(), len(names_in(tmp_path))) == (OLD, 2)
    save_picture(tmp_path / "other.png", NOISE[0])
    assert names_in(tmp_path) == ["other.png", "out.mp4"]


def test_the_draft_of_another_process_is_left_to_it(tmp_path):
    with filming_elsewhere(path := tmp_path / "out.mp4") as (process, pipe):
        with replacing(path) as draft:
            draft.write_bytes(OLD)
        pipe.send("finish")
        process.join()
    assert (process.exitcode, frames_in(path), names_in(tmp_path)) == (0, len(NOISE), ["out.mp4"])


def test_writers_that_want_one_free_name_each_get_their_own(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        paths = list(pool.map(lambda number: write_new(tmp_path / "card.png", bytes([number])), range(40)))
    assert [path.read_bytes()[0] for path in paths] == list(range(40))
    assert len(names_in(tmp_path)) == 40


def test_a_disk_without_links_takes_a_new_file_too(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "link")
    assert write_new(old(tmp_path / "card.png"), b"new").read_bytes() == b"new"
    assert names_in(tmp_path) == ["card-2.png", "card.png"]


def test_the_draft_is_on_the_disk_before_it_is_renamed(tmp_path, monkeypatch):
    path, synced = old(tmp_path / "out.txt"), []
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append((os.fstat(handle).st_ino, path.read_bytes())))
    with replacing(path) as draft:
        draft.write_bytes(b"new")
    assert synced == [(path.stat().st_ino, OLD), (tmp_path.stat().st_ino, b"new")]


def test_a_link_and_the_permissions_survive(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (real := old(tmp_path / "elsewhere" / "video")).chmod(0o640)
    (link := tmp_path / "out.mp4").symlink_to(real)
    film(link)
    assert (link.readlink(), frames_in(real), stat.S_IMODE(real.stat().st_mode)) == (real, len(NOISE), 0o640)


def test_a_file_that_may_not_be_written_is_refused(tmp_path, monkeypatch):
    (path := old(tmp_path / "out.png")).chmod(0o444)
    if os.geteuid() == 0:
        monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(RefereeError, match="Permission denied"):
        save_picture(path, NOISE[0])
    assert path.read_bytes() == OLD


def test_a_video_that_was_cut_short_by_a_failure_is_kept_beside_the_old_one(tmp_path):
    path = old(tmp_path / "out.mp4")
    with pytest.raises(ZeroDivisionError), pytest.warns(RecordingWarning, match=r"saved as out-2\.mp4"):
        film(path, lambda: 1 / 0)
    assert (path.read_bytes(), frames_in(tmp_path / "out-2.mp4")) == (OLD, len(NOISE))


def test_a_video_with_no_frames_replaces_nothing(tmp_path):
    with closing(VideoWriter(path := old(tmp_path / "out.mp4"))):
        pass
    assert (path.read_bytes(), names_in(tmp_path)) == (OLD, ["out.mp4"])


def test_ctrl_c_keeps_the_video_so_far(tmp_path, monkeypatch):
    path, drawn = old(tmp_path / "out.mp4"), []

    def draw(picture, *_):
        drawn.append(path.read_bytes())
        if len(drawn) == 3:
            signal.raise_signal(signal.SIGINT)
        return picture

    monkeypatch.setattr(annotating, "draw_round", draw)
    said("watch", write_video(tmp_path / "in.mp4", demo_frames(0.2)), "--out", path)
    assert (drawn, frames_in(path)) == ([OLD] * 3, 2)


def test_it_needs_neither_pyav_nor_locks(tmp_path):
    script = (
        "import sys, pathlib; sys.modules.update(av=None, fcntl=None); from referee.store.drafts import write_new; "
    )
    subprocess.run([sys.executable, "-c", f"{script}write_new(pathlib.Path(sys.argv[1]), b'1')", tmp_path / "a"])
    assert names_in(tmp_path) == ["a"]
